"""The rows of the benchmark: what we run, what it is held against, and the target."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

import numpy as np

from benchmarks.measure import Command, measure
from clusterreel.algorithms.core.loading import find_algorithm
from clusterreel.lesson import Lesson
from clusterreel.render.figures.subjects import CHARTS

HERE = Path(__file__).resolve().parent
PEERS = HERE.parent / ".venv-peers" / "bin"
SECONDS, FRAMES = 30, 900

Maker = Callable[[], Command]


@dataclass(frozen=True)
class Case:
    """With a peer, the target is a ratio to reach. Without one, it is a time to stay under."""

    key: str
    work: str
    ours: Maker
    against: str = ""
    peer: Maker | None = None
    target: float | None = None


def reel(arguments: str) -> Maker:
    return lambda: Command([Path(sys.executable).with_name("clusterreel"), *arguments.split()])


def film(arguments: str, seconds: int = SECONDS) -> Maker:
    return reel(f"render {arguments} --duration {seconds} --quiet")


def moving_share(algorithm: str, **data: int) -> float:
    """The share of our film's frames in which any pixel changes."""
    kind = find_algorithm(algorithm)
    run = kind(**kind.flagship.options).record(kind.flagship.data, **data)
    painter = Lesson(run, duration=SECONDS, size=(320, 180)).film.painter()
    return sum(bool(painter.show(index)) for index in range(FRAMES)) / FRAMES


def matplotlib(scene: str, mode: str, moving: Callable[[], float] = lambda: 1) -> Maker:
    script = HERE / "baselines" / "with_matplotlib.py"
    out = {"png": ".", "gif": "out.gif"}.get(mode, "out.mp4")
    return lambda: Command([PEERS / "python", script, scene, mode, str(FRAMES), out, str(moving())])


def manim(scene: str) -> Maker:
    options = ["-r", "1920,1080", "--fps", "30", "--disable_caching"]
    arguments = [PEERS / "manim", *options, HERE / "baselines" / "with_manim.py", "Lesson"]
    return lambda: Command(arguments, {"SCENE": scene, "FRAMES": str(FRAMES)})


def fit(key: str, work: str, against: str = "scikit-learn", target: float = 2) -> Case:
    def side(python: str | Path, name: str) -> Maker:
        return lambda: Command([python, HERE / "fits.py", key, name], prints_seconds=True)

    ours, peer = side(sys.executable, "ours"), side(PEERS / "python", "peer")
    return Case(f"fit-{key}", work, ours, against, peer, target)


def read_csv(python: str | Path, module: str, function: str, table: Path) -> Maker:
    def command() -> Command:
        code = (
            f"import sys, time, {module} as m; m.{function}(sys.argv[2]); t = time.perf_counter();"
            f"m.{function}(sys.argv[1]); print(time.perf_counter() - t)"
        )
        files = [_table(table, rows) for rows in (1_000_000, 300)]
        return Command([python, "-c", code, *files], prints_seconds=True)

    return command


def figure(show: str, scratch: Path, rows: int = 10_000) -> Maker:
    algorithm = "hierarchical" if show == "dendrogram" else "kmeans"
    options = f"-k 4 --truth kind --show {show} -o figure.pdf --quiet"
    return lambda: reel(f"figure {algorithm} {_groups(scratch, rows)} {options}")()


def matplotlib_figure(show: str, scratch: Path) -> Maker:
    script = HERE / "baselines" / "figures_with_matplotlib.py"
    return lambda: Command([PEERS / "python", script, show, _groups(scratch, 10_000), "figure.pdf"])


def first_render(scratch: Path) -> Command:
    return Command(film("kmeans")().arguments, {"NUMBA_CACHE_DIR": mkdtemp(dir=scratch)})


