"""The library's hard cases, through the estimators. tests/cases/README.md has the tolerances."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ROOT
from sklearn.model_selection import LeaveOneOut

import regfit

FOLDER = ROOT / "tests/cases"
CASES = json.loads((FOLDER / "cases.json").read_text())


def estimator_for(case):
    options = {"fit_intercept": case["intercept"], "standardize": case["standardize"]}
    if case["model"] == "ols":
        return regfit.LinearRegression(**options)
    if case["model"] == "elastic_net":
        return regfit.ElasticNet(case["lambda"], l1_ratio=case["l1_ratio"], **options)
    return {"ridge": regfit.Ridge, "lasso": regfit.Lasso}[case["model"]](case["lambda"], **options)


def check(case):
    table = np.genfromtxt(FOLDER / f"inputs/{case['name']}.csv", delimiter=",", names=True, ndmin=1)
    names, expect, tolerance = table.dtype.names, case["expect"], case["tolerance"]
    x = np.column_stack([table[name] for name in names if name.startswith("x")])
    y, weights = table["y"], table["w"] if "w" in names else None
    cv = table["fold"] if case["plan"] == "folds" else LeaveOneOut()
    estimator = estimator_for(case)

    if case["task"] == "cv":
        assert_allclose(
            regfit.cv_error(estimator, x, y, cv, weights), expect["cv_error"], tolerance
        )
    elif case["task"] == "fit":
        used = np.ones(len(y), bool) if weights is None else weights > 0
        fitted = estimator.fit(x, y, weights).predict(x[used])
        rounding = 2.0**-48 * (abs(estimator.intercept_) + np.abs(x[used] * estimator.coef_).sum(1))
        scale = np.std(y[used]) or abs(y[used][0])
        assert (
            abs(fitted - np.array(expect["fitted"])[used]) <= tolerance * scale + rounding
        ).all()
    else:
        count = case["steps"] if case["task"] == "forward" else x.shape[1] - case["steps"]
        options = {"direction": case["task"], "n_features_to_select": count, "cv": cv}
        selector = regfit.SequentialFeatureSelector(estimator, **options).fit(x, y, weights)
        assert_array_equal(selector.order_, expect["order"])
        assert_allclose(selector.cv_error_, expect["cv_error"], tolerance)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    if "refused" in case["expect"]:
        with pytest.raises(ValueError, match=f"(?i){case['expect']['refused']}"):
            check(case)
    else:
        check(case)
