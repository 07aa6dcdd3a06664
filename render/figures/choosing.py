"""Help in choosing k: a verdict in words, with the lesson's own charts or else the sweep's."""

from dataclasses import replace
from typing import NamedTuple

from clusterreel.algorithms.core.run import Run
from clusterreel.algorithms.selection.stability import STABLE
from clusterreel.render.charts.choose_k import gap_chart, sweep_chart
from clusterreel.render.film.film import Film
from clusterreel.render.parts.chart import Chart
from clusterreel.words import Words


class Advice(NamedTuple):
    sentences: list[str]
    charts: list[Chart]


def advice_on_k(film: Film) -> Advice:
    """The algorithm's own verdict, then whether there are clusters, and whether these recur."""
    run, words, charts = film.run, film.style.words, list(film.section.k_charts)
    if not run.algorithm.has_k():
        return Advice([], charts)
    own = run.algorithm.own_verdict(run.result)
    swept = Advice([words.say(own)], []) if own else _swept(run, words)
    sentences, charts = swept.sentences, charts or swept.charts
    if gap := run.gap:
        shape = words(f"verdict.gap.{gap.shape}")
        sentences += [words(f"verdict.gap.{'clustered' if gap.clustered else 'flat'}", shape=shape)]
        note = words("verdict.gap.note", shape=shape, error=words.number(2 * gap.errors.max(), 1))
        chart = gap_chart(gap, run.result.k, words)
        charts.append(replace(chart, title=words("verdict.gap.title"), note=note))
    if run.stability:
        weak = int((~(run.stability.means >= STABLE)).sum())
        key = "verdict.stability.some" if weak else "verdict.stability.all"
        sentences.append(words(key, count=weak, k=run.result.k))
    return Advice(sentences, charts)


def _swept(run: Run, words: Words) -> Advice:
    if (sweep := run.sweep) is None:
        return Advice([], [])
    k, score = run.result.k, run.algorithm.k_score
    name = words("report.k.silhouette" if score == "silhouette" else f"verdict.{score}")
    best, ks = sweep.best(score), sweep.scores[score]
    facts = {"name": name, "low": min(ks), "high": max(ks), "best": best, "k": k}
    sentences = [words("report.k.agrees" if best == k else "report.k.differs", **facts)]
    if sweep.sample:
        sentences.append(words("report.k.sampled", count=sweep.sample))
    elif vars(run.algorithm)["k"] != "auto" and "cost" not in sweep.scores:
        sentences.append(words("report.k.whole", count=run.data.n))

    def chart(measure: str, title: str, note: str) -> Chart:
        return sweep_chart(sweep.scores[measure], k, title, "k", words(f"report.k.{note}_note"))

    if "elbow" not in sweep.scores:
        return Advice(sentences, [replace(chart(score, name, "score"), from_zero=False)])
    elbow = chart("elbow", words("report.k.elbow"), "elbow")
    return Advice(sentences, [chart(score, name, "silhouette"), elbow])
