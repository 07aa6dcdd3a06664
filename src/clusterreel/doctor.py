"""`doctor`: try each part that depends on the machine, and say how to mend what fails."""

import platform
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

lazy import av
lazy import cairo
lazy import llvmlite.binding
lazy import numba
lazy import numpy as np

from clusterreel.errors import MachineError
from clusterreel.threads import usable_cores
from clusterreel.version import __version__
lazy from clusterreel.algorithms.kmeans.device import default_device
lazy from clusterreel.render.draw.typeface import default_font, typeface
lazy from clusterreel.render.encode.h264 import H264Segment, configure
lazy from clusterreel.render.encode.yuv import update_planes


@dataclass(frozen=True)
class Finding:
    part: str
    ok: bool
    is_needed: bool  # false for a part that only one option uses, or that only saves time
    detail: str
    fix: str = ""


def examine() -> list[Finding]:
    """Each probe imports its own library, so that one broken install hides no other."""
    return [
        _tried("system", _system, ""),
        _tried(
            "cairo",
            _cairo,
            "apt install gcc pkg-config python3-dev libcairo2-dev, then pip install "
            "--force-reinstall --no-cache-dir pycairo; or conda install -c conda-forge pycairo",
        ),
        _tried("encoder", _encoder, "pip install --force-reinstall --only-binary av av"),
        _tried("font", _font, "pip install --force-reinstall fontpkg-inter uharfbuzz"),
        _tried("compiler", _compiler, "pip install --force-reinstall numba"),
        _tried("cache", _cache, "set NUMBA_CACHE_DIR to a writable folder", is_needed=False),
        _tried(
            "GPU",
            _gpu,
            "only --backend gpu needs one: install your card's driver, or for a software "
            "adapter apt install mesa-vulkan-drivers libvulkan1",
            is_needed=False,
        ),
        _tried(
            "Dask", _dask, "only --scheduler needs it: pip install distributed", is_needed=False
        ),
    ]


def _tried(part: str, probe: Callable[[], str], fix: str, is_needed: bool = True) -> Finding:
    try:
        return Finding(part, True, is_needed, probe())
    except Exception as error:
        return Finding(part, False, is_needed, str(error) or type(error).__name__, fix)


def _system() -> str:
    python = f"Python {platform.python_version()} on {platform.system()} {platform.machine()}"
    return f"clusterreel {__version__}, {python}, usable cores: {usable_cores()}"


def _cairo() -> str:
    if not (cairo.HAS_IMAGE_SURFACE and cairo.HAS_SVG_SURFACE and cairo.HAS_PDF_SURFACE):
        raise MachineError("this cairo was built without SVG or PDF output")
    return f"cairo {cairo.cairo_version_string()} through pycairo {cairo.version}"


def _encoder() -> str:
    """Encode a key frame, a changed frame and a held one, and play them back."""
    size, greys = (128, 128), [40, 200, 200]
    segment = H264Segment(size, 30)
    for grey in greys:
        segment.add(np.full((*size, 4), grey, np.uint8), [(0, 0, *size)])
    header = av.CodecContext.create("libx264", "w")
    configure(header, size, 30)
    header.open()
    player = av.CodecContext.create("h264", "r")
    player.extradata = header.extradata
    frames = [f for data in [*map(av.Packet, segment.packets), None] for f in player.decode(data)]
    played = [frame.to_ndarray(format="rgb24").mean() for frame in frames]
    if len(played) != len(greys) or not np.allclose(played, greys, atol=3):
        raise MachineError("a short clip does not play back as it was drawn")
    return f"x264 through PyAV {version('av')}"


def _font() -> str:
    if not typeface().covers("Aé αЖ"):
        raise MachineError(f"{default_font()} is missing or damaged")
    return f"Inter {version('fontpkg-inter')}, shaped by uharfbuzz {version('uharfbuzz')}"


def _compiler() -> str:
    if numba.njit(lambda number: number + 1)(1) != 2:
        raise MachineError("compiled code gives a wrong answer")
    return f"numba {numba.__version__} for {llvmlite.binding.get_host_cpu_name()}"


def _cache() -> str:
    kernel: Any = update_planes
    if (folder := kernel.stats.cache_path) is None:
        raise MachineError("no folder for compiled code is writable, so each command compiles anew")
    return f"compiled code is kept in {folder} and folders like it"


def _gpu() -> str:
    device = default_device()
    slow = ": a software adapter, right but slower than --backend cpu"
    return device.name + slow * device.is_software


def _dask() -> str:
    return f"distributed {version('distributed')}"
