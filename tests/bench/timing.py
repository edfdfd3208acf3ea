"""Timing one side of a comparison: on a settled machine, in its own process, under a limit."""

import ctypes
import multiprocessing
import signal
import threading
import time
from dataclasses import dataclass
from pathlib import Path

# Calls shorter than this run back to back, so that most of them find the CPU awake.
ROUND_SECONDS = 0.03
SETTLE_LIMIT_SECONDS = 2.0
# A first call may lose this much to cold caches and lazy loading, so a quicker one is repeated.
WARM_UP_SECONDS = 0.3


class Failed(Exception):
    """A side crashed, raised an error or gave a wrong answer."""


class TimedOut(Failed):
    """A side was stopped at its time limit."""


@dataclass(frozen=True)
class Budget:
    """Seconds for one side: it repeats until `spend` is used, and a call may take `limit`."""

    spend: float
    limit: float


def settle(pid="self"):
    """Waits for the process's idle BLAS threads, which spin for a while after each call."""
    deadline = time.monotonic() + SETTLE_LIMIT_SECONDS
    while _has_running_thread(pid) and time.monotonic() < deadline:
        time.sleep(0.005)


def _has_running_thread(pid):
    for task in Path(f"/proc/{pid}/task").iterdir():
        try:
            state = (task / "stat").read_text().rpartition(")")[2].split()[0]
        except (FileNotFoundError, ProcessLookupError):
            continue
        if state == "R" and int(task.name) != threading.get_native_id():
            return True
    return False


def best_of(run_once, spend, pid="self"):
    """The least that `run_once` reports in `spend` seconds. A slower call runs just once."""
    times = []
    deadline = time.monotonic() + spend
    while not times or time.monotonic() + min(times) < deadline:
        settle(pid)
        round_end = time.monotonic() + ROUND_SECONDS
        times.append(run_once())
        while time.monotonic() < round_end:
            times.append(run_once())
    if len(times) == 1 and times[0] < WARM_UP_SECONDS:
        settle(pid)
        times.append(run_once())
    settle(pid)
    return min(times)


def timed(call, limit):
    """The call's seconds and its result. Past the limit the process dies, so use `isolated`."""
    signal.setitimer(signal.ITIMER_REAL, limit)
    start = time.perf_counter()
    result = call()
    seconds = time.perf_counter() - start
    signal.setitimer(signal.ITIMER_REAL, 0)
    return seconds, result


def best_time(call, budget):
    return best_of(lambda: timed(call, budget.limit)[0], budget.spend)


def with_peak_memory(call):
    """How many bytes the call adds to resident memory at its peak, and its result."""
    ctypes.CDLL(None).malloc_trim(0)  # or the call could reuse freed pages unseen
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before = _memory_status()
    result = call()
    after = _memory_status()
    code_paged_in = after["RssFile"] - before["RssFile"]
    return max(0, after["VmHWM"] - before["VmRSS"] - code_paged_in), result


def _memory_status():
    lines = [line.split() for line in Path("/proc/self/status").read_text().splitlines()]
    return {words[0].rstrip(":"): 1024 * int(words[1]) for words in lines if words[-1] == "kB"}


def isolated(work):
    """Runs `work` in a forked child, so that a crash or a time limit ends only that."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_send_outcome, args=(work, sender))
    child.start()
    sender.close()
    try:
        outcome = receiver.recv()
    except EOFError:
        child.join()
        if child.exitcode == -signal.SIGALRM:
            raise TimedOut("over the time limit") from None
        raise Failed(f"died with status {child.exitcode}") from None
    child.join()
    if isinstance(outcome, Failed):
        raise outcome
    return outcome


def _send_outcome(work, sender):
    try:
        sender.send(work())
    except Failed as failure:
        sender.send(failure)
    except Exception as error:
        sender.send(Failed(f"{type(error).__name__}: {error}"))
