"""The two colour schemes.

The cluster colours stay 17 CIE76 units apart or more under simulated protanopia, deuteranopia
and tritanopia, and the first four stay 22 apart.
"""

from dataclasses import dataclass, replace

from clusterreel.render.draw.color import WHITE, Color, rgb


@dataclass(frozen=True)
class Theme:
    background: Color
    panel: Color
    grid: Color
    ink: Color
    muted: Color  # secondary text
    accent: Color  # what is happening now
    neutral: Color  # a point in no cluster
    heat: Color  # the high end of a sequential scale that starts at `panel`
    palette: tuple[Color, ...]


def _palette(codes: str) -> tuple[Color, ...]:
    return tuple(map(rgb, codes.split()))


DARK = Theme(
    background=rgb("#0d1117"),
    panel=rgb("#161c26"),
    grid=rgb("#2b3544"),
    ink=rgb("#f0f3f7"),
    muted=rgb("#9eabbc"),
    accent=rgb("#ffd25e"),
    neutral=rgb("#8d99ab"),
    heat=rgb("#6450c8"),
    palette=_palette(
        "#59affa #ff8c5c #52eeb0 #d88cbd #d4f07a #9a78ff #b5ecff #da5e4e "
        "#c300a5 #2d782d #005aff #96a500"
    ),
)
LIGHT = Theme(
    background=WHITE,
    panel=rgb("#f1f4f8"),
    grid=rgb("#d3dae3"),
    ink=rgb("#141920"),
    muted=rgb("#4c5869"),
    accent=rgb("#8f5b00"),
    neutral=rgb("#7f8b9c"),
    heat=rgb("#a99af2"),
    palette=_palette(
        "#1760dc #e06513 #0c9c6e #b23385 #795700 #592fa5 #0d4a5b #7a1d14 "
        "#f03cc3 #000078 #871eff #2d003c"
    ),
)
THEMES = {"dark": DARK, "light": LIGHT}
PAPER = replace(LIGHT, panel=WHITE)
