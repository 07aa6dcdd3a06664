"""Write the course's tables. They are synthetic: seeded random numbers under plausible names."""

from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "data"
rng = np.random.default_rng(7)


def write(name, header, rows):
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    (FOLDER / name).write_text("\n".join(lines) + "\n")


def groups(*shapes):
    """Shuffled rows from one (count, mean, covariance) for each group, and each row's group."""
    points = np.vstack([rng.multivariate_normal(mean, cov, n) for n, mean, cov in shapes])
    group = np.repeat(np.arange(len(shapes)), [n for n, _, _ in shapes])
    order = rng.permutation(len(points))
    return points[order], group[order]


trips, _ = groups(
    (110, (4, 14), [[1.2, 2.6], [2.6, 12]]),
    (90, (15, 31), [[7, 7], [7, 22]]),
    (60, (6, 42), [[2, 3], [3, 26]]),
)
write("commutes.csv", "distance (km),time (min)", trips.round(1))

bands = [(14, 620, 45), (12, 980, 70), (8, 1550, 110), (4, 2600, 160)]
rents = rng.permutation(np.concatenate([rng.normal(mean, sd, n) for n, mean, sd in bands]))
write("rents.csv", "flat,rent", ((f"F{i + 1:02}", round(rent)) for i, rent in enumerate(rents)))

along = np.linspace(0, 1, 130)
shore = np.column_stack([1 + 8 * along, 2 + 1.2 * np.sin(5 * along)]) + rng.normal(0, 0.1, (130, 2))
ponds, _ = groups((50, (2.5, 6), np.eye(2) * 0.08), (45, (7, 5.5), np.eye(2) * 0.1))
strays = rng.uniform((0, 0), (10, 8), (20, 2))
nests = rng.permutation(np.vstack([shore, ponds, strays]))
write("nests.csv", "east (km),north (km)", nests.round(2))

spread = np.diag([30, 9, 4, 0.004])
leaves, kind = groups(
    (14, (55, 22, 9, 0.5), spread), (13, (85, 26, 22, 0.8), spread), (13, (70, 48, 30, 1.2), spread)
)
write(
    "leaves.csv",
    "length (mm),width (mm),stalk (mm),mass (g),species",
    ((*leaf.round(2), "ABC"[k]) for leaf, k in zip(leaves, kind, strict=True)),
)
