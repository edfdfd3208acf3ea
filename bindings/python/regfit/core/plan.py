"""Rules that split rows into training and test sets."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import count, data, integers, label_ids, real, sizes
from ._context import call, create
from ._library import lib

Rows = NDArray[np.intp]


class Plan:
    """A resampling rule, made by one of the class methods. It is also a scikit-learn splitter.

    Applied to a subset of the rows, as in nested cross-validation, a generated plan starts afresh
    on that subset, while fold ids and explicit splits keep the rows that are in it.
    """

    def __init__(self, kind: str, *arguments: Any) -> None:
        self.kind = kind
        self._arguments = arguments
        c_arguments = [data(a) if isinstance(a, np.ndarray) else a for a in arguments]
        self._handle = create("regfit_plan", getattr(lib, f"regfit_plan_new_{kind}"), *c_arguments)

    @classmethod
    def holdout(cls, test_fraction: float, seed: int = 0) -> "Plan":
        """One split that tests on a random fraction of the rows."""
        fraction = real(test_fraction, "test_fraction")
        return cls("holdout", fraction, count(seed, "seed"))

    @classmethod
    def kfold(cls, folds: int, seed: int = 0) -> "Plan":
        """Shuffled folds."""
        return cls("kfold", count(folds, "folds"), count(seed, "seed"))

    @classmethod
    def repeated_kfold(cls, folds: int, repeats: int, seed: int = 0) -> "Plan":
        """Shuffled folds, `repeats` times over."""
        arguments = count(folds, "folds"), count(repeats, "repeats"), count(seed, "seed")
        return cls("repeated_kfold", *arguments)

    @classmethod
    def contiguous_kfold(cls, folds: int) -> "Plan":
        """Folds of consecutive rows, as scikit-learn's KFold makes them."""
        return cls("contiguous_kfold", count(folds, "folds"))

    @classmethod
    def grouped_kfold(cls, folds: int, groups: ArrayLike, seed: int = 0) -> "Plan":
        """Folds that keep rows with the same label together."""
        ids = label_ids(groups, "groups")
        arguments = count(folds, "folds"), ids, ids.size, count(seed, "seed")
        return cls("grouped_kfold", *arguments)

    @classmethod
    def leave_one_out(cls) -> "Plan":
        """Each row is a test set."""
        return cls("leave_one_out")

    @classmethod
    def fold_ids(cls, ids: ArrayLike) -> "Plan":
        """Each distinct id, in ascending order, is a test set."""
        array = integers(ids, "fold ids")
        return cls("fold_ids", array, array.size)

    @classmethod
    def time_ordered(cls, splits: int, gap: int = 0) -> "Plan":
        """Each test set trains on the rows before it, but for the `gap` nearest."""
        arguments = count(splits, "splits"), count(gap, "gap")
        return cls("time_ordered", *arguments)

    @classmethod
    def explicit(cls, rows: int, splits: Iterable[tuple[ArrayLike, ArrayLike]]) -> "Plan":
        """The caller's own (train, test) pairs of row numbers or boolean masks."""
        rows = count(rows, "rows")
        pairs = [(_row_numbers(train, rows), _row_numbers(test, rows)) for train, test in splits]
        if not pairs:
            raise ValueError("there are no splits; a generator of splits can be used only once")
        train, test = zip(*pairs, strict=True)
        arguments = rows, len(pairs), *_joined(train), *_joined(test)
        return cls("explicit", *arguments)

    def split_count(self, rows: int) -> int:
        """How many splits the plan makes of this many rows."""
        result = ctypes.c_size_t()
        call(lib.regfit_plan_split_count, self._handle, count(rows, "rows"), ctypes.byref(result))
        return result.value

    def splits(self, rows: int) -> Iterator[tuple[Rows, Rows]]:
        """The training and test rows of each split."""
        train_size, test_size = ctypes.c_size_t(), ctypes.c_size_t()
        train_out, test_out = ctypes.byref(train_size), ctypes.byref(test_size)
        for split in range(self.split_count(rows)):
            which = self._handle, rows, split
            call(lib.regfit_plan_split, *which, None, train_out, None, test_out)
            train, test = np.empty(train_size.value, np.intp), np.empty(test_size.value, np.intp)
            call(lib.regfit_plan_split, *which, data(train), train_out, data(test), test_out)
            yield train, test

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[Rows, Rows]]:
        """`splits`, in the form that scikit-learn calls."""
        return self.splits(_row_count(X))

    def get_n_splits(self, X: Any, y: Any = None, groups: Any = None) -> int:
        """`split_count`, in the form that scikit-learn calls."""
        return self.split_count(_row_count(X))

    def __repr__(self) -> str:
        arguments = self._arguments
        has_arrays = any(isinstance(argument, np.ndarray) for argument in arguments)
        return f"Plan.{self.kind}({'...' if has_arrays else ', '.join(map(repr, arguments))})"

    def __deepcopy__(self, _: object) -> "Plan":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Plan, (self.kind, *self._arguments)


def _row_count(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def _row_numbers(index: ArrayLike, rows: int) -> NDArray[np.int64]:
    array = np.asarray(index)
    if array.dtype == np.bool_ and array.shape == (rows,):
        array = np.flatnonzero(array)
    return integers(array, "each side of a split")


def _joined(parts: tuple[NDArray[np.int64], ...]) -> tuple[NDArray[np.uintp], NDArray[np.uintp]]:
    offsets = np.cumsum([0, *map(len, parts)], dtype=np.uintp)
    return offsets, sizes(np.concatenate(parts), "row numbers")
