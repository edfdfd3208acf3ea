"""Python values in the forms that C takes. The library checks their ranges."""

import operator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


def count(value: Any, name: str) -> int:
    """An unsigned 64-bit integer. ctypes alone would wrap any other silently."""
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**64:
        raise ValueError(f"{name} must be a non-negative integer, not {value!r}")
    return operator.index(value)


def real(value: Any, name: str) -> float:
    if not isinstance(value, float | int | Real):
        raise ValueError(f"{name} must be a number, not {value!r}")
    return float(value)


def flag(value: Any, name: str) -> bool:
    if value not in (False, True):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def floats(values: ArrayLike, name: str) -> Floats:
    """A contiguous vector; a single number counts as a vector of one."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiub" or array.ndim > 1 or array.size == 0:
        raise ValueError(f"{name} must be one or more numbers, not {values!r}")
    return np.ascontiguousarray(array, np.float64)


def integers(values: ArrayLike, name: str) -> Integers:
    array = np.asarray(values)
    whole = array.dtype.kind in "iu" or (array.dtype.kind == "f" and (array % 1 == 0).all())
    if array.ndim != 1 or not whole:
        raise ValueError(f"{name} must be a one-dimensional array of integers")
    return np.ascontiguousarray(array, np.int64)


def sizes(values: ArrayLike, name: str) -> NDArray[np.uintp]:
    array = integers(values, name)
    if array.size and array.min() < 0:
        raise ValueError(f"{name} must not be negative, but holds {array.min()}")
    return array.astype(np.intp, copy=False).view(np.uintp)


def label_ids(labels: ArrayLike, name: str) -> Integers:
    """One integer for each label, equal where the labels are."""
    array = np.asarray(labels)
    if array.ndim == 1 and array.dtype.kind not in "iu":
        array = np.unique(array, return_inverse=True)[1]
    return integers(array, name)


def data(array: NDArray[Any] | None) -> int | None:
    """The address of an array, which the caller must keep alive during the call."""
    return None if array is None else array.ctypes.data
