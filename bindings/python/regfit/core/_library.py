"""The shared library, with its prototypes and enums read from the header that ships beside it."""

import ctypes
import re
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
_HEADER = re.sub(r"/\*.*?\*/|(?m:^#[^\n]*)", "", (_FOLDER / "regfit.h").read_text(), flags=re.S)

# CDLL, unlike PyDLL, releases the GIL for the length of each call.
lib: Any = ctypes.CDLL(str(_FOLDER / "libregfit.so"))

# A pointer type for each handle, so that ctypes refuses a plan where a spec belongs.
HANDLE_TYPES: dict[str, Any] = {
    name: ctypes.POINTER(type(name, (ctypes.Structure,), {}))
    for name in re.findall(r"typedef struct (\w+)", _HEADER)
}
_ENUM_BODIES: dict[str, str] = dict(re.findall(r"typedef enum (\w+) \{(.*?)\}", _HEADER, re.S))
_C_TYPES: dict[str, Any] = {
    "void": None,
    "int": ctypes.c_int,
    "double": ctypes.c_double,
    "size_t": ctypes.c_size_t,
    "ptrdiff_t": ctypes.c_ssize_t,
    "uint64_t": ctypes.c_uint64,
    "char*": ctypes.c_char_p,
    **dict.fromkeys(_ENUM_BODIES, ctypes.c_int),
    **{f"{name}*": pointer for name, pointer in HANDLE_TYPES.items()},
}


def _c_type(declaration: str) -> Any:
    name = re.sub(r"\bconst\b|\s", "", declaration)
    if name not in _C_TYPES and name.endswith(("*", "_fn")):
        return ctypes.c_void_p
    return _C_TYPES[name]


def _declare_functions() -> None:
    for result, name, parameters in re.findall(r"REGFIT_API([^(]+?)(\w+)\(([^)]*)\)", _HEADER):
        function = getattr(lib, name)
        function.restype = _c_type(result)
        function.argtypes = [
            _c_type(re.sub(r"\w+$", "", parameter))
            for parameter in parameters.split(",")
            if parameter != "void"
        ]


_declare_functions()


class Enum:
    """A C enum whose members go by lower-case names without their common prefix."""

    def __init__(self, c_name: str, prefix: str) -> None:
        members = re.findall(rf"{prefix}(\w+) = (\d+)", _ENUM_BODIES[c_name])
        self._values: dict[str, int] = {name.lower(): int(value) for name, value in members}
        self._names = {value: name for name, value in self._values.items()}

    def value(self, name: str, argument: str) -> int:
        if not isinstance(name, str) or name not in self._values:
            choices = ", ".join(map(repr, self._values))
            raise ValueError(f"{argument} must be one of {choices}, not {name!r}")
        return self._values[name]

    def name(self, value: int) -> str:
        return self._names[value]


AXIS = Enum("regfit_axis", "REGFIT_AXIS_")
CRITERION = Enum("regfit_criterion", "REGFIT_CRITERION_")
ERROR = Enum("regfit_status", "REGFIT_ERROR_")
INTERVAL = Enum("regfit_interval", "REGFIT_INTERVAL_")
LAMBDA_SCALE = Enum("regfit_lambda_scale", "REGFIT_SCALE_")
METHOD = Enum("regfit_method", "REGFIT_")
RULE = Enum("regfit_rule", "REGFIT_RULE_")
SEARCH = Enum("regfit_search", "REGFIT_SEARCH_")
SPARSE_FORMAT = Enum("regfit_sparse_format", "REGFIT_")
STOP = Enum("regfit_stop", "REGFIT_STOP_")


def version() -> str:
    """The version of the C library."""
    return str(lib.regfit_version(), "ascii")


def kernel_name() -> str:
    """The vector kernels chosen for this CPU."""
    return str(lib.regfit_kernel_name(), "ascii")
