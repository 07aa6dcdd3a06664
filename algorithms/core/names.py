"""What the clusters are called."""

from collections.abc import Sequence


def cluster_name(cluster: int, names: Sequence[str] = ()) -> str:
    """The user's name for the cluster, or A to Z, then AA and so on. No cluster has no name."""
    if 0 <= cluster < len(names):
        return names[cluster]
    before, letter = divmod(int(cluster), 26)
    return "" if cluster < 0 else cluster_name(before - 1) + chr(ord("A") + letter)
