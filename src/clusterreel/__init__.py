"""Turn a real run of a clustering algorithm into a lecture video, figures and a report."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from clusterreel.algorithms.base import Algorithm as Algorithm
    from clusterreel.algorithms.ckmeans import Ckmeans as Ckmeans
    from clusterreel.algorithms.comparison import compare as compare
    from clusterreel.algorithms.dbscan import DBSCAN as DBSCAN
    from clusterreel.algorithms.gmm import GaussianMixture as GaussianMixture
    from clusterreel.algorithms.hierarchical import Hierarchical as Hierarchical
    from clusterreel.algorithms.kmeans import KMeans as KMeans
    from clusterreel.algorithms.result import Result as Result
    from clusterreel.algorithms.run import Run as Run
    from clusterreel.algorithms.spectral import Spectral as Spectral
    from clusterreel.algorithms.step import Outcome as Outcome
    from clusterreel.algorithms.step import Step as Step
    from clusterreel.data import load as load
    from clusterreel.data.dataset import Dataset as Dataset
    from clusterreel.errors import ClusterreelError as ClusterreelError
    from clusterreel.errors import InputError as InputError
    from clusterreel.errors import MachineError as MachineError
    from clusterreel.errors import OptionError as OptionError
    from clusterreel.lesson import Lesson as Lesson
    from clusterreel.options import option as option
else:
    # Names load on first use, so that `--help` and worker processes import only what they need.
    # A type checker is not shown this, or it would accept any misspelt name.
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
        "Dataset": "data.dataset",
    }
    for _name, _class in import_module("clusterreel.algorithms").BUILT_IN.items():
        _HOMES[_class] = f"algorithms.{_name}"
    __all__ = sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'clusterreel' has no attribute {name!r}")
        return getattr(import_module(f"clusterreel.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
