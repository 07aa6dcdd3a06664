"""The commands that make one lesson or a part of it: fit, render, compare, explain and figure."""

import sys
from argparse import SUPPRESS
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from pathlib import Path

from clusterreel.cli import OUTPUTS
from clusterreel.cli.job_parser import JobParser
from clusterreel.cli.places import default_output, slug
from clusterreel.errors import InputError, OptionError
from clusterreel.job import Job, option_names
from clusterreel.output.formats import FIGURE_SUFFIXES, SUFFIXES, figure_format, file_format, one_of
from clusterreel.output.settings import OutputSettings
from clusterreel.output.store import refuse_edits_early
from clusterreel.progress import Progress
from clusterreel.render.look.settings import FilmSettings
lazy from clusterreel.render.figures.settings import FigureSettings
lazy from clusterreel.render.figures.subjects import CHARTS, CONVERGENCE
lazy from clusterreel.workers import Workers

_MOTION = ("size", "fps", "duration", "hide", "preview")
_OF_A_RESULT = ("baseline", "cluster_names", "private")
_OF_FIGURES = ("figures", "markers", "editable")
_Y_AXIS = ("plot_columns", "ylim", "ylabel")


def fit_command(argv: Sequence[str]) -> int:
    examples = [
        "kmeans geyser.csv -k 2",
        "ckmeans prices.xlsx --columns price -k auto > result.json",
        "dbscan - --eps 0.3 < points.tsv",
    ]
    parser = JobParser("fit", "ALGORITHM [DATA] [options]", examples)
    drawing = [name for name in option_names([FilmSettings]) if name not in _OF_A_RESULT]
    parser.add_fields("clusters", FilmSettings, without=drawing)
    parser.add_quiet()
    job, given = parser.parse_job(argv)
    progress = Progress(quiet=given["quiet"])
    with redirect_stdout(sys.stderr):
        result = job.fit(progress)
    for note in result.notes:
        progress.say(note)
    sys.stdout.write(result.to_json())
    return 0


def render_command(argv: Sequence[str]) -> int:
    examples = [
        "spectral",
        "kmeans geyser.csv -k 2 --theme light -o lecture3",
        "ckmeans prices.xlsx --columns price -k auto --formats mp4,pdf,slides",
        "kmeans blobs --init worst --duration 30 -o bad-start.mp4",
        "gmm stretched --at 12 -o still.png",
        "my.py:MeanShift points.csv",
    ]
    return _render(JobParser("render", "ALGORITHM [DATA] [options]", examples), argv)


def compare_command(argv: Sequence[str]) -> int:
    examples = [
        "kmeans,spectral,dbscan,gmm circles",
        "kmeans,kmeans@init=worst geyser.csv -k 3",
    ]
    return _render(JobParser("compare", "ALG,ALG[,...] [DATA] [options]", examples), argv)


def explain_command(argv: Sequence[str]) -> int:
    examples = ["scaling", "scaling penguins.csv -k 3 --noun penguin,penguins --level intro"]
    return _render(JobParser("explain", "TOPIC [DATA] [options]", examples), argv)


def figure_command(argv: Sequence[str]) -> int:
    examples = [
        "kmeans geyser.csv -k 2 -o fig2.pdf",
        "spectral --show convergence --figure-size 85x60mm --font-size 8 -o fig3.svg",
        "kmeans wine.csv -k 3 --show result,silhouette,choose-k,profile --markers -o fig1.pdf",
        "kmeans blobs --show step:3 --dpi 600 -o fig4.png",
    ]
    parser = JobParser("figure", "ALGORITHM [DATA] [options]", examples)
    parser.add_fields("figure", FigureSettings)
    parser.add_fields("plot", FilmSettings, without=[*_MOTION, *_OF_FIGURES, "theme"])
    parser.group("plot").add_argument(
        "--theme", choices=["light"], default=SUPPRESS, help="a figure is always on white"
    )
    parser.add_output("FILE", f"a {one_of(FIGURE_SUFFIXES)} file (default: a PDF under outputs/)")
    parser.add_quiet()
    job, given = parser.parse_job(argv)
    options = {name: given[name] for name in option_names([FigureSettings]) if name in given}
    settings = FigureSettings.of(options, typed=True)
    if {name.strip() for name in settings.show.split(",")} <= {CONVERGENCE, *CHARTS}:
        why = f"is for the plot of the data, which --show {settings.show} does not draw."
        _refuse_idle(job, [*_Y_AXIS, "xlim", "xlabel"], why)
    _refuse_y_axis_of_a_line(job)
    progress = Progress(quiet=given["quiet"])
    ending = f"-{slug(settings.show)}.pdf"
    with redirect_stdout(sys.stderr), _output(job, given["output"], ending) as path:
        figure_format(path, "o")
        _spare_inputs(job, path)
        lesson = job.unplanned_lesson(progress)
        progress.during("Drawing", lambda: lesson.figure(path=path, **settings.changed()))
    progress.say(f"Wrote {path}")
    return 0


