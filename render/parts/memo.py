"""Remembering a method's results for the life of its object."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

_KEPT = 6


class _Memo(dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        return _Memo, ()  # cheaper to compute again in a worker than to send


def remembered[F: Callable[..., Any]](method: F) -> F:
    """Keep the last few results of a method, by its hashable positional arguments."""
    slot = f"_remembered_{method.__qualname__}"

    @wraps(method)
    def recall(self: Any, *arguments: Any) -> Any:
        if (memo := vars(self).get(slot)) is None:
            memo = vars(self)[slot] = _Memo()
        result = memo.pop(arguments) if arguments in memo else method(self, *arguments)
        memo[arguments] = result
        if len(memo) > _KEPT:
            del memo[next(iter(memo))]
        return result

    return cast(F, recall)
