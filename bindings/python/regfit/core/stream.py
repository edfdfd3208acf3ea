"""A summary of any number of rows, fold by fold."""

import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import Integers, count, data, integers
from ._context import call, create, saved_bytes
from ._handle import Handle
from ._library import lib
from .dataset import as_dataset


class Stream:
    """Takes blocks of rows, in memory that does not depend on how many there are.

    A Spec fits a stream as it does a Dataset, and cross-validates over the stream's folds.
    """

    def __init__(self, columns: int, folds: int = 1) -> None:
        shape = count(columns, "columns"), count(folds, "folds")
        self._own(create("regfit_stream", lib.regfit_stream_new, *shape))

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Stream":
        """Reads a stream saved by `to_bytes` or by a C program."""
        buffer = bytes(memoryview(saved))
        stream = cls.__new__(cls)
        stream._own(create("regfit_stream", lib.regfit_stream_load, buffer, len(buffer)))
        return stream

    def to_bytes(self) -> bytes:
        with self._lock:
            return saved_bytes(lib.regfit_stream_save, self._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        shape = f"{self.row_count} rows, {self.column_count} columns, {self.fold_count} folds"
        return f"<regfit.Stream: {shape}>"

    @property
    def row_count(self) -> int:
        """The rows of positive weight added so far."""
        with self._lock:
            return int(lib.regfit_stream_row_count(self._handle))

    @property
    def column_count(self) -> int:
        with self._lock:
            return int(lib.regfit_stream_column_count(self._handle))

    @property
    def fold_count(self) -> int:
        with self._lock:
            return int(lib.regfit_stream_fold_count(self._handle))

    def add(
        self, X: Any, y: Any = None, weights: Any = None, fold_ids: ArrayLike | None = None
    ) -> None:
        """Adds rows, each to the fold with its id. A rejected block changes nothing."""
        block = as_dataset(X, y, weights)
        ids = None if fold_ids is None else integers(fold_ids, "fold_ids")
        if ids is not None and ids.size != block.row_count:
            raise ValueError(f"X has {block.row_count} rows, but there are {ids.size} fold ids")
        with self._lock:
            call(lib.regfit_stream_add, self._handle, block._handle, data(ids))

    def assign_folds(self, first_row: int, rows: int, seed: int = 0) -> Integers:
        """Balanced random fold ids, which depend only on the seed and each row's number."""
        ids = np.empty(count(rows, "rows"), np.int64)
        arguments = count(seed, "seed"), count(first_row, "first_row"), ids.size, data(ids)
        with self._lock:
            call(lib.regfit_stream_assign_folds, self._handle, *arguments)
        return ids

    def merge(self, other: "Stream") -> None:
        """Adds the rows of a stream with the same columns and folds."""
        first, second = sorted([self._lock, other._lock], key=id)  # one order, so no deadlock
        with first, second:
            call(lib.regfit_stream_merge, self._handle, other._handle)

    def _own(self, handle: Handle) -> None:
        self._handle = handle
        self._lock = threading.RLock()  # calls release the GIL, and this handle is mutable

    def _snapshot(self) -> Handle:
        with self._lock:
            return create("regfit_dataset", lib.regfit_dataset_new_stream, self._handle)
