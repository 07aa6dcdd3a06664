"""The graphics device: finding one, and moving arrays to it and back."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
import wgpu
from numpy.typing import NDArray

from clusterreel.errors import MachineError

Buffer = Any
Words = NDArray[np.uint32]

_USAGE = wgpu.BufferUsage
_ENTRY_POINTS = ("search", "gather")


class Device:
    """An adapter with the shader compiled for it."""

    def __init__(self, adapter: Any) -> None:
        self.process = os.getpid()
        self.name: str = adapter.info["device"]
        self.is_software: bool = adapter.info["adapter_type"] == "CPU"
        self._device = adapter.request_device_sync()
        limits = self._device.limits
        self.binding_limit: int = min(
            limits["max-storage-buffer-binding-size"], limits["max-buffer-size"], 2**30
        )
        self.dispatch_limit: int = limits["max-compute-workgroups-per-dimension"]
        code = files(__package__).joinpath("lloyd.wgsl").read_text(encoding="utf-8")
        module = self._device.create_shader_module(code=code)
        self._pipelines = {
            name: self._device.create_compute_pipeline(
                layout="auto", compute={"module": module, "entry_point": name}
            )
            for name in _ENTRY_POINTS
        }

    def buffer(self, size: int, *, uniform: bool = False) -> Buffer:
        usage = _USAGE.UNIFORM if uniform else _USAGE.STORAGE | _USAGE.COPY_SRC
        return self._allocate(size, usage | _USAGE.COPY_DST)

    def holding(self, array: NDArray[Any], *, uniform: bool = False) -> Buffer:
        buffer = self.buffer(array.nbytes, uniform=uniform)
        self.write(buffer, array)
        return buffer

    def write(self, buffer: Buffer, array: NDArray[Any], offset: int = 0) -> None:
        self._device.queue.write_buffer(buffer, offset, np.ascontiguousarray(array))

    def flush(self) -> None:
        """Send the writes so far, so that their staging memory can be used again."""
        self._device.queue.submit([])

    def dispatch(self, entry_point: str, groups: int, buffers: dict[int, Buffer]) -> Dispatch:
        pipeline = self._pipelines[entry_point]
        entries = [{"binding": i, "resource": {"buffer": b}} for i, b in buffers.items()]
        layout = pipeline.get_bind_group_layout(0)
        return pipeline, self._device.create_bind_group(layout=layout, entries=entries), groups

    def clear(self, parts: Sequence[Part]) -> None:
        encoder = self._device.create_command_encoder()
        for buffer, size in parts:
            encoder.clear_buffer(buffer, 0, size)
        self._device.queue.submit([encoder.finish()])

    @contextmanager
    def reading(
        self, parts: Sequence[Part], after: Sequence[Dispatch] = ()
    ) -> Iterator[list[Words]]:
        """Run the dispatches and fetch the parts, in one round trip. The arrays are only lent."""
        ends = np.cumsum([size for _, size in parts])
        staging = self._allocate(int(ends[-1]), _USAGE.MAP_READ | _USAGE.COPY_DST)
        encoder = self._device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        for pipeline, bindings, groups in after:
            compute.set_pipeline(pipeline)
            compute.set_bind_group(0, bindings)
            compute.dispatch_workgroups(groups)
        compute.end()
        for (buffer, size), end in zip(parts, ends.tolist(), strict=True):
            encoder.copy_buffer_to_buffer(buffer, 0, staging, end - size, size)
        self._device.queue.submit([encoder.finish()])
        staging.map_sync(wgpu.MapMode.READ)
        yield np.split(np.frombuffer(staging.read_mapped(copy=False), np.uint32), ends[:-1] // 4)
        staging.unmap()

    def _allocate(self, size: int, usage: int) -> Buffer:
        try:
            return self._device.create_buffer(size=size, usage=usage)
        except wgpu.GPUError as error:
            raise MachineError(
                f"{self.name} has no room for this data. Use the cpu back end."
            ) from error


Part = tuple[Buffer, int]  # the first bytes of a buffer
Dispatch = tuple[Any, Any, int]


def default_device() -> Device:
    """The fastest adapter there is, which may be a software one."""
    device = _first_device()
    if device.process != os.getpid():
        raise MachineError(
            "This process was forked after the gpu back end was used, and a graphics driver does "
            "not survive that. Start processes with 'spawn' or 'forkserver', or use the cpu back "
            "end."
        )
    return device


@cache
def _first_device() -> Device:
    # Mesa looks for a Wayland display, and prints an "error" if this variable is not set at all.
    unset = "XDG_RUNTIME_DIR" not in os.environ
    os.environ.setdefault("XDG_RUNTIME_DIR", os.devnull)
    try:
        return Device(wgpu.gpu.request_adapter_sync(power_preference="high-performance"))
    except (RuntimeError, wgpu.GPUError) as error:
        raise MachineError(
            "The gpu back end found no graphics adapter that it can use. Install a Vulkan driver "
            "(mesa-vulkan-drivers has a software one), or use the cpu back end."
        ) from error
    finally:
        if unset:
            del os.environ["XDG_RUNTIME_DIR"]
