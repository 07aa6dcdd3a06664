"""What varies in the picture of the default film."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    scene: float = 0.0  # a place in `Analysis.scenes`
