"""The output formats. Each module here defines one, which is all that it takes to add it.

`--help` loads them all, so they import whatever draws or encodes lazily.
"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from clusterreel.errors import OptionError
from clusterreel.output.formats.base import FigureFormat, Format

# Taken for folders, these would surprise whoever asked for such a file.
_FILE_LIKE = (
    *(".mov", ".mkv", ".webm", ".avi", ".jpg", ".jpeg", ".webp", ".eps"),
    *(".pptx", ".htm", ".json", ".csv", ".xlsx", ".zip"),
)


for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

_DEFINED = {*Format.__subclasses__(), *FigureFormat.__subclasses__()} - {FigureFormat}
KINDS = sorted(_DEFINED, key=lambda kind: (kind.rank, kind.name))
FORMATS = frozendict({kind.name: kind for kind in KINDS if kind.in_folder})
SUFFIXES = frozendict({suffix: kind for kind in KINDS for suffix in kind.suffixes})
FIGURE_SUFFIXES = frozendict({s: k for s, k in SUFFIXES.items() if issubclass(k, FigureFormat)})


def file_format(path: Path, formats: object = None) -> type[Format] | None:
    """The format of the one file that `path` asks for, or nothing if it asks for a folder."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix in _FILE_LIKE and suffix not in SUFFIXES:
        raise OptionError("path", f"must be a folder or end in {one_of(SUFFIXES)}.")
    if suffix in SUFFIXES and formats is not None:
        raise OptionError("formats", f"is for a folder, but {path.name} names one file.")
    return SUFFIXES.get(suffix)


def figure_format(path: Path, option: str = "path") -> type[FigureFormat]:
    if kind := FIGURE_SUFFIXES.get(path.suffix.lower()):
        return kind
    raise OptionError(option, f"must end in {one_of(FIGURE_SUFFIXES)}, not be {path.name}.")


def one_of(suffixes: Iterable[str]) -> str:
    return " or ".join(", ".join(suffixes).rsplit(", ", 1))
