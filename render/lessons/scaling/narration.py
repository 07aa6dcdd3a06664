"""The script of the film about scaling."""

import numpy as np

from clusterreel.algorithms.core.topic import Study
from clusterreel.render.lessons.scaling import findings
from clusterreel.render.lessons.scaling.analysis import MEASURED, SCALED, Analysis, Triple
from clusterreel.render.lessons.scaling.shot import Shot
from clusterreel.render.story.cases import alike, row_title
from clusterreel.render.story.kit import Case, Lit, Measure, Priority, linear
from clusterreel.render.story.prepared import step_captions, step_facts
from clusterreel.render.story.tiles import TiledNarrator


class ScalingNarrator(TiledNarrator[Shot, Analysis]):
    lesson = "scaling"
    run: Study

    def facts(self) -> list[str]:
        return [*super().facts(), *step_facts(self.run[MEASURED], self.words)]

    def introduce(self) -> None:
        columns = len(self.analysis.names)
        self.say("goal", Priority.KEY, count=self.result.k)
        self.script.play(2.2, appear=1, ease=linear)
        for step in step_captions(self.run[MEASURED], by_distance=True):
            self.script.say(step, optional=True)
        if columns > 2:
            self.say("two_of", optional=True, count=columns)
        if triple := self.analysis.triple:
            wide, other = self._names()
            self.say("triple", optional=True, subject=self.subject(triple.row))
            with self.close_up(self._case(triple, MEASURED)):
                self.say("alike", wide=wide, other=other)
                self.work()
                across, up = self._gaps(triple)
                self.say("wrong_way", wide=wide, other=other, across=across, up=up)
                self.decide()

    def explain(self) -> None:
        self._at_true_scale()
        self._stretch()

    def conclude(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("compare")
        self.say("both")
        self.arrange(MEASURED, SCALED)
        if len(analysis.cuts):
            self.say("slabs", name=self._names()[0])
            self.point_at(MEASURED)
        script.play(1.8, flat=0)
        script.pause()
        script.say(findings.changes(self.run, analysis), Priority.ANSWER)
        self.point_at()
        script.play(0.9, ringed=1)
        script.result()
        script.wait(1.5)
        for finding in findings.against_classes(self.run):
            script.say(finding, optional=True)
        self.say("advice", Priority.KEY, optional=True)

    def _at_true_scale(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("true")
        if analysis.varied > 1:
            self.say("true_scale", Priority.KEY)
            script.wait(0.8)
        script.play(2.4 * (analysis.varied > 1), flat=1)
        script.say(findings.shares(analysis, self.words), Priority.KEY)
        script.play(0.9, shares=1)
        script.pause()
        self.say("run")
        script.play(0.5, seeded=1)
        script.play(3, progress=1, ease=linear)
        script.play(0.5, named=1)
        if len(analysis.cuts):
            name, share = self._names()[0], self.words.percent(analysis.decided)
            self.say("cuts_all" if analysis.decided == 1 else "cuts", name=name, share=share)
            script.play(0.7, cuts=1)
        script.pause()

    def _stretch(self) -> None:
        script, analysis = self.script, self.analysis
        self.chapter("stretch")
        self.say(f"divide_{self.run[SCALED].data.preparation.scale}", Priority.KEY)
        self.arrange(SCALED)
        script.play(3, stretched=1)
        script.pause()
        if analysis.varied > 1:
            self.say(f"named_{self.run[SCALED].data.preparation.scale}", optional=True)
        if triple := analysis.triple:
            self.say("again", optional=True)
            with self.close_up(self._case(triple, SCALED)):
                self.work()
                self.say("right_way", other=self._names()[1])
                self.decide()
        self.say("run_again")
        script.play(0.5, seeded_again=1)
        script.play(3, progress_again=1, ease=linear)
        script.play(0.5, named_again=1)
        script.pause()

    def _names(self) -> tuple[Lit, str]:
        names = self.analysis.names
        return Lit(names[self.analysis.wide]), names[self.analysis.other]

    def _gaps(self, triple: Triple) -> tuple[str, str]:
        points, wide, other = (
            self.run[MEASURED].data.points,
            self.analysis.wide,
            self.analysis.other,
        )
        up = abs(points[triple.like_in_wide, other] - points[triple.row, other])
        across = abs(points[triple.like_in_other, wide] - points[triple.row, wide])
        return self.words.number(across), self.words.number(up)

    def _case(self, triple: Triple, name: str) -> Case:
        words, xy, points = self.words, self.analysis.view.xy, self.run[name].data.points
        row, *others = triple
        distances = np.sqrt(((points[others] - points[row]) ** 2).sum(axis=1))
        labels = [words("scaling.card.alike", name=column) for column in self._names()]
        rows = zip(labels, alike(distances, words), distances.tolist(), others, strict=True)
        columns = len(self.analysis.names)
        return Case(
            row_title(row, self.style),
            list(triple),
            [Measure(label, text, bar, line=xy[[row, end]]) for label, text, bar, end in rows],
            about=words("scaling.card.columns", count=columns) if columns > 2 else "",
            heading=words(f"scaling.card.{name}"),
            winner=int(distances.argmin()),
            verdict=words("scaling.card.nearer"),
            ringed=row,
        )
