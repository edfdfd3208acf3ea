#!/usr/bin/env python3
"""Usage: run_suites.py BUILD_DIR [MESON_TEST_OPTION...]

Runs `meson test`, which counts programs, and then counts the test cases inside them.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

LOG_NAME = "testlog*.json"  # Meson adds the name of any wrapper
CHECK_SUMMARY = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)$", re.MULTILINE)
PLAIN_SUMMARY = re.compile(r"^(\d+) passed, (\d+) failed(?:, (\d+) skipped)?$", re.MULTILINE)
UNITTEST_SUMMARY = re.compile(r"^Ran (\d+) tests? in .*\n\n\w+(.*)$", re.MULTILINE)


def reported_cases(output: str) -> Counter[str]:
    """The cases in a program's own closing line, if it has one."""
    if match := CHECK_SUMMARY.search(output):
        run, failures, errors = map(int, match.groups())
        return Counter(passed=run - failures - errors, failed=failures + errors)
    if match := PLAIN_SUMMARY.search(output):
        passed, failed, skipped = map(int, match.groups("0"))
        return Counter(passed=passed, failed=failed, skipped=skipped)
    if match := UNITTEST_SUMMARY.search(output):
        notes = Counter({word: int(count) for word, count in re.findall(r"(\w+)=(\d+)", match[2])})
        failed, skipped = notes["failures"] + notes["errors"], notes["skipped"]
        return Counter(
            passed=max(int(match[1]) - failed - skipped, 0), failed=failed, skipped=skipped
        )
    return Counter()


def count_cases(result: str, output: str) -> Counter[str]:
    """A program that reports no cases is one case, and one that fails has a failed case."""
    if result == "SKIP":
        return Counter(skipped=1)
    cases = reported_cases(output)
    if result != "OK":
        return cases | Counter(failed=1)
    return cases or Counter(passed=1)


def main(build: str, *options: str) -> int:
    logs = Path(build, "meson-logs")
    for stale in logs.glob(LOG_NAME):
        stale.unlink()
    command = ["meson", "test", "-C", build, "--print-errorlogs", *options]
    status = subprocess.run(command, check=False).returncode

    total: Counter[str] = Counter()
    for line in "".join(log.read_text() for log in logs.glob(LOG_NAME)).splitlines():
        test = json.loads(line)
        total += count_cases(test["result"], f"{test['stdout']}\n{test.get('stderr', '')}")
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return int(status != 0 or total["failed"] > 0 or total["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
