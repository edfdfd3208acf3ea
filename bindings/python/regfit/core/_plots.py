"""Curves and paths drawn with matplotlib, which only this module needs."""

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING

import numpy as np
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from ._arguments import Floats

if TYPE_CHECKING:
    from .curve import Curve
    from .path import Path

_AXIS_LABELS = {
    "lambda": "λ",
    "lambdas": "λ",
    "l1_ratio": "l1 ratio",
    "degree": "degree",
    "feature_count": "number of features",
    "training_size": "training rows",
    "shrinkage": "shrinkage fraction",
    "degrees_of_freedom": "effective degrees of freedom",
}

# As many features as matplotlib has distinct colours get one each, and a line in the legend.
_NAMED_FEATURES = 10

# The room left under a path for each row of its legend, as a fraction of the path's height.
_LEGEND_ROW = 0.08

# Errors that span more than this factor would flatten the interesting part of a linear axis.
_LINEAR_RANGE = 100


def _label_x(ax: Axes, axis: str, positions: Floats) -> None:
    ax.set_xlabel(_AXIS_LABELS[axis])
    if axis in ("lambda", "lambdas") and positions.max() > 0:
        if positions.min() > 0:
            ax.set_xscale("log")
        else:
            ax.set_xscale("symlog", linthresh=positions[positions > 0].min())
    elif axis in ("degree", "feature_count", "training_size"):
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))


def _draw_errors(ax: Axes, x: Floats, y: Floats, spread: Floats | None, label: str) -> None:
    (line,) = ax.plot(x, y, marker="o", markersize=3, label=label)
    if spread is not None:
        ax.fill_between(x, y - spread, y + spread, color=line.get_color(), alpha=0.2, linewidth=0)


def plot_curve(curve: "Curve", ax: Axes | None) -> Axes:
    if curve.axis == "none":
        raise ValueError("this curve is a single error, with no axis to plot it along")
    ax = pyplot.gca() if ax is None else ax
    x, errors = curve.positions, curve.errors
    if curve.standard_errors is None:
        _draw_errors(ax, x, errors, None, "criterion")
        ax.set_ylabel("criterion")
    else:
        _draw_errors(ax, x, errors, curve.standard_errors, "held-out error ± 1 SE")
        if curve.training_errors is not None:
            spread = curve.training_standard_errors
            _draw_errors(ax, x, curve.training_errors, spread, "training error")
        ax.set_ylabel("mean squared error")
        if errors.max() > _LINEAR_RANGE * errors.min() > 0:
            ax.set_yscale("log", nonpositive="mask")
    if curve.axis != "training_size":
        ax.axvline(x[curve.chosen], color="0.3", ls="--", label=f"chosen: {x[curve.chosen]:.4g}")
        if curve.minimum != curve.chosen:
            lowest = x[curve.minimum]
            ax.axvline(lowest, color="0.6", ls=":", label=f"minimum: {lowest:.4g}")
    _label_x(ax, curve.axis, x)
    ax.legend()
    return ax


def plot_path(path: "Path", ax: Axes | None, against: str, names: Sequence[str] | None) -> Axes:
    x = getattr(path, against, None) if against in _AXIS_LABELS else None
    if x is None:
        raise ValueError(f"this path has no {against!r} to plot against")
    ax = pyplot.gca() if ax is None else ax
    coefficients = path.coefficients
    largest = np.abs(coefficients).max(axis=0)
    by_size = np.argsort(-largest, kind="stable")[: np.count_nonzero(largest)]

    others = [np.column_stack([x, coefficients[:, j]]) for j in by_size[_NAMED_FEATURES:]]
    ax.add_collection(LineCollection(others, colors="0.8", linewidths=0.8))
    ax.axhline(0, color="0.3", linewidth=0.8)
    named = by_size[:_NAMED_FEATURES]
    lines = ax.plot(x, coefficients[:, named])
    # Names go in afterwards, or a leading _ would hide one and a $ would start a formula.
    legend = ax.legend(
        lines, [f"x{j}" for j in named], loc="lower center", ncol=3, fontsize="small"
    )
    if names is not None:
        for text, j in zip(legend.get_texts(), named, strict=True):
            text.set(text=list(names)[j], parse_math=False)
    bottom, top = ax.get_ylim()
    ax.set_ylim(bottom - _LEGEND_ROW * ceil(len(named) / 3) * (top - bottom), top)
    _label_x(ax, against, x)
    ax.set_ylabel("coefficient")
    return ax
