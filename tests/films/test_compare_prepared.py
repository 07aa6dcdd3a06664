"""Entries of a comparison that prepare the data each in their own way."""

import numpy as np
import pytest
from films.support import film_of
from sklearn.metrics import adjusted_rand_score

import clusterreel as cr
from clusterreel.algorithms.core.entries import split_entries
from clusterreel.job import Job
from clusterreel.output.recipe import Recipe
from clusterreel.output.tables import write_labels

ENTRIES = "kmeans,kmeans@scale=standard@impute=median,kmeans@exclude=b,c"


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(40, 3)) * [0.1, 100, 1] + np.arange(40)[:, None] % 2 * [2, 0, 5]
    values[:3, 1] = np.nan
    np.savetxt(path := tmp_path / "t.csv", values, "%.3f", ",", header="a,b,c", comments="")
    return path


def test_each_entry_has_its_own_rows_and_columns(table, tmp_path):
    result = cr.compare(ENTRIES, table, k=2).result
    options = [{}, {"scale": "standard", "impute": "median"}, {"exclude": "b,c"}]
    alone = [cr.KMeans(k=2).fit(table, **each).labels.tolist() for each in options]
    assert [entry["labels"] for entry in result.entries] == alone
    assert [entry["n"] for entry in result.entries] == [37, 40, 40]
    assert result.agreement[0][1] == pytest.approx(adjusted_rand_score(alone[0][3:], alone[1][3:]))
    assert any(
        note.startswith("kmeans@impute=median, scale=standard: Filled 3") for note in result.notes
    )
    write_labels(result, path := tmp_path / "labels.csv")
    assert path.read_text().splitlines()[1] == f"1,,,{alone[1][0]},{alone[2][0]},"


def test_the_recipe_keeps_shared_and_own_options_apart(table):
    entries = ["kmeans@scale=none@log=none", "kmeans@columns=a,c"]
    job = Job.of(entries, table, {"k": "2", "scale": "robust"})
    run = job.record()
    assert [each.data.preparation.scale for each in run.runs] == ["none", "robust"]
    recipe = Recipe.of_run(run, job.film, job.output.formats)
    assert recipe == job.recipe() and recipe.data_options == {"scale": "robust"}
    assert recipe.entries == ["kmeans@k=2@log=none@scale=none", "kmeans@k=2@columns=a,c"]
    assert split_entries(",".join(recipe.entries)) == recipe.entries


def test_costs_and_silhouettes_of_different_spaces_name_no_winner(table):
    film = film_of(cr.compare(ENTRIES, table, k=2))
    said = " ".join(passage.caption for passage in film.story.script.passages)
    assert "different ways" in said and "inertia" not in said and "silhouette" not in said
    assert [len(view.xy) for view in film.stage.board.views] == [37, 40, 40]
