"""Specs for a given input, on the grids of the workloads. Ridge is on the sum scale."""

from dataclasses import replace

import numpy as np

from regfit import Spec
from workloads import lasso_grid, ridge_grid


def ols(data):
    return Spec("ols")


def ridge(data):
    """The sparse workload's columns have norm 1, where the dense one's have variance 1."""
    return Spec("ridge", grid=ridge_grid(data.x) / (len(data.y) if data.is_sparse else 1))


def lasso(data):
    return Spec("lasso", lambda_scale="mean", grid=lasso_grid(data.x, data.y))


def elastic_net(data):
    grid = lasso_grid(data.x, data.y, 0.5)
    return Spec("elastic_net", lambda_scale="mean", l1_ratios=0.5, grid=grid)


def having(make_spec, **fields):
    return lambda data: replace(make_spec(data), **fields)


def standardized(make_spec):
    """Scales the grid too, which would otherwise miss the path of sparse columns."""

    def spec(data):
        plain = make_spec(data)
        growth = np.sqrt(len(data.y)) if data.is_sparse else 1
        return replace(plain, standardize=True, grid=plain.grid * growth)

    return spec


def one_lambda(make_spec):
    """Fixes lambda at the middle of the grid."""

    def spec(data):
        whole = make_spec(data)
        return replace(whole, grid=None, lambda_=whole.grid[len(whole.grid) // 2])

    return spec


def bounded(make_spec, lower=-0.5, upper=0.5):
    def spec(data):
        ones = np.ones(data.x.shape[1])
        return replace(make_spec(data), bounds=(lower * ones, upper * ones))

    return spec


def with_factors(make_spec):
    """From 0 to 2: glmnet rescales factors to a mean of 1, which leaves these alone."""
    return lambda data: replace(make_spec(data), penalty_factors=np.linspace(0, 2, data.x.shape[1]))
