"""This module fits the ensemble's members, and blends them by their left-out predictions."""

import numpy as np

from rankwright.arrays import Array, at_most, slices
from rankwright.label_ranking.ensemble.adapted_neighbours import AdaptedNeighbours
from rankwright.label_ranking.ensemble.blend import EnsembleRows, Targets, blend_weights
from rankwright.label_ranking.ensemble.forest import Forest
from rankwright.label_ranking.ensemble.logistic import LogisticUtilities, affordable
from rankwright.label_ranking.ensemble.ridge import Ridge, gaussian, laplacian
from rankwright.rankings.pairs import label_contrasts

# The penalties and the blend are chosen on at most this many rows.
MOST_ROWS_CHECKED = 2500
# Even an irrelevant feature gets some splits, so this share of the smallest importance is
# subtracted from every feature's.
BASELINE_SHARE = 0.8
GUIDE_DIMENSIONS = 8
OBLIQUE_AXES = 6
# This shrinks a local mean towards zero where the target is known in few nearby rows.
DAMPING = 0.3
# In the blend, a pair whose order is certain has this weight, and a 50:50 pair has 1 more.
LEAST_EMPHASIS = 0.1


class Stack:
    """Fits several regressions to the same targets, and predicts with their weighted sum.

    The *smooth* members are a linear ridge regression, a Gaussian kernel ridge regression and the
    logistic models. A forest and a Laplacian kernel ridge regression also predict the targets. A
    second forest and nearest neighbours predict the residuals of the smooth members' blend.

    Args:
        features: The standardised training features, with one column per feature.
        targets: The values to predict.
        weights: The rows' weights, with a mean of one.
        n_trees: The number of trees in each forest.
        rng: Draws the trees, the kernels' landmarks and the checked rows.
        n_labels: The number of labels if the targets are `pair_signs`, and otherwise None. Only
            with pair signs are the logistic models used, and the other members also `_pooled`.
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
        self.means = self._shrunken_means(targets, weights)
        self.complete = bool(targets.known.all())
        self.coverage = float(np.average(targets.known.mean(axis=1), weights=weights))
        # The members learn departures from the mean, so an unknown value can be set to zero.
        centred = (targets.values - self.means) * targets.known
        departures = Targets(centred, targets.known)
        # Those zeros would shrink a regression by the share of known values, so divide by it.
        inflated = centred / self.coverage

        linear = Ridge(features, inflated, rows, rng)
        self.ridges = [linear, Ridge(features, inflated, rows, rng, gaussian)]
        self.utilities = _utilities(features, targets, rows, n_labels)
        smooth = self._smooth_members(
            [ridge.left_out for ridge in self.ridges], [model.left_out for model in self.utilities]
        )

        self.smooth_blend = blend_weights(smooth, departures, rows)
        smooth_fit = self._smooth_fit(features, smooth, rows)
        residuals = Targets((centred - smooth_fit) * targets.known, targets.known)

        self.oblique = linear.slopes @ _main_directions(features @ linear.slopes, OBLIQUE_AXES)
        extended = self._with_oblique_axes(features)
        # Splits need a value in every row, so the smooth members fill in the unknown ones.
        guide = _principal_components(smooth_fit + residuals.values)
        self.forest = Forest(
            extended, guide, self._values_to_average(departures), rows, n_trees, rng
        )
        self.kernel_scales = _importance_scales(extended, self.forest.importances())
        self.laplacian_ridge = Ridge(extended * self.kernel_scales, inflated, rows, rng, laplacian)

        # Oblique cuts blur sharp changes along one feature, so these members use plain features.
        guide = _principal_components(residuals.values)
        local_targets = self._values_to_average(residuals)
        self.residual_forest = Forest(features, guide, local_targets, rows, n_trees, rng)
        scales = _importance_scales(features, self.residual_forest.importances())
        self.neighbours = AdaptedNeighbours(features, scales, guide, local_targets, rows, rng)

        corrections = [*self.residual_forest.left_out, self.neighbours.left_out]
        members = self._members(
            smooth, self.forest.left_out, self.laplacian_ridge.left_out, corrections
        )
        self.blend = self._blend(members, departures, rows)

    def predict(self, features: Array) -> Array:
        """Return predictions, with one row per row of features and one column per target."""
        chunks = slices(len(features), len(self.means) * len(self.blend) + 1000, 20_000_000)
        return np.concatenate([self._expected(features[rows]) for rows in chunks])

    def _expected(self, features: Array) -> Array:
        extended = self._with_oblique_axes(features)
        members = self._members(
            smooth=self._smooth_predictions(features),
            averages=self.forest.predict(extended),
            by_kernel=self.laplacian_ridge.predict(extended * self.kernel_scales),
            corrections=[
                *self.residual_forest.predict(features),
                self.neighbours.predict(features),
            ],
        )
        return np.asarray(self.means + np.tensordot(self.blend, members, 1))

    def _members(
        self, smooth: list[Array], averages: list[Array], by_kernel: Array, corrections: list[Array]
    ) -> list[Array]:
        smooth_fit = np.tensordot(self.smooth_blend, smooth, 1)
        corrected = [smooth_fit + self._where_known(correction) for correction in corrections]
        return smooth + self._with_pooled(
            [*map(self._where_known, averages), by_kernel, *corrected]
        )

    def _blend(self, members: list[Array], departures: Targets, rows: EnsembleRows) -> Array:
        """Return the members' weights. For pairs, a second fit stresses the uncertain pairs.

        Those are the pairs that decide which ranking is predicted.
        """
        blend = blend_weights(members, departures, rows)
        if self.contrasts is None:
            return blend
        signs = np.clip(self.means + np.tensordot(blend, members, 1), -1, 1)
        return blend_weights(members, departures, rows, LEAST_EMPHASIS + 1 - signs**2)

    def _shrunken_means(self, targets: Targets, weights: Array) -> Array:
        """Return each target's mean. Pairs get James-Stein shrinkage towards `_pooled` means."""
        counts = weights @ targets.known + 1
        means: Array = weights @ targets.values / counts
        if self.contrasts is None or len(means) == 1:
            return means
        pooled = _pooled(means, self.contrasts)
        share_not_pooled = 1 - (self.contrasts.shape[1] - 1) / len(means)
        noise = np.mean((1 - means**2) / counts) * share_not_pooled
        spread = np.mean((means - pooled) ** 2) + 1e-12
        kept_share = max(0.0, 1 - noise / spread)
        return np.asarray(pooled + kept_share * (means - pooled))

    def _smooth_fit(self, features: Array, smooth: list[Array], rows: EnsembleRows) -> Array:
        """Return the smooth members' blend for each training row, leave-one-out if checked."""
        smooth_fit = np.empty((len(features), len(self.means)))
        smooth_fit[rows.checked] = np.tensordot(self.smooth_blend, smooth, 1)
        others = np.setdiff1d(np.arange(len(features)), rows.checked)
        for chunk in slices(len(others), len(self.means) * len(smooth)):
            predictions = self._smooth_predictions(features[others[chunk]])
            smooth_fit[others[chunk]] = np.tensordot(self.smooth_blend, predictions, 1)
        return smooth_fit

    def _values_to_average(self, targets: Targets) -> Array:
        """Return the columns that a forest or the neighbours should average.

        If some targets are unknown, the mask of known targets is appended for `_where_known`.
        """
        return targets.values if self.complete else np.column_stack(targets)

    def _smooth_predictions(self, features: Array) -> list[Array]:
        by_ridges = [ridge.predict(features) for ridge in self.ridges]
        return self._smooth_members(
            by_ridges, [model.predict(features) for model in self.utilities]
        )

    def _smooth_members(self, by_ridges: list[Array], by_utilities: list[Array]) -> list[Array]:
        return self._with_pooled(by_ridges) + [signs - self.means for signs in by_utilities]

    def _with_pooled(self, members: list[Array]) -> list[Array]:
        """Return the members' predictions, followed by a `_pooled` version of each.

        The pooled versions are more biased, but less noisy when few pairs are known.
        """
        if self.contrasts is None:
            return members
        return members + [_pooled(member, self.contrasts) for member in members]

    def _where_known(self, average: Array) -> Array:
        """Convert a local mean over all nearby rows to a mean over those with a known target."""
        if self.complete:
            return average
        over_all, share_known = np.split(average, 2, axis=1)
        return np.asarray(over_all * (1 + DAMPING) / (share_known + DAMPING * self.coverage))

    def _with_oblique_axes(self, features: Array) -> Array:
        """Append the linear model's main directions, so that trees can also cut along those."""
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
    """Project values of pairs onto the nearest values that are differences of label scores."""
    return np.asarray(signs @ contrasts @ (contrasts.T / contrasts.shape[1]))


def _importance_scales(features: Array, importances: Array) -> Array:
    """Return multipliers that make each feature's variance follow its importance, with mean 1."""
    useful = importances - BASELINE_SHARE * importances.min() + 1e-9
    spread = features.std(axis=0)
    spread[spread <= 1e-6] = np.inf  # a constant feature gets no weight
    return np.asarray(np.sqrt(useful / useful.mean()) / spread)


def _principal_components(values: Array) -> Array:
    """Project the rows onto a few main directions, which suffice to guide splits and distances."""
    return np.asarray(values @ _main_directions(values, GUIDE_DIMENSIONS))


def _main_directions(values: Array, count: int) -> Array:
    """Return, as columns, the `count` directions in which the rows' sum of squares is largest."""
    smallest_first = np.linalg.eigh(values.T @ values).eigenvectors
    directions: Array = smallest_first[:, ::-1][:, :count]
    return directions
