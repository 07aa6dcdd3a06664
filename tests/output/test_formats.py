"""A new format is one file."""

import subprocess
import sys

TEXT = """
from clusterreel.output.formats.base import Format


class Text(Format):
    name, rank, about, suffixes = "txt", 55, "The title alone", (".txt",)

    def names(self):
        return ["notes/title.txt"]

    def write_stills(self, folder):
        self.write_alone(folder / "notes/title.txt")

    def write_alone(self, path):
        path.write_text(self.film.title)
"""
TIFF = """
from io import BytesIO

from PIL import Image

from clusterreel.output.formats.base import FigureFormat


class Tiff(FigureFormat):
    name, rank, about, suffixes, in_folder = "tiff", 35, "A figure", (".tiff",), False

    @staticmethod
    def encode(page, film):
        Image.fromarray(page.pixels()).save(file := BytesIO(), "tiff")
        return file.getvalue()
"""
# The package is given a second folder, as if the files had been put in its own.
COMMANDS = """
import sys
from contextlib import suppress
from importlib.util import find_spec, module_from_spec

spec = find_spec("clusterreel.output.formats")
spec.submodule_search_locations.append("more")
sys.modules[spec.name] = package = module_from_spec(spec)
spec.loader.exec_module(package)

from clusterreel.cli import main

with suppress(SystemExit):
    main(["render", "--help"])
assert not {"av", "cairo", "numba"} & sys.modules.keys()
for line in (
    "list",
    "render kmeans blobs --n 30 --title Hello --formats txt -o lesson",
    "render kmeans blobs --n 30 --title Hello -o alone.txt",
    "figure kmeans blobs --n 30 --dpi 40 -o figure.tiff",
):
    assert main(line.split()) == 0
"""


def test_a_file_adds_a_format_to_the_option_the_help_the_list_and_the_suffixes(tmp_path):
    (tmp_path / "more").mkdir()
    (tmp_path / "more/plain_text.py").write_text(TEXT)
    (tmp_path / "more/tagged_image.py").write_text(TIFF)
    done = subprocess.run(
        [sys.executable, "-c", COMMANDS], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    printed = " ".join(done.stdout.split())
    assert "from mp4, gif, png, svg, pdf, txt, tex, html, slides" in printed
    assert "txt The title alone (one file: -o NAME.txt)" in printed
    for name in ("lesson/notes/title.txt", "alone.txt"):
        assert (tmp_path / name).read_text() == "Hello"
    assert "notes/title.txt" in (tmp_path / "lesson/manifest.json").read_text()
    assert (tmp_path / "figure.tiff").read_bytes().startswith(b"II*\0")
