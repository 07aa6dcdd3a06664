"""The passages that the tour of four sets and the diagnosis of the user's data share."""

from typing import ClassVar

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.failure import findings
from clusterreel.render.lessons.failure.analysis import Analysis
from clusterreel.render.lessons.failure.shot import TEST, Shot
from clusterreel.render.story.kit import Lit, Priority, linear
from clusterreel.render.story.tiles import TiledNarrator


class FailureNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "failure"
    opening: ClassVar[tuple[str, ...]]  # the first tiles
    run: Study

    def term(self, key: str) -> Lit:
        return Lit(self.words(f"failure.word.{key}"))

    def turn_to(self, name: str) -> None:
        turn = self.run.names.index(name)
        self.script.set(turn=turn, seeded=0, progress=0, named=0, model=0, judged=0)

    def play_kmeans(self, seconds: float) -> None:
        self.script.play(0.4, seeded=1)
        self.script.play(seconds, progress=1, ease=linear)
        self.script.play(0.4, named=1)
        self.script.pause()

    def play_rival(self, kmeans: str, rival: str) -> None:
        """What it sees comes first, and then the clusters that follow from that."""
        self.turn_to(rival)
        self.arrange(kmeans, rival, balls=0, links=0)
        self.script.play(1.4, model=1)
        self.script.play(1.2, progress=1, named=1)
        self.script.pause()

    def test_against_noise(self, name: str) -> None:
        self.say("test", term=self.term("distances"))
        self.arrange(name, TEST, spokes=1)
        self.script.play(1.2, bars=1, ease=linear)
        self.say("test_noise")
        self.script.play(1.2, bars=2, ease=linear)
        self.script.say(findings.against_noise(self.run, name, self.words), Priority.KEY)
        self.point_at(TEST)
        self.script.pause()
