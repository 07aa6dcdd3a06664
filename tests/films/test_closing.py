"""The known classes, the portraits and the highlighted rows, which every lesson has."""

import json
import pickle
import re
from itertools import combinations

import numpy as np
import pytest
from films.support import assert_fit_for_a_page, captions, film_of, said, text_faults

import clusterreel as cr
from clusterreel.render.draw.marks import Dots, Rects, Text, flatten
from clusterreel.render.draw.rect import Rect
from clusterreel.render.parts.callouts import followed, followed_offsets
from clusterreel.render.report.page import report_html

BIRDS = {"noun": "bird,birds"}


def table(k, columns=2, each=12):
    rng, group = np.random.default_rng([k, columns]), np.arange(k * each) % k
    values = rng.normal(size=(k * each, columns)) + 9 * rng.normal(size=(k, columns))[group]
    measured = {f"a_rather_long_measure_{i}_mm": 40 + values[:, i] for i in range(columns)}
    names = [f"Bird {chr(65 + row % 26)}{row}" for row in range(k * each)]
    return {"who": names, **measured, "kind": [f"kind {g}" for g in group]}


def shapes(film, index):
    return [placed.shape for placed in flatten(film.marks(index)) if placed.alpha > 0.5]


def texts(film, still):
    found = shapes(film, film.timeline.stills[still].frame)
    return [shape.text for shape in found if isinstance(shape, Text)]


def closing_frames(film):
    spans = [span for span in film.timeline.captions if span.key in ("classes", "portraits")]
    return [span.end - 1 for span in spans]


@pytest.mark.parametrize(
    ("k", "columns", "size"),
    [
        *((1, 1, "1920x1080"), (2, 300, "1920x1080"), (3, 4, "1080x1080"), (4, 7, "1440x1080")),
        *((5, 2, "1080x1920"), (9, 3, "1080x1080"), (30, 2, "1920x1080"), (70, 5, "1080x1080")),
    ],
)
def test_any_number_of_clusters_and_columns_is_laid_out(k, columns, size):
    data = table(k, columns, each=6)
    truth = sorted(data["kind"]) if k == 9 else "kind"
    run = cr.KMeans(k=k).record(data, names="who", describe="kind", truth=truth)
    film = film_of(run, size=size, theme="light" if k % 2 else "dark", fps=2, **BIRDS)
    for index in closing_frames(film):
        assert not text_faults(film.marks(index), film.layout.frame, film.style)
    assert_fit_for_a_page(film)
    shown = texts(film, "portraits")
    more = re.search(r"and (\d+) more cluster", " ".join(shown))
    sizes = [text for text in shown if re.fullmatch(r"\d+ birds?", text)]
    assert (k == 70) == bool(more) and (k > 9 or len(sizes) == k)


@pytest.mark.parametrize(
    "algorithm",
    [
        *(cr.KMeans(k=2), cr.Ckmeans(k=2), cr.Spectral(k=2, neighbors=4), cr.Hierarchical(k=2)),
        *(cr.GaussianMixture(k=2), cr.DBSCAN(eps=9, min_samples=3), cr.HDBSCAN(min_cluster_size=9)),
    ],
    ids=lambda algorithm: algorithm.name,
)
def test_every_lesson_ends_on_the_portraits_even_in_half_a_minute(algorithm):
    mass = np.append(np.linspace(100, 120, 21), np.linspace(300, 328, 15)) + 0.25
    data = {"who": [f"b{row}x" for row in range(36)], "body_mass_g": mass}
    run = algorithm.record(data, names="who")
    film = film_of(run, duration=30, fps=5, highlight="b3x", **BIRDS)
    last = film.timeline.chapters[-1]
    assert last.key == "portraits" and last.end - last.start >= 3 * film.fps
    assert film.timeline.captions[-1].text == "In the end, b3x is in A."
    shown = {shape.text for shape in shapes(film, film.frames - 1) if isinstance(shape, Text)}
    assert {"Low body mass", "21 birds", "110 g", "typical: b10x", "b3x"} <= shown
    assert {"High body mass", "15 birds", "314 g", "typical: b28x"} <= shown
    page = re.sub(
        "<(script|style)>.*?</\\1>|<[^>]*>",
        " ",
        report_html(film, "", ["video.mp4"]),
        flags=re.DOTALL,
    )
    assert not re.findall(r"(?i).{0,30}\bpoints?\b", " ".join([*captions(film), page]))


def test_the_mistakes_are_ringed_and_counted_and_a_failure_is_called_one():
    run = cr.KMeans(k=2).record("moons")
    film, wrong = film_of(run), run.result.clusters != run.data.truth
    count = min(wrong.sum(), (~wrong).sum())
    drawn = shapes(film, film.timeline.stills["classes"].frame)
    assert count in [len(shape.xy) for shape in drawn if isinstance(shape, Dots) and shape.ring]
    assert f"{count} of {run.data.n} in the wrong cluster" in texts(film, "classes")
    assert said(film, "has failed") and said(film, "not round")
    assert any("has failed" in span.text for span in film_of(run, duration=30).timeline.captions)
    assert "portraits" not in film.timeline.stills
    assert not said(film_of(cr.KMeans(k=3).record("blobs")), "has failed")


