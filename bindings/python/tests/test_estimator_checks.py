"""scikit-learn's own checks of its conventions, and its meta-estimators around ours."""

import inspect

import numpy as np
import pytest
from problems import ALPHAS, TIGHT, assert_same_fit
from sklearn import feature_selection, linear_model
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import regfit

ESTIMATORS = [
    regfit.LinearRegression(),
    regfit.Ridge(),
    regfit.Lasso(),
    regfit.ElasticNet(),
    regfit.RidgeCV(),
    regfit.RidgeCV(cv=3),
    regfit.LassoCV(),
    regfit.ElasticNetCV(),
    regfit.ElasticNetCV(l1_ratio=(0.5, 1.0)),
    regfit.SequentialFeatureSelector(regfit.LinearRegression()),
    regfit.SequentialFeatureSelector(regfit.Ridge(), direction="backward"),
    regfit.BestSubsetSelector(regfit.LinearRegression(), n_features_to_select=1),
    regfit.PolynomialRegression(2),
    regfit.PolynomialRegressionCV(2),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=repr)
def test_check_estimator(estimator):
    estimator_checks.check_estimator(estimator)
    estimator_checks.check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


@pytest.mark.parametrize("name", sorted({type(estimator).__name__ for estimator in ESTIMATORS}))
def test_takes_every_argument_of_its_namesake(name):
    theirs = getattr(linear_model, name, None) or getattr(feature_selection, name, None)
    ours = inspect.signature(getattr(regfit, name)).parameters
    assert "verbose" in ours
    for argument, parameter in inspect.signature(theirs or object).parameters.items():
        assert ours[argument].kind == parameter.kind
        # The two releases spell the default grid and feature count differently.
        if argument != "n_features_to_select" and (argument, parameter.default) != ("alphas", 100):
            assert ours[argument].default == parameter.default, argument


def test_grid_search_over_a_pipeline(data):
    def search(lasso):
        return GridSearchCV(make_pipeline(StandardScaler(), lasso), {"lasso__alpha": ALPHAS[::3]})

    ours, theirs = search(regfit.Lasso()).fit(*data), search(linear_model.Lasso(**TIGHT)).fit(*data)
    assert ours.best_params_ == theirs.best_params_
    assert ours.best_score_ == pytest.approx(theirs.best_score_, rel=1e-9)


def test_selector_is_a_pipeline_step(data):
    x, y = data
    selector = regfit.SequentialFeatureSelector(regfit.LinearRegression(), n_features_to_select=3)
    pipeline = make_pipeline(selector, regfit.Ridge()).fit(x, y)
    assert_same_fit(pipeline[-1], linear_model.Ridge().fit(x[:, selector.support_], y))


def test_a_plan_is_a_splitter(data):
    plan = regfit.Plan.kfold(4, seed=3)
    scores = cross_val_score(linear_model.Ridge(), *data, cv=plan, scoring="neg_mean_squared_error")
    assert -np.mean(scores) == pytest.approx(regfit.cv_error(regfit.Ridge(), *data, cv=plan))
