"""Finding an algorithm class by its command-line name, built in or in the user's file."""

import hashlib
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType
from typing import get_type_hints

lazy import cloudpickle

from clusterreel.algorithms import BUILT_IN, EXPLAIN
from clusterreel.algorithms.core.algorithm import Algorithm
from clusterreel.algorithms.core.guard import blaming_user_code
from clusterreel.errors import InputError, suggestion

_TOPICS = "clusterreel.algorithms.topics"


def topic_names() -> list[str]:
    found = iter_modules(import_module(_TOPICS).__path__)
    return sorted(module.name.replace("_", "-") for module in found)


def user_file(spec: str) -> Path | None:
    """The file that "file.py:Class" names, found without running anything."""
    path, colon, _ = spec.rpartition(":")
    return Path(path) if colon and path.endswith(".py") else None


def find_algorithm(spec: str, base: Path = Path()) -> type[Algorithm]:
    """The class for a built-in name, or for "file.py:Class", which runs that file."""
    if spec in BUILT_IN:
        built_in: type[Algorithm] = getattr(
            import_module(f"clusterreel.algorithms.{spec}"), BUILT_IN[spec]
        )
        return built_in
    if spec.startswith(EXPLAIN):
        return _topic(spec.removeprefix(EXPLAIN))
    if (path := user_file(spec)) is None:
        raise InputError(
            f"There is no algorithm {spec!r}. Choose from {', '.join(BUILT_IN)}, or give your "
            f"own as file.py:Class.{suggestion(spec, BUILT_IN)}"
        )
    return _user_class(base / path, spec.rpartition(":")[2])


def _topic(name: str) -> type[Algorithm]:
    if name not in (names := topic_names()):
        hint = suggestion(name, names)
        raise InputError(f"There is no topic {name!r}. Choose from {', '.join(names)}.{hint}")
    module = import_module(f"{_TOPICS}.{name.replace('-', '_')}")
    topic: type[Algorithm] = getattr(module, name.title().replace("-", ""))
    return topic


def _user_class(path: Path, name: str) -> type[Algorithm]:
    classes = {key: value for key, value in vars(_run(path)).items() if isinstance(value, type)}
    if name not in classes:
        raise InputError(f"{path.name} has no class {name!r}.{suggestion(name, classes)}")
    found = classes[name]
    if not issubclass(found, Algorithm):
        raise InputError(f"In {path.name}, write 'class {name}(clusterreel.Algorithm)'.")
    if "__dataclass_fields__" not in vars(found):
        raise InputError(f"In {path.name}, put '@dataclass(frozen=True)' above class {name}.")
    if found.is_built_in():
        raise InputError(f"{name} is built in: call it {found.name!r}.")
    with blaming_user_code(str(path)):
        get_type_hints(found)  # a misspelt type fails only when it is looked up
    found.source = path
    return found


def _run(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    name = "clusterreel_user_" + hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:16]
    if name not in sys.modules:
        loader = SourceFileLoader(name, str(path))  # through which tracebacks find its lines
        module = sys.modules[name] = module_from_spec(ModuleSpec(name, loader))
        module.__file__ = str(path)
        # As with a script, the file may import its neighbours.
        sys.path.append(str(path.resolve().parent))
        try:
            with blaming_user_code(str(path)):
                exec(compile(source, str(path), "exec"), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
        # Workers cannot import this module, so a lesson defined in it travels by value.
        cloudpickle.register_pickle_by_value(module)
    return sys.modules[name]
