"""A film and a report of k-means on your own array. Workers need no `__main__` guard."""

import numpy as np

import clusterreel as cr

random = np.random.default_rng(0)
points = np.vstack([random.normal(center, 0.6, (80, 2)) for center in [(0, 0), (3, 1), (1, 3)]])

run = cr.KMeans(k=3).record(points)
print(run.result)

# Drop `preview` for the full 1080p film.
lesson = cr.Lesson(run, title="Three groups", theme="light", duration=20, preview=True)
lesson.save("outputs/groups", jobs=2)
