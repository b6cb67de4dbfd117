"""Plays Skirmish, with its view, for a long time, and fails unless its memory stays flat.

    python3 tests/scenario/soak.py [TICKS]
"""
import json
import re
import subprocess
import sys
import time
from pathlib import Path

from host import BUILD

ALLOWED_GROWTH = 1.02


def resident_kib(process):
    found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) if found else 0


def main():
    ticks = sys.argv[1] if len(sys.argv) > 1 else "1000000"
    process = subprocess.Popen([BUILD / "cadre", "run", "skirmish", "--headless", "--players", "0",
                                "--fps", "15", "--threads", "1", "--ticks", ticks, "--json"],
                               stdout=subprocess.PIPE)
    samples = []
    while process.poll() is None:
        samples.append(resident_kib(process))
        time.sleep(0.5)
    if process.returncode:
        return process.returncode
    summary = json.load(process.stdout)
    tenths = [max(samples[:len(samples) * i // 10 + 1]) for i in range(1, 11)]
    print(f"{summary['ticks']} ticks, {summary['entities']} entities, {summary['counters']}")
    print("the peak of resident KiB after each tenth of the time:", *tenths)
    return tenths[-1] > tenths[1] * ALLOWED_GROWTH


if __name__ == "__main__":
    sys.exit(main())
