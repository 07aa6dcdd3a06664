"""Passages that several lessons share."""

from clusterreel.algorithms.result import Result
from clusterreel.render.script import Priority, Script
from clusterreel.render.view import View
from clusterreel.render.words import Words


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
        script.say(words("film.truth_exact"), Priority.DETAIL, aside=True)
    else:
        score = words.score(result.ari)
        script.say(words("film.truth_score", ari=score), Priority.DETAIL, aside=True)
