"""The script of the film about linkage."""

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.hierarchical.links import Link
from clusterreel.render.lessons.linkage import findings
from clusterreel.render.lessons.linkage.analysis import Analysis, Chain
from clusterreel.render.lessons.linkage.shot import CHAIN, Shot, Tile
from clusterreel.render.story.kit import Lit, Priority, linear
from clusterreel.render.story.tiles import TiledNarrator


class LinkageNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "linkage"
    run: Study

    def introduce(self) -> None:
        self.say("goal", Priority.KEY)
        self.show_data(self.analysis.view, 2.2)

    def explain(self) -> None:
        if pair := self.analysis.pair:
            self._measure(pair)
        self._grow()
        if chain := self.analysis.chain:
            self._chain(chain)
        else:
            self.script.say(findings.chaining(self.run, self.analysis, self.words), Priority.KEY)
            self.point_at(Tile("tree"))
            self.script.wait(1.5)

    def conclude(self) -> None:
        self.chapter("result")
        sentence, differing = findings.disagreement(self.run, self.words)
        self.script.say(sentence, Priority.ANSWER)
        if self.analysis.chain:
            self.arrange(*self._trees(), seconds=1.8)
        self.point_at(*(Tile("tree", name) for name in differing))
        self.script.wait(1.5)
        self.script.result()
        self.say("advice", Priority.KEY, optional=True)
        self.point_at()

    def _trees(self) -> list[Tile]:
        return [Tile("tree", name) for name in self.run.names]

    def _measure(self, pair: Link) -> None:
        script, words, names = self.script, self.words, self.run.names
        self.chapter("measure")
        one, other = (
            Lit(words.number(len(rows)), i) for i, rows in enumerate((pair.one, pair.other))
        )
        self.say("pair", one=one, other=other)
        script.play(1.2, paired=1)
        script.wait(1.5)
        self.say("ways", count=len(names))
        self.arrange(*(Tile("way", name) for name in names), seconds=1.6)
        script.play(1.5, closer=1)
        for number, name in enumerate(names, 1):
            self.say(
                f"way.{name}",
                Priority.KEY,
                name=Lit(words(f"hierarchical.linkage.{name}")),
                distance=Lit(words.number(pair.distance(name))),
                count=len(pair.lengths),
            )
            self.point_at(Tile("way", name))
            script.play(1.8, measured=number)
            script.pause()
        self.say("named", optional=True)
        self.point_at()
        script.still()
        if "ward" not in names:
            self.say("no_ward", optional=True)

    def _grow(self) -> None:
        script = self.script
        self.chapter("trees")
        self.say("grow", Priority.KEY)
        self.arrange(*self._trees(), seconds=1.4, spoken=0)
        script.play(9, grown=1, ease=linear)
        script.pause()
        self.say("cut", Priority.KEY, count=self.result.k)
        script.play(0.6, knife=1)
        script.play(2.4, lowered=1)
        script.play(0.9, cut=1)
        script.pause()

    def _chain(self, chain: Chain) -> None:
        script, single, n = self.script, self.analysis.trees["single"], self.result.n
        self.chapter("chain")
        self.say("replay", name=Lit(self.words("hierarchical.linkage.single")))
        self.point_at(Tile("tree"))
        script.wait(1.0)
        self.arrange(CHAIN, seconds=1.6, spoken=0)
        self.say("creeps")
        if chain.merge:
            at = single.scenes.index(chain.merge)
            script.play(7, chained=at - 1, ease=linear)
            one, other = single.tree.size[single.tree.children[chain.merge - 1]].tolist()
            height = single.tree.height[n + chain.merge - 1]
            steps = Lit(self.words("linkage.steps", count=len(chain.path) - 1))
            self.say("ties", Priority.KEY, one=one, other=other, height=height, steps=steps)
            script.play(2.2, chain=1)
            script.play(1.4, chained=at)
            script.wait(1.0)
            script.still()
        script.say(findings.chaining(self.run, self.analysis, self.words), Priority.KEY)
        script.play(
            2 if chain.merge else 7, chained=single.scenes.index(n - self.result.k), ease=linear
        )
        script.play(2.4, strays=1)
        script.pause()
