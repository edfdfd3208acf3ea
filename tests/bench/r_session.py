"""One long-lived R process, so that neither its start nor the transfer of data is timed."""

import select
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from timing import Failed, TimedOut, best_of

SETUP_LIMIT_SECONDS = 120
GRACE_SECONDS = 1  # for R to stop a call itself, which is quicker than a restart


class RSession:
    """Starts on first use, and again after a call that failed or was stopped."""

    def __init__(self):
        self._process = None

    def evaluate(self, code, limit=SETUP_LIMIT_SECONDS):
        """The words that R prints for the value of `code`."""
        if self._process is None:
            self._start()
        print(f"reply({{{code}}})", file=self._process.stdin, flush=True)
        if not select.select([self._process.stdout], [], [], limit)[0]:
            self.close()
            raise TimedOut("over the time limit")
        line = self._process.stdout.readline()
        if not line:
            self.close()
            raise Failed(f"R failed on {code}")
        return line.split()

    def assign(self, **arrays):
        """Makes each vector, matrix or sparse matrix a variable in R."""
        with tempfile.TemporaryDirectory() as folder:
            for name, array in arrays.items():
                self.evaluate(f"{name} <- {_reader(array, Path(folder))}; NULL")

    def best_time(self, code, budget):
        def run_once():
            words = self.evaluate(f"seconds({code}, {budget.limit})", budget.limit + GRACE_SECONDS)
            if words == ["Inf"]:
                raise TimedOut("over the time limit")
            return float(words[0])

        return best_of(run_once, budget.spend, self._process.pid)

    def close(self):
        if self._process is not None:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _start(self):
        self._process = subprocess.Popen(
            ["R", "--vanilla", "--no-echo"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        print(f"source('{Path(__file__).with_suffix('.R')}')", file=self._process.stdin)
        self.evaluate("NULL")


def _reader(array, folder):
    """Writes the array into the folder, and returns R code that reads it back."""

    def written(name, values):
        np.asarray(values, dtype=float).ravel(order="F").tofile(folder / name)
        return f"'{folder / name}'"

    if sp.issparse(array):
        csc = array.tocsc()
        files = [written(part, getattr(csc, part)) for part in ("indices", "indptr", "data")]
        return f"read_sparse({', '.join(files)}, {csc.shape[0]}, {csc.shape[1]})"
    if np.ndim(array) == 2:
        return f"read_dense({written('values', array)}, {len(array)})"
    return f"read_doubles({written('values', array)})"


R = RSession()
