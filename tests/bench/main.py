"""Times regfit beside its peers, and checks each answer first. docs/speed.md has the method."""

import argparse
import sys
import warnings
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from sklearn.exceptions import ConvergenceWarning

import accuracy
import bulk
import contest
import features
import growth
import headline
import machine
import overhead
import pages
import report
from datasets import Inputs
from r_session import R
from timing import Budget, Failed


@dataclass(frozen=True)
class Suite:
    name: str  # also of its section in docs/speed.md
    jobs: list[contest.Job]
    budget: Budget
    peer_limit: float = 180


GOALS = Suite("goals", headline.JOBS, Budget(spend=2, limit=60))
MAIN_SUITES = [
    GOALS,
    Suite("bulk", bulk.JOBS, Budget(spend=3, limit=120)),
    Suite("overhead", overhead.JOBS, Budget(spend=0.3, limit=10)),
    Suite("growth", growth.JOBS, Budget(spend=0.7, limit=30)),
]
FEATURES = Suite("features", features.JOBS, Budget(spend=0.1, limit=4), peer_limit=1)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__)
    add = parser.add_argument
    add("jobs", nargs="*", metavar="JOB", help="a job, a pattern such as 'ridge-*', or a suite")
    mode = parser.add_mutually_exclusive_group().add_argument
    mode("--features", action="store_true", help="time every public feature, worst gap first")
    mode("--accuracy", type=Path, metavar="FOLDER", help="count digits on NIST's sets in FOLDER")
    add("--list", action="store_true", help="name the suites and their jobs")
    add("--ours-only", action="store_true", help="run no peer")
    add("--seed", type=int, default=0, help="of the generated inputs")
    add("--rows", type=float, default=1, metavar="FACTOR", help="scale the rows of every input")
    add("--columns", type=float, default=1, metavar="FACTOR", help="scale the columns likewise")
    add("--write", action="store_true", help="put the results into the page under docs/")
    arguments = parser.parse_args()

    arguments.inputs = Inputs(arguments.seed, arguments.rows, arguments.columns)
    arguments.suites = [FEATURES] if arguments.features else MAIN_SUITES
    if arguments.write and (arguments.jobs or arguments.ours_only or arguments.inputs != Inputs()):
        parser.error("--write needs a whole run, with the peers and the standard inputs")
    for pattern in arguments.jobs:
        if not any(selected(suite, [pattern]) for suite in arguments.suites):
            parser.error(f"no job matches {pattern!r}; --list names them")
    return arguments


def selected(suite, patterns):
    def is_wanted(job):
        names = suite.name, job.name, job.name.partition("/")[0]
        return any(fnmatch(name, pattern) for name in names for pattern in patterns or ["*"])

    return list(filter(is_wanted, suite.jobs))


def run_suite(suite, arguments, ceiling):
    jobs = selected(suite, arguments.jobs)
    peer_limit = None if arguments.ours_only else suite.peer_limit
    results = []
    for number, job in enumerate(jobs, 1):
        results.append(contest.run(job, arguments.inputs, suite.budget, peer_limit))
        print(f"[{number}/{len(jobs)}] {report.summary(results[-1], ceiling)}", file=sys.stderr)
    return report.worst_first(results, ceiling) if suite is FEATURES else results


def time_jobs(arguments):
    """Returns whether every answer was right. A missed goal is a result, not a failure."""
    ceiling = machine.measure_ceiling()
    setting = "\n".join(f"- {line}" for line in machine.describe(ceiling, not arguments.ours_only))
    print(setting, flush=True)
    results = {suite.name: run_suite(suite, arguments, ceiling) for suite in arguments.suites}
    tables = {name: report.table(rows, ceiling) for name, rows in results.items() if rows}
    for name, table in tables.items():
        print(f"\n{name.capitalize()}\n\n{table}")
    if arguments.write and arguments.features:
        pages.rewrite("speed.md", tables)
    elif arguments.write:
        report.draw_ratios(results[GOALS.name], pages.DOCS / "speed.svg")
        pages.rewrite("speed.md", {"machine": setting, **tables})
    return not any(isinstance(row.ours, Failed) for rows in results.values() for row in rows)


def main():
    arguments = parse_arguments()
    warnings.simplefilter("ignore", ConvergenceWarning)  # the peers keep their defaults
    if arguments.list:
        for suite in arguments.suites:
            print(f"{suite.name}:", *(job.name for job in suite.jobs))
        return True
    try:
        if arguments.accuracy:
            return accuracy.report(arguments.accuracy, arguments.write)
        return time_jobs(arguments)
    finally:
        R.close()


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
