"""OLS, ridge, LASSO and the elastic net with a given penalty."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ._base import AbsentError, Problem, Regressor, Self, Solution
from ._paths import enet_path
from .core import Dataset, LimitError, NumericalError, Spec, Stream, UnsupportedError
from .core._arguments import Floats, flag, floats, real

# Inference keeps a features x features matrix. By default it is asked for only where making that
# is a small part of the fit: with few features, or with many more rows than features.
_FEW_FEATURES = 100
_MOST_FEATURES = 1000
_ROWS_FOR_EACH_FEATURE = 50


@dataclass(kw_only=True, eq=False, repr=False)
class Linear(Regressor):
    """The parameters of every model that is linear in the columns of X."""

    fit_intercept: bool = True
    standardize: bool = False
    positive: bool = False
    bounds: tuple[ArrayLike | None, ArrayLike | None] | None = None
    copy_X: bool = True

    def _linear_spec(self, method: Any, problem: Problem, **options: Any) -> Spec:
        intercept = flag(self.fit_intercept, "fit_intercept")
        options.update(intercept=intercept, standardize=self.standardize)
        return Spec(method, bounds=self._bounds(problem.columns), **options)

    def _bounds(self, columns: int) -> Any:
        if flag(self.positive, "positive"):
            if self.bounds is not None:
                raise ValueError("give positive=True or bounds, not both")
            return np.zeros(columns), None
        if isinstance(self.bounds, tuple | list):
            return [np.full(columns, side) if np.isscalar(side) else side for side in self.bounds]
        return self.bounds


@dataclass(kw_only=True, eq=False, repr=False)
class Penalised(Linear):
    penalty_factors: ArrayLike | None = None

    def _linear_spec(self, method: Any, problem: Problem, **options: Any) -> Spec:
        scale = "sum" if method == "ridge" else "mean"
        options.update(lambda_scale=scale, penalty_factors=self.penalty_factors)
        return super()._linear_spec(method, problem, **options)


@dataclass(kw_only=True, eq=False, repr=False)
class IterativeSettings(Penalised):
    """Arguments that steer scikit-learn's iterative solvers. They change nothing here."""

    max_iter: int | None = 1000
    tol: float = 1e-4
    random_state: Any = None

    @property
    def n_iter_(self) -> int:
        """Always 1: the solution is exact, with no iteration limit that could be reached."""
        _ = self._fitted
        return 1


@dataclass(kw_only=True, eq=False, repr=False)
class DescentSettings(IterativeSettings):
    precompute: Any = False
    selection: str = "cyclic"

    @property
    def dual_gap_(self) -> float:
        """The KKT residual, which stands in for scikit-learn's certificate of optimality."""
        return self.model_.kkt_residual


