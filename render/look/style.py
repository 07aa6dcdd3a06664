"""How a stage should look: colours, type, wording and the names of the clusters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from clusterreel.algorithms.core.following import named
from clusterreel.algorithms.core.names import COLORS, cluster_name
from clusterreel.algorithms.core.result import Result
from clusterreel.algorithms.core.run import Run
from clusterreel.arrays import Floats, Ints
from clusterreel.data.forms import Glyphs, Photo
from clusterreel.data.row_names import RowNames
from clusterreel.errors import OptionError
from clusterreel.render.draw.color import Color, legible, rgb
from clusterreel.render.draw.rect import Rect
from clusterreel.render.draw.typeface import Typeface, typeface
from clusterreel.render.look.settings import FilmSettings
from clusterreel.render.look.theme import PAPER, THEMES, Theme
from clusterreel.words import Words

# Text sizes in layout units, which are pixels at 1080p.
SMALLEST, SMALL, BODY, LARGE, HUGE = 22, 24, 28, 34, 46
_MOST_PAINTS = 256


@dataclass(frozen=True, eq=False)
class Style:
    """Clusters are given by their final number, and -1 stands for no cluster."""

    theme: Theme
    typeface: Typeface
    words: Words
    slots: tuple[int, ...]  # each cluster's place in the palette
    names: tuple[str, ...] = ()
    palette: tuple[Color, ...] = ()  # the user's own
    rows: RowNames = field(default_factory=RowNames)
    followed: tuple[int, ...] = ()  # the rows of --highlight
    page: bool = False  # a figure on white paper: leave out what only makes sense in a film
    compact: bool = False  # one tile of a comparison: the points and little else
    home: Rect | None = None  # a film's stage with every panel in
    widest: Rect | None = None  # and with none

    @classmethod
    def of(cls, run: Run, settings: FilmSettings) -> Style:
        theme, result = THEMES[settings.theme], run.result
        names = named(result, settings.cluster_names or ()).given_names
        palette = tuple(map(rgb, settings.palette or ()))
        form = run.data.form
        if isinstance(form, Photo) and settings.highlight:
            raise OptionError("highlight", "does not apply to a picture. Leave it out.")
        if not palette and type(run) is Run and (paints := _paints(result)):
            palette, slots = paints, tuple(range(result.k))
        elif palette and result.baseline is None:
            slots = result.colors_among(len(palette))
        else:
            slots = slots_of(result.numbers, result.colors, len(palette or theme.palette))
        face = typeface(settings.font.read_bytes() if settings.font else None)
        words = Words.load(settings.text, settings.noun).at_level(settings.level)
        if not settings.noun and isinstance(form, Photo | Glyphs):
            key = "forms.pixel" if isinstance(form, Photo) else "forms.image"
            noun = words(key), words(f"{key}s")
            words = Words.load(settings.text, noun).at_level(settings.level)
        rows = RowNames.of(run.data.names, run.data.used)
        followed = tuple(rows.find("highlight", settings.highlight, result.n))
        return cls(theme, face, words, slots, names, palette, rows, followed)

    def home_for(self, rect: Rect) -> Rect:
        """The rectangle to choose places in, for what must not hop about as `rect` changes."""
        return rect if self.page or self.compact else self.home or rect

    def on_paper(self) -> Style:
        return replace(self, theme=PAPER, page=True)

    @cached_property
    def colors(self) -> tuple[Color, ...]:
        """The palette, and last the colour of no cluster."""
        return (*(self.palette or self.theme.palette), self.theme.neutral)

    @cached_property
    def table(self) -> Floats:
        """`colors` as the colour table of a mark, for use with `pick`."""
        return np.array(self.colors)

    def pick(self, clusters: Ints) -> Ints:
        """The row of `table` for each cluster number."""
        count, known = len(self.colors) - 1, len(self.slots)
        rows = np.arange(max(int(clusters.max(initial=0)) + 1, known) + 1, dtype=np.int32) % count
        rows[:known], rows[-1] = self.slots, count
        return rows.take(clusters)

    def color(self, cluster: int) -> Color:
        return self.colors[self._slot(cluster)]

    def ink(self, cluster: int) -> Color:
        """The cluster's colour, made fit for text on the background or a panel."""
        return self._inks[self._slot(cluster)]

    def name(self, cluster: int) -> str:
        """The user's name for the cluster, or A to Z, then AA and so on."""
        return cluster_name(cluster, self.names)

    def row_name(self, row: int) -> str:
        """The user's name for a used row, or "row 17" if it has none that the font can draw."""
        name = self.rows.name(row)
        is_drawn = name and self.typeface.covers(name)
        return name if is_drawn else self.words("meaning.row", number=self.rows.number(row))

    @cached_property
    def _inks(self) -> list[Color]:
        return [legible(color, self.theme.panel) for color in self.colors]

    def _slot(self, cluster: int) -> int:
        if 0 <= cluster < len(self.slots):
            return self.slots[cluster]
        count = len(self.colors) - 1
        return count if cluster < 0 else int(cluster) % count


def _paints(result: Result) -> tuple[Color, ...]:
    """The clusters of a picture's pixels wear their own colours, if the run has centres.

    Without them, a lesson lends the palette to groups that have no one colour.
    """
    if result.centers is None:
        return ()
    if not (isinstance(result.data.form, Photo) and 0 < result.k <= _MOST_PAINTS):
        return ()
    channels = np.broadcast_to(result.centers.round().clip(0, 255) / 255, (result.k, 3))
    return tuple((red, green, blue, 1.0) for red, green, blue in channels.tolist())


def slots_of(numbers: Ints, colors: Sequence[int], count: int) -> tuple[int, ...]:
    """Places in a palette of `count` colours, which hold from one night to the next."""
    return tuple(int(slot) % count for slot in (numbers if count > COLORS else colors))
