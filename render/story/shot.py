"""The shot: everything that varies from one picture of a lesson to the next."""

from dataclasses import dataclass


@dataclass(frozen=True)
class BaseShot:
    """What the narrator and the stage of every lesson understand. A lesson's shot adds to it.

    A float runs from 0 (absent) to 1 (shown) unless its comment says otherwise.
    """

    appear: float = 0.0  # the data
    lapse: float = 0.0  # the tag that says "time-lapse"
    verdict: float = 0.0  # the tag that says "converged" or "stopped"
    sizes: float = 0.0  # the panel's chart gives way to the clusters' sizes
