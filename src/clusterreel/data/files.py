"""From a path to a table: fetch the bytes, unpack them, and tell the format by its content."""

import hashlib
import io
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO
lazy import lzma
lazy import zlib
lazy from compression.zstd import ZstdError

from clusterreel import limits
from clusterreel.data.builtin import SETS
from clusterreel.data.dataset import PIPED, STANDARD_INPUT
from clusterreel.data.formats.foreign import refuse_foreign
from clusterreel.data.formats.text import as_utf8
from clusterreel.data.settings import DataSettings
from clusterreel.data.table import Table, line_too_long
from clusterreel.errors import InputError, OptionError, suggestion
lazy from clusterreel.data.formats import arff, binary, delimited, json, picture, workbook

_CHUNK = 1 << 24
_TRUSTED = 1 << 28  # more bytes than this are measured before they are kept
_PACKERS = frozendict(
    {
        b"\x1f\x8b": "gzip",
        b"BZh[1-9](1AY&SY|\x17rE8P)": "bz2",
        b"\xfd7zXZ": "lzma",
        b"\\(\xb5\x2f\xfd": "compression.zstd",
    }
)
_JSON = re.compile(rb'\s*(\{\s*["}]|\[\s*([\[\]{"]|null|NaN|[-+.\deE]+\s*[,\]]))')
_JSON_NAME = re.compile(r"\.(json|jsonl|ndjson)(\.\w+)?$", re.IGNORECASE)
_ARFF = re.compile(rb"(\s*+%.*+)*+\s*+@relation\s", re.IGNORECASE)


def read_file(source: str | os.PathLike[str], settings: DataSettings) -> tuple[Table, str, str]:
    """The table, the file's base name and the SHA-256 of its bytes."""
    if source == STANDARD_INPUT:
        raw, name = _standard_input(), PIPED
    else:
        raw = _file_bytes(source)
        name = os.fsencode(Path(source).name).decode(errors="replace")
    with ThreadPoolExecutor(1) as background:
        digest = background.submit(hashlib.sha256, raw)
        return _table(_unpacked(raw), name, settings), name, digest.result().hexdigest()


def _standard_input() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("'-' means standard input, but nothing is piped in. Give a file instead.")
    return _within_limits(sys.stdin.buffer)


def _file_bytes(source: str | os.PathLike[str]) -> bytes:
    typed, path = os.fspath(source), Path(source)
    if re.match(r"[a-zA-Z][a-zA-Z0-9+]+://", typed):
        raise InputError("The data must be a local file, not an address. Download it first.")
    try:
        _check_extent(size := path.stat().st_size, 0)
        with path.open("rb") as file:
            return _within_limits(file, size)
    except FileNotFoundError:
        siblings = [entry.name for entry in path.parent.glob("*")]
        hint = suggestion(path.name, [*SETS, *siblings])
        raise InputError(
            f"There is no file or built-in set {typed!r}.{hint or ' Check the path.'}"
        ) from None
    except IsADirectoryError:
        raise InputError(f"{typed!r} is a folder. Give the data file in it.") from None
    except OSError as problem:
        raise InputError(f"Cannot read {typed[:200]!r}: {problem.strerror}.") from None


def _within_limits(stream: IO[bytes], expected: int = 0) -> bytes:
    """All of a stream. A long one is measured first, if it can be read twice."""
    asked = min(expected + 1, _TRUSTED) if expected else _TRUSTED  # read() reserves it all
    start = stream.read(asked)
    if len(start) < asked and len(start) <= limits.MAX_POINTS:
        return start
    kept = [start]
    size, lines = len(start), start.count(b"\n")
    is_one_line = not lines and b"\r" not in start and size > limits.MAX_LINE_BYTES
    if is_one_line and start.isascii() and not _JSON.match(start):
        raise line_too_long()
    _check_extent(size, lines)
    for chunk in iter(partial(stream.read, _CHUNK), b""):
        size, lines = size + len(chunk), lines + chunk.count(b"\n")
        _check_extent(size, lines)
        if not stream.seekable():
            kept.append(chunk)
    if size > len(start) and stream.seekable():
        stream.seek(-size, io.SEEK_CUR)
        return stream.read()
    return b"".join(kept)


def _check_extent(size: int, lines: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        limit = f"{limits.MAX_FILE_BYTES / 2**30:g} GiB"
        raise InputError(f"The data is over the limit of {limit}. Keep fewer rows or columns.")
    if lines > limits.MAX_POINTS * 1.001 + 1:  # a header and its title are not points
        raise InputError(
            f"The data has more rows than the limit of {limits.MAX_POINTS:,}. Use a sample of them."
        )


def _unpacked(raw: bytes) -> bytes:
    packer = next((name for magic, name in _PACKERS.items() if re.match(magic, raw)), None)
    if packer is None:
        return raw
    try:
        with import_module(packer).open(io.BytesIO(raw)) as stream:
            return _within_limits(stream)
    except OSError, EOFError, zlib.error, lzma.LZMAError, ZstdError:
        raise InputError("The compressed file is damaged or cut short. Fetch it again.") from None


def _table(raw: bytes, name: str, settings: DataSettings) -> Table:
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        settings.allow("a workbook", "sheet", "header_row", "decimal")
        return workbook.read(raw, settings)
    if raw.startswith(b"PAR1\x15"):
        settings.allow("a Parquet file", "decimal")
        return binary.read_parquet(raw, settings)
    if raw.startswith(b"\x93NUMPY"):
        settings.allow("a .npy file", "decimal")
        return binary.read_npy(raw, settings)
    if raw.startswith((b"\x89PNG\r\n", b"\xff\xd8\xff")):
        settings.allow("a picture")
        if settings.glyphs or settings.samples == "columns":
            option = "glyphs" if settings.glyphs else "samples"
            raise OptionError(option, "does not apply to a picture, whose rows are its pixels.")
        return picture.read(raw)
    refuse_foreign(raw)
    text, notes = as_utf8(raw, settings.encoding)
    if _ARFF.match(text):
        settings.allow("an ARFF file", "encoding")
        table = arff.read(text, settings)
    elif (_JSON.match(text) or _JSON_NAME.search(name)) and settings.delimiter is None:
        settings.allow("a JSON file", "encoding", "decimal")
        table = json.read(text, settings)
    else:
        settings.allow("a text file", "delimiter", "decimal", "encoding", "header_row")
        table = delimited.read(text, settings)
    return table.noting(*notes)
