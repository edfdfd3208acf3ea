"""Jobs that run as whole programs on a great many rows: a stream in C, and the command."""

import json
import tempfile
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV

import floors
from checks import KKT_TOLERANCE, Optimality, require, require_close
from contest import Contest, Job, Timing
from datasets import Data, dense
from peers import Peer, in_python
from programs import execute
from regfit import Spec
from timing import best_of

STREAM_SHAPE = 50_000_000, 50
IN_MEMORY_SHARE = 25  # the in-memory rate is measured on this many times fewer rows
CSV_SHAPE = 210_000, 100  # 200 MB at six decimals


def stream(inputs):
    rows, columns = inputs.shape(*STREAM_SHAPE)
    fewer_rows = rows // IN_MEMORY_SHARE

    def choose(mode, rows, budget):
        """The timing and the lowest CV error."""
        run = execute("stream", mode, rows, columns, inputs.seed, limit=budget.limit)
        seconds, error, violation = map(float, run.output.split())
        require(violation <= KKT_TOLERANCE, f"the KKT conditions are broken by {violation:.1e}")
        return Timing(seconds, run.peak_bytes), error

    def ours(budget):
        errors = [choose(mode, fewer_rows, budget)[1] for mode in ("blocks", "memory")]
        require_close("the stream's CV error", *errors, tolerance=1e-9)
        return choose("blocks", rows, budget)[0]

    def in_memory(budget):
        best = min(choose("memory", fewer_rows, budget)[0].seconds for _ in range(3))
        return best * rows / fewer_rows

    peers = [Peer("regfit in memory", in_memory)]
    return Contest(f"{rows} × {columns}, in C", ours, peers, floors.gram_of_shape(rows, columns))


def command(inputs):
    exact = dense(*CSV_SHAPE)(inputs)
    data = Data(exact.x.round(6), exact.y.round(6))
    names = [f"x{j}" for j in range(data.x.shape[1])]
    file = tempfile.NamedTemporaryFile(suffix=".csv")  # noqa: SIM115 - lasts as long as the contest
    header = ",".join([*names, "y"])
    np.savetxt(file, np.column_stack([data.x, data.y]), "%.6f", ",", header=header, comments="")
    file.flush()

    def ours(budget):
        arguments = "cv", file.name, "--target", "y", "--model", "lasso", "--folds", 10, "--json"
        choose = partial(execute, "cli/regfit", *arguments, limit=budget.limit)
        first = choose()
        fit = json.loads(first.output)
        require(fit["rows"] == len(data.y), f"it used {fit['rows']} rows")
        coefficients = np.array([fit["coefficients"][name] for name in names])
        conditions = Optimality(Spec("lasso", standardize=True), data)
        conditions.require(fit["lambda"], fit["intercept"], coefficients)
        return Timing(best_of(lambda: choose().seconds, budget.spend), first.peak_bytes)

    def with_pandas():
        frame = pd.read_csv(file.name)
        return LassoCV(cv=10).fit(frame[names], frame["y"])

    label = f"{file.tell() / 1e6:.0f} MB of CSV, {data.label}"
    peers = [in_python(with_pandas, "pandas + scikit-learn")]
    return Contest(label, ours, peers, floors.gram(data.x))


JOBS = [Job("stream", stream, goal=0.8, memory_goal=100e6), Job("command", command, goal=2)]