@dataclass(kw_only=True, eq=False, repr=False)
class WithInference(Regressor):
    """A least-squares fit that has standard errors wherever they are valid and cheap."""

    inference: bool | Literal["auto"] = "auto"

    def _feature_count(self, spec: Spec, columns: int) -> int:
        return columns

    def _why_skip_inference(self, spec: Spec, source: Dataset | Stream) -> str | None:
        if self.inference != "auto":
            return None if flag(self.inference, "inference") else "inference is False"
        if spec.method != "ols" or spec.bounds is not None:
            return "the classical formulas do not hold with a penalty or bounds"
        rows, features = source.row_count, self._feature_count(spec, source.column_count)
        if rows <= features + bool(spec.intercept):
            return f"{rows} rows may leave no residual degrees of freedom for {features} features"
        if features > max(_FEW_FEATURES, min(_MOST_FEATURES, rows // _ROWS_FOR_EACH_FEATURE)):
            return f"they would slow a fit of {features} features; ask with inference=True"
        return None

    def _solve(self, spec: Spec, source: Dataset | Stream) -> Solution:
        reason = self._why_skip_inference(spec, source)
        spec.inference = reason is None
        try:
            return Solution(spec.fit(source), None, reason)
        except (UnsupportedError, LimitError, NumericalError) as error:
            if self.inference != "auto" or not spec.inference:
                raise
            reason = str(error)
        return Solution(replace(spec, inference=False).fit(source), None, reason)

    @property
    def stderr_(self) -> Floats:
        """The standard error of each coefficient; NaN where the data does not determine it."""
        return self._standard_errors()[1:]

    @property
    def intercept_stderr_(self) -> float:
        return float(self._standard_errors()[0])

    @property
    def rank_(self) -> int:
        return self.model_.rank

    def _standard_errors(self) -> Floats:
        model, _, reason = self._solution
        if reason is None and not model.goodness_of_fit().residual_degrees_of_freedom > 0:
            reason = "it leaves no residual degrees of freedom"
        if reason is not None:
            raise AbsentError(f"this fit has no standard errors: {reason}")
        return model.coefficient_tests().standard_errors


@dataclass(kw_only=True, eq=False, repr=False)
class LinearRegression(WithInference, Linear):
    """Ordinary least squares, with `stderr_`. `model_` has the rest of the inference."""

    tol: float = 1e-6

    # scikit-learn gives a column y results of the same shape, and scripts rely on that.
    _column_target = False

    def _spec(self, problem: Problem) -> Spec:
        return self._linear_spec("ols", problem)

    def _fit(self: Self, X: Any, y: Any, weights: Any, groups: Any) -> Self:
        Regressor._fit(self, X, y, weights, groups)
        self._column_target = (y.ndim if hasattr(y, "ndim") else np.asarray(y).ndim) == 2
        return self

    def predict(self, X: Any) -> Any:
        """One prediction for each row, as a column if y was one."""
        predictions = super().predict(X)
        is_column = self._column_target and isinstance(predictions, np.ndarray)
        return predictions[:, np.newaxis] if is_column else predictions

    @property
    def coef_(self) -> Floats:
        return super().coef_[np.newaxis] if self._column_target else super().coef_

    @property
    def intercept_(self) -> Any:
        return np.array([super().intercept_]) if self._column_target else super().intercept_


@dataclass(kw_only=True, eq=False, repr=False)
class Ridge(IterativeSettings):
    """Minimises sum w (y - b - x.beta)^2 + alpha |beta|^2."""

    alpha: float = field(default=1.0, kw_only=False)
    max_iter: int | None = None
    solver: str = "auto"

    def _spec(self, problem: Problem) -> Spec:
        alpha, *others = floats(self.alpha, "alpha")  # scikit-learn takes one for each target
        if others:
            raise ValueError("alpha must be one number; RidgeCV chooses among several")
        return self._linear_spec("ridge", problem, lambda_=alpha)


@dataclass(kw_only=True, eq=False, repr=False)
class _SparseFit(DescentSettings):
    alpha: float = field(default=1.0, kw_only=False)
    warm_start: bool = False

    path = staticmethod(enet_path)

    def fit(
        self: Self, X: Any, y: Any, sample_weight: Any = None, check_input: bool = True
    ) -> Self:
        """Fits arrays, lists, data frames, sparse matrices or Dask collections."""
        return self._fit(X, y, sample_weight, None)

    @property
    def sparse_coef_(self) -> Any:
        return sparse.csr_matrix(self.coef_)


@dataclass(kw_only=True, eq=False, repr=False)
class ElasticNet(_SparseFit):
    """Minimises sum w (y - b - x.beta)^2 / 2W + alpha (a |beta|_1 + (1 - a) |beta|^2 / 2).

    W is the total weight and a is `l1_ratio`.
    """

    l1_ratio: float = 0.5

    def _spec(self, problem: Problem) -> Spec:
        alpha, ratio = real(self.alpha, "alpha"), real(self.l1_ratio, "l1_ratio")
        return self._linear_spec("elastic_net", problem, lambda_=alpha, l1_ratios=ratio)


@dataclass(kw_only=True, eq=False, repr=False)
class Lasso(_SparseFit):
    """Minimises sum w (y - b - x.beta)^2 / 2W + alpha |beta|_1, where W is the total weight."""

    l1_ratio: ClassVar[float] = 1.0

    def _spec(self, problem: Problem) -> Spec:
        return self._linear_spec("lasso", problem, lambda_=real(self.alpha, "alpha"))
