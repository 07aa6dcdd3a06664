"""Everything that one picture of the Ckmeans film depends on."""

from dataclasses import dataclass

from clusterreel.render.story.kit import BaseShot


@dataclass(frozen=True)
class Shot(BaseShot):
    ordered: float = 0.0
    input: float = 0.0  # the plot of the values in their order

    ladder: float = 0.0  # one cut, worked by hand
    parted: float = 0.0
    reached: float = 0.0  # its distances: 1 for the right side's, and 2 for the left's too
    squared: float = 0.0
    added: float = 0.0  # the costs of the two sides
    slid: float = 0.0  # an index into its stops

    tables: float = 0.0
    early: float = 2.0  # 2 with only the first row of costs, 1 with two rows, 0 with both tables
    rule: float = 0.0  # the recurrence, in symbols
    counted: float = 0.0  # the starts tried in all
    clock: float = 0.0  # visits made
    glow: float = 0.0  # of the cells just written
    cursor: float = 0.0
    split: float = 0.0  # the cursor's two parts, on the line and in the recurrence
    trial: int | None = None  # the cell whose search is being shown
    candidate: float = 0.0  # the start being tried, as an index into the trial's
    tried: float = 0.0  # how many starts have been
    search: float = 0.0  # the bars of the trial
    skipped: float = 0.0
    windows: float = 0.0

    charts: float = 0.0
    scored: float = 0.0

    hops: float = 0.0  # made so far
    pointers: float = 0.0

    leaving: float = 0.0  # the tables and the heads of their columns
    enlarged: float = 1.0  # the number line has the stage, at the opening and for the result
    cards: float = 0.0
    breaks: float = 0.0
    compared: float = 0.0  # the result leaves in the first half, and the comparison comes
    methods: float = 0.0  # shown so far
