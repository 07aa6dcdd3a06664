"""Class breaks for a map's legend."""

from decimal import ROUND_HALF_EVEN, Context, Decimal
from itertools import count

_EXACT = Context(prec=800, rounding=ROUND_HALF_EVEN)  # enough digits for any sum of two floats


def roundest_between(below: float, above: float) -> float:
    """The number with the fewest digits strictly inside a gap; of those, the most central.

    No value then sits on a break, so it does not matter which end of a class a legend includes.
    Two neighbouring floats have nothing between them, and get the upper one.
    """
    if below < 0 < above:
        return 0.0
    middle = _EXACT.divide(_EXACT.add(Decimal(below), Decimal(above)), 2)
    for place in count(middle.adjusted() + 1, -1):
        candidate = float(middle.quantize(Decimal(1).scaleb(place), context=_EXACT))
        if below < candidate < above:
            return candidate
        if candidate == float(middle):
            break
    return above
