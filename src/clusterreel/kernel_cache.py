"""Compiled kernels on disk. Whatever is wrong with the cache costs only the time to compile.

numba's own cache fails on a damaged or unwritable file, misses a change to a helper or a constant
in another file, and readies the whole compiler to load a kernel, which takes a fifth of a second.
It has no public way to replace it, so this is the one file that uses numba's private parts.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

_VERSIONS = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
_VERSIONED = {*sys.stdlib_module_names, "numba", "llvmlite", "numpy"}
_SEAL_BYTES = hashlib.sha256().digest_size


class KernelCache(NullCache):  # type: ignore[misc]
    """A file for each signature, sealed with a hash of its content and of the kernel's sources."""

    def __init__(self, function: Any, options: Mapping[str, Any]) -> None:
        self._function, self._options = function, options

    @property
    def cache_path(self) -> str | None:
        """NUMBA_CACHE_DIR, __pycache__ or the user's cache folder: the first that is writable."""
        with suppress(RuntimeError):
            return str(self._numbas.locator.get_cache_path())
        return None

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with suppress(Exception):
            sealed = self._path(signature, context.codegen()).read_bytes()
            seal, content = sealed[:_SEAL_BYTES], sealed[_SEAL_BYTES:]
            if seal == self._seal(content):
                return self._numbas.rebuild(context, pickle.loads(content))
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):
            if self._numbas.check_cachable(compiled):
                content = dumps(self._numbas.reduce(compiled))
                # A file that is read half written fails its seal, so it needs no lock or renaming.
                self._path(signature, compiled.codegen).write_bytes(self._seal(content) + content)

    @cached_property
    def _numbas(self) -> Any:
        return CompileResultCacheImpl(self._function)

    def _path(self, signature: Any, codegen: Any) -> Path:
        # Kernels that one function makes share a name, and differ in what they enclose.
        enclosed = [cell.cell_contents for cell in self._function.__closure__ or ()]
        variant = (signature, codegen.magic_tuple(), *_facts(enclosed, set(), set()))
        digest = hashlib.sha256(repr(variant).encode()).hexdigest()[:16]
        folder = self._numbas.locator.get_cache_path()
        return Path(folder, f"{self._numbas.filename_base}.{digest}.kernel")

    def _seal(self, content: bytes) -> bytes:
        how = (_VERSIONS, sorted(self._options.items()), numba.config.BOUNDSCHECK)
        return hashlib.sha256(repr((how, self._sources)).encode() + content).digest()

    @cached_property
    def _sources(self) -> list[str]:
        return list(_facts(self._function, set(), set()))


def note_source(function: Callable[..., Any]) -> None:
    """Hash a function's file as it is imported, since it may be edited before it is compiled."""
    _file_digest(function.__code__.co_filename)


@cache
def _file_digest(filename: str) -> str:
    with suppress(OSError):
        return hashlib.sha256(Path(filename).read_bytes()).hexdigest()
    return ""


def _facts(value: Any, names: set[str], seen: set[object]) -> Iterator[str]:
    """All that compiling may take from a value, whose attributes of these `names` may be used."""
    if isinstance(value, ModuleType):
        if value.__name__.partition(".")[0] not in _VERSIONED:
            yield from _facts_in(vars(value), names, seen)
    elif isinstance(value, tuple | list):
        yield f"{len(value)} items {getattr(value, '_fields', '')}"
        for item in value:
            yield from _facts(item, names, seen)
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, type):
        yield f"{value.__qualname__} {getattr(value, '_fields', '')}"
        yield repr(getattr(value, "__members__", ""))
    elif isinstance(function := getattr(value, "__wrapped__", value), FunctionType):
        yield function.__qualname__
        if function not in seen and function.__module__.partition(".")[0] not in _VERSIONED:
            seen.add(function)
            yield _file_digest(function.__code__.co_filename)
            used = set(_names(function.__code__))
            enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
            yield from _facts([function.__defaults__, enclosed], used, seen)
            yield from _facts_in(function.__globals__, used, seen)
    else:
        yield getattr(value, "__name__", None) or repr(value)


def _facts_in(scope: dict[str, Any], names: set[str], seen: set[object]) -> Iterator[str]:
    for name in sorted(names & scope.keys()):
        # Modules may import each other.
        if (visit := (id(scope), name, frozenset(names))) not in seen:
            seen.add(visit)
            yield from _facts(scope[name], names, seen)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
