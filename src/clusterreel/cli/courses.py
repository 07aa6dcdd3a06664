"""The commands that work on many lessons: demo, init, build and verify."""

import sys
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from importlib.resources import files
from pathlib import Path
from typing import Any

from clusterreel.cli import OUTPUTS
from clusterreel.cli.parser import Parser
from clusterreel.errors import InputError, OptionError
from clusterreel.job import Job, option_names
from clusterreel.output.files import output_path, write_file
from clusterreel.output.places import claimed, place_of
from clusterreel.output.settings import OutputSettings
from clusterreel.progress import Progress
from clusterreel.project.baselines import following
from clusterreel.project.build import build
from clusterreel.project.check import check
from clusterreel.project.file import Planned, read_project
from clusterreel.project.index import GALLERY, index_is_current
from clusterreel.project.rebuild import ROLES
from clusterreel.project.status import Status
from clusterreel.project.verify import Verifier
from clusterreel.render.look.settings import FilmSettings
lazy from clusterreel.project.junit import junit_xml

FLAGSHIPS = ("spectral", "ckmeans", "kmeans")
PROJECT = Path("reel.toml")


def demo_command(argv: Sequence[str]) -> int:
    parser = Parser("demo", "[-o DIR] [options]", ["", "--theme light -o handouts --formats pdf"])
    parser.add_fields("film and plot", FilmSettings)
    parser.add_output("DIR", "the folder to write (default: outputs/demo)")
    parser.add_fields("output", OutputSettings)
    parser.add_flag("--force", "replace files of the lessons that you have edited")
    parser.add_quiet()
    options = parser.parse(argv)
    root, quiet, force = (options.pop(name) for name in ("output", "quiet", "force"))
    lessons = [Planned(name, Job.of(name, None, options)) for name in FLAGSHIPS]
    root = root or _default_root("demo", lessons)
    status = _report(
        build(lessons, root, _pool(options), quiet=quiet, force=force, as_renders=True)
    )
    Progress(quiet=quiet).say(f"Open {root / GALLERY}")
    return status


def init_command(argv: Sequence[str]) -> int:
    parser = Parser("init", "[PATH]", ["", "course/"])
    parser.add_argument(
        "path", nargs="?", type=Path, default=PROJECT, help="a folder, or a .toml file's name"
    )
    path = parser.parse(argv)["path"]
    path = path if path.suffix == ".toml" else path / PROJECT
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists already. Give another name: clusterreel init other.toml")
    write_file(path, files("clusterreel.templates").joinpath(PROJECT.name).read_bytes())
    Progress().say(f"Wrote {path}. Now run: clusterreel build" + f" {path}" * (path != PROJECT))
    return 0


def build_command(argv: Sequence[str]) -> int:
    examples = [
        "",
        "course/reel.toml -o public --set geyser.data=tonight.csv",
        "--check --results-only",
    ]
    parser = Parser("build", "[reel.toml] [-o DIR] [--check] [options]", examples)
    parser.add_argument(
        "project", nargs="?", type=Path, default=PROJECT, help="the project file, or its folder"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="LESSON.KEY=VALUE",
        help="override a key of a lesson, or of 'defaults'; may be repeated",
    )
    parser.add_flag(
        "--check", "write nothing; exit 1 if the outputs are not what the project gives"
    )
    parser.add_flag("--results-only", "with --check: compare only labels, and numbers loosely")
    parser.add_flag("--force", "write every lesson, changed or not, even over your edits")
    parser.add_argument(
        "--baseline",
        metavar="DIR",
        help="an earlier build, whose clusters tonight's follow; it may be the output folder",
    )
    parser.add_argument(
        "--junit", metavar="FILE", help="write a test case for each lesson and expectation"
    )
    parser.add_output("DIR", "the folder to write (default: one under outputs/)")
    parser.add_fields("output", OutputSettings, without=["formats"])
    parser.add_quiet()
    given = parser.parse(argv)
    junit = None if given["junit"] is None else output_path(given["junit"], "junit")
    if junit and junit.suffix.lower() != ".xml":
        raise OptionError("junit", f"must end in .xml, not be {junit.name}.")
    if given["results_only"] and not given["check"]:
        raise OptionError("results_only", "goes with --check.")
    if given["force"] and given["check"]:
        raise OptionError("force", "cannot go with --check, which writes nothing.")
    path = given["project"] / PROJECT if given["project"].is_dir() else given["project"]
    pool, progress = _pool(given), Progress(quiet=given["quiet"])
    with redirect_stdout(sys.stderr):
        lessons = read_project(path, given["set"])
        if given["baseline"] is not None:
            lessons = following(lessons, output_path(given["baseline"], "baseline"))
        wanted = _default_root(_project_name(path), lessons)
        if given["check"]:
            root = given["output"] or place_of(wanted, [path], Path.is_dir)
            statuses = check(lessons, root, results_only=given["results_only"])
        else:
            output: AbstractContextManager[Path] = nullcontext(given["output"])
            with output if given["output"] else claimed(wanted, [path], Path.is_dir) as root:
                statuses = build(lessons, root, pool, quiet=given["quiet"], force=given["force"])
    if junit:
        write_file(junit, junit_xml(root, statuses))
    if given["check"]:
        return _checked(statuses, root, given["results_only"], progress)
    status = _report(statuses)
    built, failed = sum(s.built for s in statuses), sum(s.exit_status > 0 for s in statuses)
    unchanged = sum(not s.built and s.error is None for s in statuses)
    progress.say(f"{built} built, {unchanged} up to date, {failed} failed: {root / GALLERY}")
    return status


