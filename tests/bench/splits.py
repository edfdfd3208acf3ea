"""Splits as (train, test) row numbers. A `train` of None stands for all the other rows."""

import numpy as np


def of_fold_ids(ids):
    order = np.argsort(ids, kind="stable")
    return [(None, test) for test in np.split(order, np.cumsum(np.bincount(ids))[:-1])]


def of_plan(plan, rows):
    if plan.kind == "leave_one_out":
        return of_fold_ids(np.arange(rows))
    return list(plan.splits(rows))


def spelled_out(split, rows):
    train, test = split
    return np.delete(np.arange(rows), test) if train is None else train, test


def as_fold_ids(splits, rows):
    """Each row's fold, or None if the splits are not those of K-fold."""
    tests = [test for _, test in splits]
    is_whole = all(train is None or len(train) + len(test) == rows for train, test in splits)
    if not is_whole or sum(map(len, tests)) != rows:
        return None
    ids = np.empty(rows, int)
    ids[np.concatenate(tests)] = np.repeat(np.arange(len(tests)), list(map(len, tests)))
    return ids
