"""The merge tree, laid out for drawing. Nodes are the n points and then the merges, as in scipy."""

from dataclasses import dataclass

import numpy as np

from clusterreel.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Tree:
    children: Ints  # (n - 1, 2), the larger first
    height: Floats  # of each node
    size: Ints
    first: Ints  # each node's points are `order[first : first + size]`
    across: Floats  # from 0 to 1 along the dendrogram
    order: Ints

    @classmethod
    def of(cls, linkage: Floats, x: Floats) -> Tree:
        """Branches are ordered by their mean `x`, so that the tree reads like the picture."""
        n, pairs = len(x), linkage[:, :2].astype(int).tolist()
        size, total = [1] * n + linkage[:, 3].astype(int).tolist(), x.tolist()
        for a, b in pairs:
            total.append(total[a] + total[b])
        first = [0] * (2 * n - 1)
        for node in range(2 * n - 2, n - 1, -1):
            left, right = sorted(pairs[node - n], key=lambda child: total[child] / size[child])
            first[left], first[right] = first[node], first[node] + size[left]
        across = [(place + 0.5) / n for place in first[:n]]
        for a, b in pairs:
            across.append((across[a] + across[b]) / 2)
        by_size = [sorted(pair, key=lambda child: -size[child]) for pair in pairs]
        children, height = np.array(by_size, int).reshape(-1, 2), np.append([0] * n, linkage[:, 2])
        order = np.argsort(first[:n])
        return cls(children, height, np.array(size), np.array(first), np.array(across), order)

    @property
    def n(self) -> int:
        return len(self.order)

    @property
    def repeats(self) -> int:
        """How many of the first merges only join equal points."""
        return int(np.count_nonzero(self.height[self.n :] == 0))

    def elbows(self, merges: Ints) -> tuple[Floats, Floats, Floats]:
        """The foot, knee and joint of both legs of these merges, as `across` and `height`."""
        children, parents = self.children[merges].ravel(), np.repeat(self.n + merges, 2)
        corners = (children, children), (children, parents), (parents, parents)
        foot, knee, joint = (np.column_stack([self.across[a], self.height[h]]) for a, h in corners)
        return foot, knee, joint

    def points(self, node: int) -> Ints:
        return self.order[self.first[node] : self.first[node] + self.size[node]]

    def clusters(self, merges: int) -> Ints:
        """The nodes that stand after this many merges, from left to right."""
        standing = np.ones(self.n + merges, bool)
        standing[self.children[:merges]] = False
        nodes = np.flatnonzero(standing)
        return nodes[np.argsort(self.first[nodes])]

    def spread(self, nodes: Ints, values: Ints) -> Ints:
        """For each point, the value of the one of these clusters that holds it."""
        each = np.empty(self.n, values.dtype)
        each[self.order] = np.repeat(values, self.size[nodes])
        return each

    def cut_height(self, k: int) -> float:
        """Halfway between the last merge that leaves k clusters and the next."""
        below = self.height[2 * self.n - 1 - k]
        return float(1.06 * below if k == 1 else (below + self.height[2 * self.n - k]) / 2)
