"""What a run found, in plain words."""

from dataclasses import fields

from clusterreel.render.film.film import Film
from clusterreel.render.lessons import algorithm_name
from clusterreel.render.story.prepared import lopsided_warning
from clusterreel.words import Wording, Words


def subtitle(film: Film) -> str:
    """The algorithm if the title does not name it, then the data and the main settings."""
    algorithm = film.story.title if film.title != film.story.title else ""
    return " · ".join(filter(None, [algorithm, _data_name(film), *film.facts]))


def answer(film: Film) -> list[str]:
    """The headline, then the sentences that qualify it."""
    section = film.section
    opening = [section.headline] if section.headline else _what_was_found(film)
    warning = lopsided_warning(film.run, film.style.words)
    return [film.style.words.say(sentence) for sentence in (*warning, *opening, *section.findings)]


def blurb(film: Film) -> dict[str, str]:
    """The lesson in a few words, for a gallery's card and a page's meta tags."""
    return {
        "title": film.title,
        "subject": subtitle(film),
        "description": " ".join(answer(film)[:2]),
    }


def routine_ending(film: Film) -> str:
    """The answer's sentence on how the run ended, if that is no news."""
    section, result, words = film.section, film.run.result, film.style.words
    if section.headline or not result.converged:
        return ""
    if result.iterations and "max_iter" in {item.name for item in fields(film.run.algorithm)}:
        return words("report.answer.converged", count=result.iterations)
    return "" if section.outcome else words("report.answer.finished")


def _what_was_found(film: Film) -> list[Wording]:
    section, result, words = film.section, film.run.result, film.style.words
    algorithm = algorithm_name(film.run, film.story, words)
    sentences: list[Wording] = [found(algorithm, result.k, result.n, words)]
    if result.converged:
        sentences.append(routine_ending(film) or section.outcome)
    else:
        sentences.append(words("report.answer.capped", count=result.iterations))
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
    return sentences


def found(algorithm: str, k: int, n: int, words: Words) -> str:
    points = words("film.points", count=n)
    key = "report.answer.found" if k else "report.answer.nothing"
    return words(key, algorithm=algorithm, count=k, points=points)


def narration(film: Film, chapter: str) -> list[str]:
    """All of a chapter's captions, with those that a short film has no time for."""
    return [p.caption for p in film.story.script.passages if p.chapter == chapter and p.caption]


def _data_name(film: Film) -> str:
    """The film drops a file's name that its font cannot draw, but a browser has other fonts."""
    return film.data_name or film.run.data.name
