import csv
import html

import av
import numpy as np
import pytest

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.step import Outcome, Step
from clusterreel.data.dataset import Dataset
from clusterreel.output.tables import write_labels, write_steps
from clusterreel.progress import Progress
from clusterreel.render.encode.source import Cue
from clusterreel.render.encode.subtitles import srt, vtt

TRICKY = '<b>a & "b"</b> --> {\\an8} &amp; x < 3'


def rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def labels_file(folder, ids, id_column="name"):
    used = np.arange(len(ids)) != 1
    values = np.arange(used.sum(), dtype=float)[:, None]
    data = Dataset(values, ("x",), used=used, ids=ids, id_column=id_column)
    labels = np.where(values[:, 0] == 1, -1, 0)
    write_labels(Result.of("test", data, Outcome(labels)), folder / "labels.csv")
    return rows(folder / "labels.csv")


def test_labels_keep_every_row_and_its_id_as_typed(tmp_path):
    ids = ["007", ' a,"b"\nc ', "São Tomé", "-12", "+1.5e3", "a\rb"]
    header, *body = labels_file(tmp_path, ids)
    assert header == ["row", "name", "cluster", "cluster_name"]
    assert [row[1] for row in body] == ids
    assert [[row[0], *row[2:]] for row in body[:3]] == [
        *(["1", "0", "A"], ["2", "", ""], ["3", "-1", ""])
    ]


def test_no_cell_is_a_formula(tmp_path):
    ids = ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t1"]
    header, *body = labels_file(tmp_path, ids, id_column="=name")
    assert [header[1]] + [row[1] for row in body] == [f"'{cell}" for cell in ["=name", *ids]]


def test_an_id_column_cannot_hide_ours(tmp_path):
    assert labels_file(tmp_path, list("abc"), "cluster")[0][:3] == ["row", "cluster", "cluster_"]


def test_steps_have_a_column_for_each_statistic(tmp_path):
    steps = [
        Step("=start"),
        Step("move", stats={"shift": np.float64(-0.1), "step": np.int64(7)}),
        Step("move", stats={"=cost": 2.5, "shift": float("nan")}),
    ]
    write_steps(steps, tmp_path / "steps.csv")
    assert rows(tmp_path / "steps.csv") == [
        ["step_", "phase", "shift", "step", "'=cost"],
        ["0", "'=start", "", "", ""],
        ["1", "move", "-0.1", "7", ""],
        ["2", "move", "", "", "2.5"],
    ]


@pytest.mark.parametrize(("writer", "suffix"), [(vtt, ".vtt"), (srt, ".srt")])
def test_ffmpeg_reads_the_captions_with_their_times_and_no_styling(tmp_path, writer, suffix):
    cues = [Cue("two\n\nlines", 0, 45), Cue(" ", 45, 50), Cue(TRICKY, 108_030, 108_090)]
    path = (tmp_path / "captions").with_suffix(suffix)
    path.write_text(writer(cues, 30), encoding="utf-8")
    with av.open(str(path)) as container:
        packets = [packet for packet in container.demux() if packet.size]
        assert [(p.pts, p.duration) for p in packets] == [(0, 1500), (3_601_000, 2000)]
        first, second = (packet.decode()[0].ass.decode() for packet in packets)
    assert first.endswith("two lines")
    assert '<b>a & "b"</b> -->' in second.replace("\u2060", "")
    assert "{\\b1}" not in second
    assert "{\\an8}" not in second


def test_escaping_loses_nothing():
    cues = [Cue(TRICKY, 0, 30)]
    assert html.unescape(vtt(cues, 30).splitlines()[3]) == TRICKY
    assert srt(cues, 30).splitlines()[2].replace("\u2060", "") == TRICKY


def test_progress_is_plain_in_a_log_a_bar_on_a_terminal_and_can_be_quiet(capsys, monkeypatch):
    def shown(progress):
        with progress.task("video", 90) as advance:
            advance(30)
        return capsys.readouterr().err

    monkeypatch.setattr("clusterreel.progress._SECONDS_BETWEEN_LINES", 0)
    assert shown(Progress("moons")).splitlines() == [
        "moons: video: 90 frames",
        "moons: video: 30 of 90 frames, about 0 s left",
    ]
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert "\rvideo   0% |" in shown(Progress())
    assert shown(Progress(quiet=True)) == ""
