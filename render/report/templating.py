"""Filling a page template, with its colours, styles, script and font inside."""

from collections.abc import Sequence
from dataclasses import fields
from functools import cache
from importlib.resources import files
from typing import Any

lazy from jinja2 import Environment, FunctionLoader, StrictUndefined
lazy from markupsafe import Markup

from clusterreel.render.draw.color import Color, hex_code
from clusterreel.render.look.theme import DARK, LIGHT
from clusterreel.render.report.fonts import math_font, text_font
from clusterreel.version import __version__
from clusterreel.words import Words


def filled(
    template: str,
    words: Words,
    palette: Sequence[Color] = (),
    formulas: Sequence[str] = (),
    **context: Any,
) -> str:
    def say(key: str, /, **values: Any) -> str:
        return words(f"report.{key}", **values)

    def fonts(page: str) -> Markup:
        return Markup(text_font(page) + (math_font("".join(formulas)) if formulas else ""))

    context |= {"say": say, "worded": words.say, "language": words.language, "version": __version__}
    context |= {"colors": _colors(palette), "formulas": formulas, "fonts": fonts, "words": words}
    # A lone surrogate, as in a file name that is not UTF-8, cannot be saved.
    return _environment().get_template(template).render(context).encode(errors="replace").decode()


@cache
def _environment() -> Environment:
    def read(name: str) -> str:
        return (files("clusterreel.templates") / name).read_text("utf-8")

    environment = Environment(
        loader=FunctionLoader(read),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # a template is used once, so optimising it costs more than it saves
        finalize=lambda value: f"{value:.9g}" if isinstance(value, float) else value,
    )
    environment.globals["inline"] = lambda name: Markup(read(name))
    return environment


def _colors(palette: Sequence[Color]) -> str:
    """The film's two themes as CSS variables, and a class for each cluster colour."""

    def both(light: Color, dark: Color) -> str:
        return f"light-dark({hex_code(light)},{hex_code(dark)})"

    names = [item.name for item in fields(LIGHT) if item.name != "palette"]
    variables = (f"--{name}:{both(getattr(LIGHT, name), getattr(DARK, name))};" for name in names)
    pairs = zip(palette or LIGHT.palette, palette or DARK.palette, strict=True)
    classes = (f".c{slot}{{--cluster:{both(*pair)}}}" for slot, pair in enumerate(pairs))
    return f":root{{{''.join(variables)}}}{''.join(classes)}"
