"""Errors along an axis."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._arguments import Floats
from ._handle import Part, Result
from ._library import AXIS, lib

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Curve(Result):
    """Errors along lambda, the l1 ratio, the degree, a selection's trace or training size.

    What a curve does not have is None.
    """

    def __len__(self) -> int:
        return self._point_count

    def __repr__(self) -> str:
        return f"<regfit.Curve: {len(self)} points along {self.axis}, error {self.error:.6g}>"

    @cached_property
    def axis(self) -> str:
        """One of "none", "lambda", "l1_ratio", "degree", "feature_count" and "training_size"."""
        return AXIS.name(lib.regfit_curve_axis(self._handle))

    @cached_property
    def positions(self) -> Floats:
        return self._handle.view(lib.regfit_curve_positions(self._handle), (len(self),))

    @cached_property
    def errors(self) -> Floats:
        """The pooled mean squared error at each point, or the value of Cp, AIC or BIC."""
        return self._handle.view(lib.regfit_curve_errors(self._handle), (len(self),))

    @cached_property
    def standard_errors(self) -> Floats | None:
        return self._optional(lib.regfit_curve_standard_errors)

    @cached_property
    def training_errors(self) -> Floats | None:
        return self._optional(lib.regfit_curve_training_errors)

    @cached_property
    def training_standard_errors(self) -> Floats | None:
        return self._optional(lib.regfit_curve_training_standard_errors)

    @cached_property
    def split_errors(self) -> Floats:
        """A row for each point and a column for each split."""
        shape = len(self), lib.regfit_curve_split_count(self._handle)
        return self._handle.view(lib.regfit_curve_split_errors(self._handle), shape)

    @cached_property
    def chosen(self) -> int:
        """The point that the procedure chose."""
        return int(lib.regfit_curve_chosen(self._handle))

    @cached_property
    def minimum(self) -> int:
        """The point of lowest error."""
        return int(lib.regfit_curve_minimum(self._handle))

    @cached_property
    def at_edge(self) -> bool:
        """Whether a better model may lie beyond the caller's grid, or the highest degree."""
        return bool(lib.regfit_curve_at_edge(self._handle))

    @property
    def error(self) -> float:
        """The error at the chosen point."""
        return float(self.errors[self.chosen])

    @property
    def standard_error(self) -> float | None:
        """The standard error at the chosen point."""
        return None if self.standard_errors is None else float(self.standard_errors[self.chosen])

    @cached_property
    def subsets(self) -> NDArray[np.bool_] | None:
        """For a selection, which features (columns) are in the set at each point (rows)."""
        if self.axis != "feature_count":
            return None
        shape = (lib.regfit_curve_feature_count(self._handle),)
        pointers = (lib.regfit_curve_subset(self._handle, point) for point in range(len(self)))
        return np.array([self._handle.view(pointer, shape, np.bool_) for pointer in pointers])

    @cached_property
    def order(self) -> NDArray[np.intp]:
        """The features in the order that a stepwise search added or removed them."""
        shape = (lib.regfit_curve_order_count(self._handle),)
        return self._handle.view(lib.regfit_curve_order(self._handle), shape, np.intp)

    @cached_property
    def feature_frequencies(self) -> Floats | None:
        """In nested cross-validation, the fraction of training sets that used each feature."""
        pointer = lib.regfit_curve_feature_frequencies(self._handle)
        return self._handle.optional_view(pointer, lib.regfit_curve_feature_count(self._handle))

    @cached_property
    def inner(self) -> "tuple[Curve, ...]":
        """For each point, the curve of the next choice inward, such as lambda for an l1 ratio."""
        pointers = [lib.regfit_curve_inner(self._handle, point) for point in range(len(self))]
        return tuple(Curve(Part(self._handle, pointer)) for pointer in pointers if pointer)

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draws the curve with matplotlib."""
        from ._plots import plot_curve

        return plot_curve(self, ax)

    @cached_property
    def _point_count(self) -> int:
        return int(lib.regfit_curve_point_count(self._handle))

    def _optional(self, getter: Any) -> Floats | None:
        return self._handle.optional_view(getter(self._handle), len(self))
