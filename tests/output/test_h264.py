"""The bitstream as FFmpeg's own parser reads it. These fail if x264 changes what we rely on."""

import re
from itertools import pairwise

import av
import numpy as np
import pytest
from av.bitstream import BitStreamFilterContext
from output_support import Slider, decoded, luma, psnr

from clusterreel.errors import InputError
from clusterreel.progress import QUIET
from clusterreel.render.encode.level import level_of
from clusterreel.render.encode.reel import write_video
from clusterreel.render.encode.source import Cue
from clusterreel.workers import Workers

IDR = 5


class Noise(Slider):
    """Each frame is noisier than the last, so the first few are all coded again as key frames."""

    def frame(self, index):
        spread = min(2 ** (2 * index), 256)
        noise = np.random.default_rng(index).integers(0, spread, (*self.size[::-1], 1), np.uint8)
        return noise.repeat(3, axis=2)

    def painter(self):
        painter = super().painter()
        show = painter.show
        painter.show = lambda index: (show(index), [(0, 0, *self.size)])[1]
        return painter


def headers(path):
    """The fields of the parameter sets, and those of each frame's slice."""

    def fields(logs):
        text = "".join(line for _, name, line in logs if name == "trace_headers")
        return {k: int(v) for k, v in re.findall(r"(\w+) +[01]+ = (-?\d+)", text)}

    before = av.logging.get_level()
    av.logging.set_level(av.logging.INFO)
    av.logging.set_skip_repeated(False)
    try:
        with av.open(str(path)) as container:
            stream = container.streams.video[0]
            with av.logging.Capture() as logs:
                reader = BitStreamFilterContext("trace_headers", stream)
            stream_fields, slices = fields(logs), []
            assert stream.codec_context.extradata[3] == stream_fields["level_idc"]
            for packet in (p for p in container.demux(stream) if p.size):
                size = packet.size
                with av.logging.Capture() as logs:
                    reader.filter(packet)
                slices.append(fields(logs) | {"bytes": size})
    finally:
        av.logging.set_level(before)
        av.logging.set_skip_repeated(True)
    return stream_fields, slices


def neighbouring_ids(path):
    pairs = pairwise(headers(path)[1])
    return [
        (a["idr_pic_id"], b["idr_pic_id"])
        for a, b in pairs
        if a["nal_unit_type"] == b["nal_unit_type"] == IDR
    ]


def test_key_frames_differ_in_id_where_segments_join(tmp_path):
    film = Slider(frames=9)
    chapters = [Cue("", a, b) for a, b in pairwise([0, 1, 2, 3, 6, 7, 9])]
    write_video(film, Workers(1), QUIET, mp4=tmp_path / "a.mp4", chapters=chapters)
    assert neighbouring_ids(tmp_path / "a.mp4") == [(0, 1), (1, 0), (0, 1), (0, 1)]
    for index, frame in enumerate(decoded(tmp_path / "a.mp4", "yuv420p")):
        assert psnr(frame[:90], luma(film.frame(index))) > 45


def test_key_frames_for_quality_differ_in_id_in_clips_too(tmp_path):
    clips = {0: tmp_path / "a.mp4", 1: tmp_path / "b.mp4"}
    chapters = [Cue("", 0, 1), Cue("", 1, 6)]
    write_video(Noise(frames=6), Workers(1), QUIET, chapters=chapters, clips=clips)
    pairs = neighbouring_ids(clips[1])
    assert pairs
    assert all(a != b for a, b in pairs)


def test_the_stream_has_the_form_that_held_frames_need(tmp_path):
    write_video(Slider(), Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    stream, slices = headers(tmp_path / "a.mp4")
    expected = {
        "profile_idc": 77,  # Main, whose bit rates the level table holds
        "log2_max_frame_num_minus4": 0,
        "pic_order_cnt_type": 2,
        "max_num_ref_frames": 1,
        "max_dec_frame_buffering": 1,
        "transfer_characteristics": 13,
        "colour_primaries": 1,
        "matrix_coefficients": 1,
    }
    assert {name: stream[name] for name in expected} == expected
    assert [s["frame_num"] for s in slices] == 2 * [i % 16 for i in range(75)]
    assert b"colrnclx\0\1\0\x0d\0\1" in (tmp_path / "a.mp4").read_bytes()


@pytest.mark.parametrize(
    ("size", "fps", "level"),
    [((1280, 720), 30, 31), ((1920, 1080), 30, 40), ((1920, 1080), 60, 42), ((128, 128), 173, 60)],
)
def test_a_calm_film_declares_the_level_of_its_size_and_rate(size, fps, level, tmp_path):
    write_video(Slider(size, fps, frames=2), Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    assert headers(tmp_path / "a.mp4")[0]["level_idc"] == level


def test_a_busy_film_declares_the_level_of_its_bit_rate(tmp_path):
    write_video(Noise(frames=30), Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    stream, slices = headers(tmp_path / "a.mp4")
    # By size and rate alone it is level 1.1. Levels 2, 2.1 and 3 allow 2, 4 and 10 Mbit/s.
    assert 2e6 < 8 * sum(s["bytes"] for s in slices) < 4e6
    assert stream["level_idc"] == 21
    assert len(decoded(tmp_path / "a.mp4")) == 30


def test_the_level_follows_the_busiest_second_and_the_longest_frame():
    calm = [1000] * 300
    assert level_of((1920, 1080), 30, calm + [83_000] * 30 + calm) == 40
    assert level_of((1920, 1080), 30, calm + [84_000] * 30 + calm) == 41
    assert level_of((1920, 1080), 30, [*calm, 800_000]) == 41
    assert level_of((8192, 128), 1) == 51  # too wide for the lower ones, though small


@pytest.mark.parametrize(
    ("size", "fps", "words"), [((8192, 8192), 1, "frame size"), ((7680, 4320), 129, "128 at most")]
)
def test_what_no_level_allows_is_refused_before_drawing(size, fps, words, tmp_path):
    class Undrawn(Slider):
        painter = None

    with pytest.raises(InputError, match=words):
        write_video(Undrawn(size, fps), Workers(1), QUIET, mp4=tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())


def test_a_bit_rate_past_every_level_is_refused():
    with pytest.raises(InputError, match="bit rate"):
        level_of((3840, 2160), 60, [2_000_000] * 60)
