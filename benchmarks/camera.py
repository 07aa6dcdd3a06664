"""Prints the seconds that it takes to paint one second of camera moves over a million points."""

from time import perf_counter

import clusterreel as cr

if __name__ == "__main__":
    run = cr.KMeans(**cr.KMeans.flagship.options).record("blobs", n=1_000_000)
    film = cr.Lesson(run).film
    moves = [index for index in range(film.frames) if 0 < film.timeline.shot(index).closer < 1]
    painter = film.painter()
    painter.show(moves[0] - 1)
    start = perf_counter()
    for index in moves:
        painter.show(index)
    print((perf_counter() - start) / len(moves) * film.fps)
