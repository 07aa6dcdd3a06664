import subprocess
import sys

import pytest
from films.support import assert_well_laid_out, assert_well_paced, film_of, said

import clusterreel as cr
from clusterreel.render.draw.typeface import typeface
from clusterreel.words import Words, catalogue_text

POINTS = [[0, 0], [1, 0], [5, 5], [6, 5], [6, 6]]


@pytest.fixture
def text_file(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "words.toml").write_text(text, encoding)
        return tmp_path / "words.toml"

    return write


def test_the_printed_catalogue_loads_as_it_stands(text_file):
    assert Words.load(text_file(catalogue_text(), "utf-8-sig")).entries == Words().entries


def test_the_font_covers_the_wording_of_the_films():
    for key, entry in Words().entries.items():
        if "report" not in key:
            assert typeface().covers(str(entry)), key


def test_a_translation_has_its_own_plurals_numbers_and_pace(text_file):
    path = text_file(f"""
        language = {{ code = "ru", thousands = " ", decimal = "," }}
        film.points.one = "{{count}} точка"
        film.points.few = "{{count}} точки"
        film.points.other = "{{count}} точек"
        kmeans.goal = "{"Разделим точки на группы. " * 7}"
    """)
    words = Words.load(path)
    forms = [words("film.points", count=n) for n in (21, 3, 1005)]
    assert forms == ["21 точка", "3 точки", "1 005 точек"]
    assert words.number(1234.5, 5) == "1 234,5"
    film = film_of(cr.KMeans(k=2).record(POINTS), text=path)
    assert said(film, "Разделим")
    assert film.timeline.captions[0].end > 12 * film.fps
    assert_well_paced(film)
    assert_well_laid_out(film)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('kmeans.titel = "x"', "unknown key 'kmeans.titel'. Did you mean 'kmeans.title'"),
        ('kmeans.goal = "{size}"', r"uses \{size\} in 'kmeans.goal'"),
        ('kmeans.goal = "{n.__class__}"', r"uses \{n.__class__\}"),
        ('kmeans.goal.one = "x"', "named 'other'"),
        ("kmeans.title = 3", "as text in quotes"),
        ("kmeans.title = x", "must be TOML"),
        ('language.code = "zz"', "language.code"),
    ],
)
def test_a_mistake_in_the_file_is_named(text_file, text, message):
    with pytest.raises(cr.OptionError, match=message):
        Words.load(text_file(text))


def test_a_phrase_parses_only_its_own_file_and_the_shared_one():
    code = (
        "from clusterreel import words; print(str(words.Phrase('kmeans.title')), "
        "words._file.cache_info().currsize)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "k-means 2\n"


def test_numbers():
    words = Words()
    values = [1234567, 56740.17, -0.012345, 999.6, 2.5e-7, 1e16, 0.0]
    expected = ["1,234,567", "56,740", "−0.0123", "1,000", "2.5×10⁻⁷", "10¹⁶", "0"]
    assert [words.number(value) for value in values] == expected
    assert [words.compact(value) for value in (999.9, 1300, 2.44e6)] == ["1k", "1.3k", "2.44M"]
    shares = [0.45, 0.9996, 1, 1e-9]
    assert [words.percent(share) for share in shares] == ["45%", "99.96%", "100%", "<0.001%"]
    assert [words.score(value) for value in (0.999, 1.0, -0.001)] == ["0.99", "1.00", "0.00"]


def test_every_mistake_in_a_file_is_named_at_once(tmp_path):
    (path := tmp_path / "words.toml").write_text('film.gone = "a"\nfilm.k = "{other}"\n')
    with pytest.raises(ValueError, match=r"(?s)unknown key 'film.gone'.*\{other\} in 'film.k'"):
        Words.load(path)
