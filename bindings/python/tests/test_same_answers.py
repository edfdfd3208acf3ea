"""Changing the import is the whole migration."""

import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS, TIGHT, assert_same_fit, regression
from sklearn import feature_selection, linear_model
from sklearn.exceptions import DataConversionWarning
from sklearn.model_selection import KFold

import regfit

MSE = "neg_mean_squared_error"
OLD = sklearn.__version__.startswith("1.2.")


def both(name, x, y, weights=None, **arguments):
    return [
        getattr(module, name)(**arguments).fit(x, y, sample_weight=weights)
        for module in (regfit, linear_model)
    ]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("intercept", [False, True])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("LinearRegression", {}),
        ("LinearRegression", {"positive": True}),
        ("Ridge", {"alpha": 7.0}),
        ("Lasso", {"alpha": 0.2, **TIGHT}),
        ("Lasso", {"alpha": 0.2, "positive": True, "selection": "random", **TIGHT}),
        ("ElasticNet", {"alpha": 0.3, "l1_ratio": 0.3, "precompute": False, **TIGHT}),
    ],
)
def test_fit(data, weights, name, arguments, intercept, weighted):
    x, y = data
    weights = weights if weighted else None
    ours, theirs = both(name, x, y, weights, fit_intercept=intercept, **arguments)
    assert_same_fit(ours, theirs)
    assert_allclose(ours.predict(x), theirs.predict(x), atol=1e-8)
    assert ours.score(x, y, weights) == pytest.approx(theirs.score(x, y, weights), rel=1e-9)


def test_wide_ols_has_the_least_norm():
    ours, theirs = both("LinearRegression", *regression(10, 25))
    assert_same_fit(ours, theirs)
    assert ours.rank_ == 9


def test_a_column_y_gives_columns(data):
    x, y = data
    with pytest.warns(DataConversionWarning):
        ours, theirs = both("LinearRegression", x, y[:, np.newaxis])
    assert (ours.coef_.shape, ours.intercept_.shape) == ((1, 8), (1,))
    assert_allclose(ours.predict(x), theirs.predict(x))


@pytest.mark.parametrize("cv", [None, 10, KFold(4, shuffle=True, random_state=2)], ids=str)
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("LassoCV", {}),
        ("LassoCV", {"positive": True, "fit_intercept": False}),
        ("ElasticNetCV", {"l1_ratio": 0.4}),
        ("ElasticNetCV", {"l1_ratio": [0.7, 0.2, 1.0]}),
    ],
)
def test_cv_on_a_given_grid(data, name, arguments, cv):
    ours, theirs = both(name, *data, alphas=list(ALPHAS[::-1]), cv=cv, **arguments, **TIGHT)
    assert ours.alpha_ == theirs.alpha_
    assert getattr(ours, "l1_ratio_", None) == getattr(theirs, "l1_ratio_", None)
    assert_array_equal(ours.alphas_, theirs.alphas_)
    assert_allclose(ours.mse_path_, theirs.mse_path_, rtol=1e-8)
    assert_allclose(ours.cv_error_, theirs.mse_path_.mean(axis=-1), rtol=1e-8)
    assert_same_fit(ours, theirs)


def test_weighted_cv(data, weights):
    ours, theirs = both("LassoCV", *data, weights, alphas=ALPHAS, **TIGHT)
    assert_allclose(ours.mse_path_, theirs.mse_path_, rtol=1e-8)


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5, [0.5, 0.9]])
def test_automatic_grid(data, l1_ratio):
    count = {"n_alphas" if OLD else "alphas": 30}
    ours, theirs = both("ElasticNetCV", *data, l1_ratio=l1_ratio, eps=1e-4, **count, **TIGHT)
    assert_allclose(ours.alphas_, theirs.alphas_, rtol=1e-10)
    assert_same_fit(ours, theirs)


def test_an_automatic_grid_extends_past_its_edge(data):
    ours = regfit.LassoCV(eps=0.5, alphas=10).fit(*data)
    assert len(ours.alphas_) == len(ours.cv_error_) == len(ours.mse_path_) > 10
    assert ours.alpha_ < 0.5 * ours.alphas_[0]