def _render(parser: JobParser, argv: Sequence[str]) -> int:
    parser.add_fields("film and plot", FilmSettings)
    parser.group("film and plot").add_argument(
        "--at", type=float, metavar="SECONDS", help="write only the frame at this time, as a PNG"
    )
    parser.add_output(
        "DIR",
        "the lesson's folder (default: one under outputs/); a name that ends in "
        f"{one_of(SUFFIXES)} gets that one file",
    )
    parser.add_fields("output", OutputSettings)
    parser.group("output").add_argument(
        "--force", action="store_true", help="replace files of the lesson that you have edited"
    )
    parser.add_quiet()
    job, given = parser.parse_job(argv)
    _refuse_y_axis_of_a_line(job)
    progress = Progress(quiet=given["quiet"])
    with redirect_stdout(sys.stderr), _in_command_line_terms():
        if given["at"] is None:
            with _output(job, given["output"]) as path:
                _write_lesson(job, path, progress, given["force"])
        else:
            path = _write_still(job, given["at"], given["output"], progress)
    progress.say(f"Wrote {path}" + "/" * path.is_dir())
    return 0


def _output(job: Job, given: Path | None, ending: str = "") -> AbstractContextManager[Path]:
    return nullcontext(given) if given else default_output(job, OUTPUTS, ending)


def _write_lesson(job: Job, path: Path, progress: Progress, force: bool) -> None:
    formats = job.output.changed().get("formats")
    if formats == (path.suffix.lower()[1:],) and not path.is_dir():
        formats = None
    alone = file_format(path, formats)
    _spare_inputs(job, path)
    if not (alone or force):
        refuse_edits_early(path, job.output.formats)
    is_film = alone not in FIGURE_SUFFIXES.values() if alone else job.output.draws_every_frame
    # The workers warm up while the data is read and clustered.
    with Workers(job.output.jobs, job.output.scheduler) if is_film else Workers(1) as workers:
        lesson = job.settled(path).lesson(progress)
        lesson.save(path, formats=formats, progress=progress, workers=workers, force=force)


def _write_still(job: Job, seconds: float, path: Path | None, progress: Progress) -> Path:
    if not seconds >= 0:
        raise OptionError("at", f"must be at least 0, not {seconds:g}.")
    if "formats" in job.output.changed():
        raise OptionError("at", "writes one PNG, so it cannot go with --formats.")
    if path is None or path.is_dir() or not path.suffix:
        output = default_output(job, path or OUTPUTS, f"-{seconds:g}s.png")
    elif path.suffix.lower() == ".png":
        output = nullcontext(path)
    else:
        raise OptionError("o", f"must be a folder or end in .png for --at, not be {path.name}.")
    with output as still:
        _spare_inputs(job, still)
        job.lesson(progress).frame(seconds, still)
    return still


def _refuse_y_axis_of_a_line(job: Job) -> None:
    if len(job.algorithms) == 1 and job.algorithms[0].needs().one_column:
        why = f"does not apply to {job.algorithms[0].name}, which draws one column on a line."
        _refuse_idle(job, _Y_AXIS, why)


def _refuse_idle(job: Job, names: Sequence[str], why: str) -> None:
    """Refuse plot options that would change nothing."""
    for name in names:
        if name in job.film.changed():
            raise OptionError(name, why)


def _spare_inputs(job: Job, path: Path) -> None:
    if path.exists() and any(other.exists() and path.samefile(other) for other in job.inputs):
        raise InputError(f"{path} is an input, and would be replaced. Give -o another name.")


@contextmanager
def _in_command_line_terms() -> Iterator[None]:
    """Two of `Lesson`'s parameters have other names here."""
    try:
        yield
    except OptionError as error:
        error.name = {"path": "o", "seconds": "at"}.get(error.name, error.name)
        raise
