"""Deterministic clustering algorithms that emit their steps. Nothing here draws."""

# The module of each built-in algorithm, which is also its command-line name, and its class.
BUILT_IN = {
    "kmeans": "KMeans",
    "ckmeans": "Ckmeans",
    "spectral": "Spectral",
    "dbscan": "DBSCAN",
    "hdbscan": "HDBSCAN",
    "gmm": "GaussianMixture",
    "hierarchical": "Hierarchical",
    "given": "Given",
}

EXPLAIN = "explain:"  # before a topic's name, where an algorithm's would stand
