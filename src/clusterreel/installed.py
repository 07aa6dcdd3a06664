"""The versions that the bytes of an output depend on."""

import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

lazy import cairo

from clusterreel.version import __version__

_LIBRARIES = (
    "av",
    "babel",
    "charset-normalizer",
    "fontpkg-inter",
    "imageio",
    "isal",
    "jinja2",
    "latex2mathml",
    "llvmlite",
    "markupsafe",
    "numba",
    "numpy",
    "pillow",
    "polars",
    "pycairo",
    "pypdf",
    "python-bidi",
    "python-calamine",
    "scipy",
    "uharfbuzz",
    "wgpu",
)


@cache
def installed_versions() -> dict[str, str]:
    return {
        "clusterreel": __version__,
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "cairo": cairo.cairo_version_string(),
    } | {name: version(name) for name in _LIBRARIES}


def version_differences(
    theirs: Mapping[str, str], ours: Mapping[str, str] | None = None
) -> list[str]:
    """A phrase for each version that is not ours: by default, the one installed here."""
    return [
        f"{name} {theirs.get(name, 'missing')} ({expected} here)"
        for name, expected in (ours or installed_versions()).items()
        if theirs.get(name) != expected
    ]
