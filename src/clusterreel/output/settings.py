"""The options that say what to write and who does the work."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from clusterreel.errors import OptionError
from clusterreel.options import Options, option
from clusterreel.output.formats import FORMATS

if TYPE_CHECKING:
    FormatName = str
else:
    FormatName = Literal[*FORMATS]
MAX_JOBS = 256


@dataclass(frozen=True)
class OutputSettings(Options):
    formats: tuple[FormatName, ...] = option(
        ("mp4", "html"), f"what to write, from {', '.join(FORMATS)}", metavar="A,B"
    )
    jobs: int | None = option(
        None,
        "processes that draw (default: one for each core, up to 16)",
        minimum=1,
        maximum=MAX_JOBS,
    )
    scheduler: str | None = option(None, "draw on this Dask cluster", metavar="ADDRESS")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.formats:
            raise OptionError("formats", f"must name one or more of {', '.join(FORMATS)}.")
        # The order and repeats change no output, so they must not change the manifest.
        object.__setattr__(self, "formats", tuple(f for f in FORMATS if f in self.formats))

    @property
    def draws_every_frame(self) -> bool:
        """Whether there is enough to draw to be worth starting workers."""
        return any(FORMATS[name].draws_every_frame for name in self.formats)
