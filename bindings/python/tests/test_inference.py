"""Standard errors and the rest of OLS inference, and polynomials."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import TIGHT, assert_same_fit, refit_error, regression
from scipy import stats
from sklearn import linear_model
from sklearn.model_selection import KFold
from sklearn.preprocessing import PolynomialFeatures

import regfit


def test_textbook_formulas(data, weights):
    x, y = data
    fitted = regfit.LinearRegression().fit(x, y, weights)
    model, design = fitted.model_, np.column_stack([np.ones(120), x])
    inverse = np.linalg.inv(design.T * weights @ design)
    beta = inverse @ design.T @ (weights * y)
    variance = weights @ (y - design @ beta) ** 2 / 111
    errors = np.sqrt(variance * np.diag(inverse))
    quantile, spread = stats.t.ppf(0.95, 111), np.sum(design @ inverse * design, axis=1)

    assert_allclose([fitted.intercept_stderr_, *fitted.stderr_], errors)
    assert_allclose(model.covariance(), variance * inverse, atol=1e-12)
    assert_allclose(model.coefficient_tests().t_values, beta / errors)
    assert_allclose(model.coefficient_tests().p_values, 2 * stats.t.sf(abs(beta / errors), 111))
    assert_allclose(model.coefficient_intervals(0.9).upper, beta + quantile * errors)
    assert_allclose(model.goodness_of_fit()[:3], [variance**0.5, 111, fitted.score(x, y, weights)])
    assert_allclose(model.leverage(x, weights), weights * spread)
    for interval, noise in ("confidence", 0), ("prediction", 1 / weights):
        lower = design @ beta - quantile * np.sqrt(variance * (spread + noise))
        assert_allclose(model.predict_intervals(x, interval, 0.9, weights).lower, lower)


@pytest.mark.parametrize(
    ("shape", "arguments", "weights", "reason"),
    [
        ((9, 8), {}, None, "degrees of freedom"),
        ((12, 8), {}, [1] * 9 + [0] * 3, "degrees of freedom"),
        ((400, 300), {}, None, "inference=True"),
        ((40, 8), {"positive": True}, None, "bounds"),
        ((40, 8), {"inference": False}, None, "inference is False"),
    ],
)
def test_absent_standard_errors_say_why(shape, arguments, weights, reason):
    x, y = regression(*shape)
    fitted = regfit.LinearRegression(**arguments).fit(x, y, weights)
    assert_same_fit(
        fitted, regfit.LinearRegression(**{**arguments, "inference": False}).fit(x, y, weights)
    )
    assert not hasattr(fitted, "stderr_")
    with pytest.raises(ValueError, match=reason):
        _ = fitted.stderr_


def test_inference_on_request():
    assert (regfit.LinearRegression(inference=True).fit(*regression(400, 300)).stderr_ > 0).all()
    with pytest.raises(regfit.UnsupportedError):
        regfit.LinearRegression(inference=True, positive=True).fit(*regression(40, 3))


@pytest.mark.parametrize(
    ("arguments", "peer"),
    [
        ({}, linear_model.LinearRegression()),
        ({"penalty": "ridge", "alpha": 3.0}, linear_model.Ridge(3.0)),
        ({"penalty": "lasso", "alpha": 0.1}, linear_model.Lasso(0.1, **TIGHT)),
        ({"penalty": "elastic_net", "alpha": 0.1}, linear_model.ElasticNet(0.1, **TIGHT)),
    ],
)
def test_polynomial_equals_expanded_features(arguments, peer):
    x, y = regression(80, 2)
    expand = PolynomialFeatures(3, include_bias=False).fit(x)
    ours = regfit.PolynomialRegression(3, **arguments).fit(x, y)
    assert_same_fit(ours, peer.fit(expand.transform(x), y), 1e-8)
    assert_array_equal(ours.powers_, expand.powers_)
    assert_allclose(ours.predict(x), peer.predict(expand.transform(x)), atol=1e-8)


def test_degree_is_chosen_from_refit_errors():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (60, 1))
    y = x[:, 0] ** 3 - x[:, 0] + 0.3 * rng.standard_normal(60)
    fitted = regfit.PolynomialRegressionCV(6, rule="one_se").fit(x, y)
    errors = [
        refit_error(regfit.PolynomialRegression(d), x, y, KFold(5).split(x)) for d in range(7)
    ]
    assert_allclose(fitted.cv_error_, errors, rtol=1e-9)
    assert fitted.degree_ == 3
    one_degree = regfit.PolynomialRegressionCV(3, min_degree=3, penalty="ridge", alphas=[0, 1e6])
    assert_allclose(one_degree.fit(x, y).cv_error_, errors[3:4], rtol=1e-9)
    powers = regfit.LinearRegression().fit(x ** [1, 2, 3], y)
    assert_allclose(regfit.PolynomialRegression(3).fit(x, y).stderr_, powers.stderr_)


def test_an_impossible_degree_is_refused():
    with pytest.raises(regfit.LimitError):
        regfit.PolynomialRegression(20).fit(*regression(5, 1000))
