"""What the scores of a comparison allow us to say."""

from collections.abc import Sequence
from itertools import combinations

from clusterreel.render.lessons.compare.entries import Entry, measure_alike, shared_cost
from clusterreel.words import Phrase, Words

_TIE = 0.005  # scores that read the same at two decimals
_GOOD = 0.8
_ALIKE = 0.9
_CLOSE = 0.95
_MISLED = 0.1  # the silhouette's favourite is this much further from the truth than the best


def verdict(
    entries: Sequence[Entry], agreement: Sequence[Sequence[float]], words: Words
) -> list[Phrase]:
    """Only known classes can name a winner. A silhouette is never offered as one."""
    aris = [entry.result.ari for entry in entries if entry.result.ari is not None]
    favourites = _best([entry.result.silhouette for entry in entries if measure_alike(entries)])
    lowest, a, b = min((agreement[a][b], a, b) for a, b in combinations(range(len(entries)), 2))

    def named(key: str, chosen: list[int], **values: str) -> Phrase:
        key, (name, *others) = f"compare.{key}", (entries[i].name for i in chosen)
        sentence = words(key, names=(name, *others), count=len(chosen), **values)
        # A name that is its own title, such as k-means, keeps its case.
        if sentence.startswith(name) and name != entries[chosen[0]].title:
            name = name[0].upper() + name[1:]
        return Phrase(key, names=(name, *others), count=len(chosen), **values)

    cost, costs = shared_cost(entries, words) or ("", [])
    cheapest = [i for i, value in enumerate(costs) if value <= min(costs) * (1 + _TIE)]
    cheapest = cheapest if len(cheapest) < len(entries) else []
    findings = []
    if aris:
        best = max(aris)
        winners = [i for i in _best(aris) if best < 1 or aris[i] == 1]
        key = "exact" if best == 1 else "best" if best >= _GOOD else "none_good"
        key = f"all_{key}" if len(winners) == len(entries) else key
        findings.append(named(key, winners, ari=words.score(best)))
        if close := [i for i, ari in enumerate(aris) if ari >= _CLOSE and i not in winners]:
            findings.append(named("close", close))
        is_preferred = sum(entry.result.silhouette is not None for entry in entries) > 1
        if favourites and is_preferred and max(aris[i] for i in favourites) < best - _MISLED:
            findings.append(named("misled", favourites))
    elif lowest >= _ALIKE:
        # The index counts noise as one more cluster.
        noise = [entry.result.noise / entry.result.n for entry in entries]
        key = "same" if lowest == 1 else "alike"
        is_noise_alike = max(noise) - min(noise) <= (0 if lowest == 1 else 1 - _ALIKE)
        findings.append(Phrase(f"compare.{key if is_noise_alike else 'alike_but_noise'}"))
    elif not cheapest:
        findings.append(Phrase("compare.no_winner"))
        if favourites and len(favourites) < len(entries):
            findings.append(named("silhouette", favourites))
    if cheapest:
        findings.append(
            named("cheapest", cheapest, cost=cost.lower(), value=words.number(min(costs)))
        )
    if lowest < _ALIKE:
        key = "differ_most" if len(entries) > 2 else "differ"
        findings.append(named(key, [a, b], ari=words.score(lowest)))
    return findings


def _best(scores: Sequence[float | None]) -> list[int]:
    known = {i: value for i, value in enumerate(scores) if value is not None}
    return [i for i, value in known.items() if value >= max(known.values()) - _TIE]
