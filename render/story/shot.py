"""The shot: everything that varies from one picture of a lesson to the next."""

from dataclasses import dataclass, field
from typing import Any

from clusterreel.render.parts.case import Case
from clusterreel.render.parts.worksheet import Worksheet


@dataclass(frozen=True)
class BaseShot:
    """What the narrator and the stage of every lesson understand. A lesson's shot adds to it.

    A float runs from 0 (absent) to 1 (shown) unless its comment says otherwise.
    """

    appear: float = 0.0  # the data
    lapse: float = 0.0  # the tag that says "time-lapse"
    verdict: float = 0.0  # the tag that says "converged" or "stopped"
    sizes: float = 0.0  # the panel's chart gives way to the clusters' sizes
    case: Case | None = None  # what the camera closes in on
    closer: float = 0.0  # the camera, and the dimming of all else
    card: float = 0.0  # the case's card and lines
    worked: float = 0.0  # how many of its measures are shown
    decided: float = 0.0  # its winner and its conclusion
    unscaled: float = 0.0  # in a close-up, both axes take the same scale in their own units
    sheet: Worksheet | None = None
    sheet_in: float = 0.0
    filled: float = 0.0  # how many of its cells are written
    pulse: float = 0.0  # the rings of the highlighted rows
    closing: float = 0.0  # the lesson's picture gives way to that of the closing chapters
    classes: float = 0.0  # there, the colours are those of the known classes
    mistakes: float = 0.0
    narrowed: float = 0.0  # the points make room for the portraits
    portraits: float = 0.0
    sitter: int = 0  # the cluster whose portrait is spoken of
    sitting: float = 0.0
    recap: float = 0.0  # the picture gives way to that of what changed since the baseline
    recap_now: float = 0.0  # from the night before to now
    recap_moved: float = 0.0  # the rings of the rows that changed cluster
    # Set by the timeline: the shots that this one lies between, and how far along it is.
    glide: tuple[Any, Any, float] | None = field(default=None, compare=False, repr=False)
