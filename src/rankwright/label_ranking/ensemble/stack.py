"""Several regressions of the same targets, blended by how they predict rows that they left out."""

import numpy as np

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.ensemble.adapted_neighbours import AdaptedNeighbours
from rankwright.label_ranking.ensemble.blend import EnsembleRows, Targets, blend_weights
from rankwright.label_ranking.ensemble.forest import Forest
from rankwright.label_ranking.ensemble.logistic import LogisticUtilities, affordable
from rankwright.label_ranking.ensemble.ridge import Ridge, gaussian, laplacian
from rankwright.rankings.pairs import label_contrasts

# Enough rows to choose the penalties and the blend by.
MOST_ROWS_CHECKED = 2500
# Even an idle feature gets splits, so this share of the least importance is taken off them all.
IDLE_SHARE = 0.8
GUIDE_DIMENSIONS = 8
OBLIQUE_AXES = 6
# Damps a local mean where few of the neighbouring rows know the target.
DAMPING = 0.3
# In the blend, what a pair that is beyond doubt counts for. An even one counts for 1 more.
LEAST_EMPHASIS = 0.1


class Stack:
    """Smooth members, a forest and a kernel beside them, and local members for what they miss.

    The smooth ones are a linear ridge, a Gaussian kernel ridge and logistic utilities. Their
    blend's residuals are averaged by a second forest and by neighbours.

    Args:
        features: Row × feature, standardised.
        targets: What to predict.
        weights: Each row's, with a mean of one.
        n_trees: The size of each forest.
        rng: Draws the trees, the kernels' landmarks and the rows that are checked.
        n_labels: Given if the targets are the `pair_signs` of so many labels. Logistic utilities
            then join the members, and each other member also counts pooled over the pairs.
    """

    def __init__(
        self,
        features: Array,
        targets: Targets,
        weights: Array,
        n_trees: int,
        rng: np.random.Generator,
        n_labels: int | None = None,
    ) -> None:
        rows = EnsembleRows(weights, at_most(len(features), MOST_ROWS_CHECKED, rng))
        self.contrasts = None if n_labels is None else label_contrasts(n_labels)
        self.means = self._steady_means(targets, weights)
        self.complete = bool(targets.known.all())
        self.coverage = float(np.average(targets.known.mean(axis=1), weights=weights))
        # Members learn departures from the mean, so that an unknown value can stand as zero.
        centred = (targets.values - self.means) * targets.known
        departures = Targets(centred, targets.known)
        # Those zeros would shrink a regression by the coverage.
        inflated = centred / self.coverage

        linear = Ridge(features, inflated, rows, rng)
        self.ridges = [linear, Ridge(features, inflated, rows, rng, gaussian)]
        self.utilities = _utilities(features, targets, rows, n_labels)
        smooth = self._smooth_views(
            [ridge.left_out for ridge in self.ridges], [each.left_out for each in self.utilities]
        )

        self.smooth_blend = blend_weights(smooth, departures, rows)
        guesses = self._guesses(features, smooth, rows)
        residuals = Targets((centred - guesses) * targets.known, targets.known)

        self.oblique = linear.slopes @ _main_directions(features @ linear.slopes, OBLIQUE_AXES)
        extended = self._extended(features)
        # Splits need a value in every row, so the guesses fill in the unknown ones.
        guide = _reduced(guesses + residuals.values)
        self.forest = Forest(extended, guide, self._averaged(departures), rows, n_trees, rng)
        self.focus = _focus(extended, self.forest.importances())
        self.focused = Ridge(extended * self.focus, inflated, rows, rng, laplacian)

        # Oblique cuts blur what changes sharply along one feature, so these members make none.
        guide = _reduced(residuals.values)
        missed = self._averaged(residuals)
        self.residual_forest = Forest(features, guide, missed, rows, n_trees, rng)
        scales = _focus(features, self.residual_forest.importances())
        self.neighbours = AdaptedNeighbours(features, scales, guide, missed, rows, rng)

        corrections = [*self.residual_forest.left_out, self.neighbours.left_out]
        members = self._members(smooth, self.forest.left_out, self.focused.left_out, corrections)
        self.blend = self._blend(members, departures, rows)

    def predict(self, features: Array) -> Array:
        """Row × target expected values."""
        runs = slices(len(features), len(self.means) * len(self.blend) + 1000, 20_000_000)
        return np.concatenate([self._expected(features[rows]) for rows in runs])

    def _expected(self, features: Array) -> Array:
        extended = self._extended(features)
        members = self._members(
            smooth=self._smooth_predictions(features),
            averages=self.forest.predict(extended),
            by_kernel=self.focused.predict(extended * self.focus),
            corrections=[
                *self.residual_forest.predict(features),
                self.neighbours.predict(features),
            ],
        )
        return np.asarray(self.means + np.tensordot(self.blend, members, 1))

    def _members(
        self, smooth: list[Array], averages: list[Array], by_kernel: Array, corrections: list[Array]
    ) -> list[Array]:
        guesses = np.tensordot(self.smooth_blend, smooth, 1)
        corrected = [guesses + self._where_known(correction) for correction in corrections]
        return smooth + self._views([*map(self._where_known, averages), by_kernel, *corrected])

    def _blend(self, members: list[Array], departures: Targets, rows: EnsembleRows) -> Array:
        """A ranking turns on the pairs that are in doubt, so a second fit stresses those."""
        blend = blend_weights(members, departures, rows)
        if self.contrasts is None:
            return blend
        signs = np.clip(self.means + np.tensordot(blend, members, 1), -1, 1)
        return blend_weights(members, departures, rows, LEAST_EMPHASIS + 1 - signs**2)

    def _steady_means(self, targets: Targets, weights: Array) -> Array:
        """Each target's mean. A pair's is shrunk as in James-Stein towards what others imply."""
        counts = weights @ targets.known + 1
        means: Array = weights @ targets.values / counts
        if self.contrasts is None or len(means) == 1:
            return means
        pooled = _pooled(means, self.contrasts)
        share_not_pooled = 1 - (self.contrasts.shape[1] - 1) / len(means)
        noise = np.mean((1 - means**2) / counts) * share_not_pooled
        spread = np.mean((means - pooled) ** 2) + 1e-12
        trust = max(0.0, 1 - noise / spread)
        return np.asarray(pooled + trust * (means - pooled))

    def _guesses(self, features: Array, smooth: list[Array], rows: EnsembleRows) -> Array:
        """The smooth members' blend for each training row; for a checked one, as left out."""
        guesses = np.empty((len(features), len(self.means)))
        guesses[rows.checked] = np.tensordot(self.smooth_blend, smooth, 1)
        others = np.setdiff1d(np.arange(len(features)), rows.checked)
        for run in slices(len(others), len(self.means) * len(smooth)):
            predictions = self._smooth_predictions(features[others[run]])
            guesses[others[run]] = np.tensordot(self.smooth_blend, predictions, 1)
        return guesses

    def _averaged(self, targets: Targets) -> Array:
        """What a local member averages, so that `_where_known` can read its answer."""
        return targets.values if self.complete else np.column_stack(targets)

    def _smooth_predictions(self, features: Array) -> list[Array]:
        by_ridges = [ridge.predict(features) for ridge in self.ridges]
        return self._smooth_views(by_ridges, [each.predict(features) for each in self.utilities])

    def _smooth_views(self, by_ridges: list[Array], by_utilities: list[Array]) -> list[Array]:
        return self._views(by_ridges) + [signs - self.means for signs in by_utilities]

    def _views(self, members: list[Array]) -> list[Array]:
        """Each member as it is, and pooled: less exact, but steadier when few pairs are known."""
        if self.contrasts is None:
            return members
        return members + [_pooled(member, self.contrasts) for member in members]

    def _where_known(self, average: Array) -> Array:
        """The mean over the neighbouring rows that know a target, not over all of them."""
        if self.complete:
            return average
        over_all, share_known = np.split(average, 2, axis=1)
        return np.asarray(over_all * (1 + DAMPING) / (share_known + DAMPING * self.coverage))

    def _extended(self, features: Array) -> Array:
        """Trees cut along one axis at a time, so give them the linear model's axes too."""
        return np.column_stack([features, features @ self.oblique])


