"""Nested errors and learning curves."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS, refit_error
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

import regfit

SHUFFLED = KFold(3, shuffle=True, random_state=0)
OLS = regfit.LinearRegression()


@pytest.mark.parametrize("outer", [KFold(7), ShuffleSplit(1, random_state=0)], ids=["kfold", "one"])
@pytest.mark.parametrize(
    "estimator",
    [
        regfit.Lasso(0.1, standardize=True),
        regfit.LassoCV(),
        regfit.LassoCV(alphas=ALPHAS, cv=SHUFFLED),
        regfit.LassoCV(alphas=ALPHAS, cv=TimeSeriesSplit(3), rule="one_se"),
        regfit.ElasticNetCV(alphas=ALPHAS, l1_ratio=[0.3, 0.9], cv=regfit.Plan.kfold(3, 1)),
        regfit.RidgeCV(),
        regfit.SequentialFeatureSelector(OLS, cv=4),
        regfit.SequentialFeatureSelector(regfit.RidgeCV(), direction="backward", cv=SHUFFLED),
        regfit.BestSubsetSelector(OLS, criterion="aic"),
        regfit.PolynomialRegressionCV(2),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_cv_error_equals_refits(data, weights, estimator, outer):
    splits = [(np.sort(train), test) for train, test in outer.split(data[0])]
    expected = refit_error(estimator, *data, splits, weights)
    actual = regfit.cv_error(estimator, *data, cv=outer, sample_weight=weights)
    assert actual == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("inner", [3, SHUFFLED], ids=["in C", "by refits"])
def test_report(data, inner):
    x, y = data
    estimator = regfit.SequentialFeatureSelector(OLS, cv=inner)
    report = regfit.cv_report(estimator, x, y, cv=4)
    splits = list(KFold(4).split(x))
    errors = [refit_error(estimator, x, y, [split]) for split in splits]
    assert_allclose(report.split_errors, [errors])
    assert report.standard_error == pytest.approx(np.std(errors, ddof=1) / 2)
    supports = [estimator.fit(x[train], y[train]).support_ for train, _ in splits]
    assert_allclose(report.feature_frequencies, np.mean(supports, axis=0))


def test_learning_curve_ends_at_the_cv_error(data):
    curve = regfit.cv_learning_curve(regfit.Ridge(), *data, train_sizes=[12, 40, 96], trials=3)
    assert curve.axis == "training_size"
    assert_array_equal(curve.positions, [12, 40, 96])
    assert curve.errors[-1] == pytest.approx(regfit.cv_error(regfit.Ridge(), *data))
    assert curve.training_errors[0] < curve.training_errors[-1] < curve.errors[0]
    assert len(regfit.cv_learning_curve(regfit.Ridge(), *data, train_sizes=4)) == 4
