"""The small commands: assign, encode, text, list and doctor."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import MISSING, fields
from io import TextIOWrapper
from pathlib import Path

from clusterreel.cli.parser import Parser
from clusterreel.data.settings import READING, DataSettings
from clusterreel.errors import InputError, flag
from clusterreel.output.formats import KINDS
from clusterreel.output.settings import OutputSettings
from clusterreel.progress import Progress
from clusterreel.render.look.settings import FilmSettings
lazy from clusterreel.data.builtin import SETS
lazy from clusterreel.doctor import examine
lazy from clusterreel.job import built_in_kinds, option_names, topic_kinds
lazy from clusterreel.output.manifest import Manifest
lazy from clusterreel.output.sequences import encode_frames
lazy from clusterreel.project.assign import assign
lazy from clusterreel.words import catalogue_text


def assign_command(argv: Sequence[str]) -> int:
    examples = ["outputs/kmeans-geyser today.csv > labels.csv", "nests - --fitted nests.csv < new"]
    parser = Parser("assign", "DIR DATA [options]", examples)
    parser.add_argument("folder", type=Path, metavar="DIR", help="a lesson's folder")
    parser.add_argument("data", metavar="DATA", help="a table file, or - for standard input")
    parser.add_argument(
        "--fitted",
        type=Path,
        metavar="FILE",
        help="the table that the lesson was made from, if it is needed and not found near by",
    )
    others = [item.name for item in fields(DataSettings) if item.name not in READING]
    parser.add_fields("reading", DataSettings, without=others)
    given = parser.parse(argv)
    folder, source, fitted = (given.pop(name) for name in ("folder", "data", "fitted"))
    # The bytes of labels.csv, whatever the terminal's encoding and line end are.
    sys.stdout.flush()
    out = TextIOWrapper(sys.stdout.buffer, "utf-8", "replace", newline="")
    try:
        assign(folder, source, given, fitted, out)
    finally:
        out.detach()
    return 0


def encode_command(argv: Sequence[str]) -> int:
    examples = ["lecture3/frames -o lecture3.gif", "stills -o film.mp4 --fps 24"]
    parser = Parser("encode", "FRAMES_DIR -o FILE [--fps N]", examples)
    parser.add_argument("frames", type=Path, metavar="FRAMES_DIR", help="a folder of PNG files")
    parser.add_argument(
        "--fps", metavar="N", help="frames a second (default: their lesson's, or else 30)"
    )
    parser.add_output("FILE", "the .mp4 or .gif file to write", required=True)
    parser.add_fields("output", OutputSettings, without=["formats", "scheduler"])
    parser.add_quiet()
    given = parser.parse(argv)
    jobs = OutputSettings.of({"jobs": given.get("jobs")}, typed=True).jobs
    if given["fps"] is None:
        fps = _frame_rate_of(given["frames"])
    else:
        fps = FilmSettings.of({"fps": given["fps"]}, typed=True).fps

    progress = Progress(quiet=given["quiet"])
    progress.say(f"Wrote {encode_frames(given['frames'], given['output'], fps, jobs, progress)}")
    return 0


def text_command(argv: Sequence[str]) -> int:
    Parser("text", examples=["> words.toml"]).parse(argv)
    # --text reads UTF-8, whatever the terminal's encoding is.
    sys.stdout.flush()
    sys.stdout.buffer.write(catalogue_text().encode())
    return 0


def list_command(argv: Sequence[str]) -> int:
    Parser("list").parse(argv)
    print("Algorithms (or your own, as file.py:Class)")
    for kind in built_in_kinds():
        settings = [f"{flag(name)} {value}" for name, value in kind.flagship.options.items()]
        print(f"  {kind.name:<14}{kind.summary()}")
        print(f"{'':<16}options: {' '.join(map(flag, option_names([kind])))}")
        if all(item.default is not MISSING for item in fields(kind)):
            print(f"{'':<16}without DATA: {' '.join([kind.flagship.data, *settings])}")
    print("\nTopics (for explain)")
    for kind in topic_kinds():
        print(f"  {kind.name:<14}{kind.summary()}")
        print(f"{'':<16}options: {' '.join(map(flag, option_names([kind])))}")
        print(f"{'':<16}without DATA: {kind.flagship.data}")
    print("\nBuilt-in sets")
    for name, made in SETS.items():
        print(f"  {name:<14}{made.summary} ({made.n:,} points, k = {made.k})")
    print("\nFormats")
    for output in KINDS:
        alone = f" (one file: -o NAME{output.suffixes[0]})" if output.suffixes else ""
        print(f"  {output.name:<14}{output.about}{alone}")
    return 0


def doctor_command(argv: Sequence[str]) -> int:
    Parser("doctor").parse(argv)
    findings = examine()
    for finding in findings:
        verdict = "ok" if finding.ok else "FAILED" if finding.is_needed else "absent"
        print(f"{verdict:<8}{finding.part:<10}{finding.detail}")
        if finding.fix:
            print(f"{'':<18}fix: {finding.fix}")
    return int(any(finding.is_needed and not finding.ok for finding in findings))


def _frame_rate_of(frames: Path) -> int:
    """The rate of the lesson that these frames belong to, so that its timing is kept."""
    options = {}
    with suppress(InputError):
        if frames.name == "frames" and (recipe := Manifest.read(frames.parent).recipe):
            options = {n: v for n, v in recipe.film_options.items() if n in ("fps", "preview")}
    return FilmSettings.of(options).frame_rate
