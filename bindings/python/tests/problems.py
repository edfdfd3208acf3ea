"""Seeded data, and the slow obvious way to cross-validate."""

from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from sklearn.base import clone

ROOT = Path(__file__).resolve().parents[3]
ALPHAS = np.geomspace(2, 0.002, 13)
TIGHT = {"tol": 1e-13, "max_iter": 100_000}


def regression(rows, columns, seed=0):
    """Correlated, shifted columns in unequal units, of which every second one matters."""
    rng = np.random.default_rng(seed)
    x = rng.standard_normal((rows, columns)) + 0.6 * rng.standard_normal((rows, 1))
    x = x * rng.uniform(0.5, 2, columns) + rng.uniform(-2, 2, columns)
    beta = rng.uniform(0.5, 2, columns) * rng.choice([-1, 1], columns)
    beta[1::2] = 0
    return x, 3 + x @ beta + 1.5 * rng.standard_normal(rows)


def refit_error(estimator, x, y, splits, weights=None):
    total = total_weight = 0
    for train, test in splits:
        extra = {} if weights is None else {"sample_weight": weights[train]}
        residuals = y[test] - clone(estimator).fit(x[train], y[train], **extra).predict(x[test])
        held_out = np.ones(len(test)) if weights is None else weights[test]
        total += held_out @ residuals**2
        total_weight += held_out.sum()
    return total / total_weight


def assert_same_fit(actual, expected, tolerance=1e-9):
    assert_allclose(actual.coef_, expected.coef_, rtol=tolerance, atol=tolerance)
    assert_allclose(actual.intercept_, expected.intercept_, rtol=tolerance, atol=tolerance)
