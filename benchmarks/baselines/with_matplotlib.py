"""Render a 1080p30 lesson with matplotlib, as most people do and as an expert would.

    python with_matplotlib.py spectral|POINTS usual|tuned|png|gif FRAMES OUT [MOVING]

`usual` is FuncAnimation with its default writer settings. `tuned` blits onto a cached
background, pipes to the fastest x264 settings that keep quality, and redraws only the
share MOVING (default 1) of the frames; the rest are holds, sent again without drawing.
`png` calls savefig for each frame, into the folder OUT. `gif` uses PillowWriter at 960x540.
"""

import subprocess
import sys

import imageio_ffmpeg
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import scenes
from matplotlib.animation import FFMpegWriter, FuncAnimation, PillowWriter
from matplotlib.collections import LineCollection

scene, mode, frames, out = sys.argv[1], sys.argv[2], int(sys.argv[3]), sys.argv[4]
moving = float(sys.argv[5]) if len(sys.argv) > 5 else 1.0
ffmpeg = matplotlib.rcParams["animation.ffmpeg_path"] = imageio_ffmpeg.get_ffmpeg_exe()
matplotlib.use("Agg")

fig = plt.figure(figsize=(19.2, 10.8), dpi=100, facecolor="#0a0a14")
stage = fig.add_axes((0.02, 0.15, 0.66, 0.8))
stage.axis("off")
chart = fig.add_axes((0.74, 0.3, 0.23, 0.5), facecolor="#0a0a14", yscale="log")
chart.set(xlim=(0, frames), ylim=(1e-5, 1))
chart.tick_params(colors="w")
(curve,) = chart.plot([], [])
residuals = np.geomspace(1, 1e-5, frames)
status = fig.text(0.02, 0.96, "", color="w", size=20)

if scene == "spectral":
    points, edges, weights, iterates = scenes.spectral(frames)
    shades = [(0.7, 0.8, 1, 0.05 + 0.35 * w) for w in weights]
    stage.add_collection(LineCollection(points[edges], colors=shades))
    dots = stage.scatter(*points.T, s=80, lw=0)
    strip = fig.add_axes((0.02, 0.03, 0.96, 0.07))
    strip.axis("off")
    extra = strip.imshow(iterates[0][None], aspect="auto", cmap="RdBu", interpolation="nearest")

    def move(frame: int) -> None:
        dots.set_facecolor(scenes.sign_colours(iterates[frame]))
        extra.set_data(iterates[frame][None])
else:
    points, rounds = scenes.kmeans(int(scene))
    palette = plt.cm.tab10(np.arange(8))
    dots = stage.scatter(*points.T, s=50 if len(points) < 5000 else 6, lw=0)
    extra = stage.scatter(*rounds[0][1].T, s=400, marker="X", c="w")

    def move(frame: int) -> None:
        at, t = divmod(frame / frames * scenes.ROUNDS, 1)
        labels, before, after = rounds[int(at)]
        earlier = rounds[max(int(at) - 1, 0)][0]
        fade, slide = min(1, 2 * t), max(0, 2 * t - 1)
        dots.set_facecolor(palette[earlier] * (1 - fade) + palette[labels] * fade)
        extra.set_offsets(before * (1 - slide) + after * slide)


def update(frame: int) -> None:
    move(frame)
    curve.set_data(range(frame), residuals[:frame])
    status.set_text(f"step {frame}")


if mode == "usual":
    FuncAnimation(fig, update, frames).save(out, writer=FFMpegWriter(30))
elif mode == "gif":
    FuncAnimation(fig, update, frames).save(out, writer=PillowWriter(30), dpi=50)
elif mode == "png":
    for frame in range(frames):
        update(frame)
        fig.savefig(f"{out}/{frame:06}.png")
else:
    changing = [dots, extra, curve, status]
    for artist in changing:
        artist.set_animated(True)
    fig.canvas.draw()
    background = fig.canvas.copy_from_bbox(fig.bbox)
    options = (
        "-v error -y -f rawvideo -pix_fmt rgba -s 1920x1080 -r 30 -i - -c:v libx264 -qp 20"
        " -preset ultrafast -x264-params cabac=1:deblock=0,0:8x8dct=1 -pix_fmt yuv420p"
    )
    with subprocess.Popen([ffmpeg, *options.split(), out], stdin=subprocess.PIPE) as encoder:
        for frame in range(frames):
            if frame % 30 < 30 * moving:
                update(frame)
                fig.canvas.restore_region(background)
                for artist in changing:
                    fig.draw_artist(artist)
            encoder.stdin.write(fig.canvas.buffer_rgba())
