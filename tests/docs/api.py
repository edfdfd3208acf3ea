#!/usr/bin/env python3
"""Prints docs/api.md, made from regfit.h. With --functions, prints only the functions' names."""

import re
import sys
import textwrap
from pathlib import Path

HEADER = Path(__file__).resolve().parents[2] / "include" / "regfit.h"
SECTION = re.compile(r"^/\* -{4} (.+?) -+ \*/$", re.MULTILINE)
FUNCTION = re.compile(r"^REGFIT_API [^(;]*?(\w+)\(", re.MULTILINE)
TYPE = re.compile(r"^typedef (?:(?:struct|enum) |[^(;]*\(\*)(\w+)", re.MULTILINE)
MACRO = re.compile(r"^#define (\w+)", re.MULTILINE)
ITEM = re.compile(r"(?:/\*(.*?)\*/\n?)?(.*)", re.DOTALL)


def prose(comment: str) -> str:
    """A comment as Markdown: indented lines stay formulas, and names become code."""
    text = re.sub(r"^ \* ?", "", comment.strip(), flags=re.MULTILINE)
    return "\n\n".join(
        fenced(textwrap.dedent(paragraph)) if paragraph.startswith("    ") else inline(paragraph)
        for paragraph in text.split("\n\n")
        if not paragraph.startswith("SPDX")
    )


def inline(paragraph: str) -> str:
    pieces = re.split(r"(`[^`]*`)", paragraph)
    pieces[::2] = [
        re.sub(r"\b(?:regfit|REGFIT)?_\w+", r"`\g<0>`", re.sub(r"[*<]", r"\\\g<0>", piece))
        for piece in pieces[::2]
    ]
    return "".join(pieces)


def fenced(code: str) -> str:
    return f"```text\n{code}\n```"


def declarations(code: str) -> str:
    """The code without its export macro, and with continued lines still aligned."""
    if not code.startswith(("REGFIT_API", "typedef struct")):
        return code.replace("REGFIT_API ", "")
    return re.sub(r"^(REGFIT_API | {11})", "", code, flags=re.MULTILINE)


def entry(item: str) -> str:
    """One comment with the declarations under it."""
    match = ITEM.fullmatch(item)
    assert match
    comment, code = match.groups("")
    names = TYPE.findall(code) + FUNCTION.findall(code) + MACRO.findall(code)
    heading = ["### " + ", ".join(f"`{name}`" for name in names), fenced(declarations(code))]
    return "\n\n".join((heading if names else []) + ([prose(comment)] if comment else []))


def reference(header: str) -> str:
    opening = header[header.index("\n") : header.index("*/")]
    _, *parts = SECTION.split(header[: header.rindex("#ifdef __cplusplus")])
    titles, bodies = parts[::2], parts[1::2]
    anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
    blocks = [
        "# C API reference",
        "Made from [`regfit.h`](../include/regfit.h) by `tests/docs/api.py > docs/api.md`.",
        "\n".join(f"- [{title}](#{anchor})" for title, anchor in zip(titles, anchors, strict=True)),
        prose(opening.lstrip("\n *")),
    ]
    for title, body in zip(titles, bodies, strict=True):
        blocks += [f"## {title}", *map(entry, body.strip().split("\n\n"))]
    return "\n\n".join(blocks)


if __name__ == "__main__":
    source = HEADER.read_text()
    print("\n".join(FUNCTION.findall(source)) if "--functions" in sys.argv else reference(source))
