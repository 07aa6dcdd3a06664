import re

import pytest

import clusterreel as cr
from clusterreel.render.look.settings import FilmSettings
from clusterreel.words import Words


def forms(*noun):
    template = "{point}|{points}|{a_point}|{Point}|{Points}|{A_point}"
    return Words({"film.converged": template}, noun or None)("film.converged").split("|")


def test_each_form_of_the_noun():
    assert forms() == ["point", "points", "a point", "Point", "Points", "A point"]
    assert forms("éclair", "éclairs", "un éclair")[2:] == [
        *("un éclair", "Éclair", "Éclairs", "Un éclair")
    ]
    assert forms("iPhone", "iPhones")[2:] == ["an iPhone", "iPhone", "iPhones", "An iPhone"]


@pytest.mark.parametrize(
    "said",
    [
        *("an egg", "an hour", "an MRI scan", "an umbrella", "an X-ray", "an unemployed person"),
        *("a user", "a unit", "a European", "a house", "a Mouse", "a UFO", "a one-off"),
    ],
)
def test_the_article_goes_by_sound(said):
    assert forms(said.partition(" ")[2], "many")[2] == said


def test_no_wording_spells_the_noun_out():
    entries = Words().entries.items()
    spelt = [k for k, e in entries if re.search(r"(?i)(?<![{\w-])points?\b(?!})", str(e))]
    assert spelt == ["language.singular", "language.plural"], "write {point} or {points}"


def test_a_wording_file_may_use_the_noun_anywhere_or_not_at_all(tmp_path):
    path = tmp_path / "words.toml"
    path.write_text('film.converged = "{Points} ruhen"\nfilm.points.other = "{count} Punkte"')
    words = Words.load(path, ("vogel", "vögel"))
    assert (words("film.converged"), words("film.points", count=2)) == ("Vögel ruhen", "2 Punkte")


@pytest.mark.parametrize("noun", ["penguin", "a,", "a,b,c,d", 3, "x" * 31 + ",y"])
def test_a_noun_needs_both_forms(noun):
    with pytest.raises(cr.OptionError, match="noun must be"):
        FilmSettings(noun=noun)
