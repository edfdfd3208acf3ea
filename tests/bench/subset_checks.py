"""Checks of feature selection, by solving afresh for each set of columns."""

import numpy as np

from checks import require, require_close, train_and_test

TIE = 2e-9  # the library's own, and as much again for rounding


def split_scorer(data, splits, penalty=0.0):
    """The pooled test error of OLS or ridge on a set of columns, for well-conditioned data."""
    grams = []
    for split in splits:
        train, test = (np.column_stack([part.x, part.y]) for part in train_and_test(data, split))
        mean = train.mean(axis=0)
        grams.append([rows.T @ rows for rows in (train - mean, test - mean)])
    train_grams, test_grams = np.swapaxes(grams, 0, 1)
    held_out = sum(len(test) for _, test in splits)

    def error(columns):
        used = (slice(None), *np.ix_([*columns, -1], [*columns, -1]))
        gram = train_grams[used]
        beta = np.linalg.solve(
            gram[:, :-1, :-1] + penalty * np.eye(len(columns)), gram[:, :-1, -1:]
        )
        direction = np.column_stack([beta[:, :, 0], -np.ones(len(splits))])
        return np.einsum("ki,kij,kj", direction, test_grams[used], direction) / held_out

    return error


def training_scorer(data):
    everything = np.arange(len(data.y))
    return split_scorer(data, [(everything, everything)])


def leave_one_out_scorer(data):
    def error(columns):
        basis = np.linalg.qr(np.column_stack([np.ones(len(data.y)), data.x[:, columns]]))[0]
        residual = data.y - basis @ (basis.T @ data.y)
        return np.mean((residual / (1 - np.sum(basis**2, axis=1))) ** 2)

    return error


def require_greedy(make_scorer, spec, data, order, errors, rivals):
    """Each step has the right error, and beats the columns of later steps and `rivals` others."""
    columns = np.arange(data.x.shape[1])
    forward = spec.search == "forward"
    others = np.random.default_rng(len(columns)).permutation(np.setdiff1d(columns, order))
    contenders = [*order, *others[:rivals]]
    kept = contenders if forward else [*order, *others]
    error_of = make_scorer(data.dense_columns(kept))  # so step k moves column k

    chosen = set() if forward else set(range(len(kept)))
    require_close("the starting error", errors[0], error_of(sorted(chosen)))
    for step in range(len(order)):
        scores = [error_of(sorted(chosen ^ {j})) for j in range(step, len(contenders))]
        require(scores[0] <= min(scores) * (1 + TIE), f"step {step + 1} missed a better column")
        require_close(f"the error at step {step + 1}", errors[step + 1], scores[0])
        chosen ^= {step}
    require(spec.size in (None, len(chosen)), f"the search ended at {len(chosen)} features")


def require_no_better_swap(data, subsets, errors):
    """Each subset has the right training error, and no exchange of one column lowers it."""
    error_of = training_scorer(data)
    for subset, error in zip(subsets, errors, strict=True):
        inside, outside = set(np.flatnonzero(subset)), np.flatnonzero(~subset)
        require_close(f"the error of size {len(inside)}", error, error_of(sorted(inside)))
        swaps = [error_of(sorted(inside ^ {old, new})) for old in inside for new in outside]
        require(error <= min(swaps, default=error) * (1 + TIE), f"size {len(inside)} is not best")
