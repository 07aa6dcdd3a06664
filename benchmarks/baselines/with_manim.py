"""Render a 1080p30 lesson with Manim Community.

    SCENE=spectral|POINTS FRAMES=300 \\
        manim -r 1920,1080 --fps 30 --disable_caching with_manim.py Lesson
"""

import os

import manim as m
import scenes

SCENE, FRAMES = os.environ["SCENE"], int(os.environ["FRAMES"])
PALETTE = [m.RED, m.BLUE, m.GREEN, m.YELLOW, m.PINK, m.ORANGE, m.TEAL, m.PURPLE]


class Lesson(m.Scene):
    def construct(self) -> None:
        self.add(m.Text("lesson", font_size=24).to_corner(m.UL))
        self.spectral() if SCENE == "spectral" else self.kmeans()

    def spectral(self) -> None:
        points, edges, weights, iterates = scenes.spectral(FRAMES + 1)
        at = [[*p, 0] for p in (points - [0.5, 0.25]) * 3.2]
        for (i, j), w in zip(edges, weights, strict=True):
            self.add(m.Line(at[i], at[j], stroke_width=1, stroke_opacity=0.05 + 0.35 * w))
        cell = m.Rectangle(width=0.06, height=0.5, stroke_width=0, fill_opacity=1)
        dots = m.VGroup(*[m.Dot(p, radius=0.05) for p in at])
        strip = m.VGroup(*[cell.copy().move_to([0.06 * i - 6.6, -3.5, 0]) for i in range(len(at))])
        clock = m.ValueTracker(0)

        def recolour(group: m.VGroup) -> None:
            colours = scenes.sign_colours(iterates[int(clock.get_value())])
            for item, rgba in zip(group, colours, strict=True):
                item.set_fill(m.ManimColor(rgba[:3]), rgba[3])

        self.add(dots.add_updater(recolour), strip.add_updater(recolour))
        self.play(clock.animate.set_value(FRAMES), run_time=FRAMES / 30, rate_func=m.linear)

    def kmeans(self) -> None:
        points, rounds = scenes.kmeans(int(SCENE))
        dots = m.VGroup(*[m.Dot([*p, 0], radius=0.04) for p in points * 2.5])
        centres = m.VGroup(*[m.Dot([*p, 0], radius=0.15) for p in rounds[0][1] * 2.5])
        self.add(dots, centres)
        half = FRAMES / 30 / scenes.ROUNDS / 2
        for labels, _, after in rounds:
            target = dots.copy()
            for dot, label in zip(target, labels, strict=True):
                dot.set_color(PALETTE[label])
            self.play(m.Transform(dots, target), run_time=half)
            moves = [c.animate.move_to([*p, 0]) for c, p in zip(centres, after * 2.5, strict=True)]
            self.play(*moves, run_time=half)
