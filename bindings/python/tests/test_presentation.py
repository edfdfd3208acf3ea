"""Plots and summaries."""

import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_array_equal
from problems import regression

import regfit

X, Y = regression(90, 3)
OLS = regfit.LinearRegression()


def legend(ax):
    ax.figure.draw_without_rendering()
    return [text.get_text() for text in ax.get_legend().get_texts()]


@pytest.mark.parametrize(
    ("estimator", "label"),
    [
        (regfit.LassoCV(rule="one_se"), "λ"),
        (regfit.RidgeCV([0, 1, 100], cv=3), "λ"),
        (regfit.ElasticNetCV(l1_ratio=[0.2, 0.6, 1]), "l1 ratio"),
        (regfit.PolynomialRegressionCV(3), "degree"),
        (regfit.SequentialFeatureSelector(OLS), "number of features"),
        (regfit.BestSubsetSelector(OLS, criterion="bic"), "number of features"),
    ],
)
def test_curve_plot(estimator, label):
    curve = estimator.fit(X, Y).curve_
    ax = curve.plot(Figure().subplots())
    assert ax.get_xlabel() == label
    assert_array_equal(ax.lines[0].get_xydata().T, [curve.positions, curve.errors])
    assert f"chosen: {curve.positions[curve.chosen]:.4g}" in legend(ax)


def test_learning_curve_plot():
    ax = regfit.cv_learning_curve(OLS, X, Y).plot(Figure().subplots())
    assert legend(ax) == ["held-out error ± 1 SE", "training error"]


@pytest.mark.parametrize("against", ["lambdas", "shrinkage", "degrees_of_freedom"])
def test_path_plot_keeps_names_as_text(against):
    names = ["$\\cost$", "_private", "c"]
    path = regfit.Spec("lasso").fit_path(regfit.Dataset(X, Y))
    ax = path.plot(Figure().subplots(), against=against, names=names)
    assert sorted(legend(ax)) == names
    assert_array_equal(ax.lines[-1].get_xdata(), getattr(path, against))


def test_summaries():
    frame = pd.DataFrame(X, columns=["dose", "age", "mass"])
    fitted = regfit.LinearRegression().fit(frame, Y)
    lines = fitted.summary().splitlines()
    assert lines[0] == "OLS on 90 rows and 3 features"
    assert lines[-2].split()[:3] == ["age", f"{fitted.coef_[1]:.6g}", f"{fitted.stderr_[1]:.6g}"]

    rows = regfit.PolynomialRegression(2).fit(X[:, :2], Y).summary().splitlines()[-5:]
    assert [row.split()[0] for row in rows] == ["x0", "x1", "x0^2", "x0*x1", "x1^2"]

    text = regfit.LassoCV(rule="one_se").fit(frame, Y).summary()
    assert "mean scale" in text
    assert text.endswith("(1 more at 0)")
