"""This module grows and evaluates regression trees in code compiled by numba.

The functions share one file because numba's cache does not notice edits in other files.

Two arguments recur. `columns` holds the features in single precision, with one row per feature and
one column per data row. `weighted` has one row per data row, holding its targets times its weight
and then the weight itself, so that one sum over a node gives the node's weighted means.

A function that sums with `fastmath` must be inlined into its caller. Otherwise freshly compiled and
cached code are optimised differently, add in different orders, and grow different trees.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from rankwright.arrays import Array
from rankwright.compiled import compiled

LEAF = -1
N_BINS = 256
# A large node compares its random cuts on a sample of this many rows.
ROWS_SAMPLED = 160


class Tree(NamedTuple):
    """Holds a tree as arrays with one element per node. A node comes after its parent.

    Attributes:
        feature: The feature that each node cuts, or `LEAF`.
        threshold: Each node's threshold. Larger values go to the right child.
        left: The number of each node's left child. The right child has the next number.
        gain: The weighted sum of squares that each node's cut removed.
        start: Where each node's rows begin in `rows`.
        size: The number of training rows in each node.
        rows: The training rows, arranged so that a node holds `rows[start : start + size]`.
    """

    feature: Array
    threshold: Array
    left: Array
    gain: Array
    start: Array
    size: Array
    rows: Array


class CompactTree(NamedTuple):
    """Holds only what is needed to predict from a tree with one target.

    `feature` and `left` are as in `Tree`. `value` is an inner node's threshold, or a leaf's mean.
    """

    feature: Array
    value: Array
    left: Array


class _Cut(NamedTuple):
    feature: int
    threshold: float
    gain: float


def as_columns(features: Array) -> Array:
    """Convert features, with one column per feature, to the `columns` layout."""
    return np.array(features.T, dtype=np.float32, order="C")


def with_weights(targets: Array, weights: Array) -> Array:
    """Convert targets, with one column per target, and row weights to the `weighted` layout."""
    return np.column_stack([targets * weights[:, None], weights]).astype(np.float32, order="C")


@compiled(error_model="numpy")
def grow(
    columns: Array,
    weighted: Array,
    rows: Array,
    n_tried: int,
    fewest_to_cut: int,
    binned: bool,
    rng: np.random.Generator,
) -> Tree:
    """Grow a tree by splitting the rows recursively, so as to lower the variance of their targets.

    Args:
        columns: The features, from `as_columns`.
        weighted: The targets, from `with_weights`.
        rows: The rows to learn from, as uint32. They are rearranged in place. Unless `binned`, they
            must be in random order.
        n_tried: How many features a node tries, not counting those that are constant in it.
        fewest_to_cut: A node with fewer rows than this is a leaf.
        binned: If true, the features are bin numbers, there is one target, and every threshold is
            tried, as in a random forest. If false, one random threshold is tried per feature, as in
            extra-trees.
        rng: Draws the features and thresholds.
    """
    most_nodes = 2 * len(rows)
    feature = np.full(most_nodes, LEAF, np.int32)
    threshold = np.zeros(most_nodes, np.float32)
    left = np.zeros(most_nodes, np.int32)
    start = np.zeros(most_nodes, np.int32)
    size = np.full(most_nodes, len(rows), np.int32)
    gain = np.zeros(most_nodes, np.float32)
    candidates = np.arange(len(columns))
    histogram = np.zeros((N_BINS, 2), np.float32)
    occupied = np.zeros(N_BINS // 64, np.uint64)
    scratch = np.empty((weighted.shape[1] + 2, ROWS_SAMPLED), np.float32)

    n_nodes = 1
    # Grow depth first, so that a branch is finished while its rows are in the cache.
    waiting = np.zeros(len(rows) + 1, np.int32)
    n_waiting = 1
    while n_waiting:
        n_waiting -= 1
        node = waiting[n_waiting]
        members = rows[start[node] : start[node] + size[node]]
        if len(members) < fewest_to_cut or _all_alike(weighted, members):
            continue
        if binned:
            cut = _best_cut(
                columns, weighted, members, candidates, n_tried, rng, histogram, occupied
            )
        else:
            cut = _random_cut(columns, weighted, members, candidates, n_tried, rng, scratch)
        if cut.feature == LEAF:
            continue
        feature[node] = cut.feature
        threshold[node] = cut.threshold
        gain[node] = cut.gain
        left[node] = n_nodes
        n_left = _partition(members, columns[cut.feature], threshold[node])
        start[n_nodes] = start[node]
        size[n_nodes] = n_left
        start[n_nodes + 1] = start[node] + n_left
        size[n_nodes + 1] = size[node] - n_left
        waiting[n_waiting] = n_nodes
        waiting[n_waiting + 1] = n_nodes + 1
        n_waiting += 2
        n_nodes += 2
    return Tree(
        feature[:n_nodes].copy(),
        threshold[:n_nodes].copy(),
        left[:n_nodes].copy(),
        gain[:n_nodes].copy(),
        start[:n_nodes].copy(),
        size[:n_nodes].copy(),
        rows,
    )


@njit(error_model="numpy", inline="always")
def _all_alike(weighted: Array, members: Array) -> bool:
    first = members[0]
    for row in members[1:]:
        for target in range(weighted.shape[1] - 1):
            mean = weighted[row, target] / weighted[row, -1]
            if abs(mean - weighted[first, target] / weighted[first, -1]) > 1e-6:
                return False
    return True


@njit(inline="always")
def _draw_feature(candidates: Array, n_drawn: int, rng: np.random.Generator) -> int:
    """Draw a feature not among the first `n_drawn` candidates, as one step of a shuffle."""
    pick = n_drawn + int(rng.random() * (len(candidates) - n_drawn))
    feature: int = candidates[pick]
    candidates[pick] = candidates[n_drawn]
    candidates[n_drawn] = feature
    return feature


@njit(inline="always")
def _partition(members: Array, values: Array, threshold: float) -> int:
    """Move the rows whose value is at most the threshold to the front, and count them."""
    n_left = 0
    for position in range(len(members)):
        # Swapping every row is faster than a branch that cannot be predicted.
        row = members[position]
        members[position] = members[n_left]
        members[n_left] = row
        n_left += values[row] <= threshold
    return n_left


@njit(fastmath=True, error_model="numpy", forceinline=True)
def _random_cut(
    columns: Array,
    weighted: Array,
    members: Array,
    candidates: Array,
    n_tried: int,
    rng: np.random.Generator,
    scratch: Array,
) -> _Cut:
    """Try one random threshold per feature, and return the best (Geurts, Ernst and Wehenkel 2006).

    With the targets centred in the node, a cut gains ‖their sum on the left‖² × (1/left + 1/right),
    where left and right are the total weights of the two sides.
    """
    n_rows = min(len(members), ROWS_SAMPLED)
    n_targets = weighted.shape[1] - 1
    weight, value = n_targets, n_targets + 1  # the rows of `scratch` below the targets
    total = np.float32(0)
    for i in range(n_rows):
        scratch[weight, i] = weighted[members[i], n_targets]
        total += scratch[weight, i]
    for target in range(n_targets):
        summed = np.float32(0)
        for i in range(n_rows):
            scratch[target, i] = weighted[members[i], target]
            summed += scratch[target, i]
        for i in range(n_rows):
            scratch[target, i] -= scratch[weight, i] * (summed / total)

    best = _Cut(LEAF, 0.0, -1.0)
    to_try = min(n_tried, n_rows - 1)  # a small node has few distinct cuts
    for n_drawn in range(len(candidates)):
        feature = _draw_feature(candidates, n_drawn, rng)
        column = columns[feature]
        lowest = highest = column[members[0]]
        for i in range(n_rows):
            scratch[value, i] = column[members[i]]
            lowest = min(lowest, scratch[value, i])
            highest = max(highest, scratch[value, i])
        threshold = np.float32(lowest + rng.random() * (highest - lowest))
        if threshold >= highest:
            continue
        on_left = np.float32(0)
        for i in range(n_rows):
            scratch[value, i] = scratch[value, i] <= threshold
            on_left += scratch[value, i] * scratch[weight, i]
        squares = np.float32(0)
        for target in range(n_targets):
            summed = np.float32(0)
            for i in range(n_rows):
                summed += scratch[value, i] * scratch[target, i]
            squares += summed * summed
        gain = squares * total / (on_left * max(total - on_left, 1e-6 * total))
        gain *= len(members) / n_rows
        if gain > best.gain:
            best = _Cut(feature, np.float64(threshold), np.float64(gain))
        to_try -= 1
        if to_try == 0:
            break
    return best


@njit(fastmath=True, error_model="numpy", forceinline=True)
def _best_cut(
    columns: Array,
    weighted: Array,
    members: Array,
    candidates: Array,
    n_tried: int,
    rng: np.random.Generator,
    histogram: Array,
    occupied: Array,
) -> _Cut:
    """Return the best cut between two bins, among some random features (Breiman 2001).

    `occupied` has one bit per bin, so that a small node can skip the empty bins. Both it and
    `histogram` must be zero on entry, and are zero again on return.
    """
    summed = total = 0.0
    for row in members:
        summed += weighted[row, 0]
        total += weighted[row, 1]
    mean = summed / total
    best = _Cut(LEAF, 0.0, -1.0)
    to_try = n_tried
    for n_drawn in range(len(candidates)):
        feature = _draw_feature(candidates, n_drawn, rng)
        bins = columns[feature]
        for row in members:
            number = np.uint32(bins[row])
            histogram[number, 0] += weighted[row, 0]
            histogram[number, 1] += weighted[row, 1]
            occupied[number >> 6] |= np.uint64(1) << np.uint64(number & 63)
        excess = on_left = 0.0
        previous = -1
        varies = False
        for word in range(len(occupied)):
            bits = occupied[word]
            occupied[word] = 0
            while bits:
                current = 64 * word + np.int64(trailing_zeros(bits))  # type: ignore[call-arg]
                bits &= bits - np.uint64(1)
                if previous >= 0:
                    varies = True
                    gain = excess**2 * total / (on_left * max(total - on_left, 1e-6 * total))
                    if gain > best.gain:
                        best = _Cut(feature, (previous + current) / 2, gain)
                excess += histogram[current, 0] - mean * histogram[current, 1]
                on_left += histogram[current, 1]
                histogram[current, 0] = histogram[current, 1] = 0
                previous = current
        to_try -= varies
        if to_try == 0:
            break
    return best


@compiled()
def node_sums(tree: Tree, weighted: Array) -> Array:
    """Return the sums of `weighted` over each node's rows, with one row per node."""
    n_values = weighted.shape[1]
    sums = np.zeros((len(tree.left), n_values), np.float32)
    for node in range(len(tree.left) - 1, -1, -1):
        if tree.feature[node] == LEAF:
            for position in range(tree.start[node], tree.start[node] + tree.size[node]):
                row = tree.rows[position]
                for value in range(n_values):
                    sums[node, value] += weighted[row, value]
        else:
            left = tree.left[node]
            for value in range(n_values):
                sums[node, value] = sums[left, value] + sums[left + 1, value]
    return sums


