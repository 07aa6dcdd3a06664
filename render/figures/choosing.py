"""Help in choosing k: the lesson's own charts, or else the run's sweep in words and charts."""

from dataclasses import replace
from typing import NamedTuple

from clusterreel.render.film.film import Film
from clusterreel.render.parts.chart import Chart
from clusterreel.render.story.section import sweep_chart


class Advice(NamedTuple):
    sentences: list[str]
    charts: list[Chart]


def advice_on_k(film: Film) -> Advice:
    run, words = film.run, film.style.words
    if film.section.k_charts or (sweep := run.sweep) is None:
        return Advice([], list(film.section.k_charts))
    k, score = run.result.k, run.algorithm.k_score
    name = words("report.k.silhouette" if score == "silhouette" else f"{run.lesson}.{score}")
    best, ks = sweep.best(score), sweep.scores[score]
    facts = {"name": name, "low": min(ks), "high": max(ks), "best": best, "k": k}
    sentences = [
        words("report.k.agrees" if best == k else "report.k.differs", **facts),
        words(
            f"report.k.{'sampled' if sweep.sample else 'whole'}", count=sweep.sample or run.data.n
        ),
    ]

    def chart(measure: str, title: str, note: str) -> Chart:
        return sweep_chart(sweep.scores[measure], k, title, "k", words(f"report.k.{note}_note"))

    if "elbow" not in sweep.scores:
        return Advice(sentences, [replace(chart(score, name, "score"), from_zero=False)])
    elbow = chart("elbow", words("report.k.elbow"), "elbow")
    return Advice(sentences, [chart(score, name, "silhouette"), elbow])
