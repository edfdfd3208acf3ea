"""Coefficients along a grid of lambdas."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._arguments import Floats
from ._handle import Result
from ._library import lib

if TYPE_CHECKING:
    from matplotlib.axes import Axes

PathAxis = Literal["lambdas", "shrinkage", "degrees_of_freedom"]


class Path(Result):
    """One fit for each lambda, from the largest to the smallest. What it lacks is None."""

    def __len__(self) -> int:
        return len(self.coefficients)

    def __repr__(self) -> str:
        return f"<regfit.Path: {len(self)} points, {self.coefficients.shape[1]} features>"

    @cached_property
    def coefficients(self) -> Floats:
        """A row for each point and a column for each feature."""
        handle = self._handle
        shape = lib.regfit_path_point_count(handle), lib.regfit_path_feature_count(handle)
        return handle.view(lib.regfit_path_coefficients(handle), shape)

    @cached_property
    def lambdas(self) -> Floats:
        return self._required(lib.regfit_path_lambdas)

    @cached_property
    def intercepts(self) -> Floats:
        return self._required(lib.regfit_path_intercepts)

    @cached_property
    def training_errors(self) -> Floats:
        return self._required(lib.regfit_path_training_errors)

    @cached_property
    def kkt_residuals(self) -> Floats:
        return self._required(lib.regfit_path_kkt_residuals)

    @cached_property
    def degrees_of_freedom(self) -> Floats | None:
        """Effective degrees of freedom, not counting the intercept, for ridge and LASSO."""
        return self._optional(lib.regfit_path_degrees_of_freedom)

    @cached_property
    def gcv(self) -> Floats | None:
        return self._optional(lib.regfit_path_gcv)

    @cached_property
    def shrinkage(self) -> Floats | None:
        """For LASSO, the l1 norm as a fraction of its unpenalised value."""
        return self._optional(lib.regfit_path_shrinkage)

    def plot(
        self,
        ax: "Axes | None" = None,
        *,
        against: PathAxis = "lambdas",
        names: Sequence[str] | None = None,
    ) -> "Axes":
        """Draws the coefficients with matplotlib, and names the largest in a legend."""
        from ._plots import plot_path

        return plot_path(self, ax, against, names)

    def _required(self, getter: Any) -> Floats:
        return self._handle.view(getter(self._handle), (len(self),))

    def _optional(self, getter: Any) -> Floats | None:
        return self._handle.optional_view(getter(self._handle), len(self))
