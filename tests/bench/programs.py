"""The compiled programs that `run` builds for the benchmarks."""

import ctypes
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from timing import Failed, TimedOut

BUILD = Path(os.environ["REGFIT_BENCH_BUILD"])
TIMEOUT_STATUS = 124


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    peak_bytes: int


def execute(program, *arguments, limit):
    """Runs a program on the OpenBLAS that the peers use, and measures the whole process."""
    command = ["timeout", limit, "time", "--quiet", "--format=%M"]
    command += ["env", f"LD_LIBRARY_PATH={sys.prefix}/lib", BUILD / program, *arguments]
    start = time.perf_counter()
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if process.returncode == TIMEOUT_STATUS:
        raise TimedOut("over the time limit")
    *notes, kibibytes = process.stderr.splitlines()
    if process.returncode != 0:
        raise Failed(f"status {process.returncode}: {' '.join(notes)}")
    return Finished(process.stdout, seconds, 1024 * int(kibibytes))


def least_squares(library, design, y, repeats=1):
    """The estimates and, from GSL, standard errors that least_squares.c gets from a library."""
    rows, columns = design.shape
    design, y = np.asfortranarray(design), np.ascontiguousarray(y)
    results = np.full((2, columns), np.nan)
    fit = getattr(_least_squares_library(), f"fit_with_{library}")
    status = fit(rows, columns, design.ctypes, y.ctypes, repeats, results.ctypes)
    if status != 0:
        raise Failed(f"status {status}")
    return results


@cache
def _least_squares_library():
    return ctypes.CDLL(BUILD / "least_squares.so")