@pytest.mark.parametrize("weighted", [False, True])
def test_ridge_leave_one_out(data, weights, weighted):
    store, stored = (
        ("store_cv_values", "cv_values_") if OLD else ("store_cv_results", "cv_results_")
    )
    alphas = [3.0, 0.1, 100.0, 10.0]
    ours, theirs = both(
        "RidgeCV", *data, weights if weighted else None, alphas=alphas, **{store: True}
    )
    assert ours.alpha_ == theirs.alpha_
    assert_allclose(getattr(ours, stored), getattr(theirs, stored), rtol=1e-7)
    assert_array_equal(ours.alphas_, alphas)
    total_weight = weights.sum() if weighted else 120
    assert_allclose(ours.cv_error_, getattr(theirs, stored).sum(axis=0) / total_weight)
    assert_same_fit(ours, theirs)


@pytest.mark.parametrize("arguments", [{}, {"cv": 5, "scoring": MSE, "alphas": 100 * ALPHAS}])
def test_ridge_cv(data, arguments):
    ours, theirs = both("RidgeCV", *data, **arguments)
    assert ours.alpha_ == theirs.alpha_
    assert ours.best_score_ == pytest.approx(theirs.best_score_, rel=1e-9)
    assert_same_fit(ours, theirs)


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("lasso_path", {}),
        ("lasso_path", {"alphas": ALPHAS[::-1], "positive": True}),
        ("enet_path", {"l1_ratio": 0.3, "eps": 0.01}),
    ],
)
def test_path(data, name, arguments):
    ours = getattr(regfit, name)(*data, return_n_iter=True, **arguments, **TIGHT)
    theirs = getattr(linear_model, name)(*data, return_n_iter=True, **arguments, **TIGHT)
    assert [np.shape(part) for part in ours] == [np.shape(part) for part in theirs]
    assert_allclose(ours[0], theirs[0], rtol=1e-10)
    assert_allclose(ours[1], theirs[1], atol=1e-8)
    assert ours[2].max() <= 1e-7


@pytest.mark.parametrize("direction", ["forward", "backward"])
@pytest.mark.parametrize(
    ("name", "arguments", "count"),
    [
        ("LinearRegression", {}, 5),
        ("Ridge", {"alpha": 20.0}, 0.3),
        ("Lasso", {"alpha": 0.1, **TIGHT}, 3),
        ("RidgeCV", {}, 3),
    ],
)
def test_selection(data, name, arguments, count, direction):
    x, y = data
    settings = {"n_features_to_select": count, "direction": direction, "scoring": MSE, "cv": 3}
    ours = regfit.SequentialFeatureSelector(getattr(regfit, name)(**arguments), **settings)
    inner = getattr(linear_model, name)(**arguments)
    theirs = feature_selection.SequentialFeatureSelector(inner, **settings)
    assert_array_equal(ours.fit_transform(x, y), theirs.fit_transform(x, y))
    assert ours.n_features_to_select_ == theirs.n_features_to_select_
    kept = theirs.transform(x)
    assert_allclose(ours.predict(x), inner.fit(kept, y).predict(kept), atol=1e-8)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (regfit.RidgeCV(scoring="r2"), "pooled squared error"),
        (regfit.RidgeCV(cv=3, store_cv_results=True), "no cv"),
        (regfit.SequentialFeatureSelector(regfit.Ridge(), scoring="r2"), "pooled squared error"),
        (regfit.SequentialFeatureSelector(linear_model.Ridge()), "must be regfit's"),
        (regfit.SequentialFeatureSelector(regfit.Ridge(), direction="up"), "direction"),
        (regfit.SequentialFeatureSelector(regfit.Ridge(), n_features_to_select=9), "0 to 8"),
        (regfit.Lasso(alpha=-1), "lambda"),
        (regfit.Lasso(alpha="big"), "alpha"),
        (regfit.Lasso(fit_intercept="no"), "fit_intercept"),
        (regfit.Lasso(positive=True, bounds=(0, 1)), "not both"),
        (regfit.ElasticNet(l1_ratio=2), "l1"),
        (regfit.LassoCV(eps=0), "eps"),
        (regfit.LassoCV(alphas=[]), "alphas"),
        (regfit.LassoCV(cv=-2), "folds"),
        (regfit.LassoCV(cv=121), "121"),
        (regfit.LassoCV(cv="five"), "cv must be"),
        (regfit.LassoCV(rule="best"), "'one_se'"),
        (regfit.PolynomialRegression(2.5), "degree"),
        (regfit.PolynomialRegression(2, penalty="l3"), "penalty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments_are_named(data, estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*data)
