"""Random field tables, their C, random values for them, and a model of what migration must do."""
import copy
import itertools
import math
import struct
from dataclasses import dataclass, field

INTEGERS = {f"{sign}int{bits}_t": (0, 2**bits - 1) if sign else (-2**(bits - 1), 2**(bits - 1) - 1)
            for sign in ("", "u") for bits in (8, 16, 32, 64)}
VECTORS = {"cadre_vec2": 2, "cadre_vec3": 3, "cadre_vec4": 4}
KINDS = [*INTEGERS, *VECTORS, "bool", "float", "double", "cadre_name", "text", "enum", "struct"]
WIDER = {"int8_t": "int32_t", "uint8_t": "int16_t", "int16_t": "float", "uint16_t": "uint64_t",
         "int32_t": "double", "uint32_t": "int64_t", "float": "double"}


@dataclass
class Field:
    name: str
    kind: str
    shape: str = "single"  # Or "array", or "list".
    capacity: int = 0
    text_size: int = 0
    enumerators: dict = field(default_factory=dict)
    members: list = field(default_factory=list)
    initial: int = 0
    was: "Field | None" = None  # Itself, one build ago.


class Generator:
    def __init__(self, random):
        self.random = random
        self.names = (f"n{number}" for number in itertools.count())

    def number_enumerators(self, names):
        """The first is 0, so that a field that is zeroed has a name."""
        return dict(zip(names, [0, *self.random.sample(range(1, 200), len(names) - 1)]))

    def field(self, depth):
        pick = self.random
        made = Field(next(self.names), pick.choice(KINDS[:-1] + KINDS[-1:] * (3 - depth * 2)))
        if made.kind == "text":
            made.text_size = pick.randint(1, 13)
        elif pick.random() < 0.4:
            made.shape, made.capacity = pick.choice(["array", "list"]), pick.randint(1, 4)
        elif made.kind in (*INTEGERS, "float", "double"):
            made.initial = pick.randrange(100)
        if made.kind == "enum":
            made.enumerators = self.number_enumerators([next(self.names) for _ in range(3)])
        elif made.kind == "struct":
            made.members = self.table(depth + 1)
        return made

    def table(self, depth=0):
        return [self.field(depth) for _ in range(self.random.randint(1, 7 - 2 * depth))]

    def changed(self, table, depth=0):
        """The next build's table: with fields added, removed, reordered, widened and renamed."""
        pick = self.random
        result = [self.field(depth) for _ in range(pick.randint(0, 2))]
        for old in table:
            if result and pick.random() < 0.15:
                continue
            new = copy.copy(old)
            new.was = old
            if pick.random() < 0.25:
                new.name = next(self.names)
            if pick.random() < 0.5:
                new.kind = WIDER.get(old.kind, old.kind)
                new.capacity += bool(old.capacity) * pick.randint(0, 2)
                new.text_size += bool(old.text_size) * pick.randint(0, 9)
            if old.enumerators:
                names = [*old.enumerators, next(self.names)]
                new.enumerators = self.number_enumerators(pick.sample(names, len(names)))
            if old.members:
                new.members = self.changed(old.members, depth + 1)
            result.append(new)
        return pick.sample(result, len(result))

    def real(self, code):
        """Any bits that are a finite number."""
        while True:
            value, = struct.unpack(code, self.random.randbytes(struct.calcsize(code)))
            if math.isfinite(value):
                return value

    def element(self, of):
        pick = self.random
        if of.kind in INTEGERS:
            low, high = INTEGERS[of.kind]
            value = pick.choice([low, high, pick.randint(low, high)])
            return str(value) if value >= 2**63 else value
        if of.kind in VECTORS:
            return [self.real("f") for _ in range(VECTORS[of.kind])]
        return {"bool": lambda: pick.random() < 0.5,
                "float": lambda: self.real("f"),
                "double": lambda: self.real("d"),
                "cadre_name": lambda: next(self.names),
                "text": lambda: "".join(pick.choices('ab "\\', k=pick.randrange(of.text_size))),
                "enum": lambda: pick.choice(list(of.enumerators)),
                "struct": lambda: self.record(of.members)}[of.kind]()

    def record(self, table):
        def value(of):
            length = self.random.randint(0, of.capacity) if of.shape == "list" else of.capacity
            return [self.element(of) for _ in range(length)] if of.capacity else self.element(of)
        return {of.name: value(of) for of in table}


