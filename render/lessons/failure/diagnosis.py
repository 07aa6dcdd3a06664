"""The script on the user's data: each assumption is tried in turn."""

from clusterreel.algorithms.topics.failure import KMEANS
from clusterreel.algorithms.topics.failure.misfit import NEIGHBOURS
from clusterreel.render.lessons.failure import findings
from clusterreel.render.lessons.failure.narration import FailureNarrator
from clusterreel.render.lessons.failure.shot import TEST
from clusterreel.render.story.kit import Priority


class DiagnosisNarrator(FailureNarrator):
    opening = (KMEANS,)

    def introduce(self) -> None:
        self.say("own.goal", Priority.KEY)
        self.show_data(self.analysis[KMEANS].view, 2.2)

    def explain(self) -> None:
        script, entry, rivals = self.script, self.analysis[KMEANS], self.run.names[1:]
        self.chapter(KMEANS)
        self.say("own.run", Priority.KEY, k=self.run[KMEANS].result.k)
        self.play_kmeans(2.6)
        self.say("own.assumes", term=self.term("balls"))
        script.play(1.4, model=1, balls=1)
        script.pause()
        if entry.wrong is not None:
            self.say("own.misplaces", count=entry.faults)
        elif rivals:
            self.say("own.links", neighbours=NEIGHBOURS)
            script.play(0.9, balls=0, links=1)
            self.say("own.cuts", count=entry.faults, links=len(entry.links), term=self.term("cuts"))
        script.play(0.8, balls=0, judged=1 if rivals or entry.wrong is not None else 0)
        for rival in rivals:
            self.chapter(rival)
            self.say(f"own.{rival}", term=self.term(rival))
            self.play_rival(KMEANS, rival)
            script.say(findings.contest(rival, self.analysis), Priority.KEY)
            script.play(0.8, judged=1)
            script.pause()
        if self._is_tested:
            self.chapter("noise")
            self.test_against_noise(KMEANS)

    def conclude(self) -> None:
        lead = self.result.lead
        self.chapter("verdict")
        self.script.say(findings.verdict(self.run), Priority.ANSWER)
        self.point_at()
        self.script.play(0.4, spokes=0)
        if lead != KMEANS:
            self.arrange(KMEANS, lead)
        elif self.result.fault is None and len(self.run.names) > 1:
            self.arrange(*self.run.names, *[TEST] * self._is_tested)
        self.point_at(TEST if self.result.fault == "absent" else lead)
        self.script.wait(1.5)
        self.script.result()

    @property
    def _is_tested(self) -> bool:
        """The test goes by k-means, so it says nothing of clusters that k-means cannot see."""
        return KMEANS in self.result.noise_tests and self.result.lead == KMEANS
