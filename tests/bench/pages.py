"""Markdown tables, and the generated sections of the pages under docs/."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"


def table_row(cells, widths):
    return "| " + " | ".join(map(str.ljust, cells, widths)) + " |"


def table(header, rows):
    """A table whose columns line up, so that it reads as well in a terminal."""
    widths = [max(3, *map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * width for width in widths]
    return "\n".join(table_row(cells, widths) for cells in [header, rule, *rows])


def rewrite(page, sections):
    """Replaces what stands between <!-- begin NAME --> and <!-- end NAME -->, for each name."""
    text = (DOCS / page).read_text()
    for name, content in sections.items():
        begin, end = f"<!-- begin {name} -->\n", f"<!-- end {name} -->"
        before, after = re.split(f"{begin}.*{end}", text, flags=re.DOTALL)
        text = f"{before}{begin}\n{content}\n\n{end}{after}"
    (DOCS / page).write_text(text)
    print(f"\nRewrote docs/{page}")
