"""The classes that mirror regfit.h."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from problems import ALPHAS
from scipy.optimize import lsq_linear

import regfit
from regfit import Dataset, Plan, Spec


def test_every_function_of_the_header_is_used():
    package = Path(regfit.__file__).parent
    declared = re.findall(r"\nREGFIT_API[^(]+?(\w+)\(", (package / "core/regfit.h").read_text())
    source = "".join(path.read_text() for path in package.rglob("*.py"))
    used = set(re.findall(r"lib\.(\w+)", source))
    used |= {f"regfit_plan_new_{name}" for name in vars(Plan)}
    used |= {f"{name}_free" for name in re.findall(r'"(regfit_[a-z]+)"', source)}
    assert len(declared) > 100
    assert set(declared) - used == set()


def test_version_is_the_header_s():
    header = (Path(regfit.__file__).parent / "core/regfit.h").read_text()
    assert regfit.__version__ == ".".join(re.findall(r"#define REGFIT_VERSION_\w+ (\d+)", header))
    assert regfit.kernel_name().isalnum()


def test_ways_to_say_lambda(data):
    dataset = Dataset(*data)
    assert Spec("ridge", prior=(0.5, 2.0)).fit(dataset).lambda_ == pytest.approx(8)
    bounded = Spec("lasso", l1_bound=1.5).fit(dataset)
    assert np.abs(bounded.coefficients).sum() == pytest.approx(1.5)
    lambda_ = Spec("ridge", degrees_of_freedom=3.5).fit(dataset).lambda_
    assert Spec("ridge", grid=[lambda_]).fit_path(dataset).degrees_of_freedom == pytest.approx(
        [3.5]
    )
    with pytest.raises(ValueError, match="lambda_ and grid"):
        Spec("ridge", lambda_=1, grid=ALPHAS).fit(dataset)


def test_model_describes_itself(data):
    x, y = data
    spec = Spec("elastic_net", lambda_=0.3, lambda_scale="mean", l1_ratios=0.25)
    model = spec.fit(Dataset(x, y, np.arange(120) > 19, names="abcdefgh"))
    assert (model.method, model.lambda_, model.lambda_scale) == ("elastic_net", 0.3, "mean")
    assert (model.l1_ratio, model.degree, model.row_count) == (0.25, 1, 100)
    assert model.feature_names == tuple("abcdefgh")
    assert model.rank == np.count_nonzero(model.coefficients)
    assert model.predict_row(x[5]) == pytest.approx(model.intercept + x[5] @ model.coefficients)
    residuals = y - model.predict(x)
    assert_allclose(model.score(x, y)[:2], [np.mean(residuals**2), np.abs(residuals).mean()])


def test_bounds_and_penalty_factors(data):
    factors = [0, *[1] * 7]
    assert np.flatnonzero(regfit.Lasso(1e3, penalty_factors=factors).fit(*data).coef_).tolist() == [
        0
    ]
    bounded = regfit.LinearRegression(bounds=(0.1, [1.5] * 8), fit_intercept=False).fit(*data)
    assert_allclose(bounded.coef_, lsq_linear(*data, (0.1, 1.5), method="bvls").x)
    with pytest.raises(ValueError, match="8 lower bounds but 2 upper"):
        regfit.Ridge(bounds=(0, [1, 1])).fit(*data)


def test_path(data):
    x, y = data
    path = Spec("lasso", automatic_grid=(20, 0.01)).fit_path(Dataset(x, y))
    residuals = y - path.intercepts[:, np.newaxis] - path.coefficients @ x.T
    assert_allclose(path.training_errors, np.mean(residuals**2, axis=1))
    assert_array_equal(path.degrees_of_freedom, np.count_nonzero(path.coefficients, axis=1))
    assert_allclose(path.gcv, path.training_errors / (1 - (path.degrees_of_freedom + 1) / 120) ** 2)
    full = np.abs(regfit.LinearRegression().fit(x, y).coef_).sum()
    assert_allclose(path.shrinkage, np.abs(path.coefficients).sum(axis=1) / full)
    assert Spec("ridge").fit_path(Dataset(x, y)).shrinkage is None


def test_curve(data):
    spec = Spec("ridge", grid=[1e4, 1e3, 300], rule="one_se")
    model, curve = spec.fit_cv(Dataset(*data), Plan.repeated_kfold(4, 2))
    assert (curve.axis, len(curve), curve.minimum, curve.at_edge) == ("lambda", 3, 2, True)
    assert curve.positions[curve.chosen] == model.lambda_
    assert curve.split_errors.shape == (3, 8)
    assert curve.subsets is curve.training_errors is curve.feature_frequencies is None


def test_holdout():
    ((train, test),) = Plan.holdout(0.25, seed=4).splits(10)
    assert len(test) == 3
    assert sorted([*train, *test]) == list(range(10))


def test_wrong_types_never_reach_c(data):
    with pytest.raises(TypeError, match="Dataset"):
        Spec("ols").fit(data[0])
    with pytest.raises(TypeError, match="Plan"):
        Spec("ols").cv_error(Dataset(*data), 5)
    with pytest.raises(ValueError, match="seed"):
        Plan.kfold(5, seed=-1)
    with pytest.raises(ValueError, match="'elastic_net'"):
        Spec("enet").fit(Dataset(*data))
