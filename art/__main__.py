"""Rewrites the generated assets: `python3 -m art [WORD...]`."""

import argparse
import sys
from pathlib import Path

from .catalogue import ASSETS


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m art", description="Rewrite Cadre's assets.")
    parser.add_argument("words", nargs="*", metavar="WORD", help="only paths containing a WORD")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parent.parent,
                        help="the folder to write under (default: the source tree)")
    arguments = parser.parse_args()
    for word in arguments.words:
        if not any(word in name for name in ASSETS):
            parser.error(f"no asset has '{word}' in its path")
    for name, make in ASSETS.items():
        if arguments.words and not any(word in name for word in arguments.words):
            continue
        path = arguments.root / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            size = path.write_bytes(make())
        except OSError as error:
            print(f"art: {path}: {error.strerror}", file=sys.stderr)
            return 2
        print(f"{size:9} {name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
