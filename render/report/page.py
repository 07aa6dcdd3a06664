"""report.html and its poster."""

from collections.abc import Collection, Sequence
from pathlib import Path

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.render.encode.source import cues
from clusterreel.render.encode.subtitles import vtt
from clusterreel.render.figures.answer import answer, blurb, routine_ending, subtitle
from clusterreel.render.figures.choosing import Advice, advice_on_k
from clusterreel.render.film.film import Film
from clusterreel.render.paper.methods import Methods
from clusterreel.render.parts.chart import Chart
from clusterreel.render.report import links, pictures, quality
from clusterreel.render.report.change import Change
from clusterreel.render.report.clusters import Clusters
from clusterreel.render.report.formula import mathml
from clusterreel.render.report.playback import Playback
from clusterreel.render.report.plots import Plot, plot_of
from clusterreel.render.report.portraits import portrait_cards
from clusterreel.render.report.private import private_rows
from clusterreel.render.report.tables import listing_of
from clusterreel.render.report.templating import filled

_VIDEO, _POSTER = "video.mp4", "poster.png"
_MOST_CHARTS = 8

type Figures = Sequence[tuple[str, str]]  # labels and values


def write_report(film: Film, folder: Path, *, command: str, files: Collection[str]) -> None:
    """Write report.html and poster.png. `files` are the relative paths of the lesson's others."""
    (folder / _POSTER).write_bytes(pictures.poster(film))
    (folder / "report.html").write_bytes(report_html(film, command, files).encode())


def single_page(film: Film, command: str, video: bytes) -> str:
    """The report with its video and poster inside."""
    poster = pictures.data_uri(pictures.poster(film), "image/png")
    return report_html(film, command, [_VIDEO], pictures.data_uri(video, "video/mp4"), poster)


def report_html(
    film: Film, command: str, files: Collection[str], video: str = _VIDEO, poster: str = _POSTER
) -> str:
    section, result, style = film.section, film.run.result, film.style
    playback, has_video = Playback(film), _VIDEO in files
    alone = set(files) <= {_VIDEO}  # a single file, with its video inside
    is_one = not isinstance(film.run, Comparison)  # which has no one set of clusters to describe
    diagnosed = is_one and result.k > 0 and not result.is_private

    def plots(charts: Sequence[Chart]) -> list[Plot]:
        time_of = playback.time_of if has_video else lambda step: None
        return [plot_of(chart, style, time_of) for chart in charts[:_MOST_CHARTS] if len(chart.x)]

    advice = advice_on_k(film) if is_one and not result.is_private else Advice([], [])
    ending = "" if result.is_private else routine_ending(film)
    figures, details = _key_figures(film) if is_one else (section.facts, [])
    return filled(
        "report.html.j2" if is_one else "comparison.html.j2",
        style.words,
        style.palette,
        film=film,
        section=section,
        result=result,
        subtitle=subtitle(film),
        answer=[sentence for sentence in answer(film) if sentence != ending],
        ending=ending,
        blurb=blurb(film),
        figures=figures,
        details=details,
        has_video=has_video,
        video=video,
        poster=poster,
        seek="#" if alone else f"{_VIDEO}#t=",
        track=_track(film),
        chapters=playback.chapters(),
        stops=playback.stops(),
        stills=[] if has_video else pictures.stills(film),
        plots=plots(section.charts),
        listings=[listing_of(table) for table in section.tables if table.rows],
        steps=playback.steps(),
        change=Change(result, style) if result.drift else None,
        private=private_rows(result, style) if result.is_private else None,
        portraits=portrait_cards(result, style) if diagnosed else None,
        clusters=Clusters(result, style, film.run.stability) if diagnosed else None,
        silhouette=quality.silhouette_plot(result, style) if diagnosed else None,
        confusion=quality.class_table(result, style) if diagnosed else None,
        advice=advice.sentences,
        k_plots=plots(advice.charts),
        formulas=mathml(section.formula) if section.formula and section.method else [],
        methods=Methods.of(film.run, style.words),
        command=command,
        has_own_code=is_one and film.run.algorithm.source,
        files=[] if alone else links.entries(files, style.words),
    )


def _key_figures(film: Film) -> tuple[Figures, Figures]:
    """The scores, for the top, and the solver's own. A section's label replaces a stock one."""
    result, words = film.run.result, film.style.words
    figures = {words("report.facts.clusters"): words.number(result.k)}
    for name in ("silhouette", "ari"):
        if (score := getattr(result, name)) is not None:
            figures[words(f"report.facts.{name}")] = words.score(score)
    every = list((figures | dict(film.section.facts)).items())
    on_top = len(every) if result.is_private or film.section.headline else len(figures)
    return every[:on_top], every[on_top:]


def _track(film: Film) -> str:
    """The captions go inside the page, because a browser will not load a track from file://."""
    return pictures.data_uri(vtt(cues(film.timeline.captions), film.fps).encode(), "text/vtt")
