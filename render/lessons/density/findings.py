"""What the sweep allows us to say, in the film and in the report alike."""

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.render.lessons.density.analysis import Analysis, rungs_of
from clusterreel.render.story.kit import Lit, Style
from clusterreel.words import Phrase


def _lit(crowd: int, style: Style) -> Lit:
    return Lit(style.name(crowd), crowd)


def verdict(run: Study, analysis: Analysis, style: Style) -> Phrase:
    radii, count = analysis.radii.tolist(), run.result.k
    if found := analysis.dilemma:
        tight, loose = _lit(found.tight, style), _lit(found.loose, style)
        narrow, wide = radii[found.narrow], radii[found.wide]
        return Phrase("density.no_eps", tight=tight, loose=loose, narrow=narrow, wide=wide)
    if len(suited := analysis.suited):
        return Phrase("density.one_suits", eps=radii[suited[len(suited) // 2]], count=count)
    return Phrase("density.no_crowds" if count < 2 else "density.none_tried")


def either_way(analysis: Analysis, style: Style) -> list[Phrase]:
    """What goes wrong at the narrow radius, and at the wide one."""
    if not (found := analysis.dilemma):
        return []
    tight, other, loose = (_lit(crowd, style) for crowd in found[:3])
    narrow, wide = analysis.radii[[found.narrow, found.wide]].tolist()
    held = analysis.fates.held[found.narrow, found.loose]
    key, share = "too_narrow" if held else "all_lost", style.words.percent(held)
    return [
        Phrase(f"density.{key}", eps=narrow, tight=tight, other=other, loose=loose, share=share),
        Phrase("density.too_wide", eps=wide, tight=tight, other=other, loose=loose),
    ]


def against_classes(run: Study) -> list[Phrase]:
    """A check that owes nothing to HDBSCAN's own idea of a crowd."""
    if (truth := run.data.truth) is None or not (truth >= 0).any() or run.result.k < 2:
        return []

    def missed(result: Result) -> int:
        found = Mistakes.of(truth, result.clusters, result.k)
        return len(found.rows) + found.noise

    best = min(map(missed, rungs_of(run)))
    return [Phrase("density.classes", best=best, count=missed(run.result))]
