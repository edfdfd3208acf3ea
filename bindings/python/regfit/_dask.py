"""Dask arrays and data frames, reduced to one stream by a tree of merges.

Dask is optional, so it is imported only once a collection has arrived.
"""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from ._splitters import contiguous_folds, contiguous_ids, fold_ids
from .core import Context, Dataset, Model, Stream, UnsupportedError
from .core._arrays import column_names

# Streams merged by one task: few enough to keep its memory small, enough to keep the tree low.
_FAN_IN = 8


def is_collection(X: Any) -> bool:
    return hasattr(type(X), "__dask_graph__") and hasattr(type(X), "to_delayed")


def _is_array(collection: Any) -> bool:
    return hasattr(type(collection), "numblocks")


def columns_of(X: Any) -> tuple[int, Sequence[str] | None]:
    """The number of columns and their names, known without reading any rows."""
    if X.ndim != 2:
        raise ValueError(f"X must have two dimensions, not {X.ndim}")
    return int(X.shape[1] if _is_array(X) else len(X.columns)), column_names(X)


def dask_stream(X: Any, y: Any, sample_weight: Any = None, cv: Any = None) -> Stream:
    """Summarises a Dask array or data frame, with the folds that `cv` would give in memory.

    `cv` is None for no folds, a fold count, KFold, PredefinedSplit or an array of fold ids.
    """
    import dask

    columns, names = columns_of(X)
    lazy_ids = cv if is_collection(cv) else None
    (x_blocks, y_blocks, weight_blocks, id_blocks), lengths = _aligned(
        X, y, sample_weight, lazy_ids
    )
    if cv is None:
        folds = 1
    elif lazy_ids is not None:
        folds = int(lazy_ids.max().compute()) + 1
    else:
        folds, id_blocks = _fold_blocks(cv, lengths or _count_rows(y_blocks))

    summarise = dask.delayed(partial(_summarise, columns, names, folds), name="regfit-summarise")
    blocks = enumerate(zip(x_blocks, y_blocks, weight_blocks, id_blocks, strict=True))
    level = [summarise(number, *block) for number, block in blocks]
    while len(level) > 1:
        starts = range(0, len(level), _FAN_IN)
        level = [dask.delayed(_merge)(*level[start : start + _FAN_IN]) for start in starts]
    stream: Stream = level[0].compute()
    return stream


def compute(*collections: Any) -> tuple[Any, ...]:
    import dask

    return tuple(dask.compute(*collections))


def _lengths(collection: Any) -> tuple[int, ...] | None:
    known = _is_array(collection) and not np.isnan(collection.shape[0])
    return collection.chunks[0] if known else None


def _blocks(collection: Any) -> list[Any]:
    # Optimising X and y separately would rename their shared tasks, and read the source twice.
    if _is_array(collection) and collection.ndim == 2:
        collection = collection.rechunk({1: -1})
    blocks = collection.to_delayed(optimize_graph=False)
    return list(blocks.ravel() if _is_array(collection) else blocks)


def _count_rows(blocks: list[Any]) -> tuple[int, ...]:
    # Not map_partitions(len): Dask's optimiser may answer that for differently cut partitions.
    return compute(*(block.shape[0] for block in blocks))


def _as_array(values: Any) -> Any:
    """A Dask array whose blocks have known lengths."""
    import dask.array

    if not is_collection(values):
        return dask.array.from_array(np.asarray(values), name=False)
    if _lengths(values) is not None:
        return values
    blocks = [dask.delayed(np.asarray)(block, np.float64) for block in _blocks(values)]
    shapes = compute(*(block.shape for block in blocks))
    pairs = zip(blocks, shapes, strict=True)
    return dask.array.concatenate([dask.array.from_delayed(*pair, np.float64) for pair in pairs])


