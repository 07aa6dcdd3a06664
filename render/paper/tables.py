"""A run's tables, each whole for a spreadsheet and cut to a page for LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.algorithms.selection.stability import Stability
from clusterreel.render.paper.clusters import (
    BLANK,
    Value,
    count,
    measures,
    places,
    score,
    share,
    text,
)
from clusterreel.render.paper.entries import entries_of, lead_of
from clusterreel.render.paper.latex import document, escaped
from clusterreel.render.paper.sentence import clipped
from clusterreel.render.parts.digits import aligned
from clusterreel.words import Words

_MOST_DOWN, _MOST_ACROSS = 40, 6  # on a page


@dataclass(frozen=True)
class Sheet:
    keys: Sequence[str]  # the CSV's header, which no wording changes
    rows: Sequence[Sequence[float | str | None]]
    page: Sequence[Sequence[str]]  # the header, and then the rows
    notes: Sequence[str] = ()

    def latex(self) -> str:
        def line(cells: Sequence[str]) -> str:
            return " & ".join(escaped(clipped(cell)) for cell in cells) + r" \\"

        header, *rows = self.page
        width = len(header)
        notes = (
            rf"\multicolumn{{{width}}}{{@{{}}l@{{}}}}{{\footnotesize {escaped(note)}}} \\"
            for note in self.notes
        )
        begin = rf"\begin{{tabular}}{{@{{}}l{'r' * (width - 1)}@{{}}}}"
        body = [r"\toprule", line(header), r"\midrule", *map(line, rows), r"\bottomrule"]
        return document([begin, *body, *notes, r"\end{tabular}"])


def sheets_of(run: Run, words: Words) -> dict[str, Sheet]:
    """By name. A table that the run cannot give is left out."""
    found: dict[str, Sheet | None] = {}
    if entries := entries_of(run):
        found["comparison"] = _comparison(entries, words)
    if isinstance(run, Comparison) and not isinstance(run, Study):
        found["agreement"] = _agreement(run, words)
        for number, (_, each) in enumerate(entries, 1):
            found[f"clusters-{number}"] = _clusters(each.result, None, words)
            found[f"profiles-{number}"] = _profiles(each.result, words)
    else:
        found["clusters"] = _clusters(run.result, None if entries else run.stability, words)
        found["profiles"] = _profiles(run.result, words)
        found["sweep"] = _sweep(lead_of(run), words)
    return {name: sheet for name, sheet in found.items() if sheet}


def _sheet(keys: Sequence[str], rows: Sequence[Sequence[Value]], words: Words) -> Sheet:
    header = [words(name) if (name := f"paper.column.{key}") in words else key for key in keys]
    page = [header, *([cell.text for cell in row] for row in rows[:_MOST_DOWN])]
    cut = [words("paper.note.first", shown=_MOST_DOWN, count=len(rows))] * (len(rows) > _MOST_DOWN)
    return Sheet(keys, [[cell.exact for cell in row] for row in rows], page, cut)


def _clusters(result: Result, stability: Stability | None, words: Words) -> Sheet:
    columns = measures(result, stability, words)
    rows = [list(row) for row in zip(map(text, result.names), *columns.values(), strict=True)]
    if result.noise:
        noise = [count(result.noise, words), share(result.noise, result.n, words)]
        rows.append([text(words("report.clusters.noise")), *noise, *[BLANK] * (len(columns) - 2)])
    sheet = _sheet(["cluster_name", *columns], rows, words)
    numbers = [*result.numbers.tolist(), -1]
    numbered = [[number, *row] for number, row in zip(numbers, sheet.rows, strict=False)]
    return replace(sheet, keys=["cluster", *sheet.keys], rows=numbered)


def _profiles(result: Result, words: Words) -> Sheet | None:
    """The CSV has a line for each cluster and column. On the page, the fewer of them go across."""
    if not result.k or result.data.is_matrix:
        return None
    names, columns = result.names, result.columns
    cells = [list(places(result, cluster, words)) for cluster in range(result.k)]
    rows = [
        [number, name, column, center.exact, spread.exact]
        for number, name, own in zip(result.numbers.tolist(), names, cells, strict=True)
        for column, (center, spread) in zip(columns, own, strict=True)
    ]
    is_tall = result.k > max(len(columns), _MOST_ACROSS)
    most = (_MOST_DOWN, _MOST_ACROSS) if is_tall else (_MOST_ACROSS, _MOST_DOWN)
    clusters, shown = largest(result.sizes, most[0]), list(range(len(columns))[: most[1]])
    if not result.is_private and result.column_profiles:
        shown = sorted(result.column_profiles.by_separation()[: most[1]])

    def cell(center: Value, spread: Value) -> str:
        return center.text if spread is BLANK else f"{center.text} ({spread.text})"

    corner = words("paper.column.cluster_name" if is_tall else "paper.column.column")
    page = [[corner, *(columns[column] for column in shown)]]
    page += [[names[c], *(cell(*cells[c][column]) for column in shown)] for c in clusters]
    notes = [words("paper.note.profiles")]
    if result.spread_rows < result.n:
        notes.append(words("paper.note.spreads", count=result.spread_rows))
    if len(clusters) < result.k:
        notes.append(words("report.clusters.largest", shown=len(clusters), count=result.k))
    if len(shown) < len(columns):
        key = "private.first_columns" if result.is_private else "report.clusters.columns"
        notes.append(words(key, shown=len(shown), count=len(columns)))
    keys = ["cluster", "cluster_name", "column", "center", "sd"]
    return Sheet(keys, rows, page if is_tall else list(zip(*page, strict=True)), notes)


def _sweep(run: Run, words: Words) -> Sheet | None:
    if (sweep := run.sweep) is None:
        return None
    scores = dict(sweep.scores)
    tried = sorted({at for each in scores.values() for at in each})
    if gap := run.gap:
        scores["gap"] = dict(zip(gap.ks, gap.values.tolist(), strict=True))
        scores["gap_error"] = dict(zip(gap.ks, gap.errors.tolist(), strict=True))

    def column(measure: str) -> Iterator[Value]:
        values = scores[measure]
        span = max(values.values(), default=0) - min(values.values(), default=0)
        for value in map(values.get, tried):
            if value is None or measure == "silhouette":
                yield score(value, words)
            elif isinstance(value, int):
                yield count(value, words)
            elif measure.startswith("gap"):
                yield Value(value, words.fixed(value, 2))
            else:
                yield Value(float(value), aligned(value, span / 10, words))

    setting = "k" if run.algorithm.has_k() else "eps" if "eps" in run.result.details else "setting"
    first = (Value(at, words.number(at, 4)) for at in tried)
    sheet = _sheet([setting, *scores], list(zip(first, *map(column, scores), strict=True)), words)
    sampled = [words("paper.note.sample", count=sweep.sample)] if sweep.sample else []
    return replace(sheet, notes=[*sheet.notes, *sampled])


def _comparison(entries: Sequence[tuple[str, Run]], words: Words) -> Sheet:
    results = [run.result for _, run in entries]
    columns = {
        "run": [text(name) for name, _ in entries],
        "n": [count(result.n, words) for result in results],
        "clusters": [count(result.k, words) for result in results],
        "noise": [count(result.noise, words) for result in results],
        "silhouette": [score(result.silhouette, words) for result in results],
    }
    if any(result.ari is not None for result in results):
        columns["ari"] = [score(result.ari, words) for result in results]
    return _sheet(list(columns), list(zip(*columns.values(), strict=True)), words)


def _agreement(run: Comparison, words: Words) -> Sheet:
    """Entries are numbered across, since their names would not fit."""
    names, rows = [name for name, _ in entries_of(run)], []
    for number, (name, indices) in enumerate(zip(names, run.result.agreement, strict=True), 1):
        rows.append([Value(name, f"{number}. {name}"), *(score(each, words) for each in indices)])
    sheet = _sheet(["run", *map(str, range(1, len(names) + 1))], rows, words)
    return replace(sheet, notes=[words("paper.note.agreement")])
