import struct
import zlib
from itertools import pairwise

import av
import numpy as np
import pytest
from output_support import Slider, decoded, luma, psnr, snapshot
from PIL import Image

from clusterreel.progress import QUIET
from clusterreel.render.encode.png import png_bytes
from clusterreel.render.encode.reel import frame_name, write_video
from clusterreel.render.encode.source import Cue, segments
from clusterreel.render.encode.yuv import update_planes
from clusterreel.workers import Workers

FILM = Slider()
CHAPTERS = [Cue('<b>Début</b> & "b"', 0, 48), Cue("End", 48, 150)]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a:b [c]")
    clips = {cue.start: folder / f"clip{cue.start}.mp4" for cue in CHAPTERS}
    mp4 = folder / "video.mp4"
    write_video(FILM, Workers(1), QUIET, mp4=mp4, frames=folder, chapters=CHAPTERS, clips=clips)
    return folder


def test_every_decoded_frame_is_close_to_the_drawn_one(made):
    frames = decoded(made / "video.mp4", "yuv420p")
    assert len(frames) == FILM.frames
    assert min(psnr(f[:90], luma(FILM.frame(i))) for i, f in enumerate(frames)) > 45


def test_a_held_frame_is_an_exact_copy_in_a_few_bytes(made):
    frames = decoded(made / "video.mp4", "yuv420p")
    with av.open(str(made / "video.mp4")) as container:
        packets = [(p.size, p.is_keyframe) for p in container.demux(video=0) if p.size]
    held = [i for i in range(1, 150) if FILM.left(i) == FILM.left(i - 1) and not packets[i][1]]
    assert len(held) > 70
    assert all(np.array_equal(frames[i], frames[i - 1]) and packets[i][0] < 20 for i in held)


@pytest.mark.parametrize("size", [(130, 128), (1920, 1080), (3840, 2160)])
def test_a_held_frame_is_a_copy_at_any_size(size, tmp_path):
    class Still(Slider):
        def left(self, index):
            return 0

    write_video(Still(size, frames=2), Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    assert np.array_equal(*decoded(tmp_path / "a.mp4", "yuv420p"))


def test_a_busy_frame_keeps_the_quality_floor(tmp_path):
    class Busy(Slider):
        def frame(self, index):
            picture, left = super().frame(index), self.left(index)
            if index > 5:
                noise = np.random.default_rng(left).integers(0, 256, (30, 30, 1))
                picture[30:60, left : left + 30] = noise
            return picture

    film = Busy((64, 64), frames=10)
    write_video(film, Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    for index, frame in enumerate(decoded(tmp_path / "a.mp4", "yuv420p")):
        assert psnr(frame[:64], luma(film.frame(index))) > 45
    assert count_key_frames(tmp_path / "a.mp4") > 1


def test_frame_numbers_have_no_gaps_across_held_frames(made):
    assert count_key_frames(made / "video.mp4") == len(segments(FILM.frames, FILM.fps, [48])) > 1


def count_key_frames(path):
    """Checks the frame numbers too. FFmpeg hides a gap, but a hardware decoder need not."""
    with av.open(str(path)) as container:
        packets = [(bytes(p), p.is_keyframe) for p in container.demux(video=0) if p.size]
    expected = 0
    for data, is_key in packets:
        expected = 0 if is_key else (expected + 1) % 16
        assert is_key or int.from_bytes(data[5:7]) >> 5 & 15 == expected
    return sum(is_key for _, is_key in packets)


def test_the_file_is_tagged_timed_and_laid_out_for_any_player(made):
    with av.open(str(made / "video.mp4")) as container:
        stream = container.streams.video[0]
        codec = stream.codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height) == (
            "h264",
            "yuv420p",
            160,
            90,
        )
        assert (codec.colorspace, codec.color_primaries, codec.color_trc) == (1, 1, 13)
        times = [p.pts * p.time_base * 30 for p in container.demux(stream) if p.size]
        assert times == list(range(150))
        assert container.duration == 5_000_000
        chapters = [
            (c["metadata"]["title"], round(float(c["start"] * c["time_base"]) * 30))
            for c in container.chapters()
        ]
    assert chapters == [cue[:2] for cue in CHAPTERS]
    content = (made / "video.mp4").read_bytes()
    assert content.index(b"moov") < content.index(b"mdat")


def test_clips_hold_the_frames_of_their_chapters(made):
    whole = decoded(made / "video.mp4")
    for _, start, end in CHAPTERS:
        assert np.array_equal(decoded(made / f"clip{start}.mp4"), whole[start:end])


def test_png_frames_are_exact(made):
    for index in range(FILM.frames):
        assert np.array_equal(Image.open(made / frame_name(index)), FILM.frame(index))
    assert (made / frame_name(70)).read_bytes() == png_bytes(FILM.frame(70))


@pytest.mark.parametrize("shape", [(1, 1), (37, 5), (300, 411)])
def test_png_checksums_satisfy_zlib(shape):
    picture = np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8)
    content, stream = png_bytes(picture)[8:], b""
    while content:
        (length,) = struct.unpack(">I", content[:4])
        chunk, content = content[4 : 12 + length], content[12 + length :]
        assert zlib.crc32(chunk[:-4]) == int.from_bytes(chunk[-4:])
        stream += chunk[4:-4] if chunk.startswith(b"IDAT") else b""
    assert len(zlib.decompress(stream)) == shape[0] * (1 + 3 * shape[1])


def test_colour_conversion_is_bt709():
    pixels = np.random.default_rng(1).integers(0, 256, (40, 64, 4), np.uint8)
    pixels[:2, :2], pixels[:2, 2:4], pixels[:2, 4:6] = 0, 255, (255, 0, 0, 0)
    planes = [np.zeros(shape, np.uint8) for shape in ((40, 64), (20, 32), (20, 32))]
    arguments = (pixels.view(np.uint32)[..., 0], *planes, 0, 0, 64, 40)
    assert update_planes(*arguments)
    assert not update_planes(*arguments)
    rgb = pixels[..., 2::-1].astype(float)
    mean = rgb.reshape(20, 2, 32, 2, 3).mean(axis=(1, 3))
    grey = (luma(mean) - 16) * 255 / 219
    u = 128 + (mean[..., 2] - grey) / 1.8556 * 224 / 255
    v = 128 + (mean[..., 0] - grey) / 1.5748 * 224 / 255
    for plane, expected in zip(planes, (luma(rgb), u, v), strict=True):
        assert np.abs(plane - expected).max() < 0.51


def test_bytes_do_not_depend_on_which_worker_drew_what(tmp_path, made):
    class Backwards(Workers):
        def map(self, work, items, ahead):
            results = {item: work(item) for item in reversed(items)}
            return super().map(results.get, items)

    mp4 = tmp_path / "video.mp4"
    write_video(FILM, Backwards(1), QUIET, mp4=mp4, frames=tmp_path, chapters=CHAPTERS)
    assert snapshot(tmp_path).items() <= snapshot(made).items()


def test_segments_tile_the_film_and_start_at_each_cut():
    rng = np.random.default_rng(2)
    for _ in range(200):
        frames, fps = int(rng.integers(1, 3000)), int(rng.integers(1, 241))
        cuts = rng.integers(0, frames, 4).tolist()
        parts = segments(frames, fps, cuts)
        assert (parts[0].start, parts[-1].stop) == (0, frames)
        assert all(a.stop == b.start for a, b in pairwise(parts))
        assert all(0 < len(part) <= 120 for part in parts)
        assert set(cuts) <= {part.start for part in parts}
