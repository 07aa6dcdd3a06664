"""The region of the picture that is nearest to each centre."""

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.render.parts.plot import Plot

Polygon = list[tuple[float, float]]


def regions(centers: Floats, plot: Plot) -> list[Floats]:
    """A screen polygon for each centre of the view's plane. True only in a faithful view."""
    rect = plot.rect.inset(-6)
    left, top, right, bottom = rect.x, rect.y, rect.right, rect.bottom
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    window, polygons = plot.to_view(np.array(corners)), []
    for index, center in enumerate(centers):
        others = centers - center
        squares = (others * others).sum(axis=1)
        polygon: Polygon = [(x, y) for x, y in (window - center).tolist()]
        for other in np.argsort(squares, kind="stable").tolist():
            if squares[other] == 0:
                # Of centres that coincide, the first takes the points.
                polygon = [] if other < index else polygon
            elif not polygon or squares[other] > 4 * max(x * x + y * y for x, y in polygon):
                break
            else:
                polygon = _nearer_to_origin(polygon, *others[other].tolist())
        polygons.append(plot.to_screen(np.reshape(polygon, (-1, 2)) + center))
    return polygons


def _nearer_to_origin(polygon: Polygon, x: float, y: float) -> Polygon:
    """The part of a convex polygon that is nearer to (0, 0) than to (x, y)."""
    beyond = [px * x + py * y - (x * x + y * y) / 2 for px, py in polygon]
    kept = []
    for i, (bx, by) in enumerate(polygon):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            (ax, ay), t = polygon[i - 1], beyond[i - 1] / (beyond[i - 1] - beyond[i])
            kept.append((ax + (bx - ax) * t, ay + (by - ay) * t))
        if beyond[i] <= 0:
            kept.append((bx, by))
    return kept
