"""How the time of a cross-validated LASSO grows with rows, columns, folds and threads."""

import os
from dataclasses import replace

from threadpoolctl import threadpool_limits

import regfit
import specs
from contest import job
from datasets import dense
from headline import cross_validation


def alone(folds=10, threads=None):
    """No peer runs. `threads` limits both the library and the BLAS."""

    def contest(data):
        full = cross_validation(specs.lasso, folds)(data)

        def ours(budget):
            with threadpool_limits(threads), regfit.Context(threads=threads or 0):
                return full.ours(budget)

        return replace(full, ours=ours, peers=[])

    return contest


CORES = len(os.sched_getaffinity(0))
THREADS = sorted({min(2**power, CORES) for power in range(CORES.bit_length() + 1)})

JOBS = [
    *(job(f"rows-{n}", dense(n, 100), alone()) for n in (1000, 10000, 100000, 1000000)),
    *(job(f"columns-{p}", dense(20000, p), alone()) for p in (10, 100, 1000)),
    *(job(f"wide-columns-{p}", dense(200, p), alone()) for p in (1000, 10000, 100000)),
    *(job(f"folds-{k}", dense(100000, 100), alone(folds=k)) for k in (3, 10, 100, 1000)),
    *(job(f"threads-{t}", dense(200000, 100), alone(threads=t)) for t in THREADS),
    *(job(f"wide-threads-{t}", dense(500, 20000), alone(threads=t)) for t in THREADS),
]
