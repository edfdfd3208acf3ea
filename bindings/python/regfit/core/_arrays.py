"""The caller's X, y and weights as float64 arrays, copied only where their type demands it.

Values are not scanned here: the library checks them as it reads them.
"""

import inspect
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.exceptions import DataConversionWarning
from sklearn.utils import check_array

from ._arguments import Floats

_FLOAT64 = np.dtype(np.float64)

# scikit-learn 1.6 renamed this argument.
_RENAMED = "ensure_all_finite" in inspect.signature(check_array).parameters
_NO_SCAN = {"ensure_all_finite" if _RENAMED else "force_all_finite": False}


def _is_real(dtype: object) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "fiub"


def _is_pandas(values: Any) -> bool:
    return hasattr(type(values), "iloc")


def _holds_real_numbers(values: Any) -> bool:
    if _is_pandas(values) and values.ndim == 2:
        return all(map(_is_real, set(values.dtypes.values)))
    return _is_real(getattr(values, "dtype", None)) and not sparse.issparse(values)


def _dense(values: Any, name: str, dimensions: int) -> Floats:
    array: Floats
    if type(values) is np.ndarray and values.dtype == _FLOAT64:
        array = values
    elif isinstance(values, np.ma.MaskedArray):
        array = np.where(values.mask, np.nan, values.data.astype(np.float64))
    elif _holds_real_numbers(values):
        array = np.asarray(values.values if _is_pandas(values) else values, np.float64)
    else:
        array = check_array(values, dtype=np.float64, ensure_2d=False, input_name=name, **_NO_SCAN)
    if array.size == 0 or array.ndim < dimensions or array.ndim > 2:
        check_array(array, ensure_2d=dimensions == 2, input_name=name, **_NO_SCAN)  # says why
    return array if array.flags.aligned else array.copy()


def _compressed(matrix: Any) -> Any:
    if matrix.ndim != 2 or 0 in matrix.shape or not _is_real(matrix.dtype):
        check_array(matrix, accept_sparse=True, input_name="X", **_NO_SCAN)  # says why
    return matrix if matrix.format in ("csc", "csr") else matrix.astype(np.float64).tocsc()


def as_matrix(X: Any) -> Any:
    """A two-dimensional float64 array in any layout, or a CSC or CSR matrix."""
    if type(X) is not np.ndarray and sparse.issparse(X):
        return _compressed(X)
    return _dense(X, "X", 2)


def _one_for_each_row(array: Floats, rows: int, name: str) -> Floats:
    if array.shape != (rows,):
        raise ValueError(f"X has {rows} rows, but {name} has shape {array.shape}")
    return np.ascontiguousarray(array)


def as_target(y: Any, rows: int) -> Floats:
    array = _dense(y, "y", 1)
    if array.ndim == 2:
        if array.shape[1] != 1:
            raise ValueError(f"y must be one column, but has {array.shape[1]}; fit each by itself")
        message = "A column-vector y was passed when a 1d array was expected; use y.ravel()"
        warnings.warn(message, DataConversionWarning, stacklevel=2)
        array = array[:, 0]
    return _one_for_each_row(array, rows, "y")


def as_weights(weights: Any, rows: int) -> Floats:
    if isinstance(weights, float | int | np.number):
        return np.full(rows, weights, np.float64)
    return _one_for_each_row(_dense(weights, "sample_weight", 1), rows, "sample_weight")


def column_names(X: Any) -> Sequence[str] | None:
    """A data frame's column names, if they are text."""
    columns = getattr(X, "columns", None)
    if columns is None:
        return None
    names = columns.tolist() if hasattr(columns, "tolist") else list(columns)
    are_text = [isinstance(name, str) for name in names]
    if any(are_text) and not all(are_text):
        raise TypeError("column names must all be strings, or none of them; X has both kinds")
    return names if any(are_text) else None
