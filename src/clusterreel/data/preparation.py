"""From rows in their own units to the points that are clustered, and back."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

import numpy as np

from clusterreel.arrays import Floats
from clusterreel.data import sphere
from clusterreel.data.components import product
from clusterreel.data.settings import Metric, Scale


@dataclass(frozen=True)
class Preparation:
    """Impute, log, scale, pca and then the metric, as fitted. An empty field is a step left out.

    It holds plain numbers, so it can be stored and applied to new rows in the same columns.
    """

    medians: tuple[float, ...] = ()  # fill the gaps of each column
    logged: tuple[int, ...] = ()  # these columns become log(1 + x)
    scale: Scale = "none"
    middles: tuple[float, ...] = ()  # each column becomes (x - middle) / spread
    spreads: tuple[float, ...] = ()
    means: tuple[float, ...] = ()  # and each row becomes components @ (row - means)
    components: tuple[tuple[float, ...], ...] = ()
    shares: tuple[float, ...] = ()  # of the variance, in each component
    metric: Metric = "euclidean"
    latitude: int = 0  # for haversine: its column. The other is the longitude
    west: Literal[-180, 0] = -180  # and where the data's longitudes begin
    is_foreign: bool = False  # another program's pipeline made the points, and none of this did

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        return cls(**{name: _tuples(value) for name, value in content.items()})

    def to_dict(self) -> dict[str, Any]:
        """The fields of the steps that were taken."""
        return {i.name: v for i in fields(self) if (v := getattr(self, i.name)) != i.default}

    @property
    def on_sphere(self) -> bool:
        """Whether the points are unit vectors."""
        return self.metric in ("cosine", "haversine")

    @property
    def keeps_columns(self) -> bool:
        """Whether each column of the points comes from that column of the values alone."""
        return not (self.components or self.is_foreign) and self.metric == "euclidean"

    @property
    def only_rescales(self) -> bool:
        """Whether that is by a shift and a change of unit at most."""
        return self.keeps_columns and not self.logged

    def to_points(self, values: Floats) -> Floats:
        """A row with no point, such as one with a negative value to log, gets NaN."""
        if self.metric == "haversine":
            return sphere.vectors(values[:, self.latitude], values[:, 1 - self.latitude])
        points = self.scores(self.scaled(values))
        return sphere.directions(points) if self.metric == "cosine" else points

    def scaled(self, values: Floats) -> Floats:
        """The rows after the steps that treat each column alone: impute, log and scale."""
        if self.medians and not (present := np.isfinite(values)).all():
            values = np.where(present, values, self.medians)
        if self.logged:
            values, part = values.astype(np.float64), values[:, self.logged]
            values[:, self.logged] = np.log1p(np.where(part < 0, np.nan, part))
        return (values - self.middles) / self.spreads if self.spreads else values

    def unscaled(self, scaled: Floats) -> Floats:
        """The reverse of `scaled`."""
        values = scaled * self.spreads + self.middles if self.spreads else scaled
        if self.logged:
            values = values.copy()
            values[:, self.logged] = np.expm1(values[:, self.logged])
        return values

    def scores(self, scaled: Floats) -> Floats:
        """Scaled rows on the principal components, if there are any."""
        if not self.components:
            return scaled
        return product(scaled - self.means, np.array(self.components).T)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list | tuple) else value
