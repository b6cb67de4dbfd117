"""Adds up the cases of every suite in a meson test log."""
import json
import sys


def main():
    passed = failed = skipped = 0
    with open(sys.argv[1], encoding="utf-8") as log:
        for suite in map(json.loads, log):
            lines = suite.get("stdout", "").splitlines()
            oks = [line for line in lines if line.startswith("ok ")]
            skips = sum("# SKIP" in line for line in oks)
            failures = sum(line.startswith("not ok ") for line in lines)
            # A suite that crashed or hung may have reported nothing.
            failed += max(failures, suite["result"] not in ("OK", "SKIP"))
            passed += len(oks) - skips
            skipped += skips
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
