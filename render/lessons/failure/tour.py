"""The script on the default data: four sets, each of which breaks one assumption."""

import numpy as np

from clusterreel.algorithms.topics.failure import ABSENT, EXHIBITS, PRESENT, Exhibit
from clusterreel.render.lessons.failure import findings
from clusterreel.render.lessons.failure.narration import FailureNarrator
from clusterreel.render.lessons.failure.shot import TEST
from clusterreel.render.story.kit import Assignment, Case, Priority, linear
from clusterreel.render.story.tiles import matched


class TourNarrator(FailureNarrator):
    opening = (*(exhibit.names[0] for exhibit in EXHIBITS), ABSENT)

    def facts(self) -> list[str]:
        return [self.words("failure.four_sets")]

    def introduce(self) -> None:
        self.say("goal", Priority.KEY)
        self.script.play(2.2, appear=1, ease=linear)

    def explain(self) -> None:
        for exhibit in EXHIBITS:
            self._exhibit(exhibit)
        self._absent()

    def conclude(self) -> None:
        self.chapter("verdict")
        self.script.say(findings.verdict(self.run), Priority.ANSWER)
        self.point_at()
        cures = (exhibit.names[1] for exhibit in EXHIBITS)
        self.arrange(*self.opening, *cures, TEST, seconds=1.6, summary=True, spokes=0, bars=4)
        self.script.wait(2)
        self.script.result()

    def _exhibit(self, exhibit: Exhibit) -> None:
        script, fault, (kmeans, rival) = self.script, exhibit.fault, exhibit.names
        self._begin(fault, kmeans)
        count, n = self.analysis[kmeans].faults, self.run[kmeans].data.n
        self.say(f"{fault}.fails", Priority.KEY, count=count, n=n)
        script.play(0.8, judged=1)
        if fault != "stretched":
            self.say(f"{fault}.why", optional=True, subject=self.term("point"))
            with self.close_up(self._misplaced(kmeans)):
                self.work()
                self.say(f"{fault}.nearest")
                self.decide()
        self.say(f"{fault}.assumes", term=self.term(fault))
        script.play(1.4, model=1, balls=fault != "curved")
        script.wait(0.8)
        script.pause()
        self.say(f"{fault}.rival", term=self.term(exhibit.rival))
        self.play_rival(kmeans, rival)
        script.say(findings.cure(exhibit, self.analysis), Priority.KEY)
        script.play(0.8, judged=1)
        script.pause()

    def _absent(self) -> None:
        script = self.script
        self._begin("absent", ABSENT)
        self.say("absent.assumes", Priority.KEY, term=self.term("absent"))
        script.play(1.0, model=1)
        self.test_against_noise(ABSENT)
        self.say("absent.real", optional=True)
        with script.together():
            self.point_at()
            self.turn_to(PRESENT)
            self.arrange(ABSENT, PRESENT, TEST)
            self.play_kmeans(1.2)
            script.play(0.5, model=1)
            script.say(findings.against_noise(self.run, PRESENT, self.words))
            script.play(2, bars=4, ease=linear)
            script.pause()

    def _begin(self, fault: str, name: str) -> None:
        self.chapter(fault)
        self.say(f"{fault}.see", k=self.run[name].result.k)
        self.turn_to(name)
        self.arrange(name)
        self.script.wait(0.8)
        self.play_kmeans(2.2)

    def _misplaced(self, name: str) -> Case:
        """A misplaced point that is plainly nearer to the wrong centre."""
        result, entry = self.run[name].result, self.analysis[name]
        assert result.centers is not None and entry.wrong is not None
        choice = Assignment(
            result.data, entry.view, result.centers, result.clusters, np.arange(result.k)
        )
        lengths = np.sort([choice.distances(row) for row in entry.wrong.tolist()], axis=1)
        row = entry.wrong[np.abs(lengths[:, 0] / lengths[:, 1] - 0.6).argmin()]
        return choice.case(int(row), matched(self.style, entry.counterparts or ()))
