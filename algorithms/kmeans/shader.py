"""The buffers and dispatches of lloyd.wgsl, cut to fit any adapter."""

from dataclasses import dataclass

import numpy as np

from clusterreel.algorithms.kmeans.device import Buffer, Device, Dispatch, Words
from clusterreel.algorithms.kmeans.fixed import GROUP, FixedPoint, from_words
from clusterreel.arrays import Floats, Ints
from clusterreel.threads import in_threads

DOUBT = -2  # like every label, one less than in the shader
# A band's sums fit a workgroup's memory a column at a time, and its loops stay under the 65,535
# turns after which Mesa's software adapter silently leaves them.
_BAND_CENTERS, _BAND_CELLS = 1024, 2**18
_SHOWN_GROUPS, _SHOWN_CELLS = 16, 2**20
_DOUBTS_FETCHED = 4096  # with every round; any more take a second trip
_PIECE_BYTES, _PIECES = 2**21, 16  # the upload is encoded and sent a few pieces at a time
_FURTHEST = 1e15  # past the shader's FAR, but its squares do not overflow


@dataclass(frozen=True)
class Doubts:
    """The points that the shader has left to the host, in this round or the last."""

    rows: Ints  # rising
    last: Ints
    now: Ints


@dataclass(frozen=True)
class _Chunk:
    first: int
    rows: int
    points: Buffer
    labels: Buffer
    last_labels: Buffer
    doubts: Buffer


@dataclass(frozen=True)
class _Band:
    first: int
    size: int
    centers: Buffer
    totals: Buffer
    shown: Buffer


