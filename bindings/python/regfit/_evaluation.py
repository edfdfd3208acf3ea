"""How well a whole procedure generalises."""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import _safe_indexing

from . import _dask
from ._base import Chooser, Problem, Regressor
from ._splitters import DEFAULT_FOLDS, as_plan, draws_its_own_splits
from .core import Curve, Dataset, Plan, Spec, UnsupportedError


def cv_error(
    estimator: Regressor,
    X: Any,
    y: Any,
    cv: Any = None,
    sample_weight: Any = None,
    groups: Any = None,
) -> float:
    """The pooled squared error on held-out rows, over five contiguous folds by default.

    An estimator that tunes or selects does so afresh in each training set: nested CV.
    """
    return cv_report(estimator, X, y, cv, sample_weight, groups).error


def cv_report(
    estimator: Regressor,
    X: Any,
    y: Any,
    cv: Any = None,
    sample_weight: Any = None,
    groups: Any = None,
) -> Curve:
    """`cv_error` as a curve of one point, which has `error`, `standard_error`, `split_errors` and
    `feature_frequencies`."""
    _require_ours(estimator)
    if _dask.is_collection(X):
        if isinstance(estimator, Chooser) or estimator._why_no_stream() or groups is not None:
            raise UnsupportedError("nested CV, polynomials and groups need the rows in memory")
        spec = estimator._spec(Problem(*_dask.columns_of(X)))
        folds = DEFAULT_FOLDS if cv is None else cv
        return spec.cv_error(_dask.dask_stream(X, y, sample_weight, folds))

    estimator._require_target(y)
    dataset = Dataset(X, y, sample_weight)
    plan = as_plan(cv, dataset, groups)
    if _splits_in_python(estimator):
        return _by_refits(estimator, dataset, plan, groups)
    with estimator._settings():
        return _spec(estimator, dataset, groups).cv_error(dataset, plan)


def cv_learning_curve(
    estimator: Regressor,
    X: Any,
    y: Any,
    cv: Any = None,
    sample_weight: Any = None,
    groups: Any = None,
    *,
    train_sizes: ArrayLike = 10,
    trials: int = 10,
    seed: int = 0,
) -> Curve:
    """Held-out and training error against the number of training rows, over seeded trials.

    `train_sizes` is a list of ascending row counts, or how many to spread over the range.
    """
    _require_ours(estimator)
    estimator._require_target(y)
    dataset = Dataset(X, y, sample_weight)
    spec, plan = _spec(estimator, dataset, groups), as_plan(cv, dataset, groups)
    with estimator._settings():
        return spec.learning_curve(dataset, plan, train_sizes, trials, seed)


def _require_ours(estimator: object) -> None:
    if not isinstance(estimator, Regressor):
        kind = type(estimator)
        raise ValueError(
            f"estimator must be one of regfit's, not {kind.__module__}.{kind.__name__}"
        )


def _spec(estimator: Regressor, dataset: Dataset, groups: Any) -> Spec:
    spec = estimator._spec(Problem(dataset.column_count, dataset.names, dataset, groups))
    spec.keep_row_errors = None
    return spec


def _splits_in_python(estimator: Regressor) -> bool:
    inner = getattr(estimator, "estimator", None)
    return any(draws_its_own_splits(getattr(each, "cv", None)) for each in (estimator, inner))


def _by_refits(estimator: Regressor, dataset: Dataset, plan: Plan, groups: Any) -> Curve:
    """Nested CV for an inner splitter that has to be shown each training set."""
    X, y, weights = dataset.X, dataset.y, dataset.weights
    assert y is not None
    residuals, tests, used = [], [], []
    for train, test in plan.splits(dataset.row_count):
        parts = [None if a is None else _safe_indexing(a, train) for a in (X, y, weights, groups)]
        subset = Dataset(parts[0], parts[1], parts[2], dataset.names)
        with estimator._settings():
            model = estimator._solve(_spec(estimator, subset, parts[3]), subset).model
        residuals.append(y[test] - model.predict(X[test]))
        tests.append(test)
        used.append(np.flatnonzero(model.coefficients))
    curve = _pooled(residuals, tests, weights)
    folds = _folds_per_repeat(tests, dataset.row_count)
    if folds < len(tests):
        repeats = [slice(first, first + folds) for first in range(0, len(tests), folds)]
        each = [_pooled(residuals[r], tests[r], weights).standard_errors for r in repeats]
        curve.standard_errors = np.sqrt(np.mean(np.square(np.array(each)), axis=0))
    counts = np.bincount(np.concatenate(used), minlength=model.feature_count)
    curve.feature_frequencies = counts / len(used)
    return curve


def _folds_per_repeat(tests: list[Any], rows: int) -> int:
    """All of the splits, unless they are several runs that each test on every row once."""
    folds = int(np.searchsorted(np.cumsum([*map(len, tests)]), rows)) + 1
    runs = (np.concatenate(tests[first : first + folds]) for first in range(0, len(tests), folds))
    is_repeated = all(np.array_equal(np.sort(run), np.arange(rows)) for run in runs)
    return folds if is_repeated else len(tests)


def _pooled(residuals: list[Any], tests: list[Any], weights: Any) -> Curve:
    """Has the library pool the residuals, as the errors of a model that always predicts 0."""
    edges = np.cumsum([0, *map(len, residuals)])
    rows = int(edges[-1])  # one more row, of zeros, is every split's training set
    splits = [([rows], np.arange(start, stop)) for start, stop in pairwise(edges)]
    target = np.concatenate([*residuals, [0.0]])
    held_out = None if weights is None else [*weights[np.concatenate(tests)], 1.0]
    dataset = Dataset(np.zeros((rows + 1, 1)), target, held_out)
    return Spec("ols", intercept=False).cv_error(dataset, Plan.explicit(rows + 1, splits))
