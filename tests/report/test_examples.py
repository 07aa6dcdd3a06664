"""The scripts, the notebook and the Makefile in examples/ run as a user would run them."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLES = Path(__file__).parents[2] / "examples"


def output_of(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    ("script", "printed", "files"),
    [
        ("film.py", "k = 3, n = 240, converged", ["groups/video.mp4", "groups/report.html"]),
        ("figures.py", "(1080, 1920, 3)", ["result.pdf", "inertia.svg", "first-assignment.png"]),
        ("compare.py", "dbscan: adjusted Rand index", ["comparison/report.html"]),
    ],
)
def test_script(tmp_path, script, printed, files):
    assert printed in output_of([sys.executable, EXAMPLES / script], tmp_path)
    assert all((tmp_path / "outputs" / name).stat().st_size > 1000 for name in files)


def test_makefile_writes_its_figures_once_and_nothing_else(tmp_path):
    shutil.copy(EXAMPLES / "Makefile", tmp_path)
    shutil.copytree(EXAMPLES / "course/data", tmp_path / "course/data")
    make = ["make", f"CLUSTERREEL='{sys.executable}' -m clusterreel"]
    output_of(make, tmp_path)
    written = sorted(path.name for path in (tmp_path / "outputs").iterdir())
    assert written == ["convergence.pdf", "result.pdf"]
    assert " figure " not in output_of(make, tmp_path)


def test_notebook_plays_its_lesson_inline(tmp_path, monkeypatch):
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # or the user's own kernel could be chosen
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [out.get("data", {}) for cell in notebook.cells for out in cell.get("outputs", ())]
    assert "k = 3" in shown[0]["text/plain"]
    assert any("data:video/mp4;base64," in data.get("text/html", "") for data in shown)
    assert any("image/png" in data for data in shown)
    assert (tmp_path / "outputs/notebook/report.html").is_file()
