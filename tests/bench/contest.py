"""A contest is our call, the check of its answer, and the peers that do the same job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from datasets import Inputs
from peers import Peer, PeerTime, fastest
from timing import (
    WARM_UP_SECONDS,
    Budget,
    Failed,
    best_time,
    isolated,
    settle,
    timed,
    with_peak_memory,
)


@dataclass(frozen=True)
class Work:
    """The least arithmetic that a job needs, and the bytes that it must read."""

    flops: float
    bytes: float


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: float


@dataclass(frozen=True)
class Contest:
    input: str
    ours: Callable[[Budget], Timing]  # raises Failed unless the answer passes its check
    peers: Sequence[Peer]
    work: Work


@dataclass(frozen=True)
class Job:
    name: str
    prepare: Callable[[Inputs], Contest]
    goal: float | None = None  # the peer's time over ours
    seconds_goal: float | None = None
    memory_goal: float | None = None


@dataclass(frozen=True)
class Result:
    job: Job
    input: str
    work: Work
    ours: Timing | Failed
    peer: PeerTime | None

    @property
    def ratio(self):
        if self.peer is None or isinstance(self.ours, Failed):
            return None
        return self.peer.seconds / self.ours.seconds


def checked(call, check):
    """Our side, for a call in this process. Its first result is checked before any time counts."""

    def measure(budget):
        settle()
        peak_bytes, (seconds, result) = with_peak_memory(lambda: timed(call, budget.limit))
        check(result)
        if seconds < max(budget.spend, WARM_UP_SECONDS):
            seconds = min(seconds, best_time(call, budget))
        return Timing(seconds, peak_bytes)

    return lambda budget: isolated(lambda: measure(budget))


def job(name, source, contest, *changes, **goals):
    """A job whose contest takes the source's data, after some changes to it."""

    def prepare(inputs):
        data = source(inputs)
        for change in changes:
            data = change(data)
        return contest(data)

    return Job(name, prepare, **goals)


def run(job, inputs, budget, peer_limit):
    """Runs both sides, or only ours if `peer_limit` is None."""
    try:
        contest = job.prepare(inputs)
    except Failed as failure:
        return Result(job, "", Work(0, 0), failure, None)
    settle()
    try:
        ours = contest.ours(budget)
    except Failed as failure:
        ours = failure
    peer = None
    if peer_limit is not None:
        if isinstance(ours, Timing) and job.goal:  # wait long enough to judge the goal
            peer_limit = max(peer_limit, 1.5 * job.goal * ours.seconds)
        peer = fastest(contest.peers, replace(budget, limit=peer_limit))
    return Result(job, contest.input, contest.work, ours, peer)
