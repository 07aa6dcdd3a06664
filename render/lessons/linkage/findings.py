"""What the runs allow us to say, in the film and in the report alike."""

from itertools import combinations

from clusterreel.algorithms.core.topic import Study
from clusterreel.algorithms.selection.pairing import Pairing
from clusterreel.render.lessons.linkage.analysis import Analysis
from clusterreel.render.story.kit import Lit
from clusterreel.words import Phrase, Words

_FEW = 0.05  # of the rows


def named(linkage: str, words: Words) -> Lit:
    return Lit(words(f"hierarchical.named.{linkage}"))


def disagreement(run: Study, words: Words) -> tuple[Phrase, tuple[str, ...]]:
    """How much the linkage matters here, and the two that differ most."""

    def moved(pair: tuple[str, str]) -> int:
        return len(Pairing.of(*(run[name].result.clusters for name in pair)).moved)

    one, other = max(combinations(run.names, 2), key=moved)
    count, n = moved((one, other)), run.data.n
    if not count:
        return Phrase("linkage.same"), ()
    if count < _FEW * n:
        return Phrase("linkage.alike", count=count, n=n), ()
    names = {"one": named(one, words), "other": Lit(words(f"hierarchical.linkage.{other}"))}
    return Phrase("linkage.differ", count=count, n=n, **names), (one, other)


def chaining(run: Study, analysis: Analysis, words: Words) -> Phrase:
    if not analysis.chain:
        return Phrase("linkage.no_chain", name=Lit(words("hierarchical.linkage.single")))
    result = run["single"].result
    share = words.percent(result.sizes.max() / result.n)
    return Phrase("linkage.chained", share=share, count=len(analysis.chain.strays))
