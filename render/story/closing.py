"""How every lesson ends: the known classes are revealed, and each cluster gets a portrait."""

from itertools import batched
from typing import Any

import numpy as np

from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.numerics.labels import cluster_means
from clusterreel.algorithms.selection.causes import nearer_another_mean, overlap
from clusterreel.algorithms.selection.mistakes import Mistakes
from clusterreel.algorithms.selection.portraits import Commonest
from clusterreel.algorithms.selection.sampling import largest
from clusterreel.data.measures import measures
from clusterreel.data.row_names import tidied
from clusterreel.render.look.style import Style
from clusterreel.render.parts.classes import class_colors, known_classes
from clusterreel.render.parts.likenesses import likenesses_of
from clusterreel.render.parts.motion import linear
from clusterreel.render.parts.portraits import Portrait, class_name, portraits_of
from clusterreel.render.parts.recolor import narrowed
from clusterreel.render.parts.view import View
from clusterreel.render.story.caption import Lit
from clusterreel.render.story.closing_picture import ClosingPicture, Reveal
from clusterreel.render.story.script import Priority, Script
from clusterreel.words import Phrase, Wording

FAILURE = 0.5  # an adjusted Rand index below this: nearer to chance than to a match
OVERLAPPING, NOT_ROUND = 0.15, 0.05  # shares of the rows
_MOST_CLASSES_EXPLAINED = 50
_ALL_TOLD, _SOME_TOLD = 4, 3  # portraits that get a caption
_NAMES_A_CAPTION = 4
_MOST = 2 / 3  # of a cluster, for a caption to say what they have in common


