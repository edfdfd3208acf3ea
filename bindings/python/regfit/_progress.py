"""The `verbose` and `n_jobs` arguments, as settings of this thread's context."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from joblib import effective_n_jobs

from .core import current_context

_BAR_WIDTH = 40
_UNCHANGED = nullcontext()


def _draw(label: str, fraction: float) -> None:
    bar = "#" * int(fraction * _BAR_WIDTH)
    print(f"\r{label} [{bar:<{_BAR_WIDTH}}] {fraction:4.0%}", end="", file=sys.stderr, flush=True)


@contextmanager
def _changed(label: str, verbose: bool, n_jobs: int | None) -> Iterator[None]:
    context = current_context()
    threads, progress = context.threads, context.progress

    def report(fraction: float) -> None:
        _draw(label, fraction)
        if progress is not None:
            progress(fraction)

    try:
        if n_jobs not in (None, -1):
            context.threads = effective_n_jobs(n_jobs)
        if verbose:
            context.progress = report
            _draw(label, 0)
        yield
        if verbose:
            _draw(label, 1)
    finally:
        context.threads, context.progress = threads, progress
        if verbose:
            print(file=sys.stderr)


def settings(label: str, verbose: int, n_jobs: int | None) -> AbstractContextManager[None]:
    """Shows a progress bar and limits the threads for the length of a `with` block."""
    return _changed(label, bool(verbose), n_jobs) if verbose or n_jobs is not None else _UNCHANGED