class Shader:
    """One set of points on the device, uploaded once for every run."""

    def __init__(self, device: Device, points: Floats, fixed: FixedPoint) -> None:
        self._device, self._fixed = device, fixed
        self._n, self._d = points.shape
        row_bytes = max(8 * self._d, 12)
        step = GROUP * min(device.binding_limit // (GROUP * row_bytes), device.dispatch_limit)
        self._chunks = [self._upload(points[i : i + step], i) for i in range(0, self._n, step)]
        self._units = device.holding((fixed.units * fixed.scale).astype(np.float32))
        self._k = 0

    def begin(self, k: int) -> None:
        """Take every label away."""
        if k != self._k:
            self._lay_out(k)
        labels = [(chunk.labels, chunk.labels.size) for chunk in self._chunks]
        self._device.clear(labels + [(band.totals, band.totals.size) for band in self._bands])

    def run(self, centers: Floats) -> tuple[Floats, Doubts]:
        """One round. Each cluster gets its sums from the origin, its count and its arrivals."""
        for band in self._bands:
            self._device.write(band.centers, self._packed(centers[band.first :][: band.size]))
        self._device.clear([(chunk.doubts, 4) for chunk in self._chunks])
        totals = [(band.totals, band.totals.size) for band in self._bands]
        heads = [(c.doubts, 8 + 8 * min(c.rows, _DOUBTS_FETCHED)) for c in self._chunks]
        with self._device.reading(totals + heads, after=self._dispatches) as parts:
            sums = self._decoded(np.concatenate(parts[: len(totals)]), self._k)
            lists = zip(self._chunks, parts[len(totals) :], strict=True)
            rows, both = np.concatenate([self._entries(*pair) for pair in lists]).T
        order = np.argsort(rows)
        both = both[order]
        return sums, Doubts(rows[order], (both >> 16) + DOUBT, (both & 0xFFFF) + DOUBT)

    def labels(self) -> Ints:
        labels = np.empty(self._n, dtype=np.int32)
        with self._device.reading([(c.labels, c.labels.size) for c in self._chunks]) as parts:
            step = _PIECE_BYTES // 4
            pieces = [
                (
                    words[i : i + step].view(np.int32),
                    labels[c.first : c.first + c.rows][i : i + step],
                )
                for c, words in zip(self._chunks, parts, strict=True)
                for i in range(0, c.rows, step)
            ]
            in_threads(lambda piece: np.subtract(piece[0], 1, out=piece[1]), pieces)
        return labels

    def partial_sums(self) -> Floats:
        """What each of the first workgroups added in the last round, as `run` gives the totals."""
        with self._device.reading([(band.shown, band.shown.size) for band in self._bands]) as parts:
            by_group = [words.reshape(self._shown_groups, -1) for words in parts]
            return self._decoded(np.hstack(by_group), self._shown_groups, self._k)

    def _upload(self, points: Floats, first: int) -> _Chunk:
        device, rows, group_bytes = self._device, len(points), 8 * self._d * GROUP
        groups = -(-rows // GROUP)
        buffer = device.buffer(groups * group_bytes)
        piece = min(max(1, _PIECE_BYTES // group_bytes), groups)
        tiles = np.zeros((min(piece * _PIECES, groups), self._d, GROUP), dtype=np.int64)

        def send(group: int) -> None:
            own = tiles[group % len(tiles) :][: min(piece, groups - group)]
            self._fixed.encode(points[group * GROUP : (group + piece) * GROUP], own)
            device.write(buffer, own, group * group_bytes)

        for start in range(0, groups, len(tiles)):
            in_threads(send, range(start, min(start + len(tiles), groups), piece))
            device.flush()
        labels, last_labels = device.buffer(4 * rows), device.buffer(4 * rows)
        return _Chunk(first, rows, buffer, labels, last_labels, device.buffer(8 + 8 * rows))

    def _lay_out(self, k: int) -> None:
        device, columns, first_rows = self._device, self._d + 2, self._chunks[0].rows
        step = min(_BAND_CENTERS, max(1, _BAND_CELLS // (16 * columns)) * 16)
        self._k = k
        self._shown_groups = min(
            _SHOWN_GROUPS, -(-first_rows // GROUP), max(1, _SHOWN_CELLS // (k * columns))
        )
        self._bands = []
        for first in range(0, k, step):
            size = min(step, k - first)
            centers, cells = device.buffer(4 * (size + -size % 16) * self._d), size * columns
            shown = device.buffer(12 * cells * self._shown_groups)
            self._bands.append(_Band(first, size, centers, device.buffer(12 * cells), shown))
        leads = device.buffer(12 * (first_rows if k > step else 1))
        self._dispatches = [d for chunk in self._chunks for d in self._round_of(chunk, leads)]

    def _round_of(self, chunk: _Chunk, leads: Buffer) -> list[Dispatch]:
        device, groups = self._device, -(-chunk.rows // GROUP)
        shown_groups = self._shown_groups if chunk.first == 0 else 0
        searches, gathers = [], []
        for band in self._bands:
            numbers = [chunk.rows, self._d, band.first, band.size, self._k, shown_groups, 0, 0]
            job = device.holding(np.array(numbers, dtype=np.uint32), uniform=True)
            shared = {0: job, 1: chunk.points, 2: chunk.labels, 3: chunk.last_labels}
            search = shared | {4: self._units, 5: band.centers, 6: leads, 7: chunk.doubts}
            searches.append(device.dispatch("search", groups, search))
            gathers.append(
                device.dispatch("gather", groups, shared | {8: band.totals, 9: band.shown})
            )
        return searches + gathers

    def _packed(self, centers: Floats) -> Floats:
        packed = np.full((len(centers) + -len(centers) % 16, self._d), _FURTHEST, dtype=np.float32)
        scaled = (centers - self._fixed.origin) * self._fixed.scale
        packed[: len(centers)] = scaled.clip(-_FURTHEST, _FURTHEST)
        return packed.reshape(-1, 16, self._d).swapaxes(1, 2)

    def _decoded(self, words: Words, *shape: int) -> Floats:
        sums = from_words(words.reshape(*shape, self._d + 2, 3))
        sums[..., : self._d] *= self._fixed.units
        return sums

    def _entries(self, chunk: _Chunk, head: Words) -> Ints:
        size = 2 + 2 * int(head[0])
        if size > len(head):
            with self._device.reading([(chunk.doubts, 4 * size)]) as (whole,):
                head = whole.copy()
        entries: Ints = head[2:size].reshape(-1, 2) + np.array([chunk.first, 0])
        return entries
