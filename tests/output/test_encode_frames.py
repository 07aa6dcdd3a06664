import numpy as np
import pytest
from output_support import Slider, decoded, luma, psnr, snapshot
from PIL import Image

from clusterreel.errors import InputError
from clusterreel.output.sequences import encode_frames

FILM = Slider()


@pytest.fixture
def frames(tmp_path):
    folder = tmp_path / "frames [1]*"
    folder.mkdir()
    for index in range(25):
        Image.fromarray(FILM.frame(index)).save(folder / f"shot{index}.png")
    return folder


def test_frames_go_in_the_order_of_their_numbers(frames, tmp_path):
    video = decoded(encode_frames(frames, tmp_path / "new/a.mp4", 25, jobs=1), "yuv420p")
    assert len(video) == 25
    assert min(psnr(f[:90], luma(FILM.frame(i))) for i, f in enumerate(video)) > 45
    with Image.open(encode_frames(frames, tmp_path / "a.GIF", 25, jobs=1)) as gif:
        gif.seek(10)
        assert np.array_equal(gif.convert("RGB"), FILM.frame(10))
        assert gif.info["duration"] == 40


@pytest.mark.parametrize(
    ("picture", "grey"),
    [
        (Image.new("RGBA", (33, 21), (0, 0, 0, 128)), 127),
        (Image.new("L", (33, 21), 90), 90),
        (Image.new("RGB", (33, 21), (102, 102, 102)).convert("P"), 102),
        (Image.new("I;16", (33, 21), 257 * 200), 200),
    ],
)
def test_other_tools_frames_of_odd_size_and_any_kind(tmp_path, picture, grey):
    picture.save(tmp_path / "0.png")
    (frame,) = decoded(encode_frames(tmp_path, tmp_path / "a.mp4", jobs=1))
    assert frame.shape == (22, 34, 3)
    assert np.abs(frame.astype(int) - grey).max() <= 2
    with Image.open(encode_frames(tmp_path, tmp_path / "a.gif", jobs=1)) as gif:
        assert gif.size == (33, 21)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("not a picture"), "shot20.png is not a PNG"),
        (lambda path: path.write_bytes(path.read_bytes()[:200]), "shot20.png is damaged"),
        (lambda path: Image.new("RGB", (8, 8)).save(path), "shot20.png is 8x8"),
    ],
)
def test_a_bad_frame_is_named_and_the_earlier_file_stays(frames, tmp_path, spoil, message):
    spoil(frames / "shot20.png")
    (tmp_path / "a.mp4").write_text("earlier")
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match=message):
        encode_frames(frames, tmp_path / "a.mp4", jobs=1)
    assert snapshot(tmp_path) == before


def test_bad_arguments_are_named(frames, tmp_path):
    for arguments, message in [
        ((tmp_path / "none", tmp_path / "a.mp4"), "not a folder"),
        ((tmp_path, tmp_path / "a.mp4"), "no PNG frames"),
        ((frames, tmp_path / "a.avi"), "must end in .mp4 or .gif"),
        ((frames, tmp_path / "a.mp4", 0), "fps must be at least 1"),
    ]:
        with pytest.raises(InputError, match=message):
            encode_frames(*arguments)
