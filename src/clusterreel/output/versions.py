"""The versions that the bytes of an output depend on."""

import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version

import clusterreel

_LIBRARIES = (
    "av",
    "babel",
    "fontpkg-inter",
    "imageio",
    "isal",
    "jinja2",
    "llvmlite",
    "numba",
    "numpy",
    "polars",
    "pycairo",
    "scipy",
    "uharfbuzz",
    "wgpu",
)


@cache
def installed_versions() -> dict[str, str]:
    import cairo

    return {
        "clusterreel": clusterreel.__version__,
        "python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "cairo": cairo.cairo_version_string(),
    } | {name: version(name) for name in _LIBRARIES}


def version_differences(theirs: Mapping[str, str]) -> list[str]:
    """A phrase for each version that is not the one installed here."""
    return [
        f"{name} {theirs.get(name, 'missing')} ({ours} here)"
        for name, ours in installed_versions().items()
        if theirs.get(name) != ours
    ]
