"""Telling that two columns are a latitude and a longitude."""

import re
from collections.abc import Sequence
from dataclasses import replace

from clusterreel.data.preparation import Preparation
from clusterreel.data.values import Values
from clusterreel.data.wording import listed, quoted
from clusterreel.errors import OptionError

_LATITUDE = re.compile(r"lat|latitude|latitud|latitudine|breitengrad|ylat|xlat")
_LONGITUDE = re.compile(r"lon|lng|long|longitude|longitud|longitudine|längengrad|xlong?")


def place_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The positions of the one latitude and the one longitude, as their names tell."""
    found = [
        [i for i, name in enumerate(names) if any(map(kind.fullmatch, _words(name)))]
        for kind in (_LATITUDE, _LONGITUDE)
    ]
    match found:
        case [[latitude], [longitude]] if latitude != longitude:
            return latitude, longitude
    return None


def are_places(values: Values, names: Sequence[str]) -> bool:
    """Whether these are just two columns, named as latitude and longitude and in range."""
    pair = place_columns(names) if len(names) == 2 else None
    return pair is not None and not _out_of_range(values, names, pair[0])


def on_the_globe(begun: Preparation, values: Values, names: Sequence[str]) -> Preparation:
    """Unless their names say otherwise, the latitude is the first of the two columns."""
    if len(names) != 2:
        raise OptionError(
            "metric",
            f"'haversine' needs a latitude and a longitude, not {listed(names)}. "
            "Name those two with --columns, latitude first.",
        )
    latitude = (place_columns(names) or (0, 1))[0]
    if problem := _out_of_range(values, names, latitude):
        raise OptionError("metric", f"'haversine' needs degrees, but {problem}.")
    from_zero = values.high[1 - latitude] > 180
    return replace(begun, latitude=latitude, west=0 if from_zero else -180)


def _out_of_range(values: Values, names: Sequence[str], latitude: int) -> str:
    for i, noun, low, high in (
        (latitude, "latitude", -90, 90),
        (1 - latitude, "longitude", -180, 360),
    ):
        if values.low[i] < low or values.high[i] > high:
            return f"the {noun}, {quoted(names[i])}, does not lie between {low} and {high}"
    return ""


def _words(name: str) -> list[str]:
    """decimalLatitude, pickup_lat and "Lat. (°N)" each have a word that tells."""
    return re.findall(r"[^\W\d_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
