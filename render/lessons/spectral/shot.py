"""Everything that changes from one picture of the lesson to the next."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    reach: float = 0.0  # in a close-up, the circle that grows to the point's last neighbour
    weights: float = 0.0  # and its edges, as thick as they are heavy
    edges: float = 0.0  # spreading outwards from that point
    added: float = 0.0  # the highlight on edges that were added to those of the neighbours
    room: float = 0.0  # made for the strip
    tint: float = 0.0  # points coloured by the vector
    at: float = 0.0  # a fractional index into the steps that are shown
    cut: float = 0.0  # the highlight on edges between the two sides
    split: float = 0.0  # the sides come from the threshold, and no longer from the signs
    threshold: float = 0.0  # along the strip
    swept: float = 0.0  # how much of the score curve is drawn
    listed: float = 0.0  # the chart gives way to the eigenvalues
    embedded: float = 0.0
    grouped: float = 0.0  # points in their final colours
    named: float = 0.0
    kmeans: float = 0.0  # points in the colours of k-means
    missed: float = 0.0  # the marks on those that it places differently
