"""Checks of our answers, worked out in numpy from the rows.

A fit is right if it meets the optimality (KKT) conditions of its objective. An error from
cross-validation is right if an explicit refit, itself shown to be optimal, gives the same. The
objective is read from a regfit.Spec.
"""

from dataclasses import replace

import numpy as np

import regfit
from splits import spelled_out
from timing import Failed

KKT_TOLERANCE = 1e-7  # of lambda, as the library promises
GRADIENT_ROUNDING = 1e-13  # of the size of the terms that make up a gradient
SMOOTH_TOLERANCE = 1e-10  # of the same size, where no l1 penalty sets a scale
ERROR_TOLERANCE = 1e-7  # between two ways of working out one error

# Splits are refitted until their matrices add up to this many cells, within these counts.
REFITTED_CELLS = 10**7
REFITTED_SPLITS = 1, 50


def require(condition, complaint):
    if not condition:
        raise Failed(f"wrong answer: {complaint}")


def require_close(what, ours, expected, tolerance=ERROR_TOLERANCE):
    require(np.shape(ours) == np.shape(expected), f"{what} has shape {np.shape(ours)}")
    gap = np.max(np.abs(np.asarray(ours) - expected) / np.abs(expected))
    require(gap <= tolerance, f"{what} is off by {gap:.1e}")


def l1_ratio(spec):
    return spec.l1_ratios if spec.method == "elastic_net" else float(spec.method == "lasso")


class Optimality:
    """The KKT conditions of one spec on one set of rows, at any lambda."""

    def __init__(self, spec, data):
        self.spec, self.data = spec, data
        self.total_weight = data.row_weights.sum()
        self.share = data.row_weights / self.total_weight
        if data.is_sparse:
            self.norms = np.sqrt(data.x.power(2).T @ self.share)
        else:
            self.norms = np.sqrt(np.einsum("ij,ij,i->j", data.x, data.x, self.share))
        self.scale = 1.0
        if spec.standardize:
            self.scale = np.sqrt(self.norms**2 - (data.x.T @ self.share) ** 2)
        self.lower, self.upper = spec.bounds or (-np.inf, np.inf)

    def require(self, lambda_, intercept, beta):
        x, y = self.data.x, self.data.y
        residual = self.share * (y - intercept - x @ beta)
        terms = np.sqrt(self.share @ y**2) + self.norms @ np.abs(beta)
        require(abs(residual.sum()) <= SMOOTH_TOLERANCE * terms, "the residuals do not sum to 0")
        require(np.all((self.lower <= beta) & (beta <= self.upper)), "a bound is broken")

        l1, l2 = self._penalties(lambda_)
        factors = 1.0 if self.spec.penalty_factors is None else self.spec.penalty_factors
        pull = x.T @ residual - l2 * factors * self.scale**2 * beta
        violation = self._steepest_descent(pull, l1 * factors * self.scale, beta)
        if l1 > 0:
            rounding = GRADIENT_ROUNDING * terms * self.norms
            allowed = np.maximum(KKT_TOLERANCE * (l1 + l2) * self.scale, rounding)
        else:
            allowed = SMOOTH_TOLERANCE * terms * self.norms
        worst = np.argmax(violation - allowed)
        require(
            np.all(violation <= allowed),
            f"at lambda {lambda_:.3g}, column {worst} breaks the KKT conditions by "
            f"{violation[worst]:.1e}, not at most {allowed[worst]:.1e}",
        )

    def _penalties(self, lambda_):
        """The l1 and l2 penalties on the mean scale."""
        l1, l2 = lambda_ * l1_ratio(self.spec), lambda_ * (1 - l1_ratio(self.spec))
        if self.spec.lambda_scale == "mean":
            return l1, l2
        return l1 / (2 * self.total_weight), l2 / self.total_weight

    def _steepest_descent(self, pull, threshold, beta):
        """How fast the objective falls if one coefficient moves, up or down."""
        upward = pull - np.where(beta >= 0, threshold, -threshold)
        downward = -pull - np.where(beta <= 0, threshold, -threshold)
        return np.maximum(upward * (beta < self.upper), downward * (beta > self.lower))


def require_optimal(spec, data, model):
    lambda_ = model.lambda_ if spec.lambda_ is None else spec.lambda_
    Optimality(spec, data).require(lambda_, model.intercept, model.coefficients)


def require_optimal_path(spec, data, intercepts, coefficients):
    conditions = Optimality(spec, data)
    for point in zip(spec.grid, intercepts, coefficients, strict=True):
        conditions.require(*point)


def dataset(data):
    return regfit.Dataset(data.x, data.y, data.weights)


def mean_squared_error(model, data):
    residual = data.y - model.intercept - data.x @ model.coefficients
    return np.average(residual**2, weights=data.weights)


def train_and_test(data, split):
    return [data.rows(rows) for rows in spelled_out(split, len(data.y))]


def refit_errors(spec, lambdas, data, split):
    """The split's error at each lambda, from fits that are shown to be optimal."""
    train, test = train_and_test(data, split)
    conditions = Optimality(spec, train)
    errors = []
    for lambda_ in lambdas:
        fixed = spec if spec.method == "ols" else replace(spec, grid=None, lambda_=lambda_)
        model = fixed.fit(dataset(train))
        conditions.require(lambda_, model.intercept, model.coefficients)
        errors.append(mean_squared_error(model, test))
    return np.array(errors)


def require_pooled(data, splits, errors, split_errors):
    weights = data.row_weights
    sizes = [weights[test].sum() for _, test in splits]
    require_close("the CV error", errors, np.average(split_errors, axis=-1, weights=sizes))


def require_cross_validated(spec, data, splits, model, curve):
    """The result of fit_cv: the model, the choice, the pooling, and a sample of the splits."""
    lambdas = curve.positions
    if spec.grid is not None:
        require_close("the grid", lambdas, spec.grid)
    require(curve.error <= curve.errors.min() * (1 + 1e-9), "the choice is not the minimum")
    require(model.lambda_ == lambdas[curve.chosen], "the model is not at the chosen lambda")
    require_optimal(spec, data, model)

    split_errors = curve.split_errors
    if split_errors.size == 0:  # leave-one-out keeps them only on request
        keeping = replace(spec, keep_row_errors=True)
        split_errors = keeping.fit_cv(dataset(data), regfit.Plan.leave_one_out())[1].split_errors
    require_pooled(data, splits, curve.errors, split_errors)

    points = sorted({len(lambdas) // 4, curve.chosen, len(lambdas) - 1})
    count = np.clip(REFITTED_CELLS // np.prod(data.x.shape), *REFITTED_SPLITS)
    for split in np.random.default_rng(len(data.y)).permutation(len(splits))[:count]:
        expected = refit_errors(spec, lambdas[points], data, splits[split])
        # One row's error can be near 0, so differences are measured against the CV error.
        gap = np.max(np.abs(split_errors[points, split] - expected) / curve.errors[points])
        require(gap <= ERROR_TOLERANCE, f"split {split} is {gap:.1e} from its refit")
