"""Prints the man page, from the host's own --help, so that the two cannot disagree."""
import re
import subprocess
import sys

CLOSING = """\
.SH EXIT STATUS
0 when done, 1 when a check found a difference or a failure, 2 for bad usage, input or output.
.SH ENVIRONMENT
.TP
.B CADRE_PLUGIN_PATH
Folders to search for plugins, separated by colons, after the game's own and before the host's.
.SH NOTES
A plugin is native code with your rights, and a game file chooses plugins.
The manual is in share/doc/cadre, and the headers in include/cadre are the ABI's reference."""


def ask(*words: str) -> list[str]:
    return subprocess.check_output([sys.argv[1], *words], text=True).splitlines()


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def print_command(name: str) -> None:
    usage, *lines = ask(name, "--help")
    print(f".SS {escape(usage.removeprefix('usage: '))}")
    for line in filter(None, lines):
        if flag := re.match(r"  (--\S+(?: [^a-z ]\S*| \S*\|\S*)?) +(.*)", line):
            print(f".TP\n.B {escape(flag[1])}\n{escape(flag[2])}")
        else:
            print(f".PP\n{escape(line)}")


def main() -> None:
    print(f'.TH CADRE 1 "" "{ask("--version")[0]}"')
    print(".SH NAME\ncadre \\- runs, checks and serves games made of plugins")
    print(".SH SYNOPSIS\n.B cadre\n.I COMMAND\n.RI [ FLAGS ]\n.SH COMMANDS")
    for line in ask("--help"):
        if line.startswith("  "):
            print_command(line.split()[0])
    print(CLOSING)


if __name__ == "__main__":
    main()
