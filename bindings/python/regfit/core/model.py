"""A fitted model: prediction, inference and saving."""

import ctypes
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Floats, data, floats, real
from ._context import call, create, saved_bytes
from ._handle import Handle
from ._library import INTERVAL, LAMBDA_SCALE, METHOD, lib
from .dataset import as_dataset


class Score(NamedTuple):
    mse: float
    mae: float
    r_squared: float


class CoefficientTests(NamedTuple):
    """One value for each parameter: the intercept, then the features."""

    standard_errors: Floats
    t_values: Floats
    p_values: Floats


class Intervals(NamedTuple):
    lower: Floats
    upper: Floats


class GoodnessOfFit(NamedTuple):
    residual_sd: float
    residual_degrees_of_freedom: float
    r_squared: float
    adjusted_r_squared: float


class Model:
    """A fitted model. It is immutable, and independent of the data it came from.

    Wherever a method takes X, that is a Dataset or anything that makes one.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Model":
        """Reads a model saved by `to_bytes`, by the regfit command or by a C program."""
        buffer = bytes(memoryview(saved))
        return cls(create("regfit_model", lib.regfit_model_load, buffer, len(buffer)))

    def to_bytes(self, metadata: bytes | None = None) -> bytes:
        """The saved format, which regfit_model_load reads. None keeps the present metadata."""
        block = None if metadata is None else bytes(memoryview(metadata))
        return saved_bytes(lib.regfit_model_save, self._handle, block, len(block or b""))

    def __reduce__(self) -> tuple[Any, ...]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<regfit.Model: {self.method}, {self.feature_count} features>"

    @property
    def metadata(self) -> bytes:
        """The block that a loaded model was saved with."""
        size = lib.regfit_model_metadata_size(self._handle)
        return ctypes.string_at(lib.regfit_model_metadata(self._handle), size) if size else b""

    @property
    def method(self) -> str:
        return METHOD.name(lib.regfit_model_method(self._handle))

    @property
    def lambda_(self) -> float:
        return float(lib.regfit_model_lambda(self._handle))

    @property
    def lambda_scale(self) -> str:
        return LAMBDA_SCALE.name(lib.regfit_model_lambda_scale(self._handle))

    @property
    def l1_ratio(self) -> float:
        return float(lib.regfit_model_l1_ratio(self._handle))

    @property
    def degree(self) -> int:
        return int(lib.regfit_model_degree(self._handle))

    @property
    def row_count(self) -> int:
        """The fitted rows of positive weight."""
        return int(lib.regfit_model_row_count(self._handle))

    @property
    def input_count(self) -> int:
        """The columns that prediction takes."""
        return int(lib.regfit_model_input_count(self._handle))

    @property
    def feature_count(self) -> int:
        """The coefficients. Only a polynomial model has more or fewer of them than inputs."""
        return int(lib.regfit_model_feature_count(self._handle))

    @cached_property
    def input_names(self) -> tuple[str, ...] | None:
        return self._names(lib.regfit_model_input_name, self.input_count)

    @cached_property
    def feature_names(self) -> tuple[str, ...] | None:
        return self._names(lib.regfit_model_feature_name, self.feature_count)

    @property
    def exponents(self) -> NDArray[np.intp]:
        """The power to which each feature (a row) raises each input (a column)."""
        shape = self.feature_count, self.input_count
        powers = (lib.regfit_model_exponent(self._handle, *place) for place in np.ndindex(shape))
        return np.fromiter(powers, np.intp).reshape(shape)

    @property
    def intercept(self) -> float:
        return float(lib.regfit_model_intercept(self._handle))

    @cached_property
    def coefficients(self) -> Floats:
        """One for each feature, in the caller's units. The array is read-only."""
        pointer = lib.regfit_model_coefficients(self._handle)
        return self._handle.view(pointer, (self.feature_count,), read_only=True)

    @property
    def rank(self) -> int:
        """The rank of the features; with a penalty or bounds, the coefficients that are not 0."""
        return int(lib.regfit_model_rank(self._handle))

    @property
    def kkt_residual(self) -> float:
        """The largest violation of a LASSO optimality condition, as a fraction of lambda."""
        return float(lib.regfit_model_kkt_residual(self._handle))

    def predict(self, X: Any) -> Floats:
        return self._for_each_row(lib.regfit_model_predict, X, 1)[0]

    def predict_row(self, inputs: ArrayLike) -> float:
        row = floats(inputs, "inputs")
        return self._numbers(lib.regfit_model_predict_row, 1, data(row), row.size)[0]

    def score(self, X: Any, y: Any = None, weights: Any = None) -> Score:
        dataset = as_dataset(X, y, weights)
        return Score(*self._numbers(lib.regfit_model_score, 3, dataset._handle))

    def coefficient_tests(self) -> CoefficientTests:
        """This and the methods below need OLS fitted with inference."""
        function = lib.regfit_model_coefficient_tests
        return CoefficientTests(*self._arrays(function, 3, self.feature_count + 1))

    def coefficient_intervals(self, level: float = 0.95) -> Intervals:
        """Confidence intervals for the intercept, then the features."""
        function = lib.regfit_model_coefficient_intervals
        return Intervals(*self._arrays(function, 2, self.feature_count + 1, real(level, "level")))

    def covariance(self) -> Floats:
        """The covariance of the intercept, then the features."""
        size = self.feature_count + 1
        return self._arrays(lib.regfit_model_covariance, 1, size * size)[0].reshape(size, size)

    def goodness_of_fit(self) -> GoodnessOfFit:
        return GoodnessOfFit(*self._numbers(lib.regfit_model_goodness_of_fit, 4))

    def leverage(self, X: Any, weights: Any = None) -> Floats:
        """On the fitted rows, the diagonal of the hat matrix."""
        return self._for_each_row(lib.regfit_model_leverage, as_dataset(X, None, weights), 1)[0]

    def predict_intervals(
        self,
        X: Any,
        interval: Literal["confidence", "prediction"] = "prediction",
        level: float = 0.95,
        weights: Any = None,
    ) -> Intervals:
        """For each row, an interval for a new observation or for the mean response."""
        function, dataset = lib.regfit_model_predict_intervals, as_dataset(X, None, weights)
        arguments = INTERVAL.value(interval, "interval"), real(level, "level")
        return Intervals(*self._for_each_row(function, dataset, 2, *arguments))

    def summary(self) -> str:
        """What was fitted and a table of the coefficients, with their tests if there are any."""
        from ._summary import describe_model

        return describe_model(self)

    def _names(self, function: Any, length: int) -> tuple[str, ...] | None:
        if function(self._handle, 0) is None:
            return None
        names = (function(self._handle, index) for index in range(length))
        return tuple(name.decode(errors="surrogateescape") for name in names)

    def _for_each_row(self, function: Any, X: Any, results: int, *rest: object) -> list[Floats]:
        dataset = as_dataset(X)
        return self._arrays(function, results, dataset.row_count, dataset._handle, *rest)

    def _arrays(self, function: Any, results: int, length: int, *rest: object) -> list[Floats]:
        arrays = [np.empty(length) for _ in range(results)]
        call(function, self._handle, *rest, *map(data, arrays))
        return arrays

    def _numbers(self, function: Any, results: int, *rest: object) -> list[float]:
        numbers = [ctypes.c_double() for _ in range(results)]
        call(function, self._handle, *rest, *map(ctypes.byref, numbers))
        return [number.value for number in numbers]
