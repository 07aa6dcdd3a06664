"""The script of a comparison."""

from clusterreel.algorithms.core.comparison import Comparison
from clusterreel.render.lessons.compare.analysis import Analysis
from clusterreel.render.lessons.compare.entries import Entry
from clusterreel.render.lessons.compare.shot import Shot
from clusterreel.render.lessons.compare.verdict import Finding, sentence_case
from clusterreel.render.story.kit import Lit, Narrator, Priority, linear
from clusterreel.words import Phrase

_RUN_SECONDS = 8


class CompareNarrator(Narrator[Shot, Analysis]):
    lesson = "compare"
    closes = False
    run: Comparison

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
        self.chapter("run")
        for number, entry in enumerate(self.analysis.entries):
            self._turn(number, entry)

    def conclude(self) -> None:
        self.say("matched")
        self.script.play(1.6, apart=0)
        self.script.play(0.6, finished=1)
        self.script.result()
        self.script.pause()
        self.script.wait(1.5)

    def score(self) -> None:
        """What the pictures show is said over them, and what the scores say over the board."""
        script, (headline, *findings) = self.script, self.analysis.findings
        self._point(headline, Priority.ANSWER)
        if findings and findings[0].sentence.key == "compare.close":
            self._point(findings.pop(0), Priority.KEY, optional=True)
        self.chapter("scores")
        board = self.analysis.scoreboard
        self.say("board_known" if board.has_truth else "board", Priority.KEY)
        script.play(0.8, scores=1, spoken=0)
        script.play(0.9, bars=1)
        script.pause()
        script.wait(1.5)
        for finding in findings:
            if finding.sentence.key in ("compare.misled", "compare.silhouette"):
                self.say("what_silhouette", Priority.KEY, optional=True)
                script.play(0.4, spoken=0)
            self._point(finding, Priority.KEY, optional=True)

    def _point(self, finding: Finding, priority: Priority, optional: bool = False) -> None:
        self.script.say(finding.sentence, priority, optional)
        if self.script.shot.spoken:
            self.script.play(0.3, spoken=0)
        self.script.play(0.8, spoken_of=finding.entries, spoken=1)

    def _turn(self, number: int, entry: Entry) -> None:
        """The tile grows, runs under its own caption, and is left with its answer."""
        script, result, name = self.script, entry.result, Lit(sentence_case(entry))
        gist = f"compare.gist.{entry.linkage or self.run.runs[number].lesson}"
        brief = self.words(gist if gist in self.words else "compare.found", count=result.k)
        self.say(
            "turn", Priority.KEY, idea=self._idea(number, entry), name=Lit(entry.title), gist=brief
        )
        script.play(0.4, spoken_of=(number,), spoken=1)
        script.play(1.5, apart=1, focus=number)
        script.play(0.6, live=1)
        script.play(_RUN_SECONDS, race=number + 1, ease=linear)
        script.pause()
        if number == len(self.analysis.entries) - 1:
            script.still()
        key = "ends_empty" if not result.k else "ends_noisy" if result.noise else "ends"
        share = self.words.percent(result.noise / result.n)
        self.say(key, Priority.DETAIL, optional=True, name=name, count=result.k, share=share)
        script.wait(1.0)
        script.say("")
        script.play(0.4, live=0, spoken=0)

    def _idea(self, number: int, entry: Entry) -> Phrase:
        name = Lit(sentence_case(entry))
        if entry.linkage:
            return Phrase(f"compare.linkage.{entry.linkage}", name=name)
        if any(other.idea == entry.idea for other in self.analysis.entries[:number]):
            return Phrase("compare.again", name=Lit(entry.name))
        idea = self.words.say(entry.idea)
        # An idea names its algorithm, and there the entry's own name takes its place.
        at = idea.lower().find(entry.algorithm.lower())
        if at < 0:
            return Phrase("compare.turn_of", name=name, rest=idea)
        rest = idea[at + len(entry.algorithm) :]
        return Phrase("compare.named_in", before=idea[:at], name=Lit(entry.title), rest=rest)