def cases(scratch: Path) -> Iterator[Case]:
    """`scratch` is a folder that lasts for the whole benchmark."""
    # The baselines have no Ckmeans scene, so that film is held against the quicker of the two.
    for name, scene in (("spectral", "spectral"), ("kmeans", "1000"), ("ckmeans", "spectral")):
        work, ours = f"`{name}` flagship", film(name)
        tuned = matplotlib(scene, "tuned", lambda name=name: moving_share(name))
        yield Case(f"{name}-tuned", work, ours, "tuned matplotlib", tuned, 4)
        if name != "ckmeans":
            yield Case(f"{name}-manim", work, ours, "Manim Community", manim(scene), 8)
            yield Case(
                f"{name}-usual", work, ours, "`FuncAnimation`", matplotlib(scene, "usual"), 15
            )
    tuned = matplotlib("100000", "tuned", lambda: moving_share("kmeans", n=100_000))
    yield Case(
        "100k",
        "k-means film, 100,000 points",
        film("kmeans --n 100000"),
        "tuned matplotlib",
        tuned,
        20,
    )
    yield Case("1m", "k-means film, 1,000,000 points", film("kmeans --n 1000000"), target=SECONDS)
    yield Case(
        "camera",
        "A second of camera moves over 1,000,000 points, painted on one core",
        lambda: Command([sys.executable, HERE / "camera.py"], prints_seconds=True),
        target=1,
    )
    for mode, peer in (("png", "`savefig`"), ("gif", "`PillowWriter`")):
        ours = film(f"spectral --formats {mode}")
        yield Case(
            mode, f"`spectral` as {mode.upper()}", ours, peer, matplotlib("spectral", mode), 5
        )

    yield fit("kmeans-tall", "k-means fit, 1M × 2, k 16, 30 rounds")
    yield fit("kmeans-wide", "k-means fit, 200k × 32, k 64, 30 rounds")
    yield fit("kmeans-384", "k-means fit, 10k × 384, k 20, 30 rounds", "faiss", 1.5)
    yield fit("ckmeans", "Ckmeans fit, 1M values, k 10", "`ckmeans`")
    yield fit("ckmeans-ties", "Ckmeans fit, 200k values, 40 distinct", "`ckmeans`")
    yield fit("spectral", "Spectral fit, 100k moons")
    yield fit("dbscan", "DBSCAN fit, 100k moons")
    yield fit("dbscan-wide", "DBSCAN fit, 10k × 384")
    yield fit("hdbscan", "HDBSCAN fit, 100k moons", "`fast_hdbscan`")
    yield fit("hdbscan-wide", "HDBSCAN fit, 10k × 384", target=5)
    yield fit("single", "Single linkage, 15k × 4", "`genieclust`", 1)
    yield fit("ward", "Ward linkage, 15k × 4", "`fastcluster`")
    yield fit("average", "Average linkage, 15k × 4", "`fastcluster`")
    yield fit("ward-wide", "Ward linkage, 5k × 384", "`fastcluster`")
    yield fit("gmm", "Mixture fit, 100k × 4, k 8, each side's defaults")
    yield fit("gmm-diagonal", "Diagonal mixture fit, 10k × 384, k 8, each side's defaults")
    ours = read_csv(sys.executable, "clusterreel", "load", scratch)
    peer = read_csv(PEERS / "python", "pandas", "read_csv", scratch)
    yield Case("csv", "Reading a CSV, 1M × 4", ours, "pandas", peer, 1)

    for show in ("result", *CHARTS):
        work, peer = f"`--show {show}`, 10k × 4", matplotlib_figure(show, scratch)
        yield Case(f"figure-{show}", work, figure(show, scratch), "matplotlib", peer, 2)
    panels = figure("result,silhouette,profile,heatmap", scratch, 1_000_000)
    yield Case("figure-1m", "Four panels, 1M × 4", panels)

    for by in ("ids", "places"):
        matching = Command([sys.executable, HERE / "nights.py", by], prints_seconds=True)
        work = f"What `--baseline` adds, 1M × 4, shuffled, by {by}"
        yield Case(f"baseline-{by}", work, lambda command=matching: command, target=1)

    yield Case("help", "`--help`", reel("--help"), target=0.3)
    small = lambda: reel(f"fit kmeans {_table(scratch, 300)} -k 3")()  # noqa: E731
    yield Case("small-fit", "`fit` on a CSV of 300 rows", small, target=1)
    yield Case("preview", "`--preview` of a flagship", reel("render spectral --preview"), target=2)
    yield Case("at", "`--at`, one still", reel("render kmeans --at 20"), target=1)
    yield Case("first", "First `kmeans` render, compiling", lambda: first_render(scratch))
    one, two = (film(f"kmeans --jobs {jobs}", 90) for jobs in (1, 2))
    yield Case("jobs", "90 s film, two workers", two, "one worker", one, 1.7)
    yield Case("fixed", "1 s film of one frame", film("kmeans --fps 1", 1))
    yield Case("long", "300 s film", film("kmeans", 300))
    for name in ("dbscan", "gmm", "hierarchical"):
        yield Case(name, f"`{name}` flagship", film(name))
    for name in ("spectral", "ckmeans", "dbscan", "gmm"):
        yield Case(f"{name}-100k", f"`{name}` film, 100,000 points", film(f"{name} --n 100000"))
    script = "import clusterreel as c; c.Lesson(c.KMeans().record('blobs'), duration=30).save('o')"
    yield Case(
        "python", "k-means lesson from Python", lambda: Command([sys.executable, "-c", script])
    )
    yield Case("pages", "Figures, handout and slides", film("kmeans --formats svg,pdf,slides"))
    compared = f"compare kmeans,spectral,dbscan,gmm moons --duration {SECONDS}"
    yield Case("compare", "`compare`, four algorithms", reel(compared))
    yield Case("4k", "`kmeans` flagship at 4K", film("kmeans --size 3840x2160"))
    yield Case("report", "The report alone", reel("render kmeans --formats html"))
    yield Case("figure", "One PDF figure", reel("figure kmeans -o figure.pdf"))
    course = HERE.parent / "examples" / "course" / "reel.toml"
    yield Case("build", "`build` of `examples/course`", reel(f"build {course} -o site"))
    again = reel(f"build {course} -o {scratch}/site")
    yield Case("rebuild", "`build` again, unchanged", again, target=1)
    yield Case("verify", "`verify` of that build", lambda: verified(again, scratch / "site"))


def verified(build: Maker, site: Path) -> Command:
    if not site.exists():
        measure(build())
    return reel(f"verify {site}")()


def _groups(folder: Path, rows: int) -> Path:
    """Four groups that touch, with each row's own in the column `kind`."""
    path = folder / f"groups-{rows}.csv"
    if not path.exists():
        rng = np.random.default_rng(5)
        kinds = rng.integers(4, size=rows)
        table = np.column_stack([rng.normal(size=(rows, 4)) + 3.5 * np.eye(4)[kinds], kinds])
        np.savetxt(path, table, "%.5f,%.5f,%.5f,%.5f,g%d", header="a,b,c,d,kind", comments="")
    return path


def _table(folder: Path, rows: int) -> Path:
    path = folder / f"{rows}.csv"
    if not path.exists():
        values = np.random.default_rng(5).normal(size=(rows, 4))
        np.savetxt(path, values, "%.5f", ",", header="a,b,c,d", comments="")
    return path
