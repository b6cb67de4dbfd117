"""The product's files, with what each includes and links, and the rules of the architecture.

Each rule returns a list of what breaks it.
"""
import json
import os
import re
import subprocess
from collections import defaultdict
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

PRODUCT = ("abi/", "os/", "kernel/", "hosts/", "plugins/", "kits/", "examples/")
CORE = {"plugin", "base", "error", "host", "field", "entity", "world", "controller", "random",
        "pose", "shape", "representation", "math", "affine"}
MOST_SYSTEM_USERS = 8
SYSTEM_HEADER = re.compile(
    r"(sys|linux|asm|net|netinet|arpa)/.*|(aio|dirent|dlfcn|elf|execinfo|fcntl|fnmatch|ftw|glob|grp"
    r"|ifaddrs|libgen|link|malloc|netdb|poll|pthread|pwd|sched|semaphore|signal|spawn|syslog"
    r"|termios|threads|ucontext|unistd|utime|wordexp)\.h")
# What computes on memory alone, besides libm; and what compilers and sanitizers add.
PURE_FUNCTION = re.compile(
    r"(__)?(mem(chr|cmp|cpy|move|set)|bcmp|st[rp]\w+|v?snprintf|qsort|bsearch|l?l?abs"
    r"|[mc]alloc|realloc|aligned_alloc|free|(new|free)locale)(_chk)?|XXH\w+|_GLOBAL_OFFSET_TABLE_"
    r"|__(\w*san|sanitizer|sancov|st(art|op)_\w*san|stack_chk|cpu|ctype|aarch64|popcount|tls|errno"
    r"|isoc23_strto|assert)\w*")


def list_symbols(*arguments):
    """Yields (file, name, nm's letter)."""
    listing = subprocess.check_output(["nm", "--print-file-name", "--portability", *arguments],
                                      text=True)
    for line in listing.splitlines():
        file, rest = line.split(": ", 1)
        name, letter = rest.split()[:2]
        yield file, name.split("@")[0], letter


class SourceTree:
    def __init__(self, source, build):
        self.source, self.build = source, build

    @cached_property
    def includes(self):
        """(file, header) for each #include."""
        paths = (path for folder in PRODUCT for path in (self.source / folder).rglob("*"))
        return [(str(path.relative_to(self.source)), header) for path in sorted(paths)
                if path.suffix in (".c", ".h", ".cpp", ".glsl")
                for header in re.findall(r'^\s*#\s*include [<"](.*?)[>"]', path.read_text(), re.M)]

    @cached_property
    def symbols(self):
        """(library, file, name, nm's letter) for each symbol that an object shares or needs."""
        sources = {}
        for command in json.loads((self.build / "compile_commands.json").read_text()):
            file = os.path.relpath((self.build / command["file"]).resolve(), self.source)
            if file.startswith(PRODUCT) and not command["output"].startswith("tests/"):
                sources[str(self.build / command["output"])] = file
        return [(Path(path).parent, sources[path], name, letter)
                for path, name, letter in list_symbols("--extern-only", *sources)]

    @cached_property
    def calls(self):
        """(file, symbol, the file of the same library that defines it or None)."""
        homes = {(library, name): file for library, file, name, letter in self.symbols
                 if letter in "TDBR"}
        return [(file, name, homes.get((library, name)))
                for library, file, name, letter in self.symbols if letter == "U"]

    def headers_in(self, folder):
        """{the name by which another folder includes it: its path}."""
        paths = (str(path.relative_to(self.source)) for path in (self.source / folder).rglob("*.h"))
        return {re.sub(f".*/include/|^{folder}/", "", path): path for path in paths}

    def uses_of_later_layers(self):
        listing = (self.source / "hosts/runtime/meson.build").read_text()
        layers = re.findall(r"'(\w+)'", re.search(r"runtime_layers = \[(.*?)\]", listing, re.S)[1])
        headers = self.headers_in("hosts/runtime")
        uses = [(file, name, headers.get(name)) for file, name in self.includes] + self.calls

        def layer(path):
            return layers.index(path.split("/")[2])
        return [f"{file} uses {name} of {home}" for file, name, home in uses
                if home and file.startswith("hosts/runtime/") and layer(home) > layer(file)]

    def includes_from_above(self):
        """The arrows: hosts -> kernel -> os -> abi <- plugins, and plugins may use os."""
        host_headers = [*self.headers_in("hosts/runtime"), *self.headers_in("hosts/conform")]
        hosts = {name for name in host_headers if "/" in name}
        kernel = {name for name in self.headers_in("kernel") if name.startswith("kernel/")}
        published = {name for folder in ("plugins", "kits") for name in self.headers_in(folder)
                     if name.startswith("cadre/")}
        system = {name for name in self.headers_in("os") if name.startswith("os/")}
        forbidden = {"abi": hosts | published | kernel | system, "os": hosts | published | kernel,
                     "kernel": hosts | published, "hosts": set()}
        return [f"{file} includes {header}" for file, header in self.includes
                if header in forbidden.get(file.split("/")[0], hosts | kernel)
                and not file.startswith("examples/embed/")]

    def includes_by_path(self):
        return [f"{file} includes {header}" for file, header in self.includes
                if "../" in header or header.startswith("/")]

    def circles(self):
        graph = defaultdict(dict)
        for file, name, home in self.calls:
            if home:
                graph[home][file] = name
        found = []
        while True:
            try:
                TopologicalSorter(graph).prepare()
                return found
            except CycleError as error:
                files = error.args[1]
            steps = (f" -({graph[home][file]})-> {Path(home).name}"
                     for file, home in zip(files, files[1:]))
            found.append(files[0] + "".join(steps))
            del graph[files[1]][files[0]]

    def system_calls_of_the_kernel(self):
        libm = subprocess.check_output(["cc", "-print-file-name=libm.so.6"], text=True).strip()
        allowed = {name for _, name, _ in list_symbols("--dynamic", "--defined-only", libm)}
        allowed |= {name for _, file, name, letter in self.symbols
                    if file.startswith("os/") and letter != "U"}
        return [f"{file} calls {name}" for file, name, home in self.calls
                if file.startswith("kernel/") and not home and name not in allowed
                and not PURE_FUNCTION.fullmatch(name)]

    def excess_users_of_system_headers(self):
        users = defaultdict(list)
        for file, header in self.includes:
            if SYSTEM_HEADER.fullmatch(header) and not file.startswith("os/"):
                users[file].append(header)
        if len(users) <= MOST_SYSTEM_USERS:
            return []
        return [f"{file} includes {', '.join(headers)}" for file, headers in users.items()]

    def excess_in_the_plugin_header(self):
        rule = subprocess.check_output(["cc", "-MM", "-Iabi", "abi/cadre/plugin.h"], text=True,
                                       cwd=self.source)
        return sorted(set(re.findall(r"(\w+)\.h\b", rule)) - CORE)

    def uses_of_kits_by_the_engine(self):
        kits = {name for name, path in self.headers_in("kits").items() if "/include/" in path}
        return [f"{file} includes {header}" for file, header in self.includes
                if header in kits and not file.startswith(("kits/", "plugins/ai/", "examples/"))]
