"""Build the wheel from the sdist and from a checkout without links, and use it elsewhere.

An editable install hides a package, template or shader that the wheel leaves out.
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
LINKED = ("algorithms", "render", "templates")
SOURCES = {"src/clusterreel": ""} | {name: name for name in LINKED}


def source_files():
    """The name in the wheel of each source file. os.walk does not follow the links in src/."""
    for folder, package in SOURCES.items():
        for place, _, names in os.walk(ROOT / folder):
            inner = Path("clusterreel", package, Path(place).relative_to(ROOT / folder))
            names = [name for name in names if name[0] != "." and name not in LINKED]
            if "__pycache__" not in inner.parts:
                yield from ((inner / name).as_posix() for name in names)


def python(folder, *arguments):
    """Run with the unpacked wheel ahead of the editable install, and return standard output."""
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"python {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def checkout_without_links(folder):
    """As git makes it on Windows: each link is a small file that holds its target."""
    unbuilt = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for name in ("src", *LINKED):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=unbuilt)
    for name in ("pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for name in LINKED:
        (folder / "src/clusterreel" / name).unlink()
        (folder / "src/clusterreel" / name).write_text(f"../../{name}")
    return folder


def built(folder, source, *options):
    """A wheel that holds every source file and nothing else."""
    out = folder / f"dist-{source.name}"
    python(folder, "-m", "build", *options, "--outdir", str(out), str(source))
    [wheel] = out.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    if wrong := names ^ set(source_files()):
        sys.exit(f"The wheel of {source} and the sources differ in: {', '.join(sorted(wrong))}")
    return wheel


def main(folder):
    built(folder, ROOT)
    wheel = built(folder, checkout_without_links(folder / "without-links"), "--wheel")
    shutil.unpack_archive(wheel, folder / "site", "zip")

    where = "import clusterreel.render as r; print(r.__file__)"
    if not Path(python(folder, "-c", where).strip()).is_relative_to(folder):
        sys.exit("The checkout was imported in place of the wheel.")
    small = ["--n", "60", "--size", "480x270", "--fps", "2", "--duration", "3", "--jobs", "1"]
    python(folder, "-m", "clusterreel", "render", "kmeans", *small, "--backend=gpu", "-o", "out")
    python(folder, "-m", "clusterreel", "verify", "out")
    if json.loads((folder / "out/result.json").read_text())["backend"] != "gpu":
        sys.exit("The wheel's shader did not run.")
    print(f"{wheel.name}: whole, and it renders a lesson outside the checkout")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name).resolve())
