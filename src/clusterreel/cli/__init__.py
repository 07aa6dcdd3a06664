"""The command line. A command's module is imported only when it runs, so start-up stays short."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from clusterreel.errors import ClusterreelError, InputError, suggestion
from clusterreel.version import __version__

OUTPUTS = Path("outputs")

# Each command's module, which has the function NAME_command, and its summary.
COMMANDS = {
    "demo": ("courses", "write the three flagship lessons and a gallery"),
    "render": ("lessons", "write one lesson: a film, a report and the result"),
    "fit": ("lessons", "print the result as JSON, and draw nothing"),
    "figure": ("lessons", "write one figure to one file"),
    "compare": ("lessons", "write one lesson with several algorithms side by side"),
    "assign": ("tools", "label new rows with a lesson's clusters, as CSV"),
    "explain": ("lessons", "write one lesson that teaches an idea, such as scaling"),
    "encode": ("tools", "turn a PNG sequence into an MP4 or a GIF"),
    "build": ("courses", "write every lesson of a project file"),
    "verify": ("courses", "check a lesson's files against its manifest"),
    "text": ("tools", "print all wording, to reword or translate for --text"),
    "init": ("courses", "write a project file to start from"),
    "list": ("tools", "list the algorithms, built-in data sets and formats"),
    "doctor": ("tools", "check cairo, the encoder, the font and the GPU"),
}

_OVERVIEW = """\
usage: clusterreel COMMAND [arguments]

Turn a real run of a clustering algorithm into a lecture video, figures and a report.

commands:
{commands}

examples:
  clusterreel demo
  clusterreel render kmeans geyser.csv -k 2
  clusterreel compare kmeans,spectral,dbscan circles
  clusterreel explain scaling
  clusterreel fit ckmeans prices.xlsx --columns price -k auto

'clusterreel COMMAND --help' gives a command's options, and --version the version.
Exit status: 0 done; 1 a check failed or the machine let us down; 2 bad input or options.
"""

# A shell reports a program that a signal ended as 128 plus the signal's number.
_INTERRUPTED, _PIPE_CLOSED, _TERMINATED = 130, 141, 143


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which a cancelled CI job is sent. It clears up after itself as Ctrl-C does."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status. Without `argv`, the process is the command's."""
    if argv is None:
        _set_up_process()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except ClusterreelError as error:
        return _fail(error.for_command_line(), error.exit_status)
    except KeyboardInterrupt as stop:
        status = _TERMINATED if isinstance(stop, _Terminated) else _INTERRUPTED
        _fail("interrupted.", status)
        if argv is None:
            # All is cleared up, and an ordinary exit would wait for any kernel that still runs.
            _discard_output()
            os._exit(status)
        return status
    except BrokenPipeError:
        _discard_output()
        return _PIPE_CLOSED
    except MemoryError:
        return _fail("out of memory. Use fewer rows, a smaller --size or fewer --jobs.", 1)
    except OSError as error:
        _discard_output()
        return _fail(str(error), 1)


def _set_up_process() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    # BLAS is held to one thread wherever it is used, so starting its others only costs time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Apple's Accelerate can be held only in this way, before it loads.
    os.environ["VECLIB_MAXIMUM_THREADS"] = "1"
    # numba's import makes a great many lasting objects. Do not search them again and again for
    # garbage, least of all on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def _dispatch(argv: list[str]) -> int:
    match argv:
        case [] | ["-h" | "--help", *_] | ["help"]:
            commands = (f"  {name:<9}{summary}" for name, (_, summary) in COMMANDS.items())
            overview = _OVERVIEW.format(commands="\n".join(commands))
            print(overview, end="", file=sys.stdout if argv else sys.stderr)
            return 0 if argv else InputError.exit_status
        case ["--version", *_]:
            print(f"clusterreel {__version__}")
            return 0
        case ["help", name, *_]:
            argv = [name, "--help"]
    name, *arguments = argv
    if name not in COMMANDS:
        hint = suggestion(name, COMMANDS) or f" The commands are {', '.join(COMMANDS)}."
        raise InputError(f"There is no command {name!r}.{hint}")
    module = import_module(f"clusterreel.cli.{COMMANDS[name][0]}")
    try:
        status: int = getattr(module, f"{name}_command")(arguments)
    except SystemExit as stop:  # as argparse raises after it has printed the help
        return int(stop.code or 0)
    return status


def _terminate(number: int, frame: object) -> None:
    raise _Terminated


def _fail(message: str, status: int) -> int:
    print(f"clusterreel: {message}", file=sys.stderr, flush=True)
    return status


def _discard_output() -> None:
    """If standard output cannot be written, keep Python from trying again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
