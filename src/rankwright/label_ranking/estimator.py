"""This module implements scikit-learn's estimator protocol and standardises features.

Importing scikit-learn takes longer than most fits, so nothing here inherits from it. It is loaded
only if the input is not a plain array of finite numbers, or if the caller already uses it.
"""

from inspect import signature
from typing import Any, NamedTuple, Self

import numpy as np

from rankwright.arrays import Array


class Estimator:
    """Follows scikit-learn's protocol: a constructor only stores each argument under its name."""

    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        from sklearn.base import BaseEstimator

        BaseEstimator.set_params(self, **params)
        return self

    @classmethod
    def _get_param_names(cls) -> list[str]:
        return sorted(signature(cls).parameters)

    def __repr__(self) -> str:
        defaults = signature(type(self)).parameters
        params = self.get_params().items()
        given = [f"{name}={value!r}" for name, value in params if value != defaults[name].default]
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags

        return Tags(estimator_type=None, target_tags=TargetTags(required=True, multi_output=True))

    def _features_to_fit(self, X: Any) -> Array:
        """Check the training features and return them as floats. Record their number and names."""
        if not _is_finite_matrix(X) or hasattr(self, "feature_names_in_"):
            from sklearn.utils.validation import validate_data

            return np.asarray(validate_data(self, X, dtype=float))
        self.n_features_in_ = X.shape[1]
        return np.asarray(X, dtype=float)

    def _features_as_fitted(self, X: Any) -> Array:
        """Check that the features match those seen in training, and return them as floats."""
        is_as_fitted = _is_finite_matrix(X) and X.shape[1] == getattr(self, "n_features_in_", None)
        if not is_as_fitted or hasattr(self, "feature_names_in_"):
            from sklearn.utils.validation import check_is_fitted, validate_data

            check_is_fitted(self)
            return np.asarray(validate_data(self, X, dtype=float, reset=False))
        return np.asarray(X, dtype=float)


def _is_finite_matrix(X: Any) -> bool:
    is_table = type(X) is np.ndarray and X.ndim == 2 and X.size > 0
    return is_table and X.dtype.kind in "fiu" and bool(np.isfinite(X).all())


class Scaler(NamedTuple):
    """Standardises each feature by its mean and standard deviation, or by 1 if it is constant."""

    mean: Array
    scale: Array

    @classmethod
    def of(cls, features: Array) -> "Scaler":
        mean = features.mean(axis=0)
        deviation = features.std(axis=0)
        rounding = len(features) * np.finfo(float).eps * np.abs(mean)
        return cls(mean, np.where(deviation <= rounding, 1.0, deviation))

    def transform(self, features: Array) -> Array:
        return np.asarray((features - self.mean) / self.scale)
