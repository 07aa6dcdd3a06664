"""Progress on standard error: a bar on a terminal, plain lines in a log, or nothing."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

lazy from tqdm import tqdm

from clusterreel.watch import Watch, watched

Advance = Callable[[int], object]

_BAR = "{desc} {percentage:3.0f}% |{bar}| {n_fmt}/{total_fmt} {unit}, {remaining} left"
_SECONDS_BETWEEN_LINES = 5
_SECONDS_UNSEEN = 1.0  # work, or a loop in it, that ends sooner would only make the bar flicker
_SWEEP = 20  # the width of a bar whose end is not known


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

    def during[R](self, name: str, work: Callable[[], R]) -> R:
        """Do work of unknown length, such as a fit, so that Ctrl-C stops it at once."""
        if self.quiet:
            return watched(work)
        with ExitStack() as stack:
            return watched(work, _Gauge(self._labelled(name), stack).show)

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


class _Gauge:
    """Shows watched work: a bar that fills during a long loop, and otherwise one that sweeps."""

    def __init__(self, name: str, stack: ExitStack) -> None:
        self._name, self._stack = name, stack
        self._started = self._said = time.monotonic()
        self._bar: tqdm | None = None

    def show(self, watch: Watch) -> None:
        now, count = time.monotonic(), watch.count
        seconds = now - self._started
        facts = [f"{seconds:.0f} s", *[f"step {watch.steps:,}"] * (watch.steps > 0)]
        share = None
        if count and now - count.started >= _SECONDS_UNSEEN:
            share = min(1, count.done / max(1, count.total))
            facts.append(f"{share:.0%} of this part")
        if sys.stderr.isatty():
            if seconds >= _SECONDS_UNSEEN:
                self._draw(", ".join(facts), share, seconds)
        elif now - self._said >= _SECONDS_BETWEEN_LINES:
            self._said = now
            print(f"{self._name}: {', '.join(facts)}", file=sys.stderr, flush=True)

    def _draw(self, facts: str, share: float | None, seconds: float) -> None:
        if self._bar is None:
            bar = tqdm(desc=self._name, total=1, bar_format="{desc}", leave=False)
            self._bar = self._stack.enter_context(bar)
        sweep = (" " * (int(10 * seconds) % (_SWEEP - 2)) + "===").ljust(_SWEEP)
        filled = sweep if share is None else f"{{bar:{_SWEEP}}}"
        self._bar.n, self._bar.bar_format = share or 0, f"{{desc}} |{filled}| {facts}"
        self._bar.refresh()


QUIET = Progress(quiet=True)