def _utilities(
    features: Array, signs: Targets, rows: EnsembleRows, n_labels: int | None
) -> list[LogisticUtilities]:
    if n_labels is None:
        return []
    return [
        LogisticUtilities(features, signs, rows, n_labels, degree)
        for degree in (1, 2)
        if affordable(len(rows.checked), features.shape[1], n_labels, degree)
    ]


def _pooled(signs: Array, contrasts: Array) -> Array:
    """The nearest values that are differences of one score for each label."""
    return np.asarray(signs @ contrasts @ (contrasts.T / contrasts.shape[1]))


def _focus(features: Array, importances: Array) -> Array:
    """Scales under which each feature's variance follows its importance, and averages one."""
    useful = importances - IDLE_SHARE * importances.min() + 1e-9
    spread = features.std(axis=0)
    spread[spread <= 1e-6] = np.inf  # a constant feature gets no weight
    return np.asarray(np.sqrt(useful / useful.mean()) / spread)


def _reduced(values: Array) -> Array:
    """The rows in a few dimensions, which is all that splits and distances need."""
    return np.asarray(values @ _main_directions(values, GUIDE_DIMENSIONS))


def _main_directions(values: Array, count: int) -> Array:
    """Column × direction: the `count` directions in which the rows reach farthest."""
    smallest_first = np.linalg.eigh(values.T @ values).eigenvectors
    directions: Array = smallest_first[:, ::-1][:, :count]
    return directions
