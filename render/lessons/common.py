"""What the narrators of all lessons share."""

from typing import Any

from clusterreel.algorithms.result import Result
from clusterreel.algorithms.run import Run
from clusterreel.render.script import Priority, Script
from clusterreel.render.view import View
from clusterreel.render.words import Words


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


def say_how_data_is_shown(script: Script, view: View, words: Words) -> None:
    """Warn the viewer when the picture is not simply the data."""
    if view.kind == "line":
        script.say(words("film.line_caption"), Priority.DETAIL, aside=True)
    elif not view.faithful:
        script.say(words("film.projection_caption", count=len(view.middle)), aside=True)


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
