"""A fixed choice of a few among many, which keeps the report small and its bytes the same."""

from collections.abc import Sequence


def spread[T](items: Sequence[T], most: int) -> list[T]:
    """All the items, or `most` at even intervals from the first to the last."""
    if len(items) <= most:
        return list(items)
    return [items[i * (len(items) - 1) // (most - 1)] for i in range(most)]
