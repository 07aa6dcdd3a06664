"""Build the wheel from the sdist, and use it outside the checkout.

An editable install hides a package, template or shader that the wheel leaves out.
"""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
SOURCES = {"src/clusterreel": ""} | {name: name for name in ("algorithms", "render", "templates")}


def source_files():
    """The name in the wheel of each source file. os.walk does not follow the links in src/."""
    for folder, package in SOURCES.items():
        for place, _, names in os.walk(ROOT / folder):
            inner = Path("clusterreel", package, Path(place).relative_to(ROOT / folder))
            if "__pycache__" not in inner.parts:
                yield from ((inner / name).as_posix() for name in names if name[0] != ".")


def python(folder, *arguments):
    """Run with the unpacked wheel ahead of the editable install, and return standard output."""
    environment = os.environ | {"PYTHONPATH": str(folder / "site")}
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"python {' '.join(arguments)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def main(folder):
    python(folder, "-m", "build", "--outdir", "dist", str(ROOT))
    [wheel] = folder.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
        archive.extractall(folder / "site")
    if wrong := names ^ set(source_files()):
        sys.exit(f"The wheel and the sources differ in: {', '.join(sorted(wrong))}")

    where = "import clusterreel.render as r; print(r.__file__)"
    if not Path(python(folder, "-c", where).strip()).is_relative_to(folder):
        sys.exit("The checkout was imported in place of the wheel.")
    small = ["--n", "60", "--size", "480x270", "--fps", "2", "--duration", "3", "--jobs", "1"]
    python(folder, "-m", "clusterreel", "render", "kmeans", *small, "--backend=gpu", "-o", "out")
    python(folder, "-m", "clusterreel", "verify", "out")
    if json.loads((folder / "out/result.json").read_text())["backend"] != "gpu":
        sys.exit("The wheel's shader did not run.")
    print(f"{wheel.name}: {len(names)} files, and it renders a lesson outside the checkout")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name).resolve())
