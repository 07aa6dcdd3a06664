"""The compute shader, on whatever adapter there is. Mesa's software Vulkan will do."""

import os

import numpy as np
import pytest
import wgpu

from clusterreel import KMeans, MachineError
from clusterreel.algorithms.kmeans import device as device_module
from clusterreel.algorithms.kmeans import gpu, shader
from clusterreel.algorithms.kmeans.device import default_device


@pytest.fixture
def device():
    try:
        return default_device()
    except MachineError as error:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(error))


def noise(n, d, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def agreed(points, **options):
    """The GPU's result, once each of its steps has matched the CPU's."""
    ours, theirs = (KMeans(backend=b, **options).record(points) for b in ("gpu", "cpu"))
    assert [step.phase for step in ours.steps] == [step.phase for step in theirs.steps]
    slack = 1e-11 * np.median(abs(points - np.median(points, axis=0)))
    for step, expected in zip(ours.steps, theirs.steps, strict=True):
        np.testing.assert_array_equal(step.labels, expected.labels)
        np.testing.assert_allclose(step.centers, expected.centers, rtol=1e-15, atol=slack)
        assert step.stats.get("switches") == expected.stats.get("switches")
        np.testing.assert_allclose(*(s.stats.get("inertia", 0) for s in (step, expected)), 1e-9)
    assert ours.result.backend == "gpu"
    return ours.result


@pytest.mark.usefixtures("device")
class TestAgreesWithTheCpu:
    @pytest.mark.parametrize(
        ("n", "d", "k"),
        [(1, 1, 1), (255, 1, 3), (257, 2, 16), (3000, 3, 17), (900, 70, 40), (2500, 2, 1100)],
    )
    def test_any_shape(self, n, d, k):
        result = agreed(noise(n, d), k=k, init="random", max_iter=12)
        assert result.rechecked < 0.01

    def test_more_columns_times_centres_than_one_dispatch_may_loop_over(self):
        points = noise(130, 9000) * 0.1 + noise(130, 1)
        assert agreed(points, init=points[:120], max_iter=1).rechecked < 0.1

    @pytest.mark.parametrize(("scale", "offset"), [(100, 1.7e12), (1e90, 0), (1e-90, 0), (1, -5e6)])
    def test_any_units(self, scale, offset):
        assert agreed(noise(700, 2) * scale + offset, k=4, init="random").rechecked < 0.01

    def test_exact_ties(self):
        points = np.random.default_rng(0).integers(9, size=(9000, 2)).astype(float)
        assert agreed(points, init="2,2;2,4;4,2;4,4").rechecked > 0

    def test_clusters_that_float32_cannot_separate(self):
        points = noise(9000, 2) + 1e10 * (np.arange(9000) % 2)[:, None]
        result = agreed(points, init=points[:6], max_iter=6)
        assert result.rechecked > 0.4
        assert any("float32" in note for note in result.notes)

    @pytest.mark.parametrize("far", [1e7, 1e19])
    def test_a_far_outlier(self, far):
        points = np.vstack([noise(500, 2), [far, -far]])
        agreed(points, init=points[:4])

    def test_empty_clusters_and_centres_far_outside_the_data(self):
        result = agreed(noise(600, 2), init="0,0;0,0;1e30,0;50,50")
        assert any("fell empty" in note for note in result.notes)

    def test_restarts_and_auto(self):
        points = noise(300, 2) + 8 * (np.arange(300) % 3)[:, None]
        assert agreed(points, k="auto", k_range=(1, 4)).k == 3

    @pytest.mark.parametrize(("limit", "value"), [("binding_limit", 20_000), ("dispatch_limit", 2)])
    def test_data_past_the_limits_of_the_adapter(self, device, monkeypatch, limit, value):
        monkeypatch.setattr(device, limit, value)
        monkeypatch.setattr(shader, "_BAND_CENTERS", 16)
        points = np.round(noise(2600, 3) * 4)
        agreed(points, k=40, init="random", max_iter=1)

    def test_an_upload_in_many_pieces(self, monkeypatch):
        monkeypatch.setattr(shader, "_PIECE_BYTES", 2**13)
        agreed(noise(20_000, 2), k=3, init="random", max_iter=2)


def test_blobs_need_few_rechecks_and_repeat_exactly(device):
    algorithm = KMeans(backend="gpu", init="random")
    first = algorithm.fit("blobs", n=30_000, scale="standard")
    assert first.rechecked < 0.01
    assert first.to_json() == algorithm.record("blobs", n=30_000, scale="standard").result.to_json()
    assert (first.adapter, first.software_adapter) == (device.name, device.is_software)
    assert any("software adapter" in note for note in first.notes) == device.is_software
    assert not any("CPU" in note for note in first.notes)


@pytest.mark.usefixtures("device")
def test_the_partial_sums_are_each_workgroups_own():
    points = noise(5000, 2) + 100
    step = KMeans(init=points[:3], backend="gpu", max_iter=1).record(points).steps[1]
    state, rows = step.state, step.state["group_rows"]
    assert (state["workgroups"], state["rechecked"]) == (20, 0)
    members = (step.labels[: 16 * rows, None] == np.arange(3)).reshape(16, rows, 3)
    sums = np.einsum("gnk,gnd->gkd", members, points[: 16 * rows].reshape(16, rows, 2))
    np.testing.assert_array_equal(state["partial_counts"], members.sum(axis=1))
    np.testing.assert_allclose(state["partial_sums"], sums, rtol=1e-12)
    np.testing.assert_array_equal(state["counts"], np.bincount(step.labels))


def test_no_adapter_is_an_error_and_not_a_quiet_run_on_the_cpu(monkeypatch):
    def refuse(**options):
        raise RuntimeError("Request adapter failed")

    monkeypatch.setattr(wgpu.gpu, "request_adapter_sync", refuse)
    monkeypatch.setattr(gpu, "default_device", device_module._first_device.__wrapped__)
    with pytest.raises(MachineError, match="no graphics adapter"):
        KMeans(k=2, backend="gpu").fit([1, 2, 3])
