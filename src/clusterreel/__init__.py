"""Turn a real run of a clustering algorithm into a lecture video, figures and a report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from clusterreel.algorithms.base import Algorithm as Algorithm
    from clusterreel.algorithms.result import Result as Result
    from clusterreel.algorithms.run import Run as Run
    from clusterreel.algorithms.step import Outcome as Outcome
    from clusterreel.algorithms.step import Step as Step
    from clusterreel.errors import ClusterreelError as ClusterreelError
    from clusterreel.errors import InputError as InputError
    from clusterreel.errors import MachineError as MachineError
    from clusterreel.errors import OptionError as OptionError
    from clusterreel.options import option as option

# Names load on first use, so that `--help` and worker processes import only what they need.
_HOMES = {
    "Algorithm": "algorithms.base",
    "Result": "algorithms.result",
    "Run": "algorithms.run",
    "Outcome": "algorithms.step",
    "Step": "algorithms.step",
    "ClusterreelError": "errors",
    "InputError": "errors",
    "MachineError": "errors",
    "OptionError": "errors",
    "option": "options",
    "Lesson": "lesson",
    "compare": "algorithms.comparison",
    "load": "data",
}


def _homes() -> dict[str, str]:
    built_in = import_module("clusterreel.algorithms").BUILT_IN
    return _HOMES | {cls: f"algorithms.{name}" for name, cls in built_in.items()}


def __getattr__(name: str) -> Any:
    if name not in (homes := _homes()):
        raise AttributeError(f"module 'clusterreel' has no attribute {name!r}")
    return getattr(import_module(f"clusterreel.{homes[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_homes())
