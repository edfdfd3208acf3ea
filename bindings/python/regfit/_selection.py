"""Feature selection: forward, backward and the exact best subset."""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import MetaEstimatorMixin
from sklearn.feature_selection import SelectorMixin

from . import _dask
from ._base import AbsentError, Chooser, Problem, Regressor, check_scoring
from ._linear import Linear
from .core import Spec
from .core._arguments import Floats, label_ids
from .core.spec import Criterion

_STOPS: dict[str, Any] = {"auto": "no_gain", "minimum": "minimum", "one_se": "one_se"}


def _positions(features: Any, problem: Problem, argument: str) -> list[Any] | None:
    """Column numbers, from a list of numbers or names."""
    if features is None:
        return None
    number = {name: position for position, name in enumerate(problem.names or ())}
    listed: list[Any] = [features] if np.isscalar(features) else list(features)
    for feature in listed:
        if isinstance(feature, str) and feature not in number:
            raise ValueError(f"{argument} lists {feature!r}, which is not a column of X")
    return [number.get(feature, feature) for feature in listed]


@dataclass(kw_only=True, eq=False, repr=False)
class _Selector(SelectorMixin, MetaEstimatorMixin, Chooser):  # type: ignore[misc]
    estimator: Regressor = field(kw_only=False)
    n_features_to_select: int | float | Literal["auto", "minimum", "one_se"] = "auto"
    size_limit: int | None = None
    criterion: Criterion = "cv"
    feature_groups: ArrayLike | None = None
    forced_in: Any = None
    forced_out: Any = None
    scoring: str | None = None
    cv: Any = 5

    def _selection_spec(self, search: Any, problem: Problem) -> Spec:
        check_scoring(self.scoring)
        if not isinstance(self.estimator, Linear):
            kind = type(self.estimator)
            raise ValueError(
                "estimator must be regfit's LinearRegression, Ridge, Lasso, ElasticNet or one of "
                f"their CV forms, not {kind.__module__}.{kind.__name__}"
            )
        spec = self.estimator._spec(problem)
        spec.search, spec.criterion = search, self.criterion
        spec.stop, spec.size = self._stop(problem.columns)
        spec.keep_row_errors = None
        spec.feature_groups = self.feature_groups
        spec.forced_in = _positions(self.forced_in, problem, "forced_in")
        spec.forced_out = _positions(self.forced_out, problem, "forced_out")
        if self.criterion == "cv":
            spec.selection_plan = problem.plan(self._cv())
        return spec

    def _stop(self, candidates: int) -> tuple[Any, int | None]:
        wanted: Any = self.n_features_to_select
        if wanted in _STOPS:
            return _STOPS[wanted], self.size_limit
        if self.size_limit is not None:
            raise ValueError("size_limit is for a stopping rule, not a given n_features_to_select")
        if self.feature_groups is not None:
            candidates = len(np.unique(label_ids(self.feature_groups, "feature_groups")))
        if isinstance(wanted, float | np.floating) and 0 < wanted <= 1:
            wanted = int(candidates * wanted)
        if not isinstance(wanted, int | np.integer) or not 0 <= wanted <= candidates:
            raise ValueError(
                f"n_features_to_select must be a count from 0 to {candidates}, a fraction, "
                f"'auto', 'minimum' or 'one_se', not {wanted!r}"
            )
        return "at_size", int(wanted)

    def _cv(self) -> Any:
        return super()._cv() if self.criterion == "cv" else None

    def _why_no_stream(self) -> str | None:
        if isinstance(self.estimator, Chooser):
            return "an estimator with a cv of its own needs the rows in memory to select features"
        return None

    def transform(self, X: Any) -> Any:
        """The selected columns. A Dask input gives a lazy Dask result."""
        if _dask.is_collection(X):
            return _dask.take_columns(self.model_, X, self.get_support(indices=True))
        return super().transform(X)

    def _get_support_mask(self) -> NDArray[np.bool_]:
        return self.support_

    @property
    def support_(self) -> NDArray[np.bool_]:
        """Which columns were selected."""
        return self._subset(self.curve_.chosen)

    @property
    def n_features_to_select_(self) -> int:
        return int(np.count_nonzero(self.support_))

    def _subset(self, point: int) -> NDArray[np.bool_]:
        assert self.curve_.subsets is not None
        return np.array(self.curve_.subsets[point])

    def _cv_errors(self) -> Floats:
        if (criterion := self._fitted.spec.criterion) != "cv":
            raise AbsentError(f"sets were scored by {criterion!r}, whose values are curve_.errors")
        return self.curve_.errors


@dataclass(kw_only=True, eq=False, repr=False)
class SequentialFeatureSelector(_Selector):
    """Forward or backward selection, which then predicts from the original columns.

    n_features_to_select: a count, a fraction, or a stopping rule. "auto" stops when no step
        lowers the error by `tol`, "minimum" takes the best set of the whole trace, and "one_se"
        the smallest within one standard error of that.
    size_limit: where a stopping rule's trace ends.
    criterion: what scores a set: "cv", or for OLS "cp", "aic" or "bic".
    feature_groups: a label for each column; columns with the same label move together.
    forced_in, forced_out: columns, by number or name, that are always or never selected.
    """

    direction: Literal["forward", "backward"] = "forward"
    tol: float | None = None

    def _spec(self, problem: Problem) -> Spec:
        if self.direction not in ("forward", "backward"):
            raise ValueError(f"direction must be 'forward' or 'backward', not {self.direction!r}")
        spec = self._selection_spec(self.direction, problem)
        if spec.stop == "no_gain":
            spec.minimum_gain = self.tol
        return spec

    @property
    def order_(self) -> NDArray[np.intp]:
        """The columns as they were added or removed. `curve_` has any steps past the chosen set."""
        return self.curve_.order[: np.count_nonzero(self._subset(0) != self.support_)]

    @property
    def cv_error_(self) -> Floats:
        """The error of the starting set, and after each step up to the chosen set."""
        return self._cv_errors()[: self.curve_.chosen + 1]


@dataclass(kw_only=True, eq=False, repr=False)
class BestSubsetSelector(_Selector):
    """The set of each size with the lowest training error, found exactly, for OLS.

    It takes the arguments of SequentialFeatureSelector but for `direction` and `tol`.
    """

    def _spec(self, problem: Problem) -> Spec:
        return self._selection_spec("best_subset", problem)

    @property
    def cv_error_(self) -> Floats:
        """The error of each size in `curve_.positions`, searched afresh in each training set."""
        return self._cv_errors()
