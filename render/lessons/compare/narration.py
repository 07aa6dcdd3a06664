"""The script of a comparison."""

from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.lessons.compare.shot import Shot
from clusterreel.render.story.kit import Narrator, Priority, linear
from clusterreel.render.story.pacing import reading_time
from clusterreel.words import Phrase

_RACE_SECONDS = 22


class CompareNarrator(Narrator[Shot, Analysis]):
    lesson = "compare"
    closes = False

    def title(self) -> str:
        return self.words("compare.title", count=len(self.analysis.entries))

    def facts(self) -> list[str]:
        return []

    def introduce(self) -> None:
        self.say("data", Priority.KEY, count=len(self.analysis.entries))
        self.script.play(2.5, appear=1, ease=linear)
        self.script.pause()
        if self.analysis.scoreboard.has_one_view:
            self.say_how_data_is_shown(self.analysis.view)
        else:
            self.say("prepared_apart", Priority.KEY)

    def explain(self) -> None:
        script, entries = self.script, self.analysis.entries
        self.chapter("run")
        ideas = list(dict.fromkeys(entry.idea for entry in entries if entry.idea))
        ideas.append(Phrase("compare.clocks"))
        # The runs advance at an even pace, however long each caption is.
        times = [reading_time(self.words.say(idea)) for idea in ideas]
        for count, idea in enumerate(ideas, 1):
            script.say(idea, Priority.NORMAL if count < len(ideas) else Priority.DETAIL)
            seconds = times[count - 1] * max(_RACE_SECONDS / sum(times), 1)
            script.set(spoken_of=tuple(i for i, entry in enumerate(entries) if entry.idea == idea))
            script.play(seconds, race=sum(times[:count]) / sum(times), ease=linear)
            script.pause()
            if count == (len(ideas) + 1) // 2:
                script.still()

    def conclude(self) -> None:
        self.say("matched")
        self.script.play(0.8, finished=1)
        self.script.result()
        self.script.pause()

    def score(self) -> None:
        script, (headline, *findings) = self.script, self.analysis.findings
        self.chapter("scores")
        script.say(headline, Priority.ANSWER)
        script.play(0.8, scores=1)
        script.play(0.7, bars=1)
        script.pause()
        script.wait(1.5)
        for finding in findings:
            script.say(finding, Priority.KEY, optional=True)
