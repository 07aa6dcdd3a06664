"""Write springs.csv: made-up water chemistry of three kinds of spring."""

from pathlib import Path

import numpy as np

COLUMNS = ("calcium", "magnesium", "sodium", "chloride", "sulphate", "silica")
# The number of springs, and their typical mg/L in each column.
KINDS = {
    "limestone": (62, (88, 17, 11, 17, 27, 10)),
    "granite": (47, (26, 7, 13, 14, 12, 24)),
    "coastal": (35, (52, 21, 48, 72, 38, 14)),
}

rng = np.random.default_rng(7)
rows = [
    (*(np.array(typical) * rng.lognormal(rng.normal(0, 0.12), 0.22, len(COLUMNS))).round(1), kind)
    for kind, (count, typical) in KINDS.items()
    for _ in range(count)
]
cells = [list(map(str, rows[i])) for i in rng.permutation(len(rows))]
cells[40][2] = cells[97][5] = ""  # two samples were lost
lines = map(",".join, [[*COLUMNS, "bedrock"], *cells])
Path(__file__).with_name("springs.csv").write_text("\n".join(lines) + "\n")
