#!/usr/bin/env python3
"""Usage: check_links.py PAGE...

Fails if a Markdown link names a file or a heading that the project does not have.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def outside_code_blocks(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", outside_code_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", outside_code_blocks(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: {link} leads nowhere"


if __name__ == "__main__":
    broken = [complaint for name in sys.argv[1:] for complaint in broken_links(Path(name))]
    sys.exit("\n".join(broken) or 0)
