"""Runs clang-tidy on the files named on stdin: tidy.py BUILD, after building there.

A file is checked once, though several targets may compile it. Once it has passed, it is checked
again only when its object is rebuilt, which ninja does if it or any of its headers changes.
"""
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
SETTINGS = [SOURCE / ".clang-tidy", SOURCE / "tests/.clang-tidy"]


def has_passed(stamp, inputs):
    return stamp.exists() and all(
        path.exists() and path.stat().st_mtime_ns < stamp.stat().st_mtime_ns for path in inputs)


def check(build, file, command):
    folder = build / "tidy"
    stamp = folder / command["output"].replace("/", "_")
    if has_passed(stamp, [file, build / command["output"], *SETTINGS]):
        return True
    done = subprocess.run(["clang-tidy", "-p", folder, "--quiet", file], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    sys.stdout.write(re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout))
    if done.returncode == 0:
        stamp.touch()
    return done.returncode == 0


def main():
    build = Path(sys.argv[1]).resolve()
    wanted = {Path(name).resolve() for name in sys.stdin.read().splitlines()}
    commands = {}
    for command in json.loads((build / "compile_commands.json").read_text()):
        if (file := (build / command["file"]).resolve()) in wanted:
            commands.setdefault(file, command)
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy/compile_commands.json").write_text(json.dumps(list(commands.values())))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed = list(pool.map(lambda item: check(build, *item), commands.items()))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
