"""What the selectors offer beyond scikit-learn's."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import refit_error
from sklearn import linear_model
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold

import regfit


def selector(**arguments):
    return regfit.SequentialFeatureSelector(regfit.LinearRegression(), **arguments)


def error_of(columns, x, y, weights=None):
    estimator = linear_model.LinearRegression() if columns else DummyRegressor()
    return refit_error(estimator, x[:, sorted(columns)], y, KFold(5).split(x), weights)


@pytest.mark.parametrize(("direction", "count"), [("forward", 8), ("backward", 0)])
def test_the_trace_equals_refits(data, weights, direction, count):
    fitted = selector(direction=direction, n_features_to_select=count).fit(*data, weights)
    start = set(range(8 - count))
    sets = [start ^ set(fitted.order_[:step]) for step in range(9)]
    assert_allclose(fitted.cv_error_, [error_of(each, *data, weights) for each in sets], rtol=1e-9)
    assert fitted.n_features_to_select_ == count


def test_stopping_rules(data):
    trace = selector(n_features_to_select=8).fit(*data).curve_
    gains = -np.diff(trace.errors)
    best = trace.errors.argmin()
    near_best = trace.errors <= trace.errors[best] + trace.standard_errors[best]
    for arguments, size in [
        ({}, np.argmax(gains <= 0)),
        ({"tol": 2.0}, np.argmax(gains < 2.0)),
        ({"n_features_to_select": "minimum"}, best),
        ({"n_features_to_select": "minimum", "size_limit": 2}, 2),
        ({"n_features_to_select": "one_se"}, np.argmax(near_best)),
    ]:
        fitted = selector(**arguments).fit(*data)
        assert_array_equal(fitted.order_, trace.order[:size])
        assert_array_equal(fitted.get_support(indices=True), np.sort(fitted.order_))
        assert_allclose(fitted.cv_error_, trace.errors[: size + 1])


def test_groups_and_forced_columns(data):
    frame = pd.DataFrame(data[0], columns=list("abcdefgh"))
    groups = ["pair", "pair", *"cdefgh"]
    arguments = {"feature_groups": groups, "forced_in": ["h"], "forced_out": [2, "e", "g"]}
    fitted = selector(n_features_to_select=2, **arguments).fit(frame, data[1])
    assert_array_equal(fitted.get_feature_names_out(), ["a", "b", "h"])
    assert_array_equal(fitted.order_, [0, 1])
    with pytest.raises(ValueError, match="'z'"):
        selector(forced_in="z").fit(frame, data[1])


def test_best_subset_by_bic(data):
    x, y = data

    def bic(columns):
        design = np.column_stack([np.ones(120), x[:, columns]])
        return 120 * np.log(np.linalg.lstsq(design, y, rcond=None)[1][0] / 120) + np.log(120) * (
            len(columns) + 1
        )

    best = min((list(c) for size in range(9) for c in combinations(range(8), size)), key=bic)
    fitted = regfit.BestSubsetSelector(regfit.LinearRegression(), criterion="bic").fit(x, y)
    assert_array_equal(fitted.get_support(indices=True), best)
    assert fitted.curve_.error == pytest.approx(bic(best))
    assert not hasattr(fitted, "cv_error_")
