"""What the installed headers promise, as lines of text, and how a later version may differ.

    python3 tests/released/contract.py build/cadre > tests/released/VERSION/contract.txt

Layouts are those of a 64-bit Linux, and come from the compiler's own debugging information.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
# What these declare is compiled into its user, and passes between no two libraries.
INNER_FOLDERS = [SOURCE / "kernel/include", SOURCE / "plugins/render/shared/include"]
SHARED_FOLDERS = [SOURCE / "abi", SOURCE / "plugins/ai/include", SOURCE / "kits/combat/include"]
OURS = re.compile(r"(?i)(cadre|combat|ai)_\w*[^_]$")
SPELLINGS = {"pointer_type": "{}*", "const_type": "{} const", "volatile_type": "{} volatile",
             "restrict_type": "{}", "atomic_type": "{} _Atomic"}


def read_entries(listing):
    """The tree of `readelf --debug-dump=info`, as a dictionary by offset."""
    entries, parents = {}, []
    for line in listing.splitlines():
        if head := re.match(r" <(\d+)><(\w+)>: .*\(DW_TAG_(\w+)\)", line):
            entry = entries[int(head[2], 16)] = {"tag": head[3], "children": []}
            parents[int(head[1]):] = [entry]
            if len(parents) > 1:
                parents[-2]["children"].append(entry)
        elif attribute := re.match(r" +<\w+> +DW_AT_(\w+) *: (?:\(.*?\):? )*(.*)", line):
            entry[attribute[1]] = attribute[2].strip()
    return entries


def type_of(entries, entry):
    if "type" not in entry:
        return "void"
    named = entries[int(entry["type"].strip("<>"), 16)]
    children = named["children"]
    if "name" in named:
        return named["name"]
    if named["tag"] in SPELLINGS:
        return SPELLINGS[named["tag"]].format(type_of(entries, named))
    if named["tag"] == "array_type":
        bounds = (f"[{int(side.get('upper_bound', '-1'), 0) + 1}]" for side in children)
        return type_of(entries, named) + "".join(bounds)
    inner = ", ".join(type_of(entries, child) for child in children)
    return f"{type_of(entries, named)}({inner})" if "prototyped" in named else f"{{{inner}}}"


def describe_types(entries):
    for entry in entries.values():
        name, tag = entry.get("name", ""), entry["tag"]
        if not OURS.match(name):
            continue
        if tag == "structure_type" and "byte_size" in entry:
            yield f"struct {name}", str(int(entry["byte_size"], 0))
            for member in entry["children"]:
                yield (f"member {name}.{member['name']}",
                       f"{int(member['data_member_location'], 0)} {type_of(entries, member)}")
        elif tag == "enumerator":
            yield f"enumerator {name}", str(int(entry["const_value"], 0))
        elif tag == "typedef" and type_of(entries, entry) != name:
            yield f"type {name}", type_of(entries, entry)


def describe_functions(prototypes):
    for declaration, note in re.findall(r"^/\*.*?\*/ \w+ (.*?);(.*)", prototypes, re.M):
        name = re.search(r"(\w+) \(", declaration)[1]
        parameters = re.search(r"\((.*?)\)", note)
        for parameter in parameters[1].split(", ") if parameters and parameters[1] else ():
            declaration = re.sub(rf" ?\b{parameter}(?=[,)])", "", declaration)
        if OURS.match(name):
            yield f"function {name}", declaration.replace(f"{name} ", "", 1)


def describe_macros(definitions):
    """Only a constant's value is promised: any other macro is compiled into its user."""
    for name, body in re.findall(r"^#define (\w+)(.*)", definitions, re.M):
        if OURS.match(name) and name != "CADRE_ABI_MINOR":
            constant = re.fullmatch(r' (".*"|[\w.()<*/+ -]+)', body)
            yield f"macro {name}", constant[1] if constant else "defined"


def describe_layouts(folders):
    """Messages, events and fields are matched by these names."""
    for header in sorted(header for folder in folders for header in folder.rglob("*.h")):
        pattern = r'cadre_layout (\w+) =\s*CADRE_LAYOUT\((".*?"), (\w+)'
        for variable, name, struct in re.findall(pattern, header.read_text()):
            yield f"layout {variable}", f"{name} of {struct}"


def describe_flags(host):
    def listed(pattern, *words):
        text = subprocess.run([host, *words, "--help"], check=True, capture_output=True, text=True)
        return re.findall(pattern, text.stdout, re.M)
    return {f"flag {command} {flag}": "accepted" for command in listed(r"^  ([a-z]+) ")
            for flag in listed(r"^  (--[a-z-]+)", command)}


def describe(folders):
    """The promises of every header in these folders: {"member cadre_tick.dt": "16 float"}."""
    text = "".join(f"#include <{header.relative_to(folder)}>\n"
                   for folder in folders for header in sorted(folder.rglob("*.h")))
    compiler = ["gcc", "-std=gnu17", "-D_GNU_SOURCE", "all.c", *(f"-I{path}" for path in folders)]
    with tempfile.TemporaryDirectory() as scratch:
        def run(*command):
            return subprocess.run(command, cwd=scratch, check=True, stdout=subprocess.PIPE,
                                  text=True).stdout
        Path(scratch, "all.c").write_text(text)
        run(*compiler, "-c", "-g", "-fno-eliminate-unused-debug-types", "-aux-info", "prototypes")
        return dict([*describe_types(read_entries(run("readelf", "--debug-dump=info", "all.o"))),
                     *describe_functions(Path(scratch, "prototypes").read_text()),
                     *describe_layouts(folders),
                     *sorted(describe_macros(run(*compiler, "-E", "-dM")))])


def describe_all(shared_folders=SHARED_FOLDERS, inner_folders=INNER_FOLDERS):
    """A struct may grow if it has a size, or is not shared."""
    shared = describe(shared_folders)
    return {key: value + (" or more" if key.startswith("struct") and
                          (key not in shared or has_size(shared, key[7:])) else "")
            for key, value in describe(shared_folders + inner_folders).items()}


def has_size(promises, struct):
    return promises.get(f"member {struct}.size") in ("0 uint32_t", "4 uint32_t")


def breaches(promised, now):
    """Each way in which `now` fails what was promised."""
    for key, old in promised.items():
        new = now.get(key)
        if new is None:
            yield f"{key} is gone"
        elif old.endswith(" or more"):
            if int(new.split()[0]) < int(old.split()[0]):
                yield f"{key} has shrunk from {old} to {new}"
        elif new != old:
            yield f"{key} has changed from {old} to {new}"
    for key, new in now.items():
        member = re.match(r"member (\w+)", key)
        released = int(promised.get(f"struct {member[1]}", "0").split()[0]) if member else 0
        # What an older plugin leaves in its padding is not zero.
        if member and key not in promised and int(new.split()[0]) < released:
            yield f"{key} is new, and begins within the {released} bytes that were released"


def read(path):
    return dict(line.split(": ", 1) for line in path.read_text().splitlines())


if __name__ == "__main__":
    promises = describe_all() | describe_flags(sys.argv[1])
    sys.stdout.writelines(f"{key}: {value}\n" for key, value in promises.items())
