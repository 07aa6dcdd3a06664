import random
from io import BytesIO
from pathlib import Path

import pytest
from bidi import get_display
from pypdf import PdfReader

from clusterreel.render.draw.direction import as_seen, stretches
from clusterreel.render.draw.marks import REGULAR, Text
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import typeface
from clusterreel.render.figures.page import Page
from clusterreel.render.figures.pdf import pdf_bytes

DEJAVU = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
AGE, YEARS, ARABIC_AGE = "גיל", "שנים", "العمر"


@pytest.fixture(scope="module")
def face():
    if not DEJAVU.is_file():
        pytest.skip("needs DejaVu Sans, for its Hebrew and Arabic")
    return typeface(DEJAVU.read_bytes())


def ids(face, text):
    return [glyph.id for glyph in face.shape(text, REGULAR).glyphs]


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        (f"{AGE} 25 {YEARS}", f"{YEARS[::-1]} 25 {AGE[::-1]}"),
        (f"{ARABIC_AGE} ٢٥", f"٢٥ {ARABIC_AGE[::-1]}"),
        (f"{AGE} 3.5%", f"3.5% {AGE[::-1]}"),
        (f"{AGE} decides the answer.", f"{AGE[::-1]} decides the answer."),
        (f"PCA {AGE} {YEARS}.", f".{YEARS[::-1]} {AGE[::-1]} PCA"),
        (f"{AGE} levels: 7", f"levels: 7 {AGE[::-1]}"),
        ("plain (25)", "plain (25)"),
    ],
)
def test_numbers_and_words_keep_their_own_direction(typed, seen):
    assert as_seen(typed) == seen


def test_the_order_is_the_librarys_own():
    """Fails if the report that the levels are read from changes."""
    rng = random.Random(0)
    for _ in range(300):
        line = "".join(rng.choices("abאבعم12٢,.-%()é😀", k=rng.randint(1, 12)))  # one word
        # The library mirrors brackets too, which we leave to HarfBuzz.
        assert as_seen(line).replace(")", "(") == get_display(line).replace(")", "(")


def test_arabic_beside_hebrew_is_a_stretch_of_its_own():
    assert stretches(f"{AGE} {ARABIC_AGE}") == [(ARABIC_AGE, True), (f"{AGE} ", True)]


@pytest.mark.parametrize("word", [AGE, ARABIC_AGE])
@pytest.mark.parametrize("digits", ["25", "٢٥", "۲۵"])
def test_digits_are_drawn_in_their_order_left_of_the_word(face, word, digits):
    each = [glyph for character in f"{digits} " for glyph in ids(face, character)]
    assert ids(face, f"{word} {digits}") == each + ids(face, word)
    assert ids(face, digits) == each[:2]


def test_brackets_open_towards_their_content(face):
    assert ids(face, f"{AGE} (cm)") == ids(face, "(cm) ") + ids(face, AGE)


def test_the_text_of_a_pdf_reads_as_it_was_typed(face):
    lines = [Text(AGE, 20, 20, 20, (0, 0, 0, 1)), Text(f"{YEARS} 25", 20, 60, 20, (0, 0, 0, 1))]
    page = Page(lines, Rect(0, 0, 300, 100), 1, face, 72)
    found = PdfReader(BytesIO(pdf_bytes([page], "", "he"))).pages[0].extract_text()
    assert sorted(found.split()) == sorted([AGE, YEARS, "25"])
