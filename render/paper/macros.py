"""numbers.tex: a macro for each headline number, under a prefix that the paper chooses."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.algorithms.selection.stability import Stability
from clusterreel.render.paper.clusters import BLANK, measures, places
from clusterreel.render.paper.entries import entries_of, lead_of
from clusterreel.render.paper.latex import document, escaped
from clusterreel.render.paper.sentence import clipped
from clusterreel.version import __version__
from clusterreel.words import Words

# TeX has room for only so many names.
_MOST_CLUSTERS, _MOST_COLUMNS = 60, 50
_TYPABLE = re.compile(r"[^\\{}%#^~/\s]+( [^\\{}%#^~/\s]+)*")
_SETTINGS = frozendict(
    eps="Eps", min_samples="MinSamples", min_cluster_size="MinClusterSize", neighbors="Neighbors"
)

# A lookup that finds nothing stops the build, so that prose about a lost cluster is noticed.
_OPENING = r"""% For a second lesson: \def\clusterprefix{wine} \input{...} gives \wineK.
\providecommand{\clusterprefix}{cluster}%
\ifcsname\clusterprefix K\endcsname
  \PackageError{clusterreel}{The prefix \clusterprefix\space is taken.
    Put \string\def\string\clusterprefix{other} before this \string\input}{}%
\fi
\providecommand{\clusterlookup}[1]{\ifcsname clusterreel/\detokenize{#1}\endcsname
  \csname clusterreel/\detokenize{#1}\endcsname
  \else\PackageError{clusterreel}{This run has no \detokenize{#1}}{}\fi}%
\def\clusterone#1{\expandafter\newcommand\csname\clusterprefix#1\endcsname}%
\def\clusterset#1{\expandafter\def\csname clusterreel/\clusterprefix\detokenize{#1}\endcsname}%
\def\clustermany#1#2#3{\edef\clusternext{\noexpand\clusterone{#1}[#2]%
  {\noexpand\protect\noexpand\clusterlookup{\clusterprefix#1\unexpanded{#3}}}}\clusternext}%"""
_CLOSING = r"\let\clusterprefix\undefined"

type Fact = tuple[str, tuple[str, ...], str]  # a macro's name, its arguments and its text


def numbers_tex(run: Run, words: Words) -> str:
    lines, declared = [_OPENING], set()
    for name, keys, value in _facts(run, words):
        if keys and name not in declared:
            declared.add(name)
            slots = "".join(f"/#{number + 1}" for number in range(len(keys)))
            lines.append(rf"\clustermany{{{name}}}{{{len(keys)}}}{{{slots}}}%")
        command = "set" if keys else "one"
        lines.append(rf"\cluster{command}{{{'/'.join([name, *keys])}}}{{{escaped(value)}}}%")
    return document([*lines, _CLOSING])


def _facts(run: Run, words: Words) -> Iterator[Fact]:
    lead = lead_of(run)
    yield "Version", (), __version__
    yield from ((name, (), value) for name, value in _headline(lead.result, words))
    is_compared = isinstance(run, Comparison) and not isinstance(run, Study)
    entries = entries_of(run)
    yield from _clusters(run.result, None if entries else run.stability, words)
    for keys, (_, each) in zip(_keys([name for name, _ in entries]), entries, strict=True):
        for name, value in _headline(each.result, words):
            yield from ((f"Run{name}", (key,), value) for key in keys)
    for one, indices in enumerate(run.result.agreement if is_compared else (), 1):
        for other, index in enumerate(indices, 1):
            yield "Agreement", (str(one), str(other)), words.score(index)


def _headline(result: Result, words: Words) -> Iterator[tuple[str, str]]:
    data = result.data
    counts = {"K": result.k, "N": result.n, "Skipped": data.skipped, "Noise": result.noise}
    counts |= {"Columns": len(data.columns), "Iterations": result.iterations}
    yield from ((name, words.number(value)) for name, value in counts.items())
    yield "NoiseShare", words.percent(result.noise / result.n)
    for name, score in {"Silhouette": result.silhouette, "ARI": result.ari}.items():
        if score is not None:
            yield name, words.score(score)
    if result.objective is not None:
        yield "Objective", words.number(result.objective, 4)
    if shares := data.preparation.shares:
        yield "Variance", words.percent(min(round(sum(shares), 9), 1))
    for key, name in _SETTINGS.items():
        if isinstance(value := result.details.get(key), int | float):
            yield name, words.number(value, 8)


def _clusters(result: Result, stability: Stability | None, words: Words) -> Iterator[Fact]:
    columns = _keys(result.columns)[:_MOST_COLUMNS]
    named, measured = (
        _keys(result.names, result.numbers.tolist()),
        measures(result, stability, words),
    )
    for cluster in largest(result.sizes, _MOST_CLUSTERS) if result.k else ():
        own = {"Name": clipped(result.names[cluster])}
        own["Description"] = words.say(result.description(cluster))[:2000]
        for measure, values in measured.items():
            if values[cluster] is not BLANK:
                name = "SilhouetteOf" if measure == "silhouette" else measure.title()
                own[name] = values[cluster].text
        pairs = list(zip(columns, places(result, cluster, words), strict=False))
        for key in named[cluster]:
            yield from ((name, (key,), value) for name, value in own.items())
            for keys, pair in pairs:
                for name, value in zip(("Center", "SD"), pair, strict=True):
                    if value is not BLANK:
                        yield from ((name, (key, column), value.text) for column in keys)


def _keys(names: Sequence[str], numbers: Sequence[int] = ()) -> list[list[str]]:
    """What may be typed for each: its name if TeX can read it, and a number that is no name."""
    uses = Counter(names)
    return [
        [name] * (uses[name] == 1 and _is_typable(name)) + [str(number)] * (str(number) not in uses)
        for name, number in zip(names, numbers or range(1, len(names) + 1), strict=True)
    ]


def _is_typable(name: str) -> bool:
    return name == clipped(name) and name.isprintable() and bool(_TYPABLE.fullmatch(name))
