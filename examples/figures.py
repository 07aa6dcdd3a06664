"""Figures for a paper, and a frame as an array, with no video."""

import clusterreel as cr

run = cr.KMeans(k=3, init="random", seed=38).record("blobs")
lesson = cr.Lesson(run, cluster_names=["West", "North", "East"])

lesson.figure("result", "outputs/result.pdf")
lesson.figure("convergence", "outputs/inertia.svg", figure_size="120x60mm", font_size=9)
lesson.figure(f"step:{run.find('assign')[0]}", "outputs/first-assignment.png", dpi=600)

print("The last frame is an array of shape", lesson.frame(lesson.duration).shape)
