"""A scikit-learn `cv` argument as the cheapest plan that makes the same splits."""

import threading
import warnings
from typing import Any

import numpy as np
from sklearn.model_selection import (
    GroupKFold,
    KFold,
    LeaveOneGroupOut,
    LeaveOneOut,
    PredefinedSplit,
    StratifiedKFold,
    TimeSeriesSplit,
)
from sklearn.utils import check_random_state

from .core import Dataset, Plan
from .core._arguments import Integers, integers, label_ids

DEFAULT_FOLDS = 5
LEAVE_ONE_OUT = LeaveOneOut()


class _Shuffler(threading.local):
    """Seeding a RandomState is many times cheaper than making one."""

    def __init__(self) -> None:
        self.state = np.random.RandomState()

    def permutation(self, seed: Any, rows: int) -> Any:
        if not isinstance(seed, int):
            return check_random_state(seed).permutation(rows)
        self.state.seed(seed)
        return self.state.permutation(rows)


_shuffler = _Shuffler()


def is_fold_count(cv: Any) -> bool:
    return isinstance(cv, int | np.integer)


def contiguous_folds(cv: Any) -> int | None:
    """The number of folds, if `cv` means folds of consecutive rows."""
    if type(cv) is KFold and not cv.shuffle:
        return int(cv.n_splits)
    return int(cv) if is_fold_count(cv) else None


def contiguous_ids(folds: int, rows: int, start: int, stop: int) -> Integers:
    """KFold's fold ids for the rows from `start` to `stop`, out of `rows`."""
    if not 2 <= folds <= rows:
        raise ValueError(f"cannot split {rows} rows into {folds} folds")
    fold = np.arange(folds + 1)
    edges = fold * (rows // folds) + np.minimum(fold, rows % folds)
    return np.repeat(fold[:-1], np.diff(edges.clip(start, stop)))


def _is_id_array(cv: Any) -> bool:
    if isinstance(cv, list | tuple):
        return bool(cv) and np.isscalar(cv[0])
    return bool(getattr(cv, "ndim", None) == 1)


def fold_ids(cv: Any, rows: int, groups: Any = None) -> Integers | None:
    """Each row's fold, if `cv` is a partition that can be had without listing its splits."""
    if type(cv) is KFold and cv.shuffle:
        ids = np.empty(rows, np.int64)
        order = _shuffler.permutation(cv.random_state, rows)
        ids[order] = contiguous_ids(cv.n_splits, rows, 0, rows)
        return ids
    if type(cv) is PredefinedSplit and cv.test_fold.min() >= 0:
        return integers(cv.test_fold, "cv")
    if type(cv) is LeaveOneGroupOut and groups is not None:
        return np.unique(label_ids(groups, "groups"), return_inverse=True)[1]
    return integers(cv, "cv") if _is_id_array(cv) else None


def _generated_plan(cv: Any, groups: Any) -> Plan | None:
    """The plan, if the library can generate the same splits on any subset of the rows."""
    if groups is not None and is_fold_count(cv):
        return Plan.grouped_kfold(cv, groups)
    if (folds := contiguous_folds(cv)) is not None:
        return Plan.contiguous_kfold(folds)
    if type(cv) is LeaveOneOut:
        return Plan.leave_one_out()
    if type(cv) is TimeSeriesSplit and cv.max_train_size is None and cv.test_size is None:
        return Plan.time_ordered(cv.n_splits, cv.gap)
    return cv if isinstance(cv, Plan) else None


def draws_its_own_splits(cv: Any) -> bool:
    """Whether only the splitter itself can say how it would split a subset of the rows."""
    is_rule = hasattr(cv, "split") and not isinstance(cv, PredefinedSplit)
    return is_rule and _generated_plan(cv, None) is None


def _check_groups(cv: Any, groups: Any, rows: int) -> None:
    if len(groups) != rows:
        raise ValueError(f"groups has {len(groups)} entries, but there are {rows} rows")
    # Other splitters use the groups or warn, and the caller's own splits may be made from them.
    is_blind = isinstance(cv, Plan) and cv.kind not in ("grouped_kfold", "fold_ids", "explicit")
    if is_blind or type(cv) in (KFold, LeaveOneOut, TimeSeriesSplit):
        message = f"groups is ignored by {cv!r}; a number of folds as cv keeps each group together"
        warnings.warn(message, stacklevel=2)


def as_plan(cv: Any, dataset: Dataset, groups: Any = None) -> Plan:
    if dataset.row_count == 1:
        raise ValueError("cross-validation needs more than one sample")
    if cv is None:
        cv = DEFAULT_FOLDS
    elif cv is LEAVE_ONE_OUT and groups is not None:
        cv = LeaveOneGroupOut()
    if groups is not None:
        _check_groups(cv, groups, dataset.row_count)

    if (plan := _generated_plan(cv, groups)) is not None:
        return plan
    if (ids := fold_ids(cv, dataset.row_count, groups)) is not None:
        return Plan.fold_ids(ids)
    if isinstance(cv, str) or not (hasattr(cv, "split") or hasattr(cv, "__iter__")):
        raise ValueError(f"cv must be a fold count, a splitter, splits or fold ids, not {cv!r}")

    splits = cv.split(dataset.X, dataset.y, groups) if hasattr(cv, "split") else cv
    if type(cv) not in (GroupKFold, StratifiedKFold):
        return Plan.explicit(dataset.row_count, splits)
    ids = np.empty(dataset.row_count, np.int64)
    for fold, (_, test) in enumerate(splits):
        ids[test] = fold
    return Plan.fold_ids(ids)
