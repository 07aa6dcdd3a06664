"""Where the points are on screen, as the picture zooms, makes room, or becomes the embedding."""

from dataclasses import dataclass, replace

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.draw.marks import Group, Mark, Rects
from clusterreel.render.draw.rect import Rect
from clusterreel.render.lessons.spectral.network import Focus
from clusterreel.render.look.style import Style
from clusterreel.render.parts.motion import during, lerp
from clusterreel.render.parts.plot import CORNER, Plot

_CLOSE_RADIUS = 13
_CLOSE_SHARE = 0.37  # of the picture's shorter side, from the focus to its farthest neighbour


@dataclass(frozen=True, eq=False)
class Pose:
    rect: Rect
    xy: Floats
    scale: Floats  # screen units for one unit of distance, along x and y
    radius: float
    opacity: float
    backdrop: Mark
    axes: Mark

    @classmethod
    def of(cls, plot: Plot) -> Pose:
        # Smaller than usual, or the dots would hide the edges between them.
        radius = plot.radius * (1 if len(plot.xy) <= 60 else 0.68 if plot.style.page else 0.85)
        return cls(plot.rect, plot.xy, plot.scale, radius, plot.opacity, plot.backdrop, plot.axes)

    def towards(self, other: Pose, t: float, style: Style) -> Pose:
        """On the way to another pose. Neither's axes are true there, so they fade."""
        if t in (0, 1):
            return other if t else self
        rect = Rect(*(lerp(a, b, t) for a, b in zip(self.rect, other.rect, strict=True)))
        return Pose(
            rect,
            lerp(self.xy, other.xy, t),
            lerp(self.scale, other.scale, t),
            lerp(self.radius, other.radius, t),
            lerp(self.opacity, other.opacity, t),
            Rects([rect], style.theme.panel, radius=CORNER),
            Group([Group([self.axes], during(t, 0.2, 0)), Group([other.axes], during(t, 0.8, 1))]),
        )

    def zoomed(self, focus: Focus, t: float, along_line: bool) -> Pose:
        """Closer to the focus, at an even rate however far there is to go."""
        if t == 0 or not len(focus.neighbors):
            return self
        home, middle = self.xy[focus.row], np.array([self.rect.cx, self.rect.cy])
        offsets = (self.xy[focus.neighbors] - home) * (1, not along_line)
        side = self.rect.width if along_line else min(self.rect.width, self.rect.height)
        closest = min(
            max(_CLOSE_SHARE * side / max(float(np.hypot(*offsets.T).max()), 1e-9), 1), 1e3
        )
        if closest < 1.3:
            return self
        factors = np.array([closest**t, 1 if along_line else closest**t], np.float32)
        shift = ((home - middle) / factors + middle).astype(np.float32)
        return replace(
            self,
            xy=(self.xy - home) * factors + shift,
            scale=self.scale * factors,
            radius=self.radius * max(_CLOSE_RADIUS * min(side / 700, 1) / self.radius, 1) ** t,
            opacity=lerp(self.opacity, 1.0, t),
            axes=Group([self.axes], during(t, 0.15, 0)),
        )
