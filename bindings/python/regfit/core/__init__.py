"""The handles of regfit.h, one class each. The estimators are built on these."""

from ._context import Context, current_context
from ._errors import FormatError, LimitError, NumericalError, UnsupportedError
from ._library import kernel_name, version
from .curve import Curve
from .dataset import Dataset
from .model import Model
from .path import Path
from .plan import Plan
from .spec import Spec
from .stream import Stream

__all__ = [
    "Context",
    "Curve",
    "Dataset",
    "FormatError",
    "LimitError",
    "Model",
    "NumericalError",
    "Path",
    "Plan",
    "Spec",
    "Stream",
    "UnsupportedError",
    "current_context",
    "kernel_name",
    "version",
]
