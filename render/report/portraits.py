"""The clusters' portraits, at the top of the report."""

from typing import NamedTuple

from clusterreel.algorithms.core.result import Result
from clusterreel.nouns import capitalized
from clusterreel.render.look.style import Style
from clusterreel.render.parts.portraits import Gauge, Portrait, footnotes, portraits_of
from clusterreel.render.report.clusters import Name, name_of
from clusterreel.render.report.forms import Likeness, likeness_of

_MOST_OPEN = 6  # the rest are folded away, so that the film stays near
_GAUGES = 4
_MOST_GAUGED = 12


class Card(NamedTuple):
    name: Name
    size: str
    description: str
    gauges: list[Gauge]
    notes: list[str]


class Gallery(NamedTuple):
    open: list[Card]
    folded: list[Card]
    likeness: Likeness | None  # stands in place of the open cards


def portrait_cards(result: Result, style: Style) -> Gallery | None:
    """The largest clusters stand open. A built-in set's numbers mean nothing, so it has none."""
    if result.data.built_in:
        return None
    portraits, words = portraits_of(result, style, for_font=False), style.words

    def card(portrait: Portrait) -> Card:
        row = portrait.typical
        typical = "" if row is None else style.rows.name(row) or style.row_name(row)
        return Card(
            name_of(portrait.cluster, style),
            words("film.points", count=portrait.size),
            capitalized(words.say(result.portraits.description(portrait.cluster))),
            sorted(portrait.gauges[:_GAUGES]) if len(portraits) <= _MOST_GAUGED else [],
            footnotes(portrait, typical, words),
        )

    if result.data.form and (likeness := likeness_of(result, portraits_of(result, style), style)):
        return Gallery([], list(map(card, portraits)), likeness)
    first = {p.cluster for p in sorted(portraits, key=lambda p: -p.size)[:_MOST_OPEN]}
    return Gallery(
        [card(portrait) for portrait in portraits if portrait.cluster in first],
        [card(portrait) for portrait in portraits if portrait.cluster not in first],
        None,
    )
