"""What a notebook's user gets: pictures that are arrays, and a frame of the result."""

import pickle
from base64 import b64decode
from io import BytesIO

import numpy as np
import pandas as pd
import polars as pl
import pytest
from PIL import Image
from sklearn.metrics import silhouette_samples

import clusterreel as cr
from clusterreel.algorithms.core import frames

TABLE = {
    "name": list("pqrstuv"),
    "x": [0.1, 0.4, None, 9.2, 9.9, 0.3, 9.5],
    "y": [1.5, 1.1, 1.2, 7.3, 7.1, 1.9, 7.7],
}
CLUSTERS = [0, 0, None, 1, 1, 0, 1]


def fitted(source, **options):
    return cr.KMeans(k=2).fit(source, **options)


def test_a_figure_shows_its_picture_and_is_still_an_array():
    picture = cr.Lesson(cr.KMeans(k=2).record(TABLE)).figure("sizes", dpi=100)
    shown, about = picture._repr_mimebundle_(include=None, exclude=None)
    assert np.array_equal(Image.open(BytesIO(b64decode(shown["image/png"]))), picture)
    assert len(shown["text/plain"]) < 60
    assert about["image/png"]["width"] == pytest.approx(85 / 25.4 * 150, abs=1)
    assert isinstance(picture, np.ndarray)
    assert (picture.shape, picture.dtype) == ((236, 335, 3), np.uint8)
    assert type(picture // 2) is np.ndarray and np.isscalar(picture.mean())
    assert picture[0, 0]._repr_mimebundle_() is None and repr(picture[0, 0]).startswith("array(")
    assert np.array_equal(Image.fromarray(picture), pickle.loads(pickle.dumps(picture)))


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([9, 9, 3, 1, 5, 2, 0], name="visit"),
        pd.date_range("2020-01-01", periods=7, tz="UTC"),
        pd.MultiIndex.from_arrays([list("aaabbbb"), range(7)], names=["site", "plot"]),
    ],
)
def test_the_frame_keeps_a_pandas_index_and_its_skipped_rows(index):
    table = pd.DataFrame(TABLE, index=index)
    frame = fitted(table).to_frame(["low", "high"])
    pd.testing.assert_index_equal(frame.index, index)
    assert list(frame) == ["cluster", "cluster_name", "silhouette"]
    assert frame["cluster"].array.equals(pd.array(CLUSTERS, "Int64"))
    assert frame.iloc[2].isna().all()
    used, kept = table.dropna(), frame.dropna()
    assert kept["cluster_name"].tolist() == ["low", "low", "high", "high", "low", "high"]
    assert np.allclose(kept["silhouette"], silhouette_samples(used[["x", "y"]], kept["cluster"]))


def test_noise_is_minus_one_and_has_no_name():
    frame = cr.DBSCAN(eps=1.5, min_samples=2).fit([0, 1, 50, 99, 100]).to_frame()
    assert frame["cluster"].tolist() == [0, 0, -1, 1, 1]
    assert frame["cluster_name"].isna().tolist() == [False, False, True, False, False]


def test_polars_data_gives_a_polars_frame():
    frame = fitted(pl.DataFrame(TABLE)).to_frame()
    assert frame["cluster"].to_list() == CLUSTERS
    assert frame["cluster_name"].to_list() == ["A", "A", None, "B", "B", "A", "B"]


def test_without_pandas_the_frame_is_polars_and_a_file_keeps_its_ids(monkeypatch, tmp_path):
    pl.DataFrame(TABLE).write_csv(file := tmp_path / "table.csv")
    monkeypatch.setattr(frames, "find_spec", lambda name: None)
    frame = fitted(file, names="name").to_frame()
    assert isinstance(frame, pl.DataFrame)
    assert frame.select("name", "cluster").rows() == list(zip("pqrstuv", CLUSTERS, strict=True))


def test_a_turned_frame_is_indexed_by_its_columns():
    table = pd.DataFrame(TABLE).dropna().set_index("name").T
    frame = fitted(table, samples="columns").to_frame()
    assert frame.index.tolist() == list("pqstuv")
