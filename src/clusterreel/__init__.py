"""Turn a real run of a clustering algorithm into a lecture video, figures and a report."""

# Names load on first use, so that `--help` and worker processes import only what they need.
lazy from clusterreel.algorithms.ckmeans import Ckmeans
lazy from clusterreel.algorithms.core.algorithm import Algorithm
lazy from clusterreel.algorithms.core.comparison import compare
lazy from clusterreel.algorithms.core.explaining import explain
lazy from clusterreel.algorithms.core.result import Result
lazy from clusterreel.algorithms.core.run import Run
lazy from clusterreel.algorithms.core.step import Outcome, Step
lazy from clusterreel.algorithms.dbscan import DBSCAN
lazy from clusterreel.algorithms.given import Given, from_labels
lazy from clusterreel.algorithms.given.estimators import from_sklearn
lazy from clusterreel.algorithms.gmm import GaussianMixture
lazy from clusterreel.algorithms.hdbscan import HDBSCAN
lazy from clusterreel.algorithms.hierarchical import Hierarchical
lazy from clusterreel.algorithms.kmeans import KMeans
lazy from clusterreel.algorithms.spectral import Spectral
lazy from clusterreel.data import load
lazy from clusterreel.data.dataset import Dataset
lazy from clusterreel.errors import ClusterreelError, InputError, MachineError, OptionError
lazy from clusterreel.lesson import Lesson
lazy from clusterreel.options import option
lazy from clusterreel.version import __version__ as __version__

__all__ = [
    "DBSCAN",
    "HDBSCAN",
    "Algorithm",
    "Ckmeans",
    "ClusterreelError",
    "Dataset",
    "GaussianMixture",
    "Given",
    "Hierarchical",
    "InputError",
    "KMeans",
    "Lesson",
    "MachineError",
    "OptionError",
    "Outcome",
    "Result",
    "Run",
    "Spectral",
    "Step",
    "compare",
    "explain",
    "from_labels",
    "from_sklearn",
    "load",
    "option",
]
