"""Running a user's own algorithm so that a mistake in it is reported at the user's line."""

from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from pathlib import Path
from traceback import extract_tb
from typing import Any

import numpy as np

from clusterreel.algorithms.core.procedure import Procedure
from clusterreel.algorithms.core.step import Outcome, Step, Steps
from clusterreel.data.dataset import Dataset
from clusterreel.errors import ClusterreelError, InputError
from clusterreel.words import Phrase


@contextmanager
def blaming_user_code(filename: str) -> Iterator[None]:
    """Turn an exception into an `InputError` that names the last line reached in this file."""
    try:
        yield
    except ClusterreelError:
        raise
    except (Exception, SystemExit) as error:
        frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename == filename]
        if isinstance(error, SyntaxError) and error.filename == filename:
            line, text, problem = error.lineno, error.text, error.msg
        elif frames:
            line, text, problem = frames[-1].lineno, frames[-1].line, str(error)
        else:
            line, text, problem = None, None, str(error)
        message = f"{_place(filename, line)}: {type(error).__name__}: {problem}"
        raise InputError(message + (f"\n    {text.strip()}" if text else "")) from error


def guarded(algorithm: Procedure, data: Dataset) -> Steps:
    """The algorithm's steps, checked one by one and capped at its `step_limit`."""
    code = type(algorithm).steps.__code__
    filename, line = code.co_filename, code.co_firstlineno
    with blaming_user_code(filename):
        # On a copy, so that moving the points in place harms nothing.
        steps = algorithm.start(replace(data, values=data.values.copy()))
        if not isinstance(steps, Generator):
            raise InputError(f"{_place(filename, line)}: steps() must yield clusterreel.Step.")
        count, labels, centers, outcome = 0, None, None, None
        while count < algorithm.step_limit:
            try:
                step = next(steps)
            except StopIteration as stop:
                outcome = stop.value
                break
            if frame := getattr(steps, "gi_frame", None):
                filename, line = frame.f_code.co_filename, frame.f_lineno
            step = _checked(step, Step, data, _place(filename, line))
            count += 1
            labels = labels if step.labels is None else step.labels
            centers = centers if step.centers is None else step.centers
            yield step
    place = _place(filename, line)
    if outcome is None:
        capped = count == algorithm.step_limit
        if labels is None:
            ending = f"was stopped after {count:,} steps" if capped else "ended"
            raise InputError(f"{place}: steps() {ending} without yielding any labels.")
        notes = (Phrase("default.step_limit", count=count),) if capped else ()
        outcome = Outcome(labels, centers, iterations=count, converged=not capped, notes=notes)
    return _checked(outcome, Outcome, data, place)


def _place(filename: str, line: int | None) -> str:
    return Path(filename).name + (f", line {line}" if line else "")


def _checked[T: (Step, Outcome)](given: Any, kind: type[T], data: Dataset, place: str) -> T:
    """The step or outcome with real arrays of the right shapes."""
    if not isinstance(given, kind):
        found = type(given).__name__
        raise InputError(f"{place}: expected a clusterreel.{kind.__name__}, not a {found}.")
    n, d = data.points.shape
    arrays: dict[str, Any] = {}
    for name, shape in (("labels", (n,)), ("centers", ("k", d)), ("positions", (n, d))):
        if (value := getattr(given, name, None)) is None:
            continue
        array = np.asarray(value, dtype=np.float64)
        if array.shape != tuple(len(array) if side == "k" else side for side in shape):
            wanted = str(shape).replace("'", "")
            raise InputError(f"{place}: {name} must have shape {wanted}, not {array.shape}.")
        if not np.isfinite(array).all():
            raise InputError(f"{place}: {name} must not hold NaN or infinity.")
        arrays[name] = array
    if (labels := arrays.get("labels")) is not None:
        count = len(arrays["centers"]) if "centers" in arrays else n + 1
        if (labels != labels.round()).any() or labels.min() < -1 or labels.max() >= count:
            raise InputError(f"{place}: labels must be whole numbers from -1 to {count - 1}.")
        arrays["labels"] = labels.astype(np.int32)
    if isinstance(given, Outcome) and any(np.shape(x) != (n,) for _, x in given.labellings):
        raise InputError(f"{place}: each of the labellings must have shape ({n},).")
    if isinstance(given, Step):
        if not isinstance(given.phase, str):
            raise InputError(f"{place}: a step begins with the name of its phase.")
        stats = given.stats
        if not isinstance(stats, Mapping) or not all(isinstance(v, Real) for v in stats.values()):
            raise InputError(f"{place}: stats must map names to single numbers.")
    return replace(given, **arrays)