class Closing:
    def __init__(self, result: Result, style: Style, script: Script[Any]) -> None:
        self.result, self.style, self.script = result, style, script
        self.data, self.words = result.data, style.words

    def introduce_followed(self) -> None:
        if rows := self.style.followed:
            names = tuple(self.style.row_name(row) for row in rows)
            key = "follow" if len(rows) <= _NAMES_A_CAPTION else "follow_many"
            self._say(key, Priority.NORMAL, names=names, count=len(rows))
            self._pulse()

    def close(self, view: View, is_intro: bool) -> ClosingPicture | None:
        """Write the closing chapters, and return their picture. A built-in set has no portraits."""
        result, truth = self.result, self.data.truth
        is_judged = truth is not None and result.ari is not None
        is_portrayed = result.k and not self.data.built_in
        is_portrayed = is_portrayed and not result.portraits.is_private(int(result.sizes.argmax()))
        if not (is_portrayed or (is_judged and result.k)):
            self._say_where_followed_end()
            return None
        self.script.light()
        reveal = self._reveal(view, is_intro) if is_judged else None
        portraits = portraits_of(result, self.style) if is_portrayed else []
        if portraits:
            self._portray(portraits)
        self._say_where_followed_end()
        middles = view.middles(result.clusters)
        shown = portraits, reveal, likenesses_of(result, portraits, self.style)
        return ClosingPicture(view, narrowed(result.clusters), middles, result.sizes, *shown)

    def _reveal(self, view: View, is_intro: bool) -> Reveal:
        script, result, truth = self.script, self.result, np.asarray(self.data.truth)
        mistakes, ari = Mistakes.of(truth, result.clusters, result.k), result.ari or 0
        wrong, is_exact = len(mistakes.rows), not (len(mistakes.rows) or mistakes.noise)
        script.chapter("classes", self.words("meaning.chapter.classes"))
        if is_exact:
            key = "film.truth_exact_where_known" if truth.min() < 0 else "film.truth_exact"
            script.say(Phrase(key, ari=self.words.score(ari)), Priority.NORMAL, optional=True)
            script.panels(False, False)
        else:
            self._say("reveal", Priority.NORMAL)
            script.panels(False, False)
            script.play(1.5, closing=1, ease=linear)
            script.play(1.4, classes=1)
            script.pause()
            key = "wrong" if wrong else "none_wrong"
            noise = "left_as_noise" if mistakes.noise == result.noise else "known_left_as_noise"
            verdict = [_phrase(key, count=wrong, total=mistakes.known, wrong=self._accent(wrong))]
            verdict += [_phrase(noise, count=mistakes.noise)] * bool(mistakes.noise)
            verdict += [_phrase("failure")] * (ari < FAILURE)
            priority = Priority.ANSWER if ari < FAILURE else Priority.KEY
            script.say(list[Wording](verdict), priority, optional=True)
        # A short film may have dropped the passage before, so this one counts on nothing.
        script.play(1.5 if is_exact else 0.8, closing=1, classes=not is_exact, ease=linear)
        script.play(1.0, classes=1, mistakes=1)
        script.pause()
        script.wait(1.0)
        if not is_exact:
            if cause := self._cause(ari < FAILURE):
                script.say(cause, Priority.NORMAL, optional=True)
                script.play(0.8, closing=1, classes=1, mistakes=1)
            if not is_intro:
                ari_is = Phrase("film.truth_score", ari=self.words.score(ari))
                script.say(ari_is, Priority.DETAIL, optional=True)
        classes = known_classes(result, mistakes, self.style)
        places = dict(zip(np.unique(truth[truth >= 0]).tolist(), view.middles(truth), strict=True))
        middles = {known.code: places[known.code] for known in classes if known.code in places}
        wears = narrowed(class_colors(mistakes, result.k))[truth]
        return Reveal(classes, wears, middles, mistakes.rows)

    def _cause(self, has_failed: bool) -> Phrase | None:
        data, truth, k = self.data, np.asarray(self.data.truth), self.result.k
        present, classes = np.unique(truth[truth >= 0], return_inverse=True)
        said = (s for passage in self.script.passages for s in passage.sentences)
        if has_failed and any(isinstance(s, Phrase) and "swamping" in s.key for s in said):
            return _phrase("cause.swamping")
        if len(present) != k:
            key = "cause.too_few" if k < len(present) else "cause.too_many"
            return _phrase(key, classes=len(present), count=k)
        if not has_failed or data.is_matrix or k > _MOST_CLASSES_EXPLAINED:
            return None
        points = data.points[truth >= 0]
        if overlap(points, classes) >= OVERLAPPING:
            return _phrase("cause.overlap")
        share = nearer_another_mean(points, classes, cluster_means(points, classes)) / len(points)
        return (
            _phrase("cause.shape", share=self.words.percent(share)) if share >= NOT_ROUND else None
        )

    def _portray(self, portraits: list[Portrait]) -> None:
        script = self.script
        script.chapter("portraits", self.words("meaning.chapter.portraits"))
        script.say(self.overview(portraits), Priority.ANSWER)
        script.panels(False, False)
        script.play(1.8, closing=1, classes=0, mistakes=0, narrowed=1, ease=linear)
        script.play(1.4, portraits=1, ease=linear)
        script.still()
        script.pause()
        script.wait(1.5)
        sizes = np.array([portrait.size for portrait in portraits])
        for index in largest(sizes, _ALL_TOLD if len(sizes) <= _ALL_TOLD else _SOME_TOLD):
            if len(portraits) > 1 and portraits[index].typical is not None:
                script.say(self._told(portraits[index]), Priority.NORMAL, optional=True)
                script.play(0.15 * script.shot.sitting, sitting=0)
                script.set(sitter=portraits[index].cluster)
                script.play(0.4, sitting=1)
                script.pause()
        if script.shot.sitting:
            script.wait(3.0)
            script.play(0.4, sitting=0)

    def overview(self, portraits: list[Portrait]) -> Phrase:
        spreads, columns = self.result.column_profiles, len(self.data.columns)
        if not spreads or len(portraits) == 1:
            return _phrase("who", count=self.result.k)
        labels = {g.column: g.label for p in portraits for g in p.gauges if g.is_trait}
        if not labels and sum(p.typical is not None for p in portraits) == self.result.k:
            return _phrase("alike")
        clearest = [labels[column] for column in spreads.by_separation()[:2] if column in labels]
        if columns == 1 or spreads.by_separation()[0] not in labels:
            return _phrase("who", count=self.result.k)
        return _phrase("differ", columns=tuple(clearest[: columns - 1]))

    def holding(self, portrait: Portrait, name: Lit) -> Phrase:
        key = "holds_only" if self.data.is_matrix else "holds" if portrait.traits else "holds_plain"
        return _phrase(key, name=name, count=portrait.size, traits=portrait.traits)

    def _told(self, portrait: Portrait) -> list[Wording]:
        cluster, style, found = portrait.cluster, self.style, self.result.portraits
        name = Lit(style.name(cluster), cluster)
        first = self.holding(portrait, name)
        more = []
        if known := found.known_class(cluster):
            category = class_name(known.category, self.words)
            key = "all_are" if known.members == portrait.size else "are"
            more.append(_phrase(key, name=name, count=known.members, category=category))
        if portrait.typical is not None and style.rows.name(portrait.typical):
            key = "typical" if portrait.size > 1 else "only"
            more.append(_phrase(key, name=name, row=Lit(style.row_name(portrait.typical), cluster)))
        for said in found.accounts(cluster):
            if isinstance(said, Commonest) and said.members >= _MOST * portrait.size:
                column, category = measures([said.column])[0].label, tidied(said.category)
                more.append(
                    _phrase("have", name=name, count=said.members, column=column, category=category)
                )
        return [first, *[s for s in more if style.typeface.covers(self.words.say(s))][:1]]

    def _say_where_followed_end(self) -> None:
        for index, rows in enumerate(batched(self.style.followed, _NAMES_A_CAPTION, strict=False)):
            priority = Priority.NORMAL if index else Priority.ANSWER
            self._say("ends", priority, fates=tuple(map(self._fate, rows)))
            if self.script.shot.classes:  # the clusters' own colours and names come back
                self.script.play(1.0, closing=1, classes=0, mistakes=0)
            self._pulse()

    def _fate(self, row: int) -> Phrase:
        cluster, name = int(self.result.clusters[row]), self.style.row_name(row)
        if cluster < 0:
            return _phrase("ends_as_noise", row=name)
        return _phrase("ends_in", row=name, name=Lit(self.style.name(cluster), cluster))

    def _accent(self, count: int) -> Lit:
        return Lit(self.words.number(count))

    def _pulse(self) -> None:
        self.script.play(0.6, pulse=1, sitting=0)
        self.script.play(0.6, pulse=0)

    def _say(self, key: str, priority: Priority, **values: object) -> None:
        self.script.say(_phrase(key, **values), priority, optional=True)


def _phrase(key: str, /, **values: object) -> Phrase:
    return Phrase(f"meaning.say.{key}", **values)
