"""Time whole k-means fits on the GPU, on the CPU and in scikit-learn, from the same start.

    python benchmarks/gpu.py [--points 10000000] [--rounds 30] [--shapes 2x16,8x64,32x64]

Points are uniform noise, so no run converges early and all three do the same rounds. Each time is
the median of fits taken in turn, after one untimed fit that compiles kernels and opens the device.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import sklearn.cluster

import clusterreel as cr
from clusterreel.algorithms.kmeans.device import default_device
from clusterreel.arrays import Floats
from clusterreel.threads import usable_cores

Fit = Callable[[Floats], tuple[float, int]]  # gives the objective and the rounds


def contenders(start: Floats, rounds: int) -> dict[str, Fit]:
    def ours(backend: str) -> Fit:
        def fit(points: Floats) -> tuple[float, int]:
            result = cr.KMeans(init=start, max_iter=rounds, backend=backend).fit(points)
            return result.objective, result.iterations

        return fit

    def theirs(points: Floats) -> tuple[float, int]:
        model = sklearn.cluster.KMeans(len(start), init=start, max_iter=rounds, tol=0).fit(points)
        return model.inertia_, model.n_iter_

    return {"scikit-learn": theirs, "gpu": ours("gpu"), "cpu": ours("cpu")}


def measure(points: Floats, k: int, rounds: int, repeats: int) -> dict[str, float]:
    fits = contenders(points[:k], rounds)
    for fit in fits.values():
        fit(points[: 100 * k])
    seconds: dict[str, list[float]] = {name: [] for name in fits}
    for _ in range(repeats):
        answers = {}
        for name, fit in fits.items():
            time.sleep(0.2)  # scikit-learn's threads spin for a while after its fit
            began = time.perf_counter()
            answers[name] = fit(points)
            seconds[name].append(time.perf_counter() - began)
        if not np.allclose(list(answers.values()), answers["scikit-learn"], rtol=1e-9, atol=0):
            sys.exit(f"The answers differ, so the times mean nothing: {answers}")
    return {name: statistics.median(times) for name, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--points", type=int, default=10_000_000)
    parser.add_argument("--rounds", type=int, default=30)
    parser.add_argument("--shapes", default="2x16,8x64,32x64", help="COLUMNSxK, ...")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    device = default_device()
    kind = " (software, so this is no measure of a GPU)" if device.is_software else ""
    print(f"{device.name}{kind}; {usable_cores()} cores; scikit-learn {sklearn.__version__}")
    print(f"{options.points:,} points, {options.rounds} rounds, median of {options.repeats}\n")
    print("| Columns | k | scikit-learn | gpu | cpu |\n| --- | --- | --- | --- | --- |")
    for shape in options.shapes.split(","):
        columns, k = map(int, shape.split("x"))
        points = np.random.default_rng(0).random((options.points, columns))
        peer, *ours = measure(points, k, options.rounds, options.repeats).values()
        cells = " | ".join(f"{seconds:.3f} s ({peer / seconds:.1f} times)" for seconds in ours)
        print(f"| {columns} | {k} | {peer:.3f} s | {cells} |", flush=True)


if __name__ == "__main__":
    main()
