#!/usr/bin/env python3
"""Usage: run_blocks.py c|python PAGE...

Runs each fenced block of that language as a whole program, in an empty folder that has a link to
examples/. C is built against the regfit that pkg-config finds, and Python runs in this interpreter.
"""

import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PROGRAMS = {
    "c": (
        "block.c",
        "cc -std=c11 -Wall -Wextra -Wpedantic -Werror block.c -o block"
        " $(pkg-config --cflags --libs regfit) -lm && ./block",
    ),
    "python": ("block.py", f"MPLBACKEND=agg {shlex.quote(sys.executable)} block.py"),
}


def blocks(page: Path, language: str) -> Iterator[tuple[int, str]]:
    """Each block's line number and code."""
    text = page.read_text(encoding="utf-8")
    for match in re.finditer(rf"^ *```{language}\n(.*?)^ *```$", text, re.MULTILINE | re.DOTALL):
        yield text.count("\n", 0, match.start()) + 1, textwrap.dedent(match[1])


def run(code: str, language: str) -> subprocess.CompletedProcess[str]:
    name, command = PROGRAMS[language]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "examples").symlink_to(EXAMPLES)
        Path(folder, name).write_text(code, encoding="utf-8")
        return subprocess.run(
            command, shell=True, cwd=folder, capture_output=True, text=True, check=False
        )


def main(language: str, *pages: str) -> int:
    passed = failed = 0
    for page in pages:
        for line, code in blocks(Path(page), language):
            result = run(code, language)
            if result.returncode:
                print(f"{page}:{line}: status {result.returncode}\n{result.stdout}{result.stderr}")
                failed += 1
            else:
                passed += 1
    print(f"docs: {passed} passed, {failed} failed")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
