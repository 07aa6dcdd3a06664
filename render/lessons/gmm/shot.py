"""What varies in the picture of the mixture film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    bic: float = 0.0  # the panel shows BIC by k
    tried: float = 0.0  # how much of that curve is drawn
    placed: float = 0.0
    hills: float = 0.0  # each component is shaded by its height
    probe: float = 0.0
    probe_fade: float = 0.0
    tinted: float = 0.0
    shares: float = 0.0  # a place in `Analysis.scenes`; one past the last is the hard labels
    model: float = 0.0  # a place in `Analysis.scenes`
    measured: float = 0.0  # the log-likelihood has its first value
    focus: float = 0.0  # on the lead component and its shares
    lead: float = 0.0  # it takes its first step ahead of the others
    ghosts: float = 0.0  # dashed outlines where the components began
    switched: float = 0.0  # rings on the points that have changed their likeliest since then
    rerun: float = 0.0  # the run fades out, and `Analysis.rerun` fades in
    remodel: float = 0.0  # a place in the scenes of that
    doubts: float = 0.0