@compiled(error_model="numpy")
def add_means(
    tree: Tree, sums: Array, columns: Array, asked: Array, node_sizes: Array, totals: Array
) -> None:
    """Add the tree's predictions for the `asked` rows to `totals`.

    `totals` is indexed by node size, row and column of `weighted`. For each of the descending
    `node_sizes`, a row gets the means of the deepest node on its path that has at least that many
    training rows. The last column gains 1, so it counts the trees.
    """
    nodes = np.zeros(len(asked), np.uint32)
    for level in range(len(node_sizes)):
        _descend(tree, columns, asked, nodes, node_sizes[level])
        for position in range(len(asked)):
            row = asked[position]
            node = nodes[position]
            factor = np.float32(1 / sums[node, -1])
            for value in range(sums.shape[1]):
                totals[level, row, value] += factor * sums[node, value]


@njit(error_model="numpy")
def _descend(tree: Tree, columns: Array, asked: Array, nodes: Array, fewest_rows: int) -> None:
    """Move each asked row down its path, to the deepest node with at least `fewest_rows` rows.

    All rows take each step together and without branching, so that the processor can overlap their
    memory accesses.
    """
    moving = np.arange(len(asked)).astype(np.uint32)
    n_moving = len(moving)
    while n_moving:
        n_moved = 0
        for turn in range(n_moving):
            position = moving[turn]
            node = nodes[position]
            is_cut = tree.feature[node] != LEAF
            # To stay in bounds, a leaf reads the first feature, and takes the root for its child.
            feature = np.uint32(is_cut * tree.feature[node])
            value = columns[feature, np.uint32(asked[position])]
            child = np.uint32(tree.left[node] + (is_cut & (value > tree.threshold[node])))
            moves = is_cut & (tree.size[child] >= fewest_rows)
            nodes[position] = node + moves * (child - node)
            moving[n_moved] = position
            n_moved += moves
        n_moving = n_moved


@compiled()
def add_gains(tree: Tree, totals: Array) -> None:
    """Add the gain of each cut to its feature's total."""
    for node in range(len(tree.feature)):
        if tree.feature[node] != LEAF:
            totals[tree.feature[node]] += tree.gain[node]


@compiled(error_model="numpy")
def compact_tree(tree: Tree, weighted: Array) -> CompactTree:
    """Reduce a tree with one target to what prediction needs."""
    value = tree.threshold.copy()
    for node in range(len(value)):
        if tree.feature[node] == LEAF:
            summed = total = 0.0
            for position in range(tree.start[node], tree.start[node] + tree.size[node]):
                summed += weighted[tree.rows[position], 0]
                total += weighted[tree.rows[position], 1]
            value[node] = summed / total
    return CompactTree(tree.feature, value, tree.left)


@compiled()
def add_prediction(tree: CompactTree, columns: Array, total: Array) -> None:
    """Add the mean of each row's leaf to its `total`."""
    for row in range(len(total)):
        node = 0
        while tree.feature[node] != LEAF:
            node = tree.left[node] + (columns[tree.feature[node], row] > tree.value[node])
        total[row] += tree.value[node]
