"""What the two runs allow us to say, in the film and in the report alike."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.render.lessons.scaling.analysis import MEASURED, SCALED, Analysis
from clusterreel.render.story.kit import Lit
from clusterreel.words import Phrase, Words

_FEW = 0.05  # of the rows
_MOST = 0.9  # of the distance


def shares(analysis: Analysis, words: Words) -> Phrase:
    """Whether one column rules the distances."""
    if analysis.varied < 2:
        return Phrase("scaling.one_column")
    if not analysis.is_uneven:
        return Phrase("scaling.even")
    share = analysis.shares[MEASURED][analysis.wide]
    key = "scaling.drowns" if share >= _MOST else "scaling.uneven"
    return Phrase(key, name=Lit(analysis.names[analysis.wide]), share=words.percent(share))


def changes(run: Study, analysis: Analysis) -> Phrase:
    moved, n = len(analysis.pairing.moved), run.data.n
    if not moved:
        return Phrase("scaling.none_change")
    return Phrase("scaling.few_change" if moved < _FEW * n else "scaling.change", count=moved, n=n)


def against_classes(run: Study) -> list[Phrase]:
    if (truth := run.data.truth) is None or not (truth >= 0).any():
        return []
    results = (run[name].result for name in (MEASURED, SCALED))
    before, after = (len(Mistakes.of(truth, each.clusters, each.k).rows) for each in results)
    key = "helps" if after < before else "harms" if after > before else "ties"
    return [Phrase(f"scaling.{key}", before=before, after=after)]
