"""What the many starts allow us to say, in the film and in the report alike."""

from clusterreel.algorithms.topics.starts import RANDOM, SPREAD
from clusterreel.render.lessons.starts.analysis import Analysis
from clusterreel.words import Phrase


def tally(analysis: Analysis, kind: str) -> Phrase:
    key = "starts.random_tally" if kind == RANDOM else "starts.spread_tally"
    return Phrase(key, count=analysis.reached(kind), total=len(analysis.costs[kind]))


def verdict(analysis: Analysis) -> Phrase:
    random, spread, total = *map(analysis.reached, (RANDOM, SPREAD)), len(analysis.costs[RANDOM])
    if random == spread == total:
        return Phrase("starts.no_matter", total=2 * total)
    return Phrase("starts.helps" if spread > random else "starts.no_help")