def test_the_points_glide_into_the_closing_chapters_without_a_jump():
    data = table(3)
    run = cr.KMeans(k=3).record(data, names="who", truth=["kind 1", *data["kind"][1:]])
    film = film_of(run, size="480x270", highlight="1")
    start = next(span.start for span in film.timeline.chapters if span.key == "classes")
    painter, before = film.painter(), None
    for index in range(start - 1, film.frames):
        if painter.show(index):
            now = painter.pixels[40:235, :, :3].astype(np.int16)
            is_sliding = film.timeline.at(index - 1).panels.side > 0
            assert is_sliding or np.abs(now - before).mean() / 255 < 0.012, index
            before = now


def test_highlighted_rows_are_tagged_throughout_and_hide_nothing():
    run = cr.KMeans(k=3).record(table(3, each=40), names="who")
    film = pickle.loads(pickle.dumps(film_of(run, highlight="bird a0,4,Bird H7,2", fps=2)))
    names = {"Bird A0", "Bird D3", "Bird H7", "Bird B1"}
    for key, still in film.timeline.stills.items():
        if still.shot.closer:
            continue
        drawn = shapes(film, still.frame)
        labels = [shape for shape in drawn if isinstance(shape, Text) and shape.text in names]
        assert {label.text for label in labels} == names, key
        plates = [Rect(*s.boxes[0]) for s in drawn if isinstance(s, Rects) and s.ring == 1.6]
        points = next(s.xy for s in drawn if isinstance(s, Dots) and len(s.xy) == run.data.n)
        assert len(plates) >= len(names)
        for box in plates:
            assert not ((points > box[:2]) & (points < (box.right, box.bottom))).all(axis=1).any()
        assert not any(all(a.overlap(b)[2:]) for a, b in combinations(plates, 2))


def test_a_tag_gives_way_to_a_lessons_own_text():
    film = film_of(cr.KMeans(k=3).record(table(3)), highlight="1")
    plot = film.stage.last_plot(film.story.script.shot, film.layout.stage, film.style)

    def labels(*above):
        marks = followed(plot.xy[:1], followed_offsets(plot), plot, above=above)
        return [placed.shape for placed in flatten(marks) if isinstance(placed.shape, Text)]

    (label,) = labels()
    assert not labels(label._replace(x=label.x + 20))
    assert labels(label._replace(y=label.y + 60)) == [label]


@pytest.mark.parametrize("rows", [40, 4000])
def test_ckmeans_tags_a_highlighted_row_on_its_number_line(rows):
    values = np.random.default_rng(0).exponential(size=rows)
    middle, highest = np.argsort(values)[[rows // 2, -1]] + 1
    film = film_of(cr.Ckmeans(k=3).record(values), highlight=[middle, highest], fps=2)
    frame = film.timeline.stills["result"].frame
    assert f"row {highest:,}" in texts(film, "result")
    assert not text_faults(film.marks(frame), film.layout.frame, film.style)
    rings = [s.xy[0, 0] for s in shapes(film, frame) if isinstance(s, Dots) and s.ring]
    assert len(rings) == 2 and max(rings) > 0.9 * film.layout.frame.width > 3 * min(rings)


def test_without_names_no_row_is_named_and_a_lone_row_has_no_portrait():
    data = {"who": ["Ann", "Bob", "Cy", "Di"], "pay": [1.5, 2.5, 4.25, 987.5], "town": [*"pqrz"]}
    film = film_of(cr.KMeans(k=2).record(data, describe="town"))
    page = report_html(film, "", ["video.mp4"]).partition('id="portraits"')[2].partition("</sec")[0]
    for shown in (" ".join(texts(film, "portraits")), page):
        assert "A single point" in shown and "typical: row 2" in shown and "2.75" in shown
        assert not re.search(r"Bob|Di\b|98[78]|% z", shown)


def test_names_and_cells_stay_text_and_need_no_glyphs():
    data = {"who": ["<b>Ann", "<b>Bob", "<b>Cy", "李", "王", "张"], "高": [1, 2, 3.5, 11, 12, 13.5]}
    data |= {"b": [1, 2, 3.5] * 2, "c": [2, 1, 3.5] * 2, "town": [*["<i>"] * 3, *"北北北"]}
    run = cr.KMeans(k=2).record(data, names="who", describe="town")
    film = film_of(run, highlight="王", plot_columns="b,c")
    assert {"row 5", "High column 1"} <= set(texts(film, "portraits"))
    page = report_html(film, "", ["video.mp4"])
    assert "typical: &lt;b&gt;Bob" in page and "100% &lt;i&gt;" in page and "High 高" in page


def test_the_users_names_for_the_clusters_reach_the_tables(tmp_path):
    run = cr.KMeans(k=2).record([1.5, 2.5, 8.5, 9.5])
    lesson = cr.Lesson(run, cluster_names="few,=many", size="320x180", fps=1, duration=1)
    files = lesson.to_files(["mp4"])
    assert [p["name"] for p in json.loads(files["result.json"])["profiles"]] == ["few", "=many"]
    assert files["labels.csv"].decode().split()[::2] == [
        "row,cluster,cluster_name",
        "2,0,few",
        "4,1,'=many",
    ]
