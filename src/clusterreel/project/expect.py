"""What a project expects of a lesson's result. A miss fails the build, after the report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clusterreel.algorithms.core.comparison import named_results
from clusterreel.options import Options, option


@dataclass(frozen=True)
class Expectations(Options):
    converged: bool | None = option(None, "whether the run converges")
    min_rows: int | None = option(None, "rows used", minimum=0)
    max_skipped: int | None = option(None, "rows skipped", minimum=0)
    min_silhouette: float | None = option(None, "mean silhouette", minimum=-1, maximum=1)
    min_cluster_share: float | None = option(None, "smallest cluster", minimum=0, maximum=1)
    min_ari: float | None = option(None, "adjusted Rand index", minimum=-1, maximum=1)
    max_objective: float | None = option(None, "objective")

    def misses(self, result: Mapping[str, Any]) -> list[str]:
        """A sentence for each expectation that a result.json, or a compared entry, fails."""
        runs = named_results(result)
        return [
            f"{run['name']}: {miss}" if len(runs) > 1 else miss
            for run in runs
            for miss in self._misses(run)
        ]

    def _misses(self, result: Mapping[str, Any]) -> list[str]:
        measures = {
            "converged": ("converged", result["converged"]),
            "min_rows": ("the number of rows used", result["n"]),
            "max_skipped": ("the number of rows skipped", result["skipped"]),
            "min_silhouette": ("the silhouette", result["silhouette"]),
            "min_cluster_share": (
                "the smallest cluster's share",
                min(result["sizes"], default=0) / result["n"],
            ),
            "min_ari": ("the adjusted Rand index", result["ari"]),
            "max_objective": ("the objective", result["objective"]),
        }
        misses = []
        for key, bound in self.changed().items():
            measure, value = measures[key]
            if not _meets(key, value, bound):
                misses.append(f"expected {key} = {_shown(bound)}, but {measure} is {_shown(value)}")
        return misses


def _meets(key: str, value: float | None, bound: float) -> bool:
    if value is None:
        return False
    if key.startswith("min_"):
        return value >= bound
    return value <= bound if key.startswith("max_") else value == bound


def _shown(value: float | None) -> str:
    if value is None:
        return "not defined for this run"
    return str(value).lower() if isinstance(value, int) else f"{value:.10g}"
