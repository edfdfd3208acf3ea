"""Timing the other libraries, in Python or in R, to find the fastest."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from r_session import R
from timing import WARM_UP_SECONDS, Budget, Failed, TimedOut, best_time, isolated


@dataclass(frozen=True)
class Peer:
    name: str
    seconds: Callable[[Budget], float]


@dataclass(frozen=True)
class PeerTime:
    name: str
    seconds: float
    finished: bool = True  # if not, it was stopped after `seconds`


def fastest(peers, budget):
    """The best peer. Each is stopped once it cannot win, so list the likely winner first."""
    best = None
    for peer in peers:
        limit = min(budget.limit, best.seconds + WARM_UP_SECONDS) if best else budget.limit
        try:
            time = PeerTime(peer.name, peer.seconds(replace(budget, limit=limit)))
        except TimedOut:
            time = PeerTime(peer.name, limit, finished=False)
        except Failed as failure:
            print(f"{peer.name} failed, and is left out: {failure}", file=sys.stderr)
            continue
        if best is None or time.seconds < best.seconds:
            best = time
    return best


def in_python(call, name="scikit-learn"):
    return Peer(name, lambda budget: isolated(lambda: best_time(call, budget)))


def in_r(name, code, **arrays):
    def seconds(budget):
        R.assign(**arrays)
        return R.best_time(code, budget)

    return Peer(name, seconds)
