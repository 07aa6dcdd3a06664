"""Two algorithms on the same data, as a report with stills."""

import clusterreel as cr

run = cr.compare([cr.KMeans(k=2), cr.DBSCAN()], "moons")
for entry in run.result.entries:
    print(f"{entry['name']}: adjusted Rand index {entry['ari']:.2f}")

cr.Lesson(run).save("outputs/comparison", formats=["html"])
