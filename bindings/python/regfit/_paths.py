"""Coefficient paths in scikit-learn's form."""

from typing import Any

import numpy as np

from . import _dask
from ._progress import settings
from .core import Dataset, Spec
from .core._arguments import count, flag, floats, real

# These steer scikit-learn's solver, and change nothing here.
_SOLVER_ARGUMENTS = frozenset(
    {"precompute", "Xy", "copy_X", "coef_init", "check_input", "tol", "max_iter"}
    | {"random_state", "selection", "do_screening"}
)


def grid_options(alphas: Any, n_alphas: int, eps: float) -> dict[str, Any]:
    """The spec's grid, from scikit-learn's ways of asking for one."""
    if alphas is not None and not isinstance(alphas, int | np.integer):
        return {"grid": floats(alphas, "alphas")}
    length = count(n_alphas, "n_alphas") if alphas is None else count(alphas, "alphas")
    if length == 0 or not real(eps, "eps") > 0:
        raise ValueError(f"a grid needs a positive count and eps, not {length} and {eps}")
    return {"automatic_grid": (length, eps)}


def enet_path(
    X: Any,
    y: Any,
    *,
    l1_ratio: float = 0.5,
    eps: float = 1e-3,
    n_alphas: int = 100,
    alphas: Any = None,
    verbose: int = False,
    return_n_iter: bool = False,
    positive: bool = False,
    sample_weight: Any = None,
    **solver_arguments: Any,
) -> tuple[Any, ...]:
    """The elastic net along a grid, without an intercept, as in scikit-learn.

    Returns the alphas from largest to smallest, the coefficients with a column for each alpha,
    and each fit's KKT residual in the place of its dual gap.
    """
    if unknown := solver_arguments.keys() - _SOLVER_ARGUMENTS:
        raise ValueError(f"unexpected arguments: {', '.join(sorted(unknown))}")
    spec = Spec(
        "lasso", intercept=False, lambda_scale="mean", **grid_options(alphas, n_alphas, eps)
    )
    if real(l1_ratio, "l1_ratio") != 1:
        spec.method, spec.l1_ratios = "elastic_net", l1_ratio
    read: Any = _dask.dask_stream if _dask.is_collection(X) else Dataset
    source = read(X, y, sample_weight)
    if flag(positive, "positive"):
        spec.bounds = np.zeros(source.column_count), None

    with settings("path", verbose, None):
        path = spec.fit_path(source)
    results = path.lambdas, path.coefficients.T, path.kkt_residuals
    return (*results, [1] * len(path)) if return_n_iter else results


def lasso_path(X: Any, y: Any, **arguments: Any) -> tuple[Any, ...]:
    """`enet_path` with an l1 ratio of 1."""
    return enet_path(X, y, l1_ratio=1.0, **arguments)
