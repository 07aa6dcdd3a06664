import base64
import json
import re

import av
import numpy as np
import pytest
from output_support import decoded, luma, psnr, snapshot
from PIL import Image

import clusterreel as cr
from clusterreel.output.formats import FORMATS
from clusterreel.output.manifest import Manifest, is_current

SMALL = {"size": "640x360", "fps": 5, "duration": 12}


@pytest.fixture(scope="module")
def run():
    return cr.KMeans(k=3).record("blobs", n=90)


@pytest.fixture(scope="module")
def lesson(run):
    return cr.Lesson(run, **SMALL)


@pytest.fixture(scope="module")
def folder(lesson, tmp_path_factory):
    return lesson.save(tmp_path_factory.mktemp("lesson") / "all", formats=FORMATS, jobs=1)


def test_a_folder_has_every_file_and_the_manifest_lists_them(lesson, folder):
    files = {name for name, content in snapshot(folder).items() if content is not None}
    assert files == {*Manifest.read(folder).files, "manifest.json"}
    assert files >= {
        *("video.mp4", "captions.vtt", "captions.srt", "video.gif", "frames/000059.png"),
        *("figures/result.svg", "figures/convergence.pdf", "handout.pdf", "slides/steps.pdf"),
        *("report.html", "result.json", "labels.csv", "steps.csv"),
    }
    stems = ("data", "start", "iterate", "result", "convergence")
    figures = {f"figures/{stem}{suffix}" for stem in stems for suffix in (".svg", ".pdf")}
    assert {name for name in files if name.startswith("figures/")} == figures
    assert json.loads((folder / "result.json").read_text()) == lesson.run.result.to_dict()
    assert is_current(folder, lesson.recipe(FORMATS))


def test_the_video_keeps_the_quality_floor_against_the_png_frames(lesson, folder):
    video = decoded(folder / "video.mp4", "yuv420p")
    frames = [np.array(Image.open(path)) for path in sorted((folder / "frames").iterdir())]
    assert min(psnr(v[:360], luma(f)) for v, f in zip(video, frames, strict=True)) >= 45
    assert np.array_equal(frames[41], lesson.frame(8.2))


def test_each_chapter_has_a_clip_a_poster_and_a_mark_in_the_video(lesson, folder):
    chapters = lesson.film.timeline.chapters
    clips = sorted((folder / "slides").glob("*.mp4"))
    assert [len(decoded(clip)) for clip in clips] == [span.end - span.start for span in chapters]
    for clip, span in zip(clips, chapters, strict=True):
        own = [(folder / f"frames/{i:06}.png").read_bytes() for i in range(span.start, span.end)]
        assert clip.with_suffix(".png").read_bytes() in own
    with av.open(str(folder / "video.mp4")) as container:
        titles = [chapter["metadata"]["title"] for chapter in container.chapters()]
    assert titles == [span.text for span in chapters]


@pytest.mark.parametrize("name", ["video.mp4", "video.gif"])
def test_a_suffix_writes_that_one_file(lesson, folder, tmp_path, name):
    lesson.save(tmp_path / name, jobs=1)
    assert snapshot(tmp_path) == {name: (folder / name).read_bytes()}


@pytest.mark.parametrize(
    ("name", "mark"), [("a.png", b"\x89PNG"), ("a.SVG", b"<svg"), ("a.pdf", b"%PDF")]
)
def test_a_picture_suffix_writes_the_figure_of_the_result(lesson, tmp_path, name, mark):
    assert mark in lesson.save(tmp_path / name).read_bytes()[:200]
    assert list(snapshot(tmp_path)) == [name]


def test_a_lone_page_and_a_notebook_hold_the_video_itself(lesson, folder, tmp_path):
    page = lesson.save(tmp_path / "a.html", jobs=1).read_text(encoding="utf-8")
    assert list(snapshot(tmp_path)) == ["a.html"]
    assert not re.findall(r'\s(?:src|href|poster)="(?!data:|#|https://)[^"]*', page)
    for html in (page, lesson._repr_html_()):
        (video,) = re.findall(r'"data:video/mp4;base64,([^"]+)"', html)
        assert base64.b64decode(video) == (folder / "video.mp4").read_bytes()


def test_a_gif_is_960_wide_unless_a_size_is_given(run, tmp_path):
    for options, size in [({}, (960, 540)), ({"size": "1280x720"}, (1280, 720))]:
        path = cr.Lesson(run, fps=1, duration=2, **options).save(tmp_path / "a.gif", jobs=1)
        with Image.open(path) as gif:
            assert gif.size == size


def test_frames_and_figures_come_as_arrays_or_files(lesson, tmp_path):
    frame = lesson.frame(lesson.duration, tmp_path / "end.png")
    assert np.array_equal(Image.open(tmp_path / "end.png"), frame)
    assert np.array_equal(frame, lesson.film.frame(59))
    assert lesson.figure("convergence", figure_size="4x3in", dpi=50).shape == (150, 200, 3)


def test_a_collision_is_refused_before_any_drawing(lesson, tmp_path, monkeypatch):
    (tmp_path / "labels.csv").write_text("mine")
    monkeypatch.setattr(type(lesson.film), "painter", None)
    with pytest.raises(cr.InputError, match=r"labels\.csv is in the way"):
        lesson.save(tmp_path, jobs=1)
    assert snapshot(tmp_path) == {"labels.csv": b"mine"}


@pytest.mark.parametrize(
    ("mistake", "name"),
    [
        (lambda lesson: cr.Lesson(lesson.run.result), "run"),
        (lambda lesson: cr.Lesson(lesson.run, thema="light"), "thema"),
        (lambda lesson: lesson.save("a.mov"), "path"),
        (lambda lesson: lesson.save("a.mp4", formats="gif"), "formats"),
        (lambda lesson: lesson.save("a", formats=["avi"]), "formats"),
        (lambda lesson: lesson.save("a", formats=[]), "formats"),
        (lambda lesson: lesson.save("a", jobs=0), "jobs"),
        (lambda lesson: lesson.frame(12.5), "seconds"),
        (lambda lesson: lesson.frame(float("nan")), "seconds"),
        (lambda lesson: lesson.frame(1, "a.jpg"), "path"),
        (lambda lesson: lesson.figure("result", "a.gif"), "path"),
    ],
)
def test_a_mistake_names_its_parameter(lesson, mistake, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cr.OptionError) as caught:
        mistake(lesson)
    assert caught.value.name == name
    assert snapshot(tmp_path) == {}
