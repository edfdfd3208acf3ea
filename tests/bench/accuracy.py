"""Correct digits on NIST's linear regression data sets, beside GSL, R and scikit-learn."""

import json
import subprocess
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import sklearn
from sklearn.linear_model import LinearRegression

import pages
import regfit
from machine import r_version
from programs import least_squares
from r_session import R

MOST_DIGITS = 15  # NIST certifies no more
GOALS = {"estimates": 13, "standard_errors": 10}


@dataclass(frozen=True)
class Problem:
    x: np.ndarray
    y: np.ndarray
    degree: int | None
    intercept: bool

    @property
    def features(self):
        return self.x ** np.arange(1, self.degree + 1) if self.degree else self.x

    @property
    def design(self):
        ones = [np.ones(len(self.y))] if self.intercept else []
        return np.column_stack([*ones, self.features])

    def parameters(self, intercept, slopes):
        return np.append(intercept, slopes) if self.intercept else slopes


def with_regfit(problem):
    if problem.degree:
        model = regfit.PolynomialRegression(problem.degree, fit_intercept=problem.intercept)
    else:
        model = regfit.LinearRegression(fit_intercept=problem.intercept)
    model.fit(problem.x, problem.y)
    return (
        problem.parameters(model.intercept_, model.coef_),
        problem.parameters(model.intercept_stderr_, model.stderr_),
    )


def with_gsl(problem):
    return least_squares("gsl", problem.design, problem.y)


def with_r(problem):
    R.assign(x=problem.features, y=problem.y)
    fit = f"fit <- lm(y ~ x + {int(problem.intercept)})"
    words = R.evaluate(f"{fit}; c(coef(fit), sqrt(diag(vcov(fit))))")
    return np.array([np.nan if word == "NA" else float(word) for word in words]).reshape(2, -1)


def with_scikit_learn(problem):
    model = LinearRegression(fit_intercept=problem.intercept).fit(problem.features, problem.y)
    return problem.parameters(model.intercept_, model.coef_), None


SOLVERS = {"regfit": with_regfit, "GSL": with_gsl, "R": with_r, "scikit-learn": with_scikit_learn}


def correct_digits(values, certified):
    """In the worst value: digits of the relative error, or of the absolute one about 0."""
    if not np.isfinite(values).all():
        return 0.0
    pairs = zip(map(Decimal, values), map(Decimal, certified), strict=True)
    error = max(abs(value - truth) / (abs(truth) or 1) for value, truth in pairs)
    return float(min(MOST_DIGITS, max(0, -error.log10())))


def measure(folder):
    """The digits, by quantity, then data set, then solver."""
    digits = {quantity: {} for quantity in GOALS}
    for name, certified in json.loads((folder / "certified.json").read_text()).items():
        data = np.loadtxt(folder / f"{name}.csv", delimiter=",", skiprows=1)
        problem = Problem(data[:, 1:], data[:, 0], certified["degree"], certified["intercept"])
        for solver, solve in SOLVERS.items():
            for quantity, values in zip(GOALS, solve(problem), strict=True):
                if values is not None:
                    row = digits[quantity].setdefault(name, {})
                    row[solver] = correct_digits(values, certified[quantity])
    return digits


def digits_table(by_set):
    solvers = list(next(iter(by_set.values())))
    worst = {solver: min(row[solver] for row in by_set.values()) for solver in solvers}
    rows = [
        [name, *(f"{row[solver]:.1f}" for solver in solvers)]
        for name, row in {**by_set, "**worst**": worst}.items()
    ]
    return pages.table(["data set", *solvers], rows)


def versions():
    gsl = subprocess.check_output(["pkg-config", "--modversion", "gsl"], text=True).strip()
    return (
        f"regfit {regfit.__version__} with {regfit.kernel_name()} kernels, GSL {gsl}, "
        f"R {r_version('base')} and scikit-learn {sklearn.__version__}."
    )


def report(folder, write):
    """Prints the tables, and returns whether regfit has its promised digits in every one."""
    digits = measure(folder)
    sections = {"versions": versions()} | {name: digits_table(digits[name]) for name in GOALS}
    for name, text in sections.items():
        print(f"\n{name.replace('_', ' ').capitalize()}\n\n{text}")
    if write:
        pages.rewrite("accuracy.md", sections)
    return all(row["regfit"] >= GOALS[name] for name in GOALS for row in digits[name].values())
