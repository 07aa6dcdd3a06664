"""The script of the hierarchical clustering film."""

from typing import Any

from clusterreel.algorithms.core.run import Run
from clusterreel.render.lessons.hierarchical.analysis import FIRST_TOLD, LAST_TOLD, Analysis
from clusterreel.render.lessons.hierarchical.stage import Shot
from clusterreel.render.parts.motion import linear, smooth
from clusterreel.render.story.narrator import say_agreement, say_how_data_is_shown
from clusterreel.render.story.script import Priority, Script
from clusterreel.words import Words

START, FIND, MERGE, UNTIL, CUT = range(5)
_CLEAR_GAP = 1.5  # the merge above the cut is this many times as high as the one below
_TIED = 1e-9
_LOPSIDED = 0.9


def write_script(run: Run, analysis: Analysis, words: Words) -> Script:
    script, result, tree, scenes = Script(Shot()), run.result, analysis.tree, analysis.scenes
    n, k = tree.n, result.k

    def say(key: str, priority: Priority = Priority.NORMAL, /, **values: Any) -> None:
        script.say(words(f"hierarchical.{key}", **values), priority)

    def advance(merges: int, seconds_each: float, longest: float) -> None:
        """Play on to this many merges. Merge m is step m of the run."""
        if passed := [m for m in scenes[round(script.shot.scene) + 1 :] if m <= merges]:
            at, seconds = scenes.index(passed[-1]), min(seconds_each * len(passed), longest)
            ease = linear if len(passed) > 1 else smooth
            script.play(seconds, scene=at, grown=at, steps=passed, ease=ease)

    def tell(merge: int) -> None:
        script.light(FIND)
        script.set(marked=merge)
        script.play(0.9, mark=1)
        script.wait(3.5 if merge == analysis.example else 0.5)
        if merge == analysis.example:
            script.still()
        script.light(MERGE)
        advance(merge, 1.2, 1.2)
        script.play(0.4, mark=0)

    def lapse(key: str, merges: int) -> None:
        if (done := scenes[round(script.shot.scene)]) < merges:
            say(key, first=done + 1, last=merges, count=merges - done, left=n - merges)
            script.light(FIND, MERGE)
            script.play(0.2, lapse=1)
            advance(merges, 0.4, 9)
            script.play(0.2, lapse=0)

    script.chapter("data", words("hierarchical.chapter.data"))
    say("data", Priority.KEY, count=n)
    script.light(START)
    script.play(1.8, appear=1, ease=linear, steps=[0])
    say_how_data_is_shown(script, analysis.view, words)

    if n > 1:
        script.chapter("merge", words("hierarchical.chapter.merge"))
    if repeats := tree.repeats:
        say("repeats", count=repeats)
        script.light(FIND, MERGE)
        advance(repeats, 1.2, 2.4)
    if n > repeats + 1:
        say("first_apart" if repeats else "first", Priority.KEY, height=tree.height[n + repeats])
        tell(repeats + 1)
    if n > repeats + FIRST_TOLD:
        say("second")
        tell(repeats + FIRST_TOLD)
    if analysis.example:
        lapse("lapse", analysis.example - 1)
        say(f"rule.{result.linkage}", Priority.KEY)
        tell(analysis.example)
    lapse("lapse_again" if analysis.example else "lapse", n - 1 - LAST_TOLD)
    if scenes[round(script.shot.scene)] < n - 1:
        say("last", height=tree.height[-1])
        script.light(UNTIL)
        for merge in scenes[round(script.shot.scene) + 1 :]:
            advance(merge, 0.9, 0.9)

    script.chapter("cut", words("hierarchical.chapter.cut"))
    below, above = (tree.height[min(2 * n - k + i, 2 * n - 2)] for i in (-1, 0))
    is_tied = k > 1 and above - below <= _TIED * above
    say("cut_tied" if is_tied else "cut", Priority.KEY, count=k, height=tree.cut_height(k))
    script.light(CUT)
    script.play(0.6, knife=1)
    script.play(2.6, scene=scenes.index(n - k), steps=run.find("cut"))
    script.play(0.9, cut=1)
    if 1 < k < n and below > 0 and not is_tied:
        ratio = above / below
        key = "clear_gap" if ratio >= _CLEAR_GAP else "narrow_gap"
        values = {"ratio": words.number(ratio, 2), "more": words.percent(ratio - 1), "k": k}
        script.say(words(f"hierarchical.{key}", **values), aside=True)

    script.chapter("result", words("hierarchical.chapter.result"))
    script.light()
    say("result", Priority.ANSWER, count=k)
    script.play(2.0, sizes=1)
    script.result()
    if result.linkage == "single" and k > 1 and (share := result.sizes.max() / n) > _LOPSIDED:
        script.say(words("hierarchical.chained", share=words.percent(share)), Priority.KEY, True)
    say_agreement(script, result, words)
    return script
