"""Single linkage again, with the link that makes each merge, and the chain that they form."""

from dataclasses import dataclass

import numpy as np

from clusterreel.render.draw.color import fade
from clusterreel.render.draw.marks import Dots, Group, Mark, Path, Segments
from clusterreel.render.lessons.hierarchical.analysis import Analysis
from clusterreel.render.lessons.hierarchical.shot import Shot
from clusterreel.render.lessons.hierarchical.stage import HierarchicalStage
from clusterreel.render.lessons.linkage.analysis import Chain
from clusterreel.render.parts.motion import between, lerp
from clusterreel.render.parts.outlines import ringed
from clusterreel.render.story.kit import Plot, Run


@dataclass(frozen=True)
class Traced(Shot):
    traced: float = 0.0  # the chain


class Chaining(HierarchicalStage):
    def __init__(self, run: Run, analysis: Analysis, chain: Chain | None) -> None:
        super().__init__(run, analysis)
        self.chain = chain

    def layers(self, shot: Shot, plot: Plot) -> list[Mark]:
        assert self.chain and isinstance(shot, Traced)
        chain, theme = self.chain, plot.style.theme
        before, after, t = between(shot.scene, len(self.scenes))
        start, end = plot.xy[chain.edges[: self.scenes[after]].T]
        done = self.scenes[before]
        end[done:] = lerp(start[done:], end[done:], t)
        width = min(max(plot.radius / 3.5, 0.8), 2.5)
        marks: list[Mark] = [Segments(start, end, width, fade(theme.ink, 0.7))]
        if shot.traced and len(chain.path):
            way = plot.xy[chain.path]
            before, after, t = between(shot.traced * (len(way) - 1), len(way))
            traced = np.vstack([way[: before + 1], lerp(way[before], way[after], t)])
            marks += [Path(traced, theme.panel, 11), Path(traced, theme.accent, 6)]
            marks.append(Dots(way[: before + 1], plot.radius + 1, theme.accent, edge=theme.panel))
        rings = Group([ringed(plot.xy[chain.strays], plot, 9, 3, 1, 1)], shot.cut)
        return [*super().layers(shot, plot), plot.clipped([*marks, rings])]
