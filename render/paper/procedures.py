"""What each algorithm really did, read from its result: its settings, and how k was chosen."""

from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.render.paper.sentence import Sentence, clipped, said
from clusterreel.words import Phrase, Words

type Sentences = Iterator[Sentence]

_SOURCES = frozendict(
    kmeans="lloyd1982",
    ckmeans="wang2011",
    gmm="dempster1977",
    spectral="luxburg2007",
    hierarchical="muellner2011",
    dbscan="ester1996",
    hdbscan="campello2013",
)


def procedure(run: Run, words: Words) -> Sentences:
    algorithm, result = run.algorithm, run.result
    name = algorithm.name if algorithm.is_built_in() else ""
    if name == "given":
        yield from _given(result)
        return
    if name in _TELLERS and not result.is_private:
        yield from _TELLERS[name](algorithm, result, words)
    else:  # a private result keeps nothing of what the run chose for itself
        yield from _as_asked(run, name)
    if isinstance(k := getattr(algorithm, "k", None), int):
        yield said("k.set", k=k)
    if not result.converged:
        yield said("capped", count=result.iterations)


def _given(result: Result) -> Sentences:
    notes = {note.key: note.values for note in result.phrases if isinstance(note, Phrase)}
    if estimator := notes.get("given.note.estimator"):
        yield said("estimator", name=estimator["name"])
    else:
        yield said("given")
    if pipeline := notes.get("given.note.pipeline"):
        yield said("pipeline", steps=pipeline["steps"])


def _as_asked(run: Run, name: str) -> Sentences:
    algorithm = run.algorithm
    if name in _SOURCES:
        yield said("known", _SOURCES[name], name=Phrase(f"paper.name.{name}"))
    else:
        yield said("own", name=clipped(type(algorithm).__name__))
    # Any other value, such as a start, may be made of rows.
    plain = {n: v for n, v in vars(algorithm).items() if isinstance(v, Real | str) and n != "k"}
    if settings := tuple(clipped(f"{n}\xa0=\xa0{value}") for n, value in plain.items()):
        yield said("settings", settings=settings, count=len(settings))
    if getattr(algorithm, "k", None) == "auto":
        yield said("k.auto")


def _kmeans(options: Any, result: Result, words: Words) -> Sentences:
    yield said("kmeans.plain" if result.metric == "euclidean" else "kmeans.spherical", "lloyd1982")
    kinds, init = [trial["start"] for trial in result.restarts], result.init
    if init == "given":
        yield said("kmeans.given")
    else:
        key, works = ("plus", ["arthur2007"]) if init == "kmeans++" else (init, [])
        yield said(f"kmeans.{key}", *works, count=kinds.count(init), seed=str(options.seed))
    if kinds[result.shown] == "relocated":
        yield said("kmeans.relocated")
    if options.k == "auto":
        ks = [entry["k"] for entry in result.k_curve]
        yield _choice(result, "silhouette", ks[0], ks[-1])


def _ckmeans(options: Any, result: Result, words: Words) -> Sentences:
    yield said("ckmeans", "wang2011")
    if result.data.weights is not None:
        yield said("weighted")
    if options.k == "auto":
        yield _choice(result, "bic", min(result.bic), max(result.bic), "schwarz1978")


def _gmm(options: Any, result: Result, words: Words) -> Sentences:
    shape = Phrase(f"paper.gmm.shape.{result.covariance}")
    tolerance = words.number(options.tol, 6)
    yield said("gmm.fit", "dempster1977", count=result.components, shape=shape, tolerance=tolerance)
    start = Phrase(f"paper.gmm.start.{result.init.replace('kmeans++', 'plus')}")
    if result.init == "given":
        yield said("gmm.given")
    else:
        count = max(len(result.restarts), 1)
        yield said("gmm.starts", count=count, start=start, seed=str(options.seed))
    if 0 < result.restart_rows < result.n:
        yield said("gmm.sampled", count=result.restart_rows)
    if options.k == "auto":
        ks, rule = [entry["k"] for entry in result.k_curve], result.k_criterion
        rule = "as_kmeans" if rule == "silhouette" else rule
        yield _choice(result, rule, ks[0], ks[-1], "schwarz1978")


def _spectral(options: Any, result: Result, words: Words) -> Sentences:
    laplacian = Phrase(f"paper.spectral.laplacian.{result.laplacian}")
    yield said("spectral.method", "luxburg2007", laplacian=laplacian, seed=str(options.seed))
    sharpness = words.number(options.sharpness, 6)
    yield said("spectral.graph", "zelnik2004", count=result.neighbors, sharpness=sharpness)
    if result.pooled:
        yield said("spectral.pooled", count=result.pooled)
    if result.strays or _has_note(result, "solvers.spectral.joined"):
        yield said("spectral.joined")
    if result.k > 1:
        way = "threshold" if result.k == 2 else "kmeans"
        yield said(f"spectral.{'components' if result.solver == 'components' else way}")
    if options.k == "auto":
        yield _choice(result, "eigengap" if result.k > 1 else "", *options.k_range)


def _hierarchical(options: Any, result: Result, words: Words) -> Sentences:
    work = "ward1963" if result.linkage == "ward" else "muellner2011"
    yield said("hierarchical", work, linkage=Phrase(f"paper.linkage.{result.linkage}"))
    if options.k == "auto":
        yield _choice(result, "widest", *options.k_range)


def _dbscan(options: Any, result: Result, words: Words) -> Sentences:
    eps = words.number(result.eps, 8)
    radius = Phrase("paper.dbscan.arc", eps=eps) if result.metric == "haversine" else eps
    yield said("dbscan.method", "ester1996", radius=radius, count=result.min_samples)
    if options.eps is None:
        yield said("dbscan.tree" if result.from_tree else "dbscan.curve")
        if result.widened and not result.from_tree:
            yield said("dbscan.widened")


def _hdbscan(options: Any, result: Result, words: Words) -> Sentences:
    yield said("hdbscan", "campello2013", least=result.min_cluster_size, enough=result.min_samples)


def _choice(result: Result, rule: str, low: int, high: int, *works: str) -> Sentence:
    if low == high:
        return said("k.set", k=low)
    if _has_note(result, "solvers.k.one"):
        return said("k.one", "tibshirani2001", high=high)
    return said(f"k.{rule}", *works, low=low, high=high) if rule else said("k.auto")


def _has_note(result: Result, key: str) -> bool:
    return any(isinstance(note, Phrase) and note.key == key for note in result.phrases)


_TELLERS: frozendict[str, Callable[[Any, Result, Words], Sentences]] = frozendict(
    kmeans=_kmeans,
    ckmeans=_ckmeans,
    gmm=_gmm,
    spectral=_spectral,
    hierarchical=_hierarchical,
    dbscan=_dbscan,
    hdbscan=_hdbscan,
)
