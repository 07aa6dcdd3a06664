"""Reading a project file: defaults, vary, --set, and what is refused before any work."""

from pathlib import Path

import pytest
from cli_support import TABLE, clusterreel

from clusterreel.errors import InputError
from clusterreel.project.file import read_project

GOOD = '[lessons.good]\nalgorithm = "kmeans"\n'


def project(text, *settings, at="reel.toml"):
    Path(at).parent.mkdir(exist_ok=True)
    Path(at).write_text(text)
    return {lesson.name: lesson for lesson in read_project(Path(at), settings)}


def test_a_stored_version_1_file_keeps_its_meaning():
    path = Path(__file__).parent / "version1" / "reel.toml"
    geyser, *blobs, both = read_project(path)
    assert [lesson.name for lesson in blobs] == ["blobs-k2", "blobs-k3", "blobs-k4"]
    assert [lesson.job.algorithms[0].k for lesson in blobs] == [2, 3, 4]
    assert geyser.job.source == path.with_name("table.csv")
    assert (geyser.job.film.theme, geyser.job.algorithms[0].max_iter) == ("light", 50)
    assert geyser.expect.changed() == {"converged": True, "min_rows": 8, "min_silhouette": 0.5}
    assert [each.name for each in both.job.algorithms] == ["kmeans", "dbscan"]


def test_a_default_applies_only_where_it_can():
    lessons = project("""
        defaults = { k = 4, n = 50, truth = "y", scale = "standard", expect = { min_rows = 5 } }
        lessons.made = { algorithm = "dbscan", expect = { max-skipped = 0 } }
        lessons.read = { algorithm = "kmeans", data = "table.csv" }
        lessons.own = { algorithm = "kmeans", data = "table.csv", k = 2 }
    """)
    assert lessons["made"].job.data.changed() == {"n": 50, "scale": "standard"}
    assert lessons["made"].expect.changed() == {"min_rows": 5, "max_skipped": 0}
    assert lessons["read"].job.data.changed() == {"truth": "y", "scale": "standard"}
    assert [lessons[name].job.algorithms[0].k for name in ("read", "own")] == [4, 2]


def test_vary_makes_a_lesson_of_each_combination():
    lessons = project(GOOD + 'vary = { noise = [0.1, 0.25], theme = ["dark", "light"] }')
    assert {name: (at.job.data.noise, at.job.film.theme) for name, at in lessons.items()} == {
        "good-noise0.1-theme-dark": (0.1, "dark"),
        "good-noise0.1-theme-light": (0.1, "light"),
        "good-noise0.25-theme-dark": (0.25, "dark"),
        "good-noise0.25-theme-light": (0.25, "light"),
    }


def test_a_varied_value_cannot_put_a_path_in_a_name():
    assert list(project(GOOD + 'vary = { title = ["../../up"] }')) == ["good-title-up"]


def test_set_overrides_any_key():
    settings = ["good.k=5", "good.title=2024", "defaults.max-iter=7", "good.expect.min_rows=9"]
    [good] = project(GOOD + "vary = { k = [2, 3] }", *settings, 'good.formats=["gif"]').values()
    assert (good.name, good.job.algorithms[0].k, good.job.algorithms[0].max_iter) == ("good", 5, 7)
    assert (good.job.film.title, good.job.output.formats) == ("2024", ("gif",))
    assert good.expect.min_rows == 9
    assert list(project(GOOD + "k = 9", "good.vary.k=2,5")) == ["good-k2", "good-k5"]


def test_set_finds_a_file_from_either_folder_but_never_guesses():
    def source(name):
        return project(GOOD + "k = 2", f"good.data={name}", at="course/reel.toml")[
            "good"
        ].job.source

    assert source("table.csv") == Path("table.csv").absolute()
    assert source("tonight.csv") == Path("course/tonight.csv")
    Path("course/table.csv").write_text(TABLE)
    with pytest.raises(InputError, match="a file here and another in course"):
        source("table.csv")


@pytest.mark.parametrize(
    ("setting", "message"),
    [("k=3", "LESSON.KEY=VALUE"), ("god.k=3", "mean 'good'"), ("good.k=x", "'k' must be")],
)
def test_a_bad_set_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        project(GOOD, setting)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[lessons.a]\nalgorithm = "kmeans"\ntheem = "dark"', "[lessons.a]: 'theem' is not an"),
        ('[lessons.a]\nalgorithm = "kmeans"\nexpct = {}', "Did you mean 'expect'"),
        ('[lessons.a]\nalgorithm = "kmeans"\neps = 1', "of dbscan, not of kmeans"),
        ('[lessons.a]\nalgorithm = "kmeans"\ndata = "table.csv"', "'k' is needed"),
        ('[lessons.a]\nalgorithm = "dbscan"\ndata = "-"', "must name a file or a built-in"),
        ('[lessons.a]\nalgoritm = "kmeans"', "Did you mean 'algorithm'"),
        ("[lessons.a]\nk = 2", "'algorithm' is missing"),
        ("[lessons.a]\nalgorithm = 3", "'algorithm' must be a name"),
        ("expect = { min_row = 3 }", "Did you mean 'min_rows'"),
        ("expect = { min_ari = 90 }", "'min_ari' must be at most 1"),
        ("expect = 3", "'expect' must be a table"),
        ("max-iter = 3\nmax_iter = 4", "given twice"),
        ("vary = { k = 2 }", "must be a list"),
        ("vary = { k = [2, 0] }", "'k' must be at least 1"),
        ("vary = { k = [2, 2] }", "share the folder 'good-k2'"),
        ("k = 2\nvary = { k = [3] }", "Give it once"),
        (f"vary = {{ k = {[*range(1, 99)]}, seed = {[*range(99)]} }}", "limit of 1,000"),
        ('output = "/elsewhere"', "Give it to 'clusterreel build'"),
        ('[lessons.GOOD]\nalgorithm = "kmeans"', "share the folder"),
        ('[lessons."../up"]\nalgorithm = "kmeans"', "cannot name a lesson's folder"),
        ('[lessons."index.html"]\nalgorithm = "kmeans"', "cannot name a lesson's folder"),
        ('[defaults]\ntheem = "dark"', "Did you mean 'theme'"),
        ('[defaults]\ntheme = "blue"', "'theme' must be dark or light"),
        ('[lesson.b]\nalgorithm = "kmeans"', "Did you mean 'lessons'"),
        ("k = ", "is not TOML"),
    ],
    ids=lambda value: value[:30],
)
def test_one_mistake_stops_the_whole_build_before_any_work(text, message):
    Path("reel.toml").write_text(GOOD + text)
    done = clusterreel("build")
    assert done.status == 2
    assert message in done.err
    assert not Path("outputs").exists()


def test_a_later_version_is_refused():
    with pytest.raises(InputError, match="version is 2"):
        project("version = 2\n" + GOOD)
