"""Models and curves as text for a person to read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ._errors import UnsupportedError

if TYPE_CHECKING:
    from .curve import Curve
    from .model import Model

_TITLES = {"ols": "OLS", "ridge": "Ridge", "lasso": "LASSO", "elastic_net": "Elastic net"}


def _table(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows
    ]


def _heading(model: "Model") -> list[str]:
    polynomial = "" if model.degree == 1 else f", a polynomial of degree {model.degree}"
    lines = [
        f"{_TITLES[model.method]} on {model.row_count} rows and {model.feature_count} features"
        + polynomial
    ]
    if model.method != "ols":
        ratio = f", l1 ratio {model.l1_ratio:g}" if model.method == "elastic_net" else ""
        lines.append(f"lambda {model.lambda_:.6g} ({model.lambda_scale} scale){ratio}")
    return lines


def _feature_names(model: "Model") -> Sequence[str]:
    if model.feature_names is not None:
        return model.feature_names
    if model.degree == 1:
        return [f"x{j}" for j in range(model.feature_count)]
    return [
        "*".join(f"x{j}^{power}".removesuffix("^1") for j, power in enumerate(row) if power)
        for row in model.exponents
    ]


def describe_model(model: "Model", notes: Sequence[str] = ()) -> str:
    names = ["(intercept)", *_feature_names(model)]
    estimates = np.append(model.intercept, model.coefficients)
    lines = [*_heading(model), *notes]
    try:
        fit, tests = model.goodness_of_fit(), model.coefficient_tests()
    except UnsupportedError:
        shown = [0, *(np.flatnonzero(model.coefficients) + 1)]
        rows = [["", "coefficient"], *([names[j], f"{estimates[j]:.6g}"] for j in shown)]
        zeros = len(names) - len(shown)
        return "\n".join([*lines, "", *_table(rows), *[f"({zeros} more at 0)"] * bool(zeros)])

    lines.append(
        f"residual SD {fit.residual_sd:.6g} on {fit.residual_degrees_of_freedom:.0f} degrees of "
        f"freedom, R^2 {fit.r_squared:.4f} (adjusted {fit.adjusted_r_squared:.4f})"
    )
    rows = [["", "coefficient", "std. error", "t", "p"]]
    for name, estimate, error, t, p in zip(names, estimates, *tests, strict=True):
        known = [f"{error:.6g}", f"{t:.2f}", f"{p:.2g}"]
        rows.append([name, f"{estimate:.6g}", *(["-"] * 3 if np.isnan(error) else known)])
    return "\n".join([*lines, "", *_table(rows)])


def describe_choice(curve: "Curve") -> list[str]:
    error = curve.errors[curve.chosen]
    if curve.standard_errors is None:
        return [f"criterion {error:.6g} at the chosen set"]
    lines = [
        f"CV error {error:.6g} +/- {curve.standard_errors[curve.chosen]:.3g} at the chosen point, "
        "which is optimistic; regfit.cv_error gives the nested figure"
    ]
    if curve.at_edge:
        lines.append("the lowest error is at the edge of the range tried")
    return lines
