"""The narration as WebVTT and SubRip files, in which no caption can be taken for markup."""

import html
import re
from collections.abc import Iterator, Sequence

from clusterreel.render.encode.source import Cue

# SubRip has no escapes. This invisible character breaks up what players would read as a tag
# (<b>, {\an8}), an entity, a line break (\N) or the arrow of a timing line.
_WORD_JOINER = "\u2060"
_BEFORE_MARKUP = re.compile(r"<(?=\s*[/A-Za-z]|[^<>]*>)|\{|&(?=#?\w+;)|\\|--(?=>)")


def vtt(cues: Sequence[Cue], fps: int) -> str:
    blocks = (f"{t}\n{html.escape(text, quote=False)}\n" for t, text in _timed(cues, fps, "."))
    return "\n".join(["WEBVTT\n", *blocks])


def srt(cues: Sequence[Cue], fps: int) -> str:
    return "".join(
        f"{number}\n{times}\n{_BEFORE_MARKUP.sub(lambda m: m[0] + _WORD_JOINER, text)}\n\n"
        for number, (times, text) in enumerate(_timed(cues, fps, ","), 1)
    )


def _timed(cues: Sequence[Cue], fps: int, mark: str) -> Iterator[tuple[str, str]]:
    """Each cue's timing line, and its text on one line, since a blank one would end the cue."""
    for text, start, end in cues:
        if words := text.split():
            yield f"{_clock(start, fps, mark)} --> {_clock(end, fps, mark)}", " ".join(words)


def _clock(frame: int, fps: int, mark: str) -> str:
    seconds, thousandths = divmod(frame * 1000 // fps, 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{mark}{thousandths:03}"
