"""What to fit, and the calls that fit and validate it."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._arguments import count, data, flag, floats, label_ids, real, sizes
from ._context import call, create
from ._handle import Handle
from ._library import CRITERION, LAMBDA_SCALE, METHOD, RULE, SEARCH, STOP, lib
from .curve import Curve
from .dataset import Dataset
from .model import Model
from .path import Path
from .plan import Plan
from .stream import Stream

Rule = Literal["minimum", "one_se"]
Criterion = Literal["cv", "cp", "aic", "bic"]

_WAYS_TO_SET_LAMBDA = "lambda_", "grid", "automatic_grid", "prior", "l1_bound", "degrees_of_freedom"


@dataclass(eq=False)
class Spec:
    """A whole procedure: the model, and how it chooses its lambda, degree and features.

    Each field is the C setter of the same name, and None leaves the library's default. A setter
    with two arguments takes a pair: `bounds=(lower, upper)`, `degrees=(lowest, highest)`,
    `automatic_grid=(count, ratio)`, `prior=(prior_scale, noise_variance)`.
    """

    method: Literal["ols", "ridge", "lasso", "elastic_net"]
    _: KW_ONLY
    intercept: bool | None = None
    standardize: bool | None = None
    penalty_factors: ArrayLike | None = None
    bounds: tuple[ArrayLike | None, ArrayLike | None] | None = None
    l1_ratios: ArrayLike | None = None
    degrees: int | tuple[int, int] | None = None
    interactions: bool | None = None
    inference: bool | None = None

    lambda_scale: Literal["sum", "mean"] | None = None
    lambda_: float | None = None
    grid: ArrayLike | None = None
    automatic_grid: tuple[int, float] | None = None
    prior: tuple[float, float] | None = None
    l1_bound: float | None = None
    degrees_of_freedom: float | None = None

    rule: Rule | None = None
    tuning_plan: Plan | None = None
    keep_row_errors: bool | None = None

    search: Literal["none", "forward", "backward", "best_subset"] | None = None
    criterion: Criterion = "cv"
    stop: Literal["no_gain", "at_size", "minimum", "one_se"] | None = None
    size: int | None = None
    minimum_gain: float | None = None
    feature_groups: ArrayLike | None = None
    forced_in: ArrayLike | None = None
    forced_out: ArrayLike | None = None
    selection_plan: Plan | None = None

    def fit(self, source: Dataset | Stream) -> Model:
        """Fits a spec that leaves nothing for cross-validation to choose."""
        return Model(create("regfit_model", lib.regfit_fit, self._build(), _dataset(source)))

    def fit_path(self, source: Dataset | Stream) -> Path:
        """Fits every lambda of the grid."""
        return Path(create("regfit_path", lib.regfit_fit_path, self._build(), _dataset(source)))

    def fit_cv(self, source: Dataset | Stream, plan: Plan | None = None) -> tuple[Model, Curve]:
        """Chooses whatever the spec leaves open, and refits on all rows."""
        model, curve = Handle("regfit_model"), Handle("regfit_curve")
        call(lib.regfit_fit_cv, *self._with(source, plan), model.address, curve.address)
        return Model(model), Curve(curve)

    def cv_error(self, source: Dataset | Stream, plan: Plan | None = None) -> Curve:
        """The error of the whole procedure, with its choices made afresh in each training set."""
        return Curve(create("regfit_curve", lib.regfit_cv_error, *self._with(source, plan)))

    def learning_curve(
        self,
        dataset: Dataset,
        plan: Plan,
        train_sizes: ArrayLike = 10,
        trials: int = 10,
        seed: int = 0,
    ) -> Curve:
        """Test and training error against training size: ascending row counts, or how many."""
        if isinstance(train_sizes, int | np.integer):
            array, length = None, count(train_sizes, "train_sizes")
        else:
            array = sizes(train_sizes, "train_sizes")
            length = array.size
        arguments = data(array), length, count(trials, "trials"), count(seed, "seed")
        function = lib.regfit_learning_curve
        return Curve(create("regfit_curve", function, *self._with(dataset, plan), *arguments))

    def validate(self) -> None:
        """Raises ValueError if a field is wrong whatever the data."""
        self._build()

    def _with(self, source: Dataset | Stream, plan: Plan | None) -> tuple[Handle | None, ...]:
        return self._build(), _dataset(source), None if plan is None else _plan(plan, "plan")

    def _build(self) -> Handle:
        fields = {name: value for name, value in vars(self).items() if value is not None}
        ways = [name for name in _WAYS_TO_SET_LAMBDA if name in fields]
        if len(ways) > 1:
            raise ValueError(f"{' and '.join(ways)} each say what lambda is; give one of them")

        spec = create("regfit_spec", lib.regfit_spec_new, METHOD.value(self.method, "method"))
        for name, value in fields.items():
            if name in _SETTERS:
                setter, convert = _SETTERS[name]
                _set(setter, spec, *convert(value, name))
        if self.search is not None:
            criterion = CRITERION.value(self.criterion, "criterion")
            _set(
                lib.regfit_spec_set_selection, spec, SEARCH.value(self.search, "search"), criterion
            )
        if self.forced_in is not None or self.forced_out is not None:
            forced = (
                *_indices(self.forced_in, "forced_in"),
                *_indices(self.forced_out, "forced_out"),
            )
            _set(lib.regfit_spec_set_forced_features, spec, *forced)
        return spec


def _set(setter: Any, spec: Handle, *arguments: Any) -> None:
    call(setter, spec, *[data(a) if isinstance(a, np.ndarray) else a for a in arguments])


def _dataset(source: Dataset | Stream) -> Handle:
    if isinstance(source, Dataset):
        return source._handle
    if isinstance(source, Stream):
        return source._snapshot()
    raise TypeError(f"the data must be a Dataset or a Stream, not {type(source).__name__}")


def _plan(plan: Plan, name: str) -> Handle:
    if not isinstance(plan, Plan):
        raise TypeError(f"{name} must be a Plan, not {type(plan).__name__}")
    return plan._handle


def _one(convert: Any) -> Any:
    return lambda value, name: (convert(value, name),)


def _two(convert_first: Any, convert_second: Any) -> Any:
    def convert(pair: Any, name: str) -> tuple[Any, Any]:
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise ValueError(f"{name} must be a pair, not {pair!r}")
        return convert_first(pair[0], name), convert_second(pair[1], name)

    return convert


def _counted(convert: Any) -> Any:
    return lambda values, name: (array := convert(values, name), array.size)


def _indices(values: ArrayLike | None, name: str) -> tuple[Any, int]:
    array = sizes([] if values is None else values, name)
    return array, array.size


def _degrees(degrees: Any, name: str) -> Any:
    return _two(count, count)(degrees if np.ndim(degrees) else (degrees, degrees), name)


def _bounds(pair: Any, name: str) -> tuple[Any, ...]:
    def side(values: ArrayLike | None, name: str) -> Any:
        return None if values is None else floats(values, name)

    lower, upper = _two(side, side)(pair, name)
    lengths = {array.size for array in (lower, upper) if array is not None}
    if len(lengths) > 1:
        raise ValueError(f"there are {lower.size} lower bounds but {upper.size} upper bounds")
    return lower, upper, max(lengths, default=0)


# For each field with a setter of its own: that setter, and what makes its arguments.
_SETTERS: dict[str, tuple[Any, Any]] = {
    "intercept": (lib.regfit_spec_set_intercept, _one(flag)),
    "standardize": (lib.regfit_spec_set_standardize, _one(flag)),
    "penalty_factors": (lib.regfit_spec_set_penalty_factors, _counted(floats)),
    "bounds": (lib.regfit_spec_set_bounds, _bounds),
    "l1_ratios": (lib.regfit_spec_set_l1_ratios, _counted(floats)),
    "degrees": (lib.regfit_spec_set_degrees, _degrees),
    "interactions": (lib.regfit_spec_set_interactions, _one(flag)),
    "inference": (lib.regfit_spec_set_inference, _one(flag)),
    "lambda_scale": (lib.regfit_spec_set_lambda_scale, _one(LAMBDA_SCALE.value)),
    "lambda_": (lib.regfit_spec_set_lambda, _one(real)),
    "grid": (lib.regfit_spec_set_grid, _counted(floats)),
    "automatic_grid": (lib.regfit_spec_set_automatic_grid, _two(count, real)),
    "prior": (lib.regfit_spec_set_prior, _two(real, real)),
    "l1_bound": (lib.regfit_spec_set_l1_bound, _one(real)),
    "degrees_of_freedom": (lib.regfit_spec_set_degrees_of_freedom, _one(real)),
    "rule": (lib.regfit_spec_set_rule, _one(RULE.value)),
    "tuning_plan": (lib.regfit_spec_set_tuning_plan, _one(_plan)),
    "keep_row_errors": (lib.regfit_spec_set_keep_row_errors, _one(flag)),
    "stop": (lib.regfit_spec_set_stop, _one(STOP.value)),
    "size": (lib.regfit_spec_set_size, _one(count)),
    "minimum_gain": (lib.regfit_spec_set_minimum_gain, _one(real)),
    "feature_groups": (lib.regfit_spec_set_feature_groups, _counted(label_ids)),
    "selection_plan": (lib.regfit_spec_set_selection_plan, _one(_plan)),
}
