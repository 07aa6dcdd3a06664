"""A code for no data is skipped where it is plain, refused where it is not, and never guessed."""

import numpy as np
import pytest

from clusterreel.data import load
from clusterreel.errors import InputError

DEGREES = [12, 15.5, -1, 20, 8.25, 3]
HEIGHTS = [0, 640, 2040, 5100, 77, 310]


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (DEGREES, [-9999]),
        (DEGREES, [9999]),
        (DEGREES, [-999.9]),
        (DEGREES, [-999.25]),
        (DEGREES, [-200] * 3),
        (DEGREES, [999] * 2),
        (DEGREES, [-3.4e38]),
        (DEGREES, [-3.4028234663852886e38]),
        (DEGREES, [-1.7976931348623157e308]),
        (DEGREES, [9.96921e36]),
        (DEGREES, [-9999, -999, 99999]),
        (HEIGHTS, [-32768]),
        (HEIGHTS, [-999]),
        (HEIGHTS, [-200] * 3),
        ([1, 2, 3, 4, 5, 3], [99, 99]),
        ([1, 2, 3, 4, 5, 3], [-99, -99, -98, -98]),
    ],
)
def test_a_plain_code_is_a_gap(read, values, codes):
    text = "t\n" + "\n".join(map(str, [*values[:2], *codes, *values[2:]]))
    data = read(text)
    assert data.values.ravel().tolist() == values and data.skipped == len(codes)
    assert abs(codes[0]) > 1e100 or read(text, missing="none").skipped == 0


@pytest.mark.parametrize("codes", [[-200, -200], [999], [99, 99]])
def test_a_doubtful_code_is_refused_until_it_is_settled(codes):
    table = {"t": DEGREES + codes}
    with pytest.raises(InputError, match=f"--missing='{codes[0]}' .* --missing none"):
        load(table)
    assert load(table, missing=codes[0]).n == 6 and load(table, missing="none").skipped == 0


@pytest.mark.parametrize(
    "values",
    [
        [12, -200, 15, 11, 14],
        [97, 98, 99, 99, 90, 95, 96, 95],
        [-200, -200, -200, -190, -100, 0, 30],
        [199, 349, 599, 999, 999, 749],
        [999.9, 999.9, 1003, 1010, 1021, 1030],
        [1, 2, 3, 4, 99],
        [-9999, -8000, -4000, 500, 7000],
    ],
)
def test_an_ordinary_extreme_is_data(values):
    assert load({"t": values}).values.ravel().tolist() == values


@pytest.mark.parametrize("code", [-9999, -999.9, np.finfo(np.float32).min])
def test_a_raster_in_float32_loses_its_code_and_is_not_changed(code):
    cells = np.array([*DEGREES, code], dtype=np.float32)
    assert load(cells).values.ravel().tolist() == DEGREES and cells[-1] == np.float32(code)


def test_an_array_is_never_refused_for_a_far_value():
    assert load([*DEGREES, 999, 9999]).skipped == 0


def test_the_note_has_a_form_without_the_code():
    note = load({"t": [*DEGREES, -9999]}).notes[0]
    assert "-9999" in str(note) and "'t'" in str(note.without_cells())
    assert "9" not in str(note.without_cells())
