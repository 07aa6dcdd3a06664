"""What a run found, in plain words."""

from dataclasses import fields

from clusterreel.render.film.film import Film
from clusterreel.words import Words


def subtitle(film: Film) -> str:
    """The algorithm if the title does not name it, then the data and the main settings."""
    algorithm = film.story.title if film.title != film.story.title else ""
    return " · ".join(filter(None, [algorithm, _data_name(film), *film.facts]))


def answer(film: Film) -> list[str]:
    """The headline, then the sentences that qualify it."""
    section, result, words = film.section, film.run.result, film.style.words
    if not section.describes_clusters:
        return list(section.findings) or [subtitle(film)]
    algorithm = film.story.title.partition(": ")[0]  # a title may go on to explain the name
    sentences = [found(algorithm, result.k, result.n, words)]
    if not result.converged:
        sentences.append(words("report.answer.capped", count=result.iterations))
    elif result.iterations and "max_iter" in {item.name for item in fields(film.run.algorithm)}:
        sentences.append(words("report.answer.converged", count=result.iterations))
    else:
        sentences.append(section.outcome or words("report.answer.finished"))
    if result.k > 1:
        sizes = [words.number(size) for size in result.sizes[:6]]
        low, high = result.sizes.min(), result.sizes.max()
        if low == high:
            sentences.append(words("report.answer.equal_sizes", count=low))
        elif len(sizes) == result.k:
            sentences.append(words("report.answer.sizes", sizes=words.join(sizes)))
        else:
            sentences.append(words("report.answer.size_range", low=low, high=high))
    if result.noise and result.k:
        share = words.percent(result.noise / result.n)
        sentences.append(words("report.answer.noise", count=result.noise, share=share))
    return [*sentences, *section.findings]


def found(algorithm: str, k: int, n: int, words: Words) -> str:
    points = words("film.points", count=n)
    key = "report.answer.found" if k else "report.answer.nothing"
    return words(key, algorithm=algorithm, count=k, points=points)


def key_figures(film: Film) -> list[tuple[str, str]]:
    """Labels and values for the top of the report. A section's own label replaces a stock one."""
    section, result, words = film.section, film.run.result, film.style.words
    if not section.describes_clusters:
        return list(section.facts)
    figures = {words("report.facts.clusters"): words.number(result.k)}
    if result.silhouette is not None:
        figures[words("report.facts.silhouette")] = score(result.silhouette, words)
    if result.ari is not None:
        figures[words("report.facts.ari")] = score(result.ari, words)
    return list((figures | dict(section.facts)).items())


def score(value: float, words: Words) -> str:
    """Two decimals, which never round a near match up to a perfect one."""
    return words.fixed(value if value == 1 else min(value, 0.99), 2)


def narration(film: Film, chapter: str) -> list[str]:
    """All of a chapter's captions, with those that a short film has no time for."""
    return [p.caption for p in film.story.script.passages if p.chapter == chapter and p.caption]


def _data_name(film: Film) -> str:
    """The film drops a file's name that its font cannot draw, but a browser has other fonts."""
    return film.data_name or film.run.data.name