def verify_command(argv: Sequence[str]) -> int:
    examples = ["outputs/demo", "lecture3 --rebuild --data geyser.csv"]
    parser = Parser("verify", "DIR [--rebuild] [--data FILE] [options]", examples)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a lesson's folder, or a build's")
    parser.add_flag("--rebuild", "also render again, elsewhere, and compare")
    helps = {role: f"the {role} file that the lesson was made from" for role in ROLES}
    helps["code"] = "let --rebuild run this file, for a lesson of your own algorithm"
    for name, help in helps.items():
        parser.add_argument(
            f"--{name}", action="append", default=[], type=Path, metavar="FILE", help=help
        )
    parser.add_fields("output", OutputSettings, without=["formats"])
    parser.add_quiet()
    given = parser.parse(argv)
    if given["code"] and not given["rebuild"]:
        raise OptionError("code", "goes with --rebuild.")
    inputs = {role: given[role] for role in ROLES}
    verifier = Verifier(inputs, given["code"], given["rebuild"], _pool(given), given["quiet"])
    with redirect_stdout(sys.stderr):
        problems = verifier.problems(given["folder"])
    verdict = "matches its manifest" + " and a rebuild" * given["rebuild"]
    for folder, lines in problems.items():
        for line in lines:
            Progress(str(folder)).say(line)
    if any(problems.values()):
        return 1
    Progress(str(given["folder"]), quiet=given["quiet"]).say(f"every file {verdict}")
    return 0


def _checked(statuses: Sequence[Status], root: Path, results_only: bool, progress: Progress) -> int:
    if status := _report(statuses):
        failed = sum(s.exit_status > 0 for s in statuses)
        progress.say(f"{failed} of {len(statuses)} lessons in {root} fail the check.")
        return status
    if not results_only and not index_is_current(root, statuses):
        Progress(str(root)).say("index.html or summary.md is not what the project gives")
        return 1
    progress.say(f"The {'results' if results_only else 'files'} in {root} match the project.")
    return 0


def _report(statuses: Sequence[Status]) -> int:
    """Say what went wrong, even under --quiet, and give the gravest exit status."""
    for status in statuses:
        for line in [*status.problems, *([f"failed: {status.error}"] if status.error else [])]:
            Progress(status.name).say(line)
    return max(status.exit_status for status in statuses)


def _pool(given: Mapping[str, Any]) -> OutputSettings:
    names = option_names([OutputSettings])
    return OutputSettings.of({name: given[name] for name in names if name in given}, typed=True)


def _default_root(name: str, lessons: Sequence[Planned]) -> Path:
    """Drafts have their own folder, so that they never replace the real lessons."""
    return OUTPUTS / (name + "-preview" * all(lesson.job.film.preview for lesson in lessons))


def _project_name(project: Path) -> str:
    """The file's stem or, for a reel.toml elsewhere, its folder's name."""
    folder = project.absolute().parent.resolve()
    is_named = project.name != PROJECT.name or folder == Path.cwd()
    return project.stem if is_named else folder.name
