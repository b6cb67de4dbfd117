"""What the stable headers and the host's flags promise, and how a later version may differ.

    python3 tests/released/contract.py abi build/cadre > tests/released/VERSION/contract.txt

Layouts are those of a 64-bit Linux, and come from the compiler's own debugging information.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CORE = ["plugin", "base", "error", "host", "field", "entity", "world", "controller", "random",
        "pose", "shape", "representation"]
SERVICES = ["scene", "collision", "navigation", "animation", "assets", "audio"]
# These hold the data that the services take and give.
SERVICE_DATA = ["model", "mesh", "pointer", "session"]
NOT_PROMISED = {"CADRE_ABI_MINOR", "CADRE_MODEL_READER", "cadre_model_reader",
                "cadre_pointer_input"}
OUR_NAME = re.compile(r"(?i)\bcadre_\w+")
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
    """Yields (the name of a type, a key, a value)."""
    for entry in entries.values():
        name, tag, children = entry.get("name", ""), entry["tag"], entry["children"]
        if tag == "structure_type" and "byte_size" in entry:
            grows = any(member.get("name") == "size" for member in children[:1])
            grows = grows or name in ("cadre_plugin", "cadre_pose")
            yield name, f"struct {name}", f"{int(entry['byte_size'], 0)}{' or more' * grows}"
            for member in children:
                offset = int(member.get("data_member_location", "0"), 0)
                yield (name, f"member {name}.{member.get('name')}",
                       f"{offset} {type_of(entries, member)}")
        elif tag == "enumeration_type":
            for value in children:
                yield (name or value["name"], f"enumerator {value['name']}",
                       str(int(value["const_value"], 0)))
        elif tag == "typedef" and type_of(entries, entry) != name:
            yield name, f"type {name}", type_of(entries, entry)


def describe_constants(definitions):
    """Any other macro is compiled into its user, like an inline function."""
    for name, value in sorted(re.findall(r'^#define (\w+) (".*"|[\w.()<*/+ -]+)$', definitions,
                                         re.M)):
        yield name, f"macro {name}", value


def describe_messages(text):
    """Messages, events and fields are matched by these names."""
    pattern = r'cadre_layout (\w+) =\s*CADRE_LAYOUT\((".*?"), (\w+)'
    for variable, name, struct in re.findall(pattern, text):
        yield variable, f"layout {variable}", f"{name} of {struct}"


def describe_headers(abi):
    """What the stable headers name, and all that it holds: {"member cadre_tick.dt": "16 float"}."""
    headers = [Path(abi, f"cadre/{name}.h").resolve() for name in CORE + SERVICES + SERVICE_DATA]
    text = "".join(header.read_text() for header in headers)
    compiler = ["gcc", "-std=gnu17", "all.c", f"-I{Path(abi).resolve()}"]
    with tempfile.TemporaryDirectory() as scratch:
        def run(*command):
            return subprocess.check_output(command, cwd=scratch, text=True)
        Path(scratch, "all.c").write_text("".join(f'#include "{path}"\n' for path in headers))
        run(*compiler, "-c", "-g", "-fno-eliminate-unused-debug-types")
        facts = [*describe_types(read_entries(run("readelf", "--debug-dump=info", "all.o"))),
                 *describe_messages(text), *describe_constants(run(*compiler, "-E", "-dM"))]
    reached, found = set(), set(OUR_NAME.findall(text)) - NOT_PROMISED
    while found:
        reached |= found
        found = {word for name, _, value in facts if name in found
                 for word in OUR_NAME.findall(value)} - reached
    return {key: value for name, key, value in facts if name in reached}


def describe_flags(host):
    def listed(pattern, *words):
        text = subprocess.check_output([host, *words, "--help"], text=True)
        return re.findall(pattern, text, re.M)
    return {f"flags {command}": " ".join(listed(r"^  (--[a-z-]+)", command))
            for command in listed(r"^  ([a-z]+) ")}


def breaches(promised, now):
    """Each way in which `now` fails what was promised."""
    for key, old in promised.items():
        new = now.get(key)
        if new is None:
            yield f"{key} is gone"
        elif key.startswith("flags"):
            yield from (f"{key} has lost {flag}" for flag in old.split() if flag not in new.split())
        elif old.endswith(" or more"):
            if int(new.split()[0]) < int(old.split()[0]):
                yield f"{key} has shrunk from {old} to {new}"
        # A bool may become a byte of flags, since false and true are still among its values.
        elif new not in (old, re.sub(r" _Bool$", " uint8_t", old)):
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
    promises = describe_headers(sys.argv[1]) | describe_flags(sys.argv[2])
    sys.stdout.writelines(f"{key}: {value}\n" for key, value in promises.items())
