"""The exception for each status. Bad input is a plain ValueError."""

from ._library import ERROR, lib


class LimitError(ValueError):
    """The request is past a stated limit."""


class UnsupportedError(ValueError):
    """The request has no valid answer for this model or data."""


class FormatError(ValueError):
    """Saved bytes are truncated, damaged or from a newer release."""


class NumericalError(ArithmeticError):
    """The promised accuracy could not be reached."""


_EXCEPTIONS: dict[str, type[Exception]] = {
    "invalid": ValueError,
    "memory": MemoryError,
    "limit": LimitError,
    "numerical": NumericalError,
    "cancelled": InterruptedError,
    "unsupported": UnsupportedError,
    "format": FormatError,
}


def exception(status: int, message: bytes = b"") -> Exception:
    text = message or lib.regfit_status_message(status)
    return _EXCEPTIONS[ERROR.name(status)](text.decode(errors="replace"))
