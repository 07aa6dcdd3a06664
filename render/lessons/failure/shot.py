"""What varies in the film about failure."""

from dataclasses import dataclass

from clusterreel.render.story.tiles import TiledShot

TEST = "test"  # the other tiles have the names of the runs


@dataclass(frozen=True)
class Shot(TiledShot):
    turn: int = 0  # the run that the next five belong to. Those before it are finished
    seeded: float = 0.0
    progress: float = 0.0
    named: float = 0.0
    model: float = 0.0  # its borders, ellipses or links
    judged: float = 0.0  # its misplaced rows, or the links that it cuts
    balls: float = 0.0  # the equal circles that k-means sees
    links: float = 0.0  # between near neighbours
    spokes: float = 0.0  # from each point to its centre
    bars: float = 0.0  # how many of the test's are drawn
    summary: bool = False  # the tiles are named after their faults
