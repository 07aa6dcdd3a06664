import json
import shlex
import subprocess
import sys

import numpy as np
import pytest

import clusterreel as cr
from clusterreel.cli.job_parser import JobParser
from clusterreel.output.recipe import Recipe
from clusterreel.output.settings import OutputSettings
from clusterreel.render.look.settings import FilmSettings

FORMATS = ["mp4", "html"]
TABLE = "x,y z,kind\n" + "".join(f"{i % 7 - 3},{i % 5 * 1.5},{'ab'[i % 2]}\n" for i in range(40))


def parsed(words):
    parser = JobParser(words[0], "ALGORITHM", [])
    parser.add_fields("film", FilmSettings)
    parser.add_fields("output", OutputSettings)
    return parser.parse_job(words[1:])[0]


@pytest.mark.parametrize(
    "line",
    [
        "render kmeans",
        "render kmeans moons --n 60 --preview --formats gif,mp4,gif --jobs 3",
        "render kmeans ./circles -k 2 --init '-1,0;2,1.5' --columns '1,y z' --truth kind",
        "render ckmeans 'it is $1.csv' -k auto --k-range 2,4 --columns x --missing -3",
        'render kmeans ./-x -k 2 --title "-a\'b; \\$(c)" --size 640x480 --xlim -3,3 --hide code',
        "compare kmeans@init=worst,dbscan@eps=0.3 moons --n 60 --theme light",
    ],
)
def test_options_the_run_and_the_printed_command_give_one_recipe(line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("circles", "it is $1.csv", "-x"):
        (tmp_path / name).write_text(TABLE)
    job = parsed(shlex.split(line))
    run = job.record()
    recipe = Recipe.of_run(run, job.film, job.output.formats)
    assert recipe == job.recipe()
    assert parsed(shlex.split(recipe.command())[1:]).recipe() == recipe
    assert "jobs" not in json.dumps(recipe.to_dict())


def test_a_recipe_names_files_by_base_name_and_notices_their_content(tmp_path):
    data, text = tmp_path / "data.csv", tmp_path / "words.toml"
    data.write_text(TABLE)
    text.write_text("")

    def recipe(k):
        return Recipe.of_options([cr.KMeans(k=k)], data, {}, FilmSettings(text=text), FORMATS)

    before = recipe(2)
    assert before.command() == "clusterreel render kmeans data.csv -k 2 --text words.toml"
    assert tmp_path.name not in json.dumps(before.to_dict())
    assert before.differences(recipe(2)) == []
    text.write_text("# reworded")
    changes = before.differences(recipe(3))
    assert changes == ["the text file words.toml changed", "-k changed from 2 to 3"]


def test_values_for_each_row_are_recorded_only_as_hashes():
    def recipe(weights):
        truth = ["Ada", "Bo", "Ada", "Bo"]
        run = cr.Ckmeans(k=2, weights=weights).record([1.0, 2.0, 8.0, 9.0], truth=truth)
        return Recipe.of_run(run, FilmSettings(), FORMATS)

    first = recipe(np.array([1, 2, 3, 4.125]))
    assert first != recipe(np.ones(4))
    for text in (json.dumps(first.to_dict()), first.command()):
        assert "Ada" not in text
        assert "4.125" not in text


def test_a_recipe_needs_neither_numba_nor_the_table_reader(tmp_path):
    (tmp_path / "data.csv").write_text(TABLE)
    script = """
import pathlib, sys
import clusterreel as cr
from clusterreel.output.store import Recipe
from clusterreel.render.look.settings import FilmSettings
Recipe.of_options([cr.KMeans(k=2)], pathlib.Path("data.csv"), {}, FilmSettings(), ["mp4"])
print(*{"numba", "polars", "av"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b""
