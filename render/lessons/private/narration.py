"""The data as density, the algorithm in a sentence, and what it found."""

from clusterreel.algorithms.selection.disclosure import FEWEST_PRIVATE
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.render.lessons.private.run import PrivateRun
from clusterreel.render.lessons.private.stage import Shot
from clusterreel.render.story.kit import Narrator, Priority, linear
from clusterreel.words import Phrase, Wording

_MOST_TOLD = 4


class PrivateNarrator(Narrator[Shot, PrivateRun]):
    lesson = "private"
    closes = False  # the closing chapters draw every row

    def title(self) -> str:
        algorithm = self.run.algorithm
        keys = (f"{algorithm.lesson}.{key}" for key in ("name", "title"))
        key = next((key for key in keys if key in self.words), None)
        return self.words(key) if key else algorithm.title or type(algorithm).__name__

    def idea(self) -> Wording:
        key = f"{self.run.algorithm.lesson}.idea"
        return Phrase(key) if key in self.words else self.run.algorithm.summary()

    def introduce(self) -> None:
        view = self.analysis.density.view
        key = "histogram" if view.kind == "line" else "density"
        self.say(key, Priority.KEY, count=self.result.n, fewest=FEWEST_PRIVATE)
        self.script.play(1.5, appear=1, ease=linear)
        if not view.faithful:
            caption = Phrase("film.projection_caption", count=len(view.middle))
            self.script.say(caption, optional=True)

    def explain(self) -> None:
        self.chapter("clusters")
        self.script.say(self.idea())
        self.script.play(1.8, colored=1)

    def conclude(self) -> None:
        result = self.result
        found = [Phrase("private.found" if result.k else "private.nothing", count=result.k)]
        found += [Phrase("private.noise", count=result.noise)] * bool(result.k and result.noise)
        self.script.say(list[Wording](found), Priority.ANSWER)
        self.show_sizes(1.2)
        for cluster in largest(result.sizes, _MOST_TOLD):
            values = {"name": self.lit(cluster), "count": int(result.sizes[cluster])}
            traits = result.description(cluster)
            self.say("traits" if traits else "holds", optional=True, traits=traits, **values)
