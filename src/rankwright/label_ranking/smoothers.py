"""The members of the ensemble. Each gives honest predictions for its own training rows too."""

import numpy as np
from sklearn.tree import ExtraTreeRegressor

from rankwright.arrays import Array, at_most
from rankwright.label_ranking.neighbours import closeness

LANDMARKS = 400
RIDGE_PENALTIES = np.geomspace(1e-2, 1e4, 7)
# A tree is read at the deepest node with at least this many rows: one forest, several smoothings.
NODE_SIZES = (1, 4, 16, 64)
ROWS_IN_BAG = 0.75
MOST_ROWS_IN_BAG = 20_000


class Ridge:
    """Ridge regression on the features, or with `width` on Gaussian bumps at landmark rows.

    The penalty is chosen by leave-one-out error; `left_out` holds those predictions.
    """

    def __init__(
        self, features: Array, targets: Array, rng: np.random.Generator, width: float | None = None
    ) -> None:
        self.width = width
        self.landmarks = features[at_most(len(features), LANDMARKS, rng)]
        basis = self._basis(features)
        self.basis_mean, self.target_mean = basis.mean(axis=0), targets.mean(axis=0)
        basis, centred = basis - self.basis_mean, targets - self.target_mean
        whitening = np.eye(basis.shape[1])
        if width is not None:  # Nyström: penalise the function's norm, not the bumps' heights
            values, vectors = np.linalg.eigh(self._basis(self.landmarks))
            whitening = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
        spectrum, directions = np.linalg.eigh(whitening.T @ (basis.T @ basis) @ whitening)
        rotation = whitening @ directions
        rotated = (basis @ rotation).astype(np.float32)
        squares, moments = rotated**2, rotated.T @ centred
        least = np.inf
        for penalty in RIDGE_PENALTIES:
            shrink = (1 / (spectrum + penalty)).astype(np.float32)[:, None]
            leverage = np.minimum(squares @ shrink + 1 / len(basis), 1 - 1e-4)
            errors = (centred - rotated @ (shrink * moments)) / (1 - leverage)
            if (error := float(np.vdot(errors, errors))) < least:
                least, self.slopes = error, rotation @ (shrink * moments)
                self.left_out = targets - errors

    def _basis(self, features: Array) -> Array:
        if self.width is None:
            return features
        squares = (features**2).sum(axis=1, keepdims=True) - 2 * closeness(features, self.landmarks)
        bumps: Array = np.exp(-squares / (self.width * features.shape[1]))
        return bumps

    def predict(self, features: Array) -> Array:
        return np.asarray(
            (self._basis(features) - self.basis_mean) @ self.slopes + self.target_mean
        )


class Forest:
    """Extremely randomised trees that split on `guide` and average `targets`.

    `left_out` holds each row's prediction from the trees that did not see it.
    """

    def __init__(
        self, features: Array, guide: Array, targets: Array, n_trees: int, rng: np.random.Generator
    ) -> None:
        self.targets = targets
        self.trees: list[_Tree] = []
        points = np.ascontiguousarray(features, dtype=np.float32)
        size = min(max(1, int(ROWS_IN_BAG * len(points))), MOST_ROWS_IN_BAG)
        sums = np.zeros((len(NODE_SIZES), *targets.shape), dtype=np.float32)
        votes = np.zeros((len(points), 1), dtype=np.float32)
        for _ in range(n_trees):
            inside, outside = np.split(rng.permutation(len(points)), [size])
            outside = outside[:size]
            self.trees.append(_Tree(points[inside], guide[inside], inside, rng))
            sums[:, outside] += self.trees[-1].means(points[outside], targets)
            votes[outside] += 1
        self.left_out = list(sums / np.maximum(votes, 1))

    def predict(self, features: Array) -> list[Array]:
        points = np.ascontiguousarray(features, dtype=np.float32)
        total = sum(tree.means(points, self.targets) for tree in self.trees)
        return list(np.asarray(total) / len(self.trees))

    def importances(self) -> Array:
        shares = [tree.tree.compute_feature_importances() for tree in self.trees]
        return np.asarray(np.mean(shares, axis=0))


class _Tree:
    """Leaves are numbered depth first, so a node's rows are a run of the rows sorted by leaf."""

    def __init__(self, points: Array, guide: Array, rows: Array, rng: np.random.Generator) -> None:
        seed = rng.integers(2**31)
        tried = max(min(points.shape[1], 12), int(0.6 * points.shape[1]))
        grown = ExtraTreeRegressor(max_features=tried, random_state=seed).fit(points, guide)
        self.tree = tree = grown.tree_
        leaves = tree.apply(points)
        self.rows = rows[np.argsort(leaves, kind="stable")].astype(np.int32)
        in_leaf = np.bincount(leaves, minlength=tree.node_count)
        self.first = (np.cumsum(in_leaf) - in_leaf).astype(np.int32)
        inner, nodes = np.flatnonzero(tree.children_left >= 0), np.arange(tree.node_count)
        parent = np.zeros(tree.node_count, dtype=np.int32)
        parent[tree.children_left[inner]] = parent[tree.children_right[inner]] = inner
        self.read_at = np.empty((len(NODE_SIZES), tree.node_count), dtype=np.int32)
        for level, size in enumerate(NODE_SIZES):
            up = np.where(tree.n_node_samples >= size, nodes, parent)
            for _ in range(size.bit_length()):
                up = up[up]
            self.read_at[level] = up

    def means(self, points: Array, targets: Array) -> Array:
        """Node size × point × target."""
        running = np.zeros((len(self.rows) + 1, targets.shape[1]), dtype=np.float32)
        np.cumsum(targets[self.rows], axis=0, out=running[1:])
        nodes = self.read_at[:, self.tree.apply(points)]
        first, size = self.first[nodes], self.tree.n_node_samples[nodes]
        means: Array = (running[first + size] - running[first]) / size[..., None].astype(np.float32)
        return means
