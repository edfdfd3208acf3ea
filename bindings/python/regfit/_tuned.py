"""Ridge, LASSO and the elastic net with a penalty chosen by cross-validation."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ._base import AbsentError, Chooser, Problem, Solution, check_scoring
from ._linear import DescentSettings, Penalised
from ._paths import enet_path, grid_options, lasso_path
from ._splitters import LEAVE_ONE_OUT
from .core import Curve, Dataset, Spec, Stream
from .core._arguments import Floats, floats
from .core.spec import Rule


def _points(curve: Curve, positions: Any) -> Any:
    """Where the curve, which runs from largest to smallest, has each of these positions."""
    return np.searchsorted(-curve.positions, -np.asarray(positions))


@dataclass(kw_only=True, eq=False, repr=False)
class _Tuned(Chooser, Penalised):
    rule: Rule = "minimum"

    def _tuned_spec(self, method: str, problem: Problem, **options: Any) -> Spec:
        plan = problem.plan(self._cv())
        return self._linear_spec(method, problem, rule=self.rule, tuning_plan=plan, **options)

    @property
    def alpha_(self) -> float:
        """The chosen penalty."""
        return self.model_.lambda_


@dataclass(kw_only=True, eq=False, repr=False)
class RidgeCV(_Tuned):
    """Ridge with alpha chosen by cross-validation, which is exact leave-one-out by default.

    `alphas=None` makes a grid that spans the spectrum of the data.
    """

    alphas: Any = field(default=(0.1, 1.0, 10.0), kw_only=False)
    scoring: str | None = None
    store_cv_results: bool = False
    store_cv_values: bool = False
    gcv_mode: str | None = None
    alpha_per_target: bool = False

    def _cv(self) -> Any:
        return LEAVE_ONE_OUT if self.cv is None else self.cv

    def _spec(self, problem: Problem) -> Spec:
        check_scoring(self.scoring)
        store = self.store_cv_results or self.store_cv_values
        if store and not (self.cv is self.scoring is problem.groups is None):
            raise ValueError("each row's error is stored only with no cv, scoring or groups")
        grid = None if self.alphas is None else floats(self.alphas, "alphas").copy()
        return self._tuned_spec("ridge", problem, grid=grid, keep_row_errors=store)

    def _solve(self, spec: Spec, source: Dataset | Stream) -> Solution:
        solution = super()._solve(spec, source)
        weights = source.weights if spec.keep_row_errors and isinstance(source, Dataset) else None
        self._stored_weights = None if weights is None else weights[:, np.newaxis].copy()
        return solution

    @property
    def alphas_(self) -> Floats:
        """The penalties tried, in the order given."""
        grid = self._fitted.spec.grid
        return self.curve_.positions if grid is None else np.array(grid)

    @property
    def cv_error_(self) -> Any:
        """The pooled error for each of `alphas_`."""
        return self.curve_.errors[_points(self.curve_, self.alphas_)]

    @property
    def best_score_(self) -> float:
        """Minus the error at `alpha_`."""
        return -self.curve_.error

    @property
    def cv_results_(self) -> Any:
        """Each row's squared leave-one-out error times its weight, for each of `alphas_`."""
        if not self._fitted.spec.keep_row_errors:
            raise AbsentError("each row's error is kept only with store_cv_results=True")
        errors, weights = self.curve_.split_errors, self._stored_weights
        errors = errors[_points(self.curve_, self.alphas_)].T
        return errors if weights is None else np.where(weights > 0, weights * errors, 0.0)

    cv_values_ = cv_results_


@dataclass(kw_only=True, eq=False, repr=False)
class _SparseTuned(_Tuned, DescentSettings):
    eps: float = 1e-3
    n_alphas: int = 100
    alphas: Any = None
    precompute: Any = "auto"

    def _grid(self) -> dict[str, Any]:
        # mse_path_ has a column for each split, even where every row is one.
        return {"keep_row_errors": True, **grid_options(self.alphas, self.n_alphas, self.eps)}

    def _along_alphas(self, name: str) -> Any:
        return getattr(self.curve_, name)

    @property
    def alphas_(self) -> Any:
        """The penalties tried, from largest to smallest."""
        return self._along_alphas("positions")

    @property
    def cv_error_(self) -> Any:
        """The pooled error for each of `alphas_`."""
        return self._along_alphas("errors")

    @property
    def mse_path_(self) -> Any:
        """The error for each of `alphas_` (rows) in each test set (columns)."""
        return self._along_alphas("split_errors").squeeze()


@dataclass(kw_only=True, eq=False, repr=False)
class LassoCV(_SparseTuned):
    """The LASSO with alpha chosen by cross-validation, over five contiguous folds by default."""

    path = staticmethod(lasso_path)

    def _spec(self, problem: Problem) -> Spec:
        return self._tuned_spec("lasso", problem, **self._grid())


@dataclass(kw_only=True, eq=False, repr=False)
class ElasticNetCV(_SparseTuned):
    """The elastic net with alpha, and one of several l1 ratios, chosen by cross-validation.

    With several ratios, `cv_error_`, `mse_path_` and an automatic `alphas_` have a first axis
    with an entry for each. Where some grids were extended, the shorter ones end in NaN.
    """

    l1_ratio: Any = 0.5

    path = staticmethod(enet_path)

    def _spec(self, problem: Problem) -> Spec:
        ratios = floats(self.l1_ratio, "l1_ratio").copy()
        return self._tuned_spec("elastic_net", problem, l1_ratios=ratios, **self._grid())

    def _along_alphas(self, name: str) -> Any:
        curve, spec = self.curve_, self._fitted.spec
        if curve.axis != "l1_ratio":
            return getattr(curve, name)
        arrays = [getattr(curve.inner[point], name) for point in _points(curve, spec.l1_ratios)]
        if name == "positions" and spec.grid is not None:
            return arrays[0]
        stacked = np.full((len(arrays), max(map(len, arrays)), *arrays[0].shape[1:]), np.nan)
        for row, array in zip(stacked, arrays, strict=True):
            row[: len(array)] = array
        return stacked

    @property
    def l1_ratio_(self) -> float:
        """The chosen l1 ratio."""
        return self.model_.l1_ratio
