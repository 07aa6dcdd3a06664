"""A script laid out on frames. What any frame shows is a pure function of its index."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from clusterreel.render.parts.motion import during, lerp, smooth
from clusterreel.render.story.clip import Clip
from clusterreel.render.story.pacing import Paced, pace
from clusterreel.render.story.panels import Need, PanelMoves, Panels
from clusterreel.render.story.script import RESULT, Script
from clusterreel.render.story.shot import BaseShot

_CAPTION_FADE = 0.17  # seconds
_LIGHT_GLIDE = 0.25


class Span(NamedTuple):
    key: str  # of the chapter
    text: str
    start: int
    end: int  # the first frame after it


class Stop[S: BaseShot = BaseShot](NamedTuple):
    """A step of the run, the frame where it has been reached, and its exact shot."""

    frame: int
    step: int
    shot: S


class Still[S: BaseShot = BaseShot](NamedTuple):
    frame: int
    caption: str
    shot: S


class Light(NamedTuple):
    """The highlight in the pseudocode, in fractional lines."""

    first: float
    last: float
    alpha: float


class Moment[S: BaseShot = BaseShot](NamedTuple):
    shot: S
    chapter: int
    progress: float  # through the chapter's motion
    light: Light
    caption: str
    caption_alpha: float
    panels: Panels


class Timeline[S: BaseShot = BaseShot]:
    def __init__(
        self,
        script: Script[S],
        fps: int,
        duration: float | None = None,
        charted: Callable[[S, S], bool] | None = None,
        coded: bool = True,
    ) -> None:
        """`charted` tells whether the chart differs between two shots; `coded`, if code shows."""
        paced = pace(script.passages, duration)
        total = sum(sum(part.seconds) + part.hold for part in paced)
        self.fps, self.frames = fps, max(round((duration or total) * fps), 1)
        self.stills: dict[str, Still[S]] = {}  # for each chapter, and for `result`
        self.pauses: list[Still[S]] = []  # where a lecturer may stop between the steps
        self._clips: list[Clip[S]] = []
        self._stops: list[Stop[S]] = []
        spans = self._lay_out(paced, script.opening, self.frames / total)
        self.panels = PanelMoves(self._needs(paced, spans, charted, coded), fps, self.frames)
        self.stops = tuple(self._stops)
        self.captions = tuple(span for span in spans if span.text and span.end > span.start)
        runs = [list(run) for _, run in groupby(spans, lambda span: span.key)]
        self.chapters = tuple(
            Span(run[0].key, script.chapters[run[0].key], run[0].start, run[-1].end)
            for run in runs
            if run[-1].end > run[0].start
        )
        self._opening, self._closing = script.opening, self._clips[-1].after
        self._clips = [clip for clip in self._clips if clip.end > clip.start]
        self._lights = self._light_changes()
        self._rests = sorted([s.frame for s in self.stops] + [p.frame for p in self.pauses])

    def stops_on_screen(self) -> list[Stop[S]]:
        """Those that a frame shows. A fast time-lapse passes several steps within one."""
        shown = {stop.frame: stop for stop in self.stops if self.shot(stop.frame) == stop.shot}
        return list(shown.values())

    def legible(self, frame: int) -> int:
        """The first frame from this one on whose caption, if it has one, has faded in."""
        fade = range(frame, min(frame + math.ceil(_CAPTION_FADE * self.fps), self.frames))
        return max(fade, key=lambda at: self._caption(at)[1]) if self._caption(frame)[0] else frame

    def at(self, frame: int) -> Moment[S]:
        chapter = _last_begun(self.chapters, frame)
        caption, alpha = self._caption(frame)
        progress = self._progress(self.chapters[chapter], frame)
        light, panels = self._light(frame), self.panels.at(frame)
        return Moment(self.shot(frame), chapter, progress, light, caption, alpha, panels)

    def shot(self, frame: int) -> S:
        if frame >= self.frames - 1:
            return self._closing
        if (index := _last_begun(self._clips, frame)) < 0:
            return self._opening
        return self._clips[index].shot(self._clips[index].progress(frame))

    def _lay_out(self, paced: list[Paced], shot: S, rate: float) -> list[Span]:
        spans, time, ends, said = [], 0.0, {}, ""
        for part in paced:
            passage, first = part.passage, round(time * rate)
            # A still's frame comes before its caption begins to fade.
            fade, said = _CAPTION_FADE * self.fps * bool(part.caption), passage.caption or said
            latest = round((time + sum(part.seconds) + part.hold) * rate - fade)
            for beat, seconds in zip(passage.beats, part.seconds, strict=True):
                start, time = round(time * rate), time + seconds
                clip = Clip(beat, start, round(time * rate), shot, replace(shot, **beat.changes))
                self._add(clip)
                shot = clip.after
                still = Still(max(min(clip.end, latest) - 1, 0), said, shot)
                self.stills |= dict.fromkeys(beat.stills, still)
                self.pauses += [still] * beat.pause
                ends[passage.chapter] = ends[RESULT] = still
            time += part.hold
            spans.append(Span(passage.chapter, part.caption, first, round(time * rate)))
        keys = [*(key for key in ends if key != RESULT), RESULT]
        self.stills = {key: self.stills.get(key, ends[key]) for key in keys}
        return spans

    def _needs(
        self,
        paced: list[Paced],
        spans: list[Span],
        charted: Callable[[S, S], bool] | None,
        coded: bool,
    ) -> list[Need]:
        needs, clips = [], iter(self._clips)
        for part, span in zip(paced, spans, strict=True):
            own = [next(clips) for _ in part.seconds]
            moving = [clip for clip in own if clip.beat.changes]
            chart = charted is not None and any(charted(c.before, c.after) for c in moving)
            code_asked, chart_asked = part.passage.panels
            asked = code_asked if coded else False, chart_asked if charted else False
            needs.append(Need(span.start, any(clip.beat.lines for clip in own), chart, *asked))
        return needs

    def _add(self, clip: Clip[S]) -> None:
        self._clips.append(clip)
        for step, (frame, share) in zip(clip.beat.steps, clip.arrivals, strict=True):
            self._stops.append(Stop(max(frame, 0), step, clip.shot(share)))

    def _progress(self, chapter: Span, frame: int) -> float:
        # Only motion counts, so that the rail rests whenever the stage does.
        clips = [
            c for c in self._clips if chapter.start <= c.start < chapter.end and c.beat.changes
        ]
        done = sum(min(max(frame + 1, c.start), c.end) - c.start for c in clips)
        return done / sum(c.end - c.start for c in clips) if clips else 1

    def _caption(self, frame: int) -> tuple[str, float]:
        index = _last_begun(self.captions, frame)
        if index < 0 or frame >= (span := self.captions[index]).end:
            return "", 0
        to_end = span.end - frame if span.end < self.frames else self.frames
        fade_in = fade_out = _CAPTION_FADE * self.fps
        # A fade is cut short where the step keys may stop.
        first, after = (bisect_left(self._rests, edge) for edge in (span.start, span.end))
        if first < after:
            fade_in = min(fade_in, self._rests[first] + 1 - span.start)
            fade_out = min(fade_out, span.end - self._rests[after - 1])
        return span.text, min((frame + 1 - span.start) / fade_in, to_end / fade_out, 1)

    def _light_changes(self) -> list[_Glide]:
        glides, light = [_Glide(-self.fps, Light(0, 0, 0), Light(0, 0, 0))], Light(0, 0, 0)
        for clip in self._clips:
            lines = clip.beat.lines
            target = Light(min(lines), max(lines), 1) if lines else light._replace(alpha=0)
            if target != light:
                origin = glides[-1].at(clip.start - 1, self.fps)
                origin = origin if origin.alpha else target._replace(alpha=0)
                glides.append(_Glide(clip.start, origin, light := target))
        return glides

    def _light(self, frame: int) -> Light:
        return self._lights[_last_begun(self._lights, frame)].at(frame, self.fps)


class _Glide(NamedTuple):
    start: int
    origin: Light
    target: Light

    def at(self, frame: int, fps: int) -> Light:
        t = smooth(during(frame + 1 - self.start, 0, _LIGHT_GLIDE * fps))
        return Light(*(lerp(a, b, t) for a, b in zip(self.origin, self.target, strict=True)))


def _last_begun[S: BaseShot](items: Sequence[Span | Clip[S] | _Glide], frame: int) -> int:
    return bisect_right(items, frame, key=lambda item: item.start) - 1
