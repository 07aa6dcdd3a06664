"""Several algorithms side by side, each drawn by its own lesson, and then a scoreboard."""

from functools import partial

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.render.lessons.compare.entries import Entry, entries_of
from clusterreel.render.lessons.compare.scoreboard import Scoreboard
from clusterreel.render.lessons.compare.section import section
from clusterreel.render.lessons.compare.stage import CompareStage, Shot, Tile
from clusterreel.render.lessons.compare.verdict import verdict
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.style import Style
from clusterreel.render.parts.motion import linear
from clusterreel.render.parts.view import View
from clusterreel.render.story.narrator import say_how_data_is_shown
from clusterreel.render.story.pacing import reading_time
from clusterreel.render.story.script import Priority, Script
from clusterreel.render.story.story import Story
from clusterreel.words import Words

_RACE_SECONDS = 22


def tell(run: Comparison, style: Style, settings: FilmSettings) -> Story:
    words, entries = style.words, entries_of(run, style, settings)
    view = View.of(run.data, settings, words)
    board = Scoreboard.of(entries, view, words)
    findings = verdict(entries, run.result.agreement, words)
    return Story(
        title=words("compare.title", count=len(entries)),
        facts=[],
        script=_script(entries, view, findings, words),
        stage=CompareStage([Tile.of(entry) for entry in entries], board),
        section=partial(section, entries, run.result.agreement, board, findings, words),
        has_panel=False,
    )


def _script(entries: list[Entry], view: View, findings: list[str], words: Words) -> Script:
    script = Script(Shot())
    script.chapter("data", words("compare.chapter.data"))
    script.say(words("compare.data", count=len(entries)), Priority.KEY)
    script.play(2.5, opening=1, ease=linear)
    script.pause()
    say_how_data_is_shown(script, view, words)

    script.chapter("run", words("compare.chapter.run"))
    ideas = list(dict.fromkeys(entry.idea for entry in entries if entry.idea))
    ideas.append(words("compare.clocks"))
    # The runs advance at an even pace, however long each caption is.
    times = [reading_time(idea) for idea in ideas]
    for count, idea in enumerate(ideas, 1):
        script.say(idea, Priority.NORMAL if count < len(ideas) else Priority.DETAIL)
        seconds = times[count - 1] * max(_RACE_SECONDS / sum(times), 1)
        script.set(spoken_of=tuple(i for i, entry in enumerate(entries) if entry.idea == idea))
        script.play(seconds, race=sum(times[:count]) / sum(times), ease=linear)
        script.pause()
        if count == (len(ideas) + 1) // 2:
            script.still()
    script.say(words("compare.matched"))
    script.play(0.8, finished=1)
    script.result()
    script.pause()

    script.chapter("scores", words("compare.chapter.scores"))
    script.say(findings[0], Priority.ANSWER)
    script.play(0.8, board=1)
    script.play(0.7, bars=1)
    script.pause()
    script.wait(1.5)
    for finding in findings[1:]:
        script.say(finding, Priority.KEY, optional=True)
    return script
