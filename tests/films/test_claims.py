"""Every caption and finding is true of its run, on seeded degenerate data.

A lesson's file in claims/ has its checks (see claiming.py), `odd(k, one)`, which picks an algorithm
with odd settings, and `EXAMPLES`: runs that reach the sentences which odd data seldom does.
An example may be a run and the film's settings. CLAIM_SEEDS=1000 searches further.
"""

import os
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from films.claiming import CHECKS, WORDS, sentences, verify
from films.support import film_of

import clusterreel as cr
from clusterreel.words import Phrase

SEEDS = range(int(os.environ.get("CLAIM_SEEDS", "70")))
FILES = {
    path.stem: import_module(f"films.claims.{path.stem}")
    for path in sorted(Path(__file__).with_name("claims").glob("*.py"))
}
SHAPES = {
    "plain": lambda x: x,
    "apart": lambda x: x + 30 * (np.arange(len(x)) % 3)[:, None],
    "all equal": lambda x: 0 * x + 7,
    "duplicates": lambda x: x.round(),
    "tenths": lambda x: x.round() / 10 + 0.1,
    "two values": lambda x: np.sign(x),
    "grid": lambda x: np.arange(len(x))[:, None] // 3 ** np.arange(x.shape[1])[::-1].clip(0, 4) % 9,
    "constant column": lambda x: np.column_stack([x[:, :-1], 0 * x[:, 0] + 3]),
    "collinear": lambda x: x[:, :1] * np.arange(1, x.shape[1] + 1),
    "offset": lambda x: x + 1e9,
    "tiny": lambda x: x * 1e-60,
    "huge": lambda x: x * 1e60,
    "outlier": lambda x: np.vstack([x[:-1], x[-1] * 1e6]),
    "uneven": lambda x: x * np.geomspace(1, 1e4, x.shape[1]),
}


def odd_run(lesson, seed):
    rng = np.random.default_rng([seed, *lesson.encode()])

    def one(*choices):
        return choices[rng.integers(len(choices))]

    claims = FILES[lesson]
    n, d = one(1, 2, 3, 4, 5, 12, 30, 60), getattr(claims, "COLUMNS", one(1, 2, 2, 2, 3, 8))
    values = list(SHAPES.values())[seed % len(SHAPES)](rng.normal(size=(n, d))).astype(float)
    distinct = len(np.unique(values, axis=0))
    algorithm = claims.odd(min(one(1, 2, 2, 3, 5, 12), distinct), one)
    record = partial(cr.compare, algorithm) if isinstance(algorithm, list) else algorithm.record
    truth = one({}, {}, {"truth": np.arange(n) % 3}) if n > 3 else {}
    return record(values, scale=one("none", "none", "standard"), **truth)


def faults_of(run, met):
    run, settings = run if isinstance(run, tuple) else (run, {})
    film = film_of(run, **settings)
    for sentence, steps, before in sentences(film):
        try:
            met |= verify(sentence, film, steps, before)
        except AssertionError as error:
            met.add(getattr(sentence, "key", ""))
            line = error.__traceback__
            while line.tb_next:
                line = line.tb_next
            place = f"{Path(line.tb_frame.f_code.co_filename).name}:{line.tb_lineno}"
            yield f"{place} {WORDS.say(sentence)!r} {str(error)[:150]}"


@pytest.mark.parametrize("lesson", FILES)
def test_every_claim_holds(lesson):
    claims, met = FILES[lesson], set()
    runs = {seed: partial(odd_run, lesson, seed) for seed in SEEDS if hasattr(claims, "odd")}
    faults = [
        f"{case}: {fault}"
        for case, run in (runs | claims.EXAMPLES).items()
        for fault in faults_of(run(), met)
    ]
    own = {key for key in CHECKS if any(c.__module__ == claims.__name__ for c in CHECKS[key])}
    faults += [f"nothing says {key}: add an example, or drop the check" for key in own - met]
    assert not faults, "\n".join(faults)


def test_every_lesson_has_its_claims():
    folders = Path(import_module("clusterreel.render.lessons").__file__).parent
    assert {path.parent.name for path in folders.glob("*/narration.py")} <= set(FILES)


@pytest.mark.parametrize(
    "sentence",
    [Phrase("film.points", count=300), Phrase("kmeans.goal", n=1, count=3), "Ready-made text."],
)
def test_an_unchecked_or_false_sentence_fails(sentence):
    with pytest.raises(AssertionError):
        verify(sentence, film_of(cr.KMeans(k=3).record("blobs")), (), -1)
