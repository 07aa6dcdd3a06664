"""Class breaks for a map's legend."""

from decimal import ROUND_HALF_EVEN, Context, Decimal, localcontext

_EXACT = Context(prec=1500, rounding=ROUND_HALF_EVEN)  # enough digits for any sum of two floats


def roundest_between(below: float, above: float) -> float:
    """The number with the fewest digits in the middle half of a gap; of those, the most central.

    No value then sits on a break, so it does not matter which end of a class a legend includes.
    Two neighbouring floats have nothing between them, and get the upper one.
    """
    with localcontext(_EXACT):
        low, high = Decimal(below), Decimal(above)
        middle, reach = (low + high) / 2, (high - low) / 4
        place = middle.adjusted() + 1
        while abs((rounded := middle.quantize(Decimal(1).scaleb(place))) - middle) > reach:
            place -= 1
    return float(rounded) + 0.0 if below < float(rounded) else above  # adding zero mends -0.0
