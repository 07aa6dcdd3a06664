"""Colours as (red, green, blue, alpha), each from 0 to 1, in sRGB."""

Color = tuple[float, float, float, float]

BLACK: Color = (0.0, 0.0, 0.0, 1.0)
WHITE: Color = (1.0, 1.0, 1.0, 1.0)
READABLE = 4.5  # the WCAG contrast ratio for text


def rgb(code: str) -> Color:
    """The colour "#rrggbb"."""
    red, green, blue = bytes.fromhex(code.removeprefix("#"))
    return red / 255, green / 255, blue / 255, 1.0


def hex_code(color: Color) -> str:
    return "#" + bytes(round(255 * channel) for channel in color[:3]).hex()


def fade(color: Color, alpha: float) -> Color:
    return color[0], color[1], color[2], color[3] * alpha


def mix(start: Color, end: Color, share: float) -> Color:
    red, green, blue, alpha = (a + (b - a) * share for a, b in zip(start, end, strict=True))
    return red, green, blue, alpha


def contrast(first: Color, second: Color) -> float:
    """The WCAG contrast ratio of two opaque colours."""
    darker, lighter = sorted((_luminance(first), _luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def ink_on(ground: Color) -> Color:
    """Black or white, whichever reads better on this colour."""
    return max(BLACK, WHITE, key=lambda ink: contrast(ink, ground))


def legible(color: Color, ground: Color) -> Color:
    """The colour, darkened or lightened just enough to be read as text on this ground."""
    shades = (mix(color, ink_on(ground), step / 20) for step in range(21))
    return next(shade for shade in shades if contrast(shade, ground) >= READABLE)


def _luminance(color: Color) -> float:
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color[:3]]
    return float(0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2])
