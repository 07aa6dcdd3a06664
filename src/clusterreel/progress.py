"""Progress on standard error: a bar on a terminal, plain lines in a log, or nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from tqdm import tqdm

Advance = Callable[[int], object]

_BAR = "{desc} {percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} {unit}, {remaining} left"
_SECONDS_BETWEEN_LINES = 5


class Progress:
    """Reports under a label, such as the name of a lesson."""

    def __init__(self, label: str = "", *, quiet: bool = False) -> None:
        self.label, self.quiet = label, quiet

    def say(self, note: str) -> None:
        if not self.quiet:
            print(self._labelled(note), file=sys.stderr, flush=True)

    @contextmanager
    def task(self, name: str, total: int, unit: str = "frames") -> Iterator[Advance]:
        """Give a function to call with each amount of work that is done."""
        if self.quiet or not sys.stderr.isatty():
            yield self._in_lines(name, total, unit)
            return
        style = {"bar_format": _BAR, "leave": False, "dynamic_ncols": True, "smoothing": 0.1}
        with tqdm(desc=self._labelled(name), total=total, unit=unit, **style) as bar:
            yield bar.update

    def _in_lines(self, name: str, total: int, unit: str) -> Advance:
        started = said = time.monotonic()
        done = 0

        def advance(amount: int) -> None:
            nonlocal done, said
            done, now = done + amount, time.monotonic()
            if 0 < done < total and now - said >= _SECONDS_BETWEEN_LINES:
                said, left = now, (now - started) * (total - done) / done
                self.say(f"{name}: {done:,} of {total:,} {unit}, about {left:.0f} s left")

        self.say(f"{name}: {total:,} {unit}")
        return advance

    def _labelled(self, text: str) -> str:
        return f"{self.label}: {text}" if self.label else text


QUIET = Progress(quiet=True)
