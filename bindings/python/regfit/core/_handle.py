"""Ownership of C handles, and numpy views of the arrays inside them."""

import ctypes
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._library import HANDLE_TYPES, lib

_FREE = {name: getattr(lib, f"{name}_free") for name in HANDLE_TYPES}


class Handle:
    """Owns one C handle. It starts out NULL, and a call fills it through `address`."""

    __slots__ = ("_as_parameter_", "_free")

    def __init__(self, c_name: str) -> None:
        self._as_parameter_ = HANDLE_TYPES[c_name]()
        self._free = _FREE[c_name]

    def __del__(self) -> None:
        self._free(self._as_parameter_)

    @property
    def address(self) -> Any:
        return ctypes.byref(self._as_parameter_)

    def view(
        self,
        pointer: int | None,
        shape: tuple[int, ...],
        dtype: type[np.generic] = np.float64,
        *,
        read_only: bool = False,
    ) -> NDArray[Any]:
        """An array over memory inside this handle, which lives as long as the array does."""
        if pointer is None:
            return np.empty(shape, dtype)  # only an empty array has no address
        interface = {
            "version": 3,
            "data": (pointer, read_only),
            "shape": shape,
            "typestr": np.dtype(dtype).str,
        }
        return np.asarray(_Memory(self, interface))

    def optional_view(self, pointer: int | None, length: int) -> NDArray[np.float64] | None:
        return None if pointer is None else self.view(pointer, (length,))


class Part(Handle):
    """A handle that belongs to another, which it keeps alive."""

    __slots__ = ("_owner",)

    def __init__(self, owner: Handle, pointer: Any) -> None:
        self._as_parameter_ = pointer
        self._owner = owner

    def __del__(self) -> None:
        pass


class _Memory:
    def __init__(self, owner: Handle, interface: dict[str, Any]) -> None:
        self.owner = owner
        self.__array_interface__ = interface


class Result:
    """Numbers that are read from a handle on demand. A pickle holds all of them instead."""

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def __getstate__(self) -> dict[str, Any]:
        members = vars(type(self)).items()
        return {name: getattr(self, name) for name, m in members if isinstance(m, cached_property)}
