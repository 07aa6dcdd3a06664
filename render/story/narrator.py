"""What the narrators of all lessons share."""

from typing import Any

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.render.parts.view import View
from clusterreel.render.story.script import Priority, Script
from clusterreel.words import Words

_LONGEST_NAME = 40
_NAMED_SIZES = 5


class Narrator:
    """Writes a script from one lesson's part of the catalogue."""

    lesson: str  # its table in the catalogue
    captions = ""  # a table inside that, such as "say.", if the captions have their own

    def __init__(self, run: Run, words: Words, opening: Any) -> None:
        self.run, self.result, self.words = run, run.result, words
        self.script = Script(opening)

    def _chapter(self, key: str) -> None:
        self.script.chapter(key, self.words(f"{self.lesson}.chapter.{key}"))

    def _say(
        self, key: str, priority: Priority = Priority.NORMAL, aside: bool = False, **values: Any
    ) -> None:
        caption = self.words(f"{self.lesson}.{self.captions}{key}", **values)
        self.script.say(caption, priority, aside)


def say_how_data_is_shown(
    script: Script, view: View, words: Words, by_distance: bool = True
) -> None:
    """Warn the viewer when the picture, or a distance, is not simply the data's."""
    if view.kind == "line":
        script.say(words("film.line_caption"), Priority.DETAIL, aside=True)
    elif not view.faithful:
        script.say(words("film.projection_caption", count=len(view.middle)), aside=True)
    if by_distance and view.standardized and view.kind != "line":
        script.say(words("film.standardized"), Priority.DETAIL, aside=True)
    if by_distance and (name := view.swamping) is not None:
        # A name that no axis shows would mean nothing, and the font may lack its characters.
        is_shown = 0 < len(name) <= _LONGEST_NAME and name in view.x.label + view.y.label
        key = "film.swamping" if is_shown else "film.swamping_unnamed"
        script.say(words(key, name=name), Priority.KEY, aside=True)


def named_sizes(result: Result, words: Words) -> str:
    """The clusters' sizes as a list for a caption, or nothing if that would be hard to read."""
    # Separators of thousands would run into those of the list.
    if not (1 < result.k <= _NAMED_SIZES and 1 < result.sizes.max() < 1000):
        return ""
    return words.join([words.number(size) for size in result.sizes])


def say_agreement(script: Script, result: Result, words: Words) -> None:
    """Score the clusters against the known classes, if there are any."""
    if result.ari is None:
        return
    if result.ari == 1:
        has_unclassed = result.data.truth is not None and result.data.truth.min() < 0
        key = "film.truth_exact_where_known" if has_unclassed else "film.truth_exact"
        script.say(words(key), Priority.DETAIL, aside=True)
    else:
        score = words.score(result.ari)
        script.say(words("film.truth_score", ari=score), Priority.DETAIL, aside=True)
