"""Contexts, and the one function through which every call that can fail goes."""

import ctypes
import threading
from collections.abc import Callable, Generator
from types import GeneratorType
from typing import Any

from ._arguments import count
from ._errors import exception
from ._handle import Handle
from ._library import lib

Progress = Callable[[float], object]
Allocator = tuple[Callable[[int], int | None], Callable[[int], object]]

# Python runs a pending signal handler as soon as a callback starts. In a plain function that is
# before any `try`, so ctypes would swallow the KeyboardInterrupt. The callback is therefore the
# `send` of a generator, passed as the user pointer, which resumes inside its `try`.
_SEND = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_double)(GeneratorType.send)

_ALLOCATE = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
_RELEASE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)


class _Watch:
    """Passes progress on, and turns an exception into a cancelled call."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.interruption: BaseException | None = None

    def listen(self) -> Generator[bool, float, None]:
        while True:
            try:
                while True:
                    fraction = yield self.interruption is not None
                    if self.progress is not None:
                        self.progress(fraction)
            except GeneratorExit:
                return
            except BaseException as error:
                self.interruption = error


class Context:
    """Settings and scratch memory for the calls that one thread makes inside a `with` block.

    Outside any block, each thread has a default context of its own.

    threads: the most threads to use; 0 means the CPUs available.
    progress: told how much of a long call is done, from 0 to 1. Raising cancels the call.
    allocator: a pair of functions like malloc and free, which take and return integers.
    """

    def __init__(
        self,
        *,
        threads: int = 0,
        progress: Progress | None = None,
        allocator: Allocator | None = None,
    ) -> None:
        self._handle = Handle("regfit_context")
        self._busy = False
        self._watch = _Watch(progress)
        self._listener = self._watch.listen()
        next(self._listener)
        if status := lib.regfit_context_new(self._handle.address):
            raise exception(status)
        self._call(lib.regfit_context_set_progress, _SEND, id(self._listener))
        self.threads = threads
        if allocator is not None:
            self._use_allocator(*allocator)

    @property
    def threads(self) -> int:
        return self._threads

    @threads.setter
    def threads(self, threads: int) -> None:
        self._call(lib.regfit_context_set_threads, count(threads, "threads"))
        self._threads = threads

    @property
    def progress(self) -> Progress | None:
        return self._watch.progress

    @progress.setter
    def progress(self, progress: Progress | None) -> None:
        self._watch.progress = progress

    def __enter__(self) -> "Context":
        _thread.contexts.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _thread.contexts.pop()

    def _use_allocator(
        self, allocate: Callable[[int], int | None], release: Callable[[int], object]
    ) -> None:
        def allocate_or_refuse(_: int, size: int) -> int | None:
            try:
                return allocate(size)
            except BaseException as error:
                watch.interruption = error
                return None

        watch = self._watch
        callbacks = _ALLOCATE(allocate_or_refuse), _RELEASE(lambda _, memory: release(memory))
        # Handles go back to their allocator whenever they are freed, so it must never go away.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(callbacks))
        self._call(lib.regfit_context_set_allocator, *callbacks, None)

    def _call(self, function: Any, *arguments: object) -> None:
        if self._busy:  # a callback or another thread is calling while this context is in use
            return Context()._call(function, *arguments)
        try:
            self._busy = True
            status = function(self._handle, *arguments)
            message = lib.regfit_context_message(self._handle) if status else b""
        finally:
            interruption, self._watch.interruption = self._watch.interruption, None
            self._busy = False
        if interruption is not None:
            raise interruption
        if status:
            raise exception(status, message)
        return None


class _Thread(threading.local):
    def __init__(self) -> None:
        self.contexts = [Context()]


_thread = _Thread()


def current_context() -> Context:
    """The context that this thread's calls use."""
    return _thread.contexts[-1]


def call(function: Any, *arguments: object) -> None:
    """Calls a library function with this thread's context, and raises if it fails."""
    _thread.contexts[-1]._call(function, *arguments)


def create(c_name: str, function: Any, *arguments: object) -> Handle:
    """Calls a library function whose last argument receives a new handle."""
    handle = Handle(c_name)
    _thread.contexts[-1]._call(function, *arguments, handle.address)
    return handle


def saved_bytes(function: Any, *arguments: object) -> bytes:
    """Calls a `_save` function once for the size and once for the bytes."""
    size = ctypes.c_size_t()
    call(function, *arguments, None, 0, ctypes.byref(size))
    buffer = ctypes.create_string_buffer(size.value)
    call(function, *arguments, buffer, size.value, ctypes.byref(size))
    return buffer.raw
