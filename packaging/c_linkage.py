"""Gives the installed headers of the host C linkage, so that a C++ program can embed the engine.

usage: c_linkage.py FOLDER, as a step of `meson install`
"""
import os
import re
import sys
from pathlib import Path

OPENING = '\n#ifdef __cplusplus\nextern "C" {\n#endif\n'
CLOSING = "\n#ifdef __cplusplus\n}\n#endif\n"


def with_c_linkage(header: str) -> str:
    """What it includes stays outside, since the ABI's headers have templates."""
    if OPENING in header:
        return header
    start = list(re.finditer(r"^#(include|pragma once).*\n", header, re.M))[-1].end()
    return header[:start] + OPENING + header[start:] + CLOSING


def main() -> None:
    folder = Path(os.environ.get("DESTDIR", "") + sys.argv[1])
    for path in [*folder.glob("game/*.h"), *folder.glob("kernel/*.h")]:
        path.write_text(with_c_linkage(path.read_text()))


if __name__ == "__main__":
    main()