def _aligned(X: Any, *others: Any) -> tuple[list[list[Any]], tuple[int, ...] | None]:
    """The blocks of X, then matching blocks of each of the others; and their lengths if known."""
    x_blocks, lengths = _blocks(X), _lengths(X)
    aligned = [x_blocks]
    for other in others:
        if other is None or np.isscalar(other):
            aligned.append([other] * len(x_blocks))
        elif _lengths(X) is None and _partitioned_alike(other, len(x_blocks)):
            aligned.append(_blocks(other))
        else:
            lengths = lengths or _count_rows(x_blocks)
            array = _as_array(other)
            if array.shape[:1] != (sum(lengths),):
                raise ValueError(
                    f"X has {sum(lengths)} rows, but y, the weights or the fold ids have shape "
                    f"{array.shape}"
                )
            aligned.append(_blocks(array.rechunk({0: lengths})))
    return aligned, lengths


def _partitioned_alike(other: Any, block_count: int) -> bool:
    """Whether its blocks pair up with those of X. Each task checks that their lengths do."""
    if not is_collection(other) or _lengths(other) is not None:
        return False
    return bool((other.numblocks[0] if _is_array(other) else other.npartitions) == block_count)


def _fold_blocks(cv: Any, lengths: tuple[int, ...]) -> tuple[int, list[Any]]:
    """The number of folds, and the fold ids of each block."""
    import dask

    edges = list(accumulate(lengths, initial=0))
    rows, spans = edges[-1], list(pairwise(edges))
    if (folds := contiguous_folds(cv)) is not None:
        contiguous_ids(folds, rows, 0, 0)  # refuses a bad count before any work is sent out
        return folds, [dask.delayed(contiguous_ids)(folds, rows, *span) for span in spans]
    if (ids := fold_ids(cv, rows)) is None:
        raise UnsupportedError(
            f"cv={cv!r} needs the rows in memory; with Dask, cv must be a number of folds, KFold, "
            "PredefinedSplit or an array of fold ids"
        )
    if ids.size != rows or ids.min() < 0:
        raise ValueError(f"cv must hold a fold id of 0 or more for each of the {rows} rows of X")
    distinct, ids = np.unique(ids, return_inverse=True)
    return len(distinct), [ids[start:stop] for start, stop in spans]


def _summarise(
    columns: int, names: Any, folds: int, number: int, X: Any, y: Any, weights: Any, ids: Any
) -> Stream:
    stream = Stream(columns, folds)
    if X.shape[0] == 0 and len(y) == 0:
        return stream
    try:
        with Context(threads=1):  # Dask already runs a task on each CPU
            stream.add(Dataset(X, y, weights, names), fold_ids=ids)
    except ValueError as error:
        raise type(error)(f"in block {number}: {error}") from None
    return stream


def _merge(*streams: Stream) -> Stream:
    # A new stream, because a task that is run again must find its inputs unchanged.
    total = Stream(streams[0].column_count, streams[0].fold_count)
    for stream in streams:
        total.merge(stream)
    return total


def _check_columns(model: Model, X: Any) -> None:
    columns, names = columns_of(X)
    if columns != model.input_count:
        raise ValueError(f"X has {columns} columns, but the model takes {model.input_count}")
    if names is not None and model.input_names not in (None, tuple(names)):
        raise ValueError(f"X has the columns {names}, but the model takes {model.input_names}")


def _predict_block(model: Model, block: Any) -> Any:
    with Context(threads=1):
        return model.predict(block) if block.shape[0] else np.empty(0)


def _predict_partition(model: Model, frame: Any) -> Any:
    import pandas

    return pandas.Series(_predict_block(model, frame), frame.index, name="prediction")


def predict(model: Model, X: Any) -> Any:
    _check_columns(model, X)
    if _is_array(X):
        rows = X.rechunk({1: -1})
        return rows.map_blocks(partial(_predict_block, model), drop_axis=1, meta=np.empty(0))
    return X.map_partitions(partial(_predict_partition, model), meta=("prediction", "float64"))


def take_columns(model: Model, X: Any, columns: Any) -> Any:
    _check_columns(model, X)
    return X[:, columns] if _is_array(X) else X[list(X.columns[columns])]