def initial_element(of):
    if of.members:
        return migrated(of.members, {})
    if of.enumerators:
        return next(iter(of.enumerators))
    if of.kind in VECTORS:
        return [0] * VECTORS[of.kind]
    return {"bool": False, "cadre_name": None, "text": ""}.get(of.kind, of.initial)


def migrated(table, old_record):
    def value(of):
        kept = of.was is not None and of.was.name in old_record
        old = old_record[of.was.name] if kept else []
        items = [old] if kept and not of.capacity else old
        items = [migrated(of.members, item) if of.members else item for item in items]
        if of.shape != "list":
            items += [initial_element(of)] * (max(of.capacity, 1) - len(items))
        return items if of.capacity else items[0]
    return {of.name: value(of) for of in table}


def dropped(path, old_table, table):
    """The paths of the fields that are gone."""
    paths = {f"{path}.{old.name}" for old in old_table if all(of.was is not old for of in table)}
    for of in table:
        if of.was and of.members:
            paths |= dropped(f"{path}.{of.name}", of.was.members, of.members)
    return paths


def as_stored(table, record):
    """A record from `cadre dump`, as a program with these C types would read it."""
    def element(of, value):
        if of.kind == "float" or of.kind in VECTORS:
            numbers = value if of.kind in VECTORS else [value]
            singles = [struct.unpack("f", struct.pack("f", number))[0] for number in numbers]
            return singles if of.kind in VECTORS else singles[0]
        return as_stored(of.members, value) if of.members else value
    return {of.name: [element(of, item) for item in record[of.name]] if of.capacity
            else element(of, record[of.name]) for of in table}


def declaration(name, table):
    """The C of a struct and its field table, after those of its members."""
    inner, members, fields = [], [], []
    for of in table:
        kind = {"enum": "uint8_t", "struct": f"{of.name}_type"}.get(of.kind, of.kind)
        options = [f'.initial = "{of.initial}"'] if of.initial else []
        if of.was and of.was.name != of.name:
            options.append(f'.renamed_from = "{of.was.name}"')
        if of.enumerators:
            pairs = ", ".join(f'{{"{word}", {value}}}' for word, value in of.enumerators.items())
            options.append(f".enumerators = CADRE_ENUM({pairs})")
        if of.members:
            inner.append(declaration(kind, of.members) + f"static const cadre_layout {kind}_layout "
                         f'= CADRE_LAYOUT("{kind}", {kind}, {kind}_fields);\n')
            options.append(f".layout = &{kind}_layout")
        member, macro = {
            "single": (f"{kind} {of.name}", "FIELD"),
            "array": (f"{kind} {of.name}[{of.capacity}]", "ARRAY_FIELD"),
            "list": (f"CADRE_LIST_OF({kind}, {of.capacity}) {of.name}", "LIST_FIELD"),
            "text": (f"char {of.name}[{of.text_size}]", "TEXT_FIELD"),
        }["text" if of.text_size else of.shape]
        members.append(member + ";")
        fields.append(f"CADRE_{macro}({', '.join([name, of.name, *options])})")
    return (f"{''.join(inner)}typedef struct {{ {' '.join(members)} }} {name};\n"
            f"static const cadre_field {name}_fields[] = {{ {', '.join(fields)} }};\n")


def plugin_source(tables):
    types = "".join(f"{declaration(name, table)}static const cadre_entity_vtable {name}_type = "
                    f"{{CADRE_ENTITY_TYPE({name}, {name}_fields)}};\n"
                    for name, table in tables.items())
    listed = ", ".join(f"&{name}_type" for name in tables)
    return (f"#include <cadre/plugin.h>\n{types}"
            f'CADRE_PLUGIN("random", "1.0.0", .entity_types = CADRE_LIST({listed}))\n')
