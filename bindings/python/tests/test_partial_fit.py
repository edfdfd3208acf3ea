"""Blocks of rows give the fit to all of them."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS, assert_same_fit
from scipy import sparse
from sklearn.base import clone

import regfit

BLOCKS = np.split(np.arange(120), [1, 3, 50])


@pytest.mark.parametrize(
    "estimator",
    [
        regfit.LinearRegression(),
        regfit.Ridge(5.0, standardize=True),
        regfit.ElasticNet(0.1),
        regfit.LassoCV(alphas=ALPHAS),
        regfit.RidgeCV(cv=5),
        regfit.SequentialFeatureSelector(regfit.LinearRegression()),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_blocks_equal_one_fit(data, weights, estimator):
    x, y = data
    streamed, whole = clone(estimator), clone(estimator)
    for form, rows in zip([np.array, list, sparse.csr_matrix, np.array], BLOCKS, strict=True):
        streamed.partial_fit(form(x[rows]), y[rows], weights[rows])
        streamed = pickle.loads(pickle.dumps(streamed))
    if hasattr(whole, "cv"):
        whole.cv = regfit.Stream(8, 5).assign_folds(0, 120)
    assert_same_fit(streamed, whole.fit(x, y, weights))
    for name in "stderr_", "cv_error_", "order_":
        assert_allclose(getattr(streamed, name, 0), getattr(whole, name, 0), rtol=1e-9)


def test_results_follow_each_block_and_survive_a_bad_one(data):
    x, y = data
    ids = np.arange(120) % 3
    streamed = regfit.LassoCV(alphas=ALPHAS, cv=3)
    for stop in 60, 120:
        rows = slice(stop - 60, stop)
        streamed.partial_fit(x[rows], y[rows], fold_ids=ids[rows])
        with pytest.raises(ValueError, match="NaN"):
            streamed.partial_fit(x, np.append(y[1:], np.nan))
        expected = regfit.LassoCV(alphas=ALPHAS, cv=ids[:stop]).fit(x[:stop], y[:stop])
        assert_allclose(streamed.mse_path_, expected.mse_path_, rtol=1e-9)
    with pytest.raises(ValueError, match="3 folds"):
        streamed.set_params(cv=4).partial_fit(x, y)


def test_partial_fit_is_absent_where_it_could_not_be_exact(data):
    assert not hasattr(regfit.Ridge().fit(*data), "partial_fit")
    assert not hasattr(regfit.RidgeCV(), "partial_fit")
    assert not hasattr(regfit.PolynomialRegression(2), "partial_fit")
    assert not hasattr(regfit.SequentialFeatureSelector(regfit.LassoCV()), "partial_fit")


def test_streams_merge_and_travel(data):
    x, y = data
    total, ids = regfit.Stream(8, folds=3), np.arange(120) % 3
    for rows in BLOCKS:
        part = regfit.Stream(8, folds=3)
        part.add(x[rows], y[rows], fold_ids=ids[rows])
        total.merge(regfit.Stream.from_bytes(part.to_bytes()))
    assert (total.row_count, total.column_count, total.fold_count) == (120, 8, 3)
    assert_array_equal(total.assign_folds(7, 9, seed=1), total.assign_folds(0, 16, seed=1)[7:])
    spec = regfit.Spec("ridge", lambda_=2.0)
    assert spec.cv_error(total).error == pytest.approx(
        regfit.cv_error(regfit.Ridge(2.0), x, y, ids)
    )
    with pytest.raises(regfit.UnsupportedError):
        spec.cv_error(total, regfit.Plan.leave_one_out())
    with pytest.raises(ValueError, match="3 fold ids"):
        total.add(x, y, fold_ids=[0, 1, 2])
