"""What the scores of a comparison allow us to say."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from clusterreel.render.lessons.compare.entries import Entry, measure_alike, shared_cost
from clusterreel.render.story.kit import Lit
from clusterreel.words import Phrase, Words

_TIE = 0.005  # scores that read the same at two decimals
_GOOD = 0.85  # of the rows in the right cluster
_ALIKE = 0.9
_CLOSE = 0.98
_MISLED = 0.05  # the silhouette's favourite places this share fewer than the best


class Finding(NamedTuple):
    sentence: Phrase
    entries: tuple[int, ...] = ()  # that it speaks of


def sentence_case(entry: Entry) -> str:
    """Its name at the start of a sentence. One that is its own title, as k-means is, stays so."""
    return entry.name if entry.name == entry.title else entry.name[0].upper() + entry.name[1:]


def verdict(
    entries: Sequence[Entry], agreement: Sequence[Sequence[float]], words: Words, is_intro: bool
) -> list[Finding]:
    """Only known classes can name a winner. A silhouette is never offered as one."""
    placed = [entry.placed for entry in entries]
    shares = [share or 0 for share in placed]
    is_ranked = measure_alike(entries) and not is_intro
    silhouettes = [None if e.is_noisy else e.result.silhouette for e in entries if is_ranked]
    favourites = _best(silhouettes) if sum(s is not None for s in silhouettes) > 1 else []
    lowest, a, b = min((agreement[a][b], a, b) for a, b in combinations(range(len(entries)), 2))

    def named(key: str, chosen: list[int], **values: str) -> Finding:
        key, names = f"compare.{key}", [entries[i].name for i in chosen]
        if words(key, names=tuple(names), count=len(chosen), **values).startswith(names[0]):
            names[0] = sentence_case(entries[chosen[0]])
        sentence = Phrase(key, names=tuple(map(Lit, names)), count=len(chosen), **values)
        return Finding(sentence, tuple(chosen))

    cost, costs = shared_cost(entries, words) or ("", [])
    cheapest = [i for i, value in enumerate(costs) if value <= min(costs) * (1 + _TIE)]
    cheapest = cheapest if len(cheapest) < len(entries) else []
    findings = []
    if any(share is not None for share in placed):
        best = max(shares)
        winners = [i for i, s in enumerate(shares) if words.percent(s) == words.percent(best)]
        winners = [i for i in winners if best < 1 or shares[i] == 1]
        key = "exact" if best == 1 else "best" if best >= _GOOD else "none_good"
        key = f"all_{key}" if len(winners) == len(entries) else key
        findings.append(named(key, winners, share=words.percent(best)))
        if close := [i for i, share in enumerate(shares) if share >= _CLOSE and i not in winners]:
            findings.append(named("close", close))
        if favourites and max(shares[i] for i in favourites) < best - _MISLED:
            findings.append(named("misled", favourites))
    elif lowest >= _ALIKE:
        # The index counts noise as one more cluster.
        noise = [entry.result.noise / entry.result.n for entry in entries]
        key = "same" if lowest == 1 else "alike"
        is_noise_alike = max(noise) - min(noise) <= (0 if lowest == 1 else 1 - _ALIKE)
        findings.append(Finding(Phrase(f"compare.{key if is_noise_alike else 'alike_but_noise'}")))
    elif not cheapest:
        findings.append(Finding(Phrase("compare.no_winner")))
        if favourites and len(favourites) < len(entries):
            findings.append(named("silhouette", favourites))
    if cheapest:
        findings.append(
            named("cheapest", cheapest, cost=cost.lower(), value=words.number(min(costs)))
        )
    if not is_intro:
        at = 1 + (len(findings) > 1 and findings[1].sentence.key == "compare.close")
        findings[at:at] = [
            named("noisy", [i], share=words.percent(entry.result.noise / entry.result.n))
            for i, entry in enumerate(entries)
            if entry.is_noisy
        ]
    if lowest < _ALIKE:
        key = "differ_most" if len(entries) > 2 else "differ"
        findings.append(named(key, [a, b], ari=words.score(lowest)))
    return findings


def _best(scores: Sequence[float | None]) -> list[int]:
    known = {i: value for i, value in enumerate(scores) if value is not None}
    return [i for i, value in known.items() if value >= max(known.values()) - _TIE]
