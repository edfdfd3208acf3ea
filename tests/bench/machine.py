"""What the figures were measured on."""

import os
import platform
import re
from dataclasses import dataclass
from pathlib import Path

import sklearn
from threadpoolctl import threadpool_info

import regfit
from programs import execute
from r_session import R


@dataclass(frozen=True)
class Ceiling:
    flops_per_second: float
    bytes_per_second: float

    def floor_seconds(self, work):
        return max(work.flops / self.flops_per_second, work.bytes / self.bytes_per_second)


def measure_ceiling():
    return Ceiling(*map(float, execute("ceiling", limit=120).output.split()))


def describe(ceiling, with_peers):
    """Lines about the hardware, the kernels in use and the peers' versions."""
    blas = ", ".join(
        f"{pool['internal_api']} {pool['version']} with {pool.get('architecture')} kernels"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    )
    lines = [
        f"CPU: {_processor()}, {len(os.sched_getaffinity(0))} cores",
        f"Measured ceilings: {ceiling.flops_per_second / 1e9:.0f} Gflop/s, "
        f"{ceiling.bytes_per_second / 1e9:.0f} GB/s from memory",
        f"regfit {regfit.__version__} with {regfit.kernel_name()} kernels",
        f"BLAS: {blas}",
    ]
    if with_peers:
        versions = [f"{name} {r_version(name)}" for name in ("glmnet", "leaps")]
        lines.append(f"Peers: scikit-learn {sklearn.__version__}, {', '.join(versions)}")
    return lines


def r_version(package):
    return R.evaluate(f"format(packageVersion('{package}'))")[0]


def _processor():
    fields = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    if "model name" not in fields:
        return platform.machine()
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"
