"""Parsing, help, and the options that are refused before any work."""

import re
import shlex
from pathlib import Path

import pytest
from cli_support import OWN_ALGORITHM, ROOT, TABLE, clusterreel, succeeds

from clusterreel.cli import COMMANDS
from clusterreel.job import SETTINGS, Job, built_in_kinds, option_names


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_is_documented(command):
    assert f"  {command} " in succeeds("--help").out
    assert succeeds(command, "--help").out.startswith(f"usage: clusterreel {command}")
    assert re.search(f"`{command}[ `]", (ROOT / "docs/commands.md").read_text())


def test_help_has_every_option_with_examples_and_defaults():
    text = " ".join(succeeds("render", "--help").out.split())
    for name in option_names([*built_in_kinds(), *SETTINGS]):
        assert f" --{name.replace('_', '-')} " in text
    assert "--fps N frames a second (default: 30)" in text
    assert "examples: clusterreel render" in text


def test_help_for_one_algorithm_has_only_its_options():
    text = succeeds("fit", "own.py:Split", "--help").out
    assert "where to split (default: 5.0)" in text
    assert "--eps" not in text.partition("positional arguments")[2]
    assert "loading" not in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rendr kmeans", "Did you mean 'render'?"),
        ("render", "required: ALGORITHM"),
        ("render kmean", "Did you mean 'kmeans'"),
        ("render kmeans --dur 5", "--dur is not an option"),
        ("render kmeans --durations 5", "Did you mean '--duration'"),
        ("render spectral --neighbours 5", "Did you mean '--neighbors'"),
        ("render kmeans --eps 0.3", "--eps is an option of dbscan, not of kmeans"),
        ("render --eps 0.3 kmeans", "--eps is an option of dbscan, not of kmeans"),
        ("compare kmeans,gmm --linkage ward", "of hierarchical, not of kmeans or gmm"),
        ("compare kmeans", "2 to 6 algorithms"),
        ("fit kmeans --theme light", "an option of 'clusterreel render'"),
        ("render kmeans -k 0", "-k must be at least 1"),
        ("render kmeans -k -2", "-k must be at least 1"),
        ("render kmeans -k 2.5", "-k must be a whole number or auto"),
        ("render kmeans -k", "expected one argument"),
        ("render kmeans --title --quiet", "--title: expected one argument"),
        ("render kmeans --size 1921x1080", "try 1922x1080"),
        ("render kmeans --size 100000x100000", "--size must be at most"),
        ("render kmeans --fps 0", "--fps must be at least 1"),
        ("render kmeans --duration nan", "--duration must be a number"),
        ("render kmeans --duration 1e9", "limit of 216,000 frames"),
        ("render kmeans --formats mp4,avi", "--formats must be"),
        ("render kmeans --jobs 0", "--jobs must be at least 1"),
        ("render kmeans --xlim 3,-3", "lower end first"),
        ("render kmeans blobs --sheet one", "does not apply to a built-in set"),
        ("render kmeans blobs moons", "unrecognized arguments: moons"),
        # The data file does not exist, so these were refused before it was looked for.
        ("render kmeans absent.csv", "-k is needed"),
        ("compare dbscan,kmeans absent.csv", "-k is needed"),
        ("render kmeans absent.csv -k 2 --noise 1", "--noise does not apply to a file"),
        ("render kmeans absent.csv -k 2 --font table.csv", "--font must be a TrueType"),
        ("render kmeans absent.csv -k 2 --text table.csv", "--text must be TOML"),
        ("render kmeans absent.csv -k 2 -o x.mov", "-o must be a folder or end in .mp4"),
        ("render kmeans absent.csv -k 2 -o x.mp4 --formats gif", "x.mp4 names one file"),
        ("render kmeans absent.csv -k 2 --at -1", "--at must be at least 0"),
        ("render kmeans absent.csv -k 2 --at 1 -o x.mp4", "end in .png for --at"),
        ("render kmeans absent.csv -k 2 --at 1 --formats gif", "cannot go with --formats"),
        ("figure kmeans absent.csv -k 2 -o x.jpg", "must end in .png, .svg, .pdf, .tiff or"),
        ("figure kmeans absent.csv -k 2 --dpi 0", "--dpi must be at least"),
        ("encode frames", "required: -o"),
        ("encode frames -o x.mp4 --fps 0", "--fps must be at least 1"),
        ("build --results-only", "goes with --check"),
        ("build", "'clusterreel init' writes one"),
        ("verify .", "has no manifest.json"),
    ],
)
def test_bad_options_name_their_cause_and_write_nothing(line, message):
    done = clusterreel(*shlex.split(line))
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert {path.name for path in Path().iterdir()} == {"table.csv", "own.py"}


@pytest.mark.parametrize(
    "line",
    [
        "kmeans table.csv -k 2",
        "kmeans -k 2 table.csv",
        "-k2 kmeans --quiet table.csv",
        "kmeans --k=2 -- table.csv",
        "kmeans table.csv --init -2,4;9,9",
    ],
)
def test_options_may_stand_anywhere(line):
    assert clusterreel("fit", *line.split()).result["objective"] == pytest.approx(4)


def test_values_may_start_with_a_minus_and_lists_add_up():
    Path("gaps.csv").write_text(TABLE + "-200,3\n--,3\n-9999,3\n")
    missing = ["--missing", "-200", "--missing", "--", "--missing", "-9999"]
    result = clusterreel("fit", "kmeans", "gaps.csv", "-k", 2, *missing).result
    assert result["labels"][-4:] == [1, None, None, None]


def test_the_flagship_applies_only_without_data_and_gives_way():
    assert Job.of("kmeans", None, {}).algorithms[0].init == "random"
    assert Job.of("kmeans", None, {"init": "worst"}).algorithms[0].init == "worst"
    assert Job.of("kmeans", "blobs", {}).algorithms[0].init == "kmeans++"


@pytest.mark.parametrize("name", ["size", "quiet", "data", "h"])
def test_a_field_cannot_take_the_name_of_a_common_option(name):
    Path("own.py").write_text(OWN_ALGORITHM.replace("edge", name))
    done = clusterreel("fit", "own.py:Split", "table.csv")
    assert done.status == 2
    assert "Rename the field" in done.err


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ("strict: 'boool' = True", "own.py: NameError"),
        ("strict: bool = __import__('dataclasses').field(kw_only=True)", "--strict is needed"),
        ("def __post_init__(self): raise ValueError('no')", "own.py, line 12: ValueError: no"),
    ],
)
def test_a_mistake_in_a_users_fields_gets_a_message(new, message):
    Path("own.py").write_text(OWN_ALGORITHM.replace("strict: bool = True", new))
    done = clusterreel("fit", "own.py:Split", "table.csv")
    assert done.status == 2
    assert message in done.err
