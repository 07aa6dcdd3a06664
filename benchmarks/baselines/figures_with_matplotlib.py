"""Draw one figure of a CSV as a researcher would, with pandas, scikit-learn, scipy and matplotlib.

    python figures_with_matplotlib.py SHOW TABLE.csv OUT.pdf

It samples and thins wherever clusterreel does, and loads only what the figure needs, so that both
sides do the same work. The column `kind` has the known classes.
"""

import sys
from importlib import import_module

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.figure import Figure

K, STARTS = 4, 10  # clusterreel makes more starts than these
SCORED, SWEPT, HEATED, RESAMPLED, LEAVES = 4330, 1000, 2000, 2000, 500
REFERENCES, REFERENCE_ROWS, RESAMPLES = 16, 2000, 20

show, source, out = sys.argv[1:]
table = pd.read_csv(source)
kinds = table.pop("kind")
X, rng = table.to_numpy(), np.random.default_rng(0)
rcParams["font.size"] = 8
fig = Figure(figsize=(85 / 25.4, 60 / 25.4), dpi=300)
fig.subplots_adjust(0.17, 0.18, 0.97, 0.92, 0.2, 0.7)
colors = rcParams["axes.prop_cycle"].by_key()["color"]


def kmeans(points, k=K, starts=STARTS):
    return import_module("sklearn.cluster").KMeans(k, n_init=starts, random_state=0).fit(points)


def some(count):
    return rng.choice(len(X), count, replace=False)


def result():
    labels, pca = kmeans(X).labels_, import_module("sklearn.decomposition").PCA(2)
    xy, ax = pca.fit_transform(X), fig.subplots()
    for c in range(K):
        ax.plot(*xy[labels == c].T, ".", ms=1, label="ABCD"[c], rasterized=True)
    x, y = (f"PC {i} ({s:.0%} of variance)" for i, s in enumerate(pca.explained_variance_ratio_, 1))
    ax.set(xlabel=x, ylabel=y)
    ax.legend(loc="upper right")


def silhouette():
    labels, ax, top = kmeans(X).labels_[rows := some(SCORED)], fig.subplots(), 0
    scores = import_module("sklearn.metrics").silhouette_samples(X[rows], labels)
    for c in range(K):
        own = np.sort(scores[labels == c])
        ax.fill_betweenx(top + np.arange(len(own)), 0, own)
        ax.text(1, top + len(own) / 2, f"{own.mean():.2f}", ha="right")
        top += len(own) + 40
    ax.axvline(scores.mean(), ls="--", color="k")
    ax.set(xlabel="Silhouette", yticks=[], xlim=(-0.1, 1))


def choose_k():
    kmeans(X)
    ks, points, metrics = range(1, 9), X[some(SWEPT)], import_module("sklearn.metrics")
    fits = [kmeans(points, k, 3) for k in ks]

    def logs(rows):
        return np.log([kmeans(rows, k, 3).inertia_ / len(rows) for k in ks])

    shape = REFERENCE_ROWS, X.shape[1]
    drawn = [logs(rng.uniform(X.min(axis=0), X.max(axis=0), shape)) for _ in range(REFERENCES)]
    cost, score, gap = fig.subplots(3, sharex=True)
    cost.plot(ks, [fit.inertia_ for fit in fits], ".-")
    score.plot(ks[1:], [metrics.silhouette_score(points, fit.labels_) for fit in fits[1:]], ".-")
    gap.errorbar(ks, np.mean(drawn, 0) - logs(X[some(REFERENCE_ROWS)]), np.std(drawn, 0), fmt=".-")
    for ax, title in ((cost, "Sum of squares"), (score, "Mean silhouette"), (gap, "Gap")):
        ax.set_title(title, size=8)


def profile():
    labels = kmeans(X).labels_
    for ax, name, column in zip(fig.subplots(2, 2).flat, table, X.T, strict=True):
        parts = [column[labels == c] for c in range(K)]
        ax.boxplot(parts, orientation="horizontal", whis=(5, 95), showfliers=False)
        ax.set_title(name, size=8)


def heatmap():
    labels, hierarchy = kmeans(X).labels_[rows := some(HEATED)], tree_tools()
    scores, order = (X[rows] - X.mean(axis=0)) / X.std(axis=0), []
    for c in range(K):
        own = np.flatnonzero(labels == c)
        ax = fig.add_axes((0.1 + 0.7 * len(order) / HEATED, 0.8, 0.7 * len(own) / HEATED, 0.18))
        tree = hierarchy.linkage(X[rows[own]], "ward")
        hierarchy.dendrogram(tree, LEAVES // K, "lastp", no_labels=True, ax=ax)
        order += own[hierarchy.leaves_list(tree)].tolist()
        ax.axis("off")
    side, tree = fig.add_axes((0, 0.2, 0.1, 0.6)), hierarchy.linkage(scores.T, "ward")
    columns = hierarchy.dendrogram(tree, orientation="left", no_labels=True, ax=side)["leaves"]
    side.axis("off")
    ax = fig.add_axes((0.1, 0.2, 0.7, 0.6), xticks=[])
    image = ax.imshow(scores[np.ix_(order, columns)].T, aspect="auto", origin="lower")
    ax.yaxis.tick_right()
    ax.set_yticks(range(len(columns)), table.columns[columns])
    fig.colorbar(image, fig.add_axes((0.5, 0.1, 0.4, 0.04)), orientation="horizontal")


def tree_tools():
    return import_module("scipy.cluster.hierarchy")


def dendrogram():
    tree = import_module("fastcluster").linkage_vector(X, "ward")  # quicker than scipy's
    cut, ax = tree[-K : -K + 2, 2].mean(), fig.subplots()
    tree_tools().dendrogram(tree, LEAVES, "lastp", cut, no_labels=True, ax=ax)
    ax.axhline(cut, ls="--", color="k")
    ax.set_ylabel("Merge distance (Ward)")


def sizes():
    ax = fig.subplots()
    ax.bar_label(ax.barh(list("ABCD"), np.bincount(kmeans(X).labels_), color=colors))
    ax.set_xlabel("Points in each cluster")


def confusion():
    counts, ax = pd.crosstab(kinds, kmeans(X).labels_), fig.subplots()
    order = import_module("scipy.optimize").linear_sum_assignment(counts, maximize=True)[1]
    ax.imshow(cells := counts.to_numpy()[:, order], aspect="auto")
    for (row, column), count in np.ndenumerate(cells):
        ax.text(column, row, count, ha="center", va="center")
    ax.set_yticks(range(K), counts.index)
    ax.set(xlabel="Cluster", ylabel="Known class")


def stability():
    labels, scores, ax = kmeans(X).labels_, [], fig.subplots()
    for _ in range(RESAMPLES):
        rows = rng.integers(len(X), size=RESAMPLED)
        both = np.zeros((K, K))
        np.add.at(both, (labels[rows], kmeans(X[rows], starts=3).labels_), 1)
        scores.append((both / (both.sum(axis=1)[:, None] + both.sum(axis=0) - both)).max(axis=1))
    ax.barh(list("ABCD"), np.mean(scores, axis=0), color=colors, alpha=0.35)
    ax.plot(np.transpose(scores), range(K), "k.", ms=2)
    ax.set_xlabel("Jaccard similarity to the best match")


globals()[show.replace("-", "_")]()
fig.savefig(out)
