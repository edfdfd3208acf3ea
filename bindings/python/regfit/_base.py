"""What all estimators share: turning parameters into a spec, fitting it, and prediction."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics import r2_score
from sklearn.utils import validation
from sklearn.utils.metaestimators import available_if

from . import _dask
from ._progress import settings
from ._splitters import DEFAULT_FOLDS, as_plan, is_fold_count
from .core import Curve, Dataset, Model, Plan, Spec, Stream, UnsupportedError
from .core._arguments import Floats
from .core._summary import describe_choice, describe_model

Self = TypeVar("Self", bound="Regressor")


class AbsentError(ValueError, AttributeError):
    """A fitted attribute that this fit does not have. `hasattr` answers False."""


class Problem(NamedTuple):
    """What an estimator may know of the data when it writes its spec."""

    columns: int
    names: Sequence[str] | None
    dataset: Dataset | None = None  # None for a stream
    groups: Any = None

    def plan(self, cv: Any) -> Plan | None:
        return None if self.dataset is None else as_plan(cv, self.dataset, self.groups)


class Solution(NamedTuple):
    model: Model
    curve: Curve | None = None
    why_no_inference: str | None = None


@dataclass(eq=False)
class _State:
    """A fit. One from a stream keeps that, and is solved when it is first asked for."""

    spec: Spec
    solution: Solution | None = None
    stream: Stream | None = None
    rows_seen: int = 0


def _can_take_blocks(estimator: "Regressor") -> bool:
    if (reason := estimator._why_no_stream()) is not None:
        raise AttributeError(reason)
    if (cv := estimator._cv()) is not None and not (is_fold_count(cv) and cv > 1):
        raise AttributeError("partial_fit needs a number of folds, 2 or more, as cv")
    if estimator._state is not None and estimator._state.stream is None:
        raise AttributeError("fit kept no summary of its rows to add to; start from a clone")
    return True


@dataclass(kw_only=True, eq=False, repr=False)
class Regressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The base of the estimators. A subclass says what to fit in `_spec`."""

    verbose: int = False
    n_jobs: int | None = None

    _state: _State | None = field(default=None, init=False)

    def _spec(self, problem: Problem) -> Spec:
        raise NotImplementedError

    def _cv(self) -> Any:
        """The `cv` argument with its default filled in, or None if nothing is cross-validated."""
        return None

    def _why_no_stream(self) -> str | None:
        return None

    def _solve(self, spec: Spec, source: Dataset | Stream) -> Solution:
        return Solution(spec.fit(source))

    def fit(self: Self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fits arrays, lists, data frames, sparse matrices or Dask collections."""
        return self._fit(X, y, sample_weight, None)

    @available_if(_can_take_blocks)  # type: ignore[untyped-decorator]
    def partial_fit(
        self: Self, X: Any, y: Any, sample_weight: Any = None, fold_ids: Any = None
    ) -> Self:
        """Adds a block of rows. The result is the exact fit to all the blocks so far.

        Rows are dealt to the folds at random by row number, unless `fold_ids` places them.
        """
        self._require_target(y)
        block, state = Dataset(X, y, sample_weight), self._state
        if state is not None:
            self._check_columns(X, block)
        spec = self._spec(Problem(block.column_count, block.names))
        spec.validate()
        folds = 1 if self._cv() is None else self._cv()
        stream, first_row = Stream(block.column_count, folds), 0
        if state is not None and state.stream is not None:
            stream, first_row = state.stream, state.rows_seen
        if stream.fold_count != folds:
            raise ValueError(
                f"cv is {folds}, but the earlier rows are in {stream.fold_count} folds"
            )
        if fold_ids is None and folds > 1:
            fold_ids = stream.assign_folds(first_row, block.row_count)
        with self._settings():
            stream.add(block, fold_ids=fold_ids)
        if state is None:
            self._remember_columns(block.column_count, block.names)
        self._state = _State(spec, None, stream, first_row + block.row_count)
        return self

    def predict(self, X: Any) -> Any:
        """One prediction for each row. A Dask input gives a lazy Dask result."""
        model = self.model_
        if _dask.is_collection(X):
            return _dask.predict(model, X)
        dataset = Dataset(X)
        self._check_columns(X, dataset)
        return model.predict(dataset)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R^2 of the predictions."""
        model = self.model_
        if _dask.is_collection(X):
            y, predictions, weights = _dask.compute(y, self.predict(X), sample_weight)
            return float(r2_score(y, predictions, sample_weight=weights))
        dataset = Dataset(X, y, sample_weight)
        self._check_columns(X, dataset)
        return model.score(dataset).r_squared

    def summary(self) -> str:
        """What was fitted, and a table of the coefficients."""
        model, curve, _ = self._solution
        return describe_model(model, [] if curve is None else describe_choice(curve))

    @property
    def model_(self) -> Model:
        """The library's model. `model_.to_bytes()` is what a C program loads."""
        return self._solution.model

    @property
    def coef_(self) -> Floats:
        return self.model_.coefficients

    @property
    def intercept_(self) -> Any:
        return np.float64(self.model_.intercept)

    @property
    def _fitted(self) -> _State:
        if self._state is None:
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first")
        return self._state

    @property
    def _solution(self) -> Solution:
        state = self._fitted
        if state.solution is None:
            assert state.stream is not None
            with self._settings():
                state.solution = self._solve(state.spec, state.stream)
        return state.solution

    def _fit(self: Self, X: Any, y: Any, weights: Any, groups: Any) -> Self:
        self._require_target(y)
        source: Dataset | Stream
        if _dask.is_collection(X):
            if (reason := self._why_no_stream()) is not None or groups is not None:
                raise UnsupportedError(reason or "with Dask, give fold ids as cv instead of groups")
            problem = Problem(*_dask.columns_of(X))
            spec = self._spec(problem)
            spec.validate()
            source = _dask.dask_stream(X, y, weights, self._cv())
            state = _State(spec, None, source, source.row_count)
        else:
            source = Dataset(X, y, weights)
            problem = Problem(source.column_count, source.names, source, groups)
            state = _State(self._spec(problem))

        with self._settings():
            state.solution = self._solve(state.spec, source)
        state.spec.tuning_plan = state.spec.selection_plan = None  # they can be as long as the data
        self._remember_columns(problem.columns, problem.names)
        self._state = state
        return self

    def _settings(self) -> AbstractContextManager[None]:
        return settings(type(self).__name__, self.verbose, self.n_jobs)

    def _require_target(self, y: Any) -> None:
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None")

    def _remember_columns(self, columns: int, names: Sequence[str] | None) -> None:
        self.n_features_in_ = columns
        if names is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif "feature_names_in_" in vars(self):
            del self.feature_names_in_

    def _check_columns(self, X: Any, dataset: Dataset) -> None:
        known = vars(self).get("feature_names_in_")
        names = None if known is None else known.tolist()
        if dataset.column_count == self.n_features_in_ and dataset.names == names:
            return
        # Something differs: scikit-learn raises, or warns, as it does for its own estimators.
        if hasattr(validation, "validate_data"):
            validation.validate_data(self, X, reset=False, skip_check_array=True)
        else:
            self._check_feature_names(X, reset=False)
            self._check_n_features(X, reset=False)

    def __sklearn_is_fitted__(self) -> bool:
        return self._state is not None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


@dataclass(kw_only=True, eq=False, repr=False)
class Chooser(Regressor):
    """An estimator that chooses something by cross-validation."""

    cv: Any = None

    def fit(self: Self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> Self:
        """Makes the choice and refits on all rows. A number as `cv` keeps groups together."""
        return self._fit(X, y, sample_weight, groups)

    def _cv(self) -> Any:
        return DEFAULT_FOLDS if self.cv is None else self.cv

    def _solve(self, spec: Spec, source: Dataset | Stream) -> Solution:
        return Solution(*spec.fit_cv(source))

    @property
    def curve_(self) -> Curve:
        """The errors that the choice was made from."""
        curve = self._solution.curve
        assert curve is not None
        return curve


def check_scoring(scoring: Any) -> None:
    if scoring not in (None, "neg_mean_squared_error"):
        raise ValueError(
            f"scoring must be None or 'neg_mean_squared_error', not {scoring!r}: "
            "the score is always the pooled squared error"
        )
