"""--samples columns reads a table that lies on its side."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest

from clusterreel.data import load
from clusterreel.errors import InputError, OptionError

GENES = pd.DataFrame(
    {"gene": ["g1", "g2"], "s1": [1.5, 4], "s2": [2.5, 5], "s3": [3.5, 7], "about": ["a b", "c"]}
)
SAMPLES = [[1.5, 4], [2.5, 5], [3.5, 7]]


def saved(write, **options):
    write(out := io.BytesIO(), **options)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        GENES.to_csv(index=False),
        GENES.to_json(orient="records"),
        saved(GENES.to_excel, index=False),
        saved(pl.DataFrame(GENES.to_dict("list")).write_parquet),
    ],
    ids=["csv", "json", "xlsx", "parquet"],
)
def test_the_header_names_the_rows_and_the_first_column_the_features(read, content):
    data = read(content, name="data", samples="columns")
    assert data.values.tolist() == SAMPLES and data.columns == ("g1", "g2")
    assert list(data.ids) == ["s1", "s2", "s3"] and "'about'" in str(data.notes[0])


def test_arrays_and_frames_turn_too(read):
    matrix = np.array(SAMPLES).T
    assert load(matrix, samples="columns").values.tolist() == SAMPLES
    assert read(saved(np.save, arr=matrix), samples="columns").values.tolist() == SAMPLES
    assert load(GENES.set_index("gene"), samples="columns").columns == ("g1", "g2")
    assert load(matrix, samples="rows").n == 2


@pytest.mark.parametrize("place", [1, 3])
def test_a_row_of_words_may_be_the_classes(read, place):
    lines = ["gene,s1,s2,s3", "g1,1.5,2.5,3.5", "g2,4,5,7"]
    lines.insert(place, "tissue,lung,skin,lung")
    data = read("\n".join(lines), samples="columns", truth="tissue")
    assert data.values.tolist() == SAMPLES and data.truth.tolist() == [0, 1, 0]


def test_a_stray_word_is_still_refused(read):
    with pytest.raises(InputError, match="'g2' has 'oops'"):
        read("gene,s1,s2,s3\ng1,1.5,2.5,3.5\ng2,4,oops,7\ng3,1,2,3\n", samples="columns")


def test_a_built_in_set_cannot_be_turned():
    with pytest.raises(OptionError, match="samples does not apply"):
        load("moons", samples="columns")
