"""Polynomials of the raw inputs."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._base import Chooser, Problem, Regressor
from ._linear import WithInference
from .core import Spec
from .core._arguments import Floats, count, flag, real
from .core.spec import Rule

Penalty = Literal["ridge", "lasso", "elastic_net"]

_METHODS: dict[str | None, Any] = {
    None: "ols",
    "ridge": "ridge",
    "lasso": "lasso",
    "elastic_net": "elastic_net",
}


@dataclass(kw_only=True, eq=False, repr=False)
class _Polynomial(Regressor):
    interactions: bool = True
    fit_intercept: bool = True
    standardize: bool = False
    penalty: Penalty | None = None
    l1_ratio: float = 0.5

    def _polynomial_spec(self, penalty: Penalty | None, lowest: int, highest: int) -> Spec:
        if self.penalty not in _METHODS:
            raise ValueError(f"penalty must be one of {list(_METHODS)}, not {self.penalty!r}")
        return Spec(
            _METHODS[penalty],
            degrees=(lowest, highest),
            interactions=flag(self.interactions, "interactions"),
            intercept=flag(self.fit_intercept, "fit_intercept"),
            standardize=self.standardize,
            lambda_scale="mean" if penalty in ("lasso", "elastic_net") else None,
            l1_ratios=self.l1_ratio if penalty == "elastic_net" else None,
        )

    def _why_no_stream(self) -> str | None:
        return "a polynomial fit needs its rows in memory"

    @property
    def powers_(self) -> NDArray[np.intp]:
        """The power to which each term of `coef_` (a row) raises each input (a column)."""
        return self.model_.exponents


@dataclass(kw_only=True, eq=False, repr=False)
class PolynomialRegression(WithInference, _Polynomial):
    """A polynomial of the columns of X. For one column, `coef_` holds the powers 1 to `degree`.

    `alpha` means what it does in Ridge, Lasso or ElasticNet, whichever `penalty` names. 0 is OLS.
    """

    degree: int = field(default=2, kw_only=False)
    alpha: float = 0.0
    penalty: Penalty | None = "ridge"

    def _spec(self, problem: Problem) -> Spec:
        degree = count(self.degree, "degree")
        if real(self.alpha, "alpha") == 0:
            return self._polynomial_spec(None, degree, degree)
        if self.penalty is None:
            raise ValueError("alpha needs a penalty")
        spec = self._polynomial_spec(self.penalty, degree, degree)
        spec.lambda_ = self.alpha
        return spec

    def _feature_count(self, spec: Spec, columns: int) -> int:
        degree = int(self.degree)
        return math.comb(columns + degree, degree) - 1 if spec.interactions else columns * degree


@dataclass(kw_only=True, eq=False, repr=False)
class PolynomialRegressionCV(Chooser, _Polynomial):
    """A polynomial whose degree, and with a `penalty` its alpha, cross-validation chooses.

    `curve_` has the training and CV errors against degree.
    """

    max_degree: int = field(default=5, kw_only=False)
    min_degree: int = 0
    alphas: Any = None
    rule: Rule = "minimum"

    def _spec(self, problem: Problem) -> Spec:
        degrees = count(self.min_degree, "min_degree"), count(self.max_degree, "max_degree")
        spec = self._polynomial_spec(self.penalty, *degrees)
        if self.penalty is None and self.alphas is not None:
            raise ValueError("alphas needs a penalty")
        spec.grid, spec.rule, spec.tuning_plan = self.alphas, self.rule, problem.plan(self._cv())
        return spec

    @property
    def degree_(self) -> int:
        """The chosen degree."""
        return self.model_.degree

    @property
    def alpha_(self) -> float:
        """The chosen penalty."""
        return self.model_.lambda_

    @property
    def cv_error_(self) -> Floats:
        """The pooled error of each degree from `min_degree` on."""
        curve = self.curve_
        return curve.errors if curve.axis == "degree" else curve.errors[[curve.minimum]]
