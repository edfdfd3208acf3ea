"""Usage: run.py PATH_TO_REGFIT [PATTERN]. Runs the command's tests."""

import os
import sys
import unittest
from pathlib import Path


def main():
    os.environ["REGFIT_COMMAND"] = str(Path(sys.argv[1]).resolve())
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*" for pattern in sys.argv[2:]] or None
    result = unittest.TestResult()
    loader.discover(str(Path(__file__).parent)).run(result)
    problems = result.failures + result.errors
    for test, trace in problems:
        print(f"FAILED {test}\n{trace}")
    failed = len({getattr(test, "test_case", test).id() for test, _ in problems})
    print(f"{result.testsRun - failed} passed, {failed} failed")
    return 1 if failed or not result.testsRun else 0


if __name__ == "__main__":
    sys.exit(main())
