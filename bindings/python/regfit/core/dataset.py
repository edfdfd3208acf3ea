"""A view of the caller's data."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._arguments import Floats, data
from ._arrays import as_matrix, as_target, as_weights, column_names
from ._context import call, create
from ._handle import Handle
from ._library import SPARSE_FORMAT, lib


class Dataset:
    """X with optional y, row weights and column names.

    X is an array, a list of rows, a data frame or a scipy sparse matrix. float64 arrays in any
    layout, and float64 CSC and CSR matrices, are borrowed: later changes to them show through.
    """

    def __init__(
        self, X: Any, y: Any = None, weights: Any = None, names: Sequence[str] | None = None
    ) -> None:
        self.X = as_matrix(X)
        self.row_count: int = self.X.shape[0]
        self.column_count: int = self.X.shape[1]
        self.y: Floats | None = None if y is None else as_target(y, self.row_count)
        self.weights: Floats | None = (
            None if weights is None else as_weights(weights, self.row_count)
        )
        self.names = column_names(X) if names is None else list(names)

        self._borrowed = [self.X, self.y, self.weights]
        self._handle = self._dense() if isinstance(self.X, np.ndarray) else self._sparse()
        if self.weights is not None:
            call(lib.regfit_dataset_set_weights, self._handle, data(self.weights))
        if self.names is not None:
            self._set_names(self.names)

    def __reduce__(self) -> tuple[Any, ...]:
        return Dataset, (self.X, self.y, self.weights, self.names)

    def _dense(self) -> Handle:
        row_stride, column_stride = self.X.strides
        layout = data(self.X), row_stride // 8, column_stride // 8
        return create(
            "regfit_dataset",
            lib.regfit_dataset_new,
            self.row_count,
            self.column_count,
            *layout,
            data(self.y),
        )

    def _sparse(self) -> Handle:
        matrix = self.X
        narrow = matrix.indices.dtype == matrix.indptr.dtype == np.int32
        index_type = "int32" if narrow else "int64"
        offsets = np.ascontiguousarray(matrix.indptr, index_type)
        indices = np.ascontiguousarray(matrix.indices, index_type)
        values = np.ascontiguousarray(matrix.data, np.float64)
        slices = self.row_count if matrix.format == "csr" else self.column_count
        if offsets.size != slices + 1 or indices.size != values.size:
            raise ValueError("the lengths of X.indptr, X.indices and X.data do not match its shape")
        self._borrowed += [offsets, indices, values]
        return create(
            "regfit_dataset",
            lib.regfit_dataset_new_sparse,
            self.row_count,
            self.column_count,
            SPARSE_FORMAT.value(f"{matrix.format}_{index_type}", "the sparse format"),
            data(offsets),
            data(indices),
            data(values),
            values.size,
            data(self.y),
        )

    def _set_names(self, names: Sequence[str]) -> None:
        if len(names) != self.column_count:
            raise ValueError(f"X has {self.column_count} columns, but there are {len(names)} names")
        encoded = "\0".join(names).encode(errors="surrogateescape").split(b"\0")
        if len(encoded) != len(names):
            raise ValueError("a column name holds a NUL character")
        call(lib.regfit_dataset_set_names, self._handle, (ctypes.c_char_p * len(names))(*encoded))


def as_dataset(X: Any, y: Any = None, weights: Any = None) -> Dataset:
    if not isinstance(X, Dataset):
        return Dataset(X, y, weights)
    if y is not None or weights is not None:
        raise ValueError("a Dataset brings its own y and weights")
    return X
