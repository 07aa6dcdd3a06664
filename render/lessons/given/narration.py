"""The script of the film of a given clustering."""

from clusterreel.render.lessons.given.analysis import Analysis
from clusterreel.render.lessons.given.shot import Shot
from clusterreel.render.story.caption import Lit
from clusterreel.render.story.kit import Narrator, Priority


class GivenNarrator(Narrator[Shot, Analysis]):
    lesson = "given"

    def introduce(self) -> None:
        self.say("data", count=self.result.n)
        self.show_data(self.analysis.view, 1.4)

    def explain(self) -> None:
        """No run was seen, so there is none to explain."""

    def conclude(self) -> None:
        result, script = self.result, self.script
        self.chapter("result")
        if not result.k:
            self.say("nothing", Priority.ANSWER)
        elif sizes := self.listed_sizes():
            self.say("sizes", Priority.ANSWER, count=result.k, sizes=sizes)
        else:
            self.say("clusters", Priority.ANSWER, count=result.k)
        script.play(1.4, labelled=1, steps=[0])
        self.show_sizes(1.4)
        if result.k and result.noise:
            self.say("noise", optional=True, count=result.noise)

    def score(self) -> None:
        if (silhouettes := self.analysis.silhouettes) is None:
            return
        script, doubtful = self.script, len(self.analysis.doubtful)
        self.chapter("fit")
        self.say("silhouette")
        script.play(0.6, judging=1)
        script.play(2.0, grown=1)
        self.say("mean", Priority.KEY, mean=self.words.score(silhouettes.mean))
        script.wait(1.0)
        if doubtful:
            key = "doubtful_sampled" if silhouettes.sample else "doubtful"
            self.say(key, count=doubtful, ringed=Lit(self.words("given.ringed")))
            script.play(0.8, doubted=1)
            script.still()
            script.wait(2.0)
