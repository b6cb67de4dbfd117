"""Reads and writes saves and replays as docs/formats.md describes them, with none of our code."""
import ctypes
import io
import math
import struct

GAME, JUMP, INPUTS, HASH, KEYFRAME, DELTA, CRASH, END, SAVED = range(1, 10)
TABLES, ROWS, NAMES, FINGERPRINT, KEYED = range(1, 6)
STRUCT = 20

xxhash = ctypes.CDLL("libxxhash.so.0")
xxhash.XXH3_64bits_withSeed.argtypes = ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64
xxhash.XXH3_64bits_withSeed.restype = ctypes.c_uint64
zstd = ctypes.CDLL("libzstd.so.1")
zstd.ZSTD_createDCtx.restype = ctypes.c_void_p


def xxh3(data, seed=0):
    return xxhash.XXH3_64bits_withSeed(data, len(data), seed)


def sized(data):
    return data, ctypes.c_size_t(len(data))


def expand(frame, prefix=b""):
    room, context = ctypes.create_string_buffer(1 << 20), ctypes.c_void_p(zstd.ZSTD_createDCtx())
    zstd.ZSTD_DCtx_refPrefix(context, *sized(prefix))
    size = zstd.ZSTD_decompressDCtx(context, *sized(room), *sized(frame))
    zstd.ZSTD_freeDCtx(context)
    assert size >= 0
    return room.raw[:size]


def compress(data):
    room = ctypes.create_string_buffer(2 * len(data) + 100)
    size = zstd.ZSTD_compress(*sized(room), *sized(data), 1)
    return room.raw[:size]


class Reader(io.BytesIO):
    def more(self):
        return self.tell() < len(self.getbuffer())

    def number(self):
        byte, = self.read(1)
        return byte if byte < 0x80 else byte & 0x7f | self.number() << 7

    def u64(self):
        return struct.unpack("<Q", self.read(8))[0]

    def text(self):
        return b"".join(iter(lambda: self.read(1), b"\0")).decode()

    def each(self, read):
        return [read() for _ in range(self.number())]

    def field(self):
        field = {"name": self.text(), "renamed_from": self.text()}
        for key in "kind", "offset", "element_size", "capacity", "items_offset":
            field[key] = self.number()
        field["enumerators"] = dict(self.each(lambda: (self.text(), self.u64())))
        field["layout"] = self.layout() if field["kind"] == STRUCT else None
        return field

    def layout(self):
        return {"name": self.text(), "size": self.number(), "fields": self.each(self.field)}


def number(value):
    return bytes([value]) if value < 0x80 else bytes([value & 0x7f | 0x80]) + number(value >> 7)


def checksum(kind, content):
    return struct.pack("<I", xxh3(content, kind) & 0xffffffff)


def read_file(content):
    """Its magic, its version, and its records as (kind, content)."""
    reader, records = Reader(content), []
    magic, version = reader.read(8), reader.number()
    while reader.more():
        records.append((reader.number(), reader.read(reader.number())))
        assert reader.read(4) == checksum(*records[-1])
    return magic, version, records


def write_file(magic, version, records):
    return magic + number(version) + b"".join(
        number(kind) + number(len(content)) + content + checksum(kind, content)
        for kind, content in records)


def join_sections(sections):
    return b"".join(number(kind) + struct.pack("<Q", len(part)) + part for kind, part in sections)


def read_state(state, base=()):
    """An image's sections, as (kind, content)."""
    prefix = join_sections(base[:2])
    assert state[:8] == struct.pack("<Q", xxh3(prefix) if base else 0)
    reader, sections = Reader(expand(state[8:], prefix)), []
    while reader.more():
        sections.append((reader.number(), reader.read(reader.u64())))
    return sections


def write_state(sections):
    return bytes(8) + compress(join_sections(sections))


def read_tables(sections):
    """Each table's columns as (layout, bytes), by name; and the hash that the image states."""
    described, rows = Reader(dict(sections)[TABLES]), Reader(dict(sections)[ROWS])
    tables = {}
    for name, _, layouts in described.each(
            lambda: (described.text(), described.text(), described.each(described.layout))):
        count = rows.number()
        tables[name] = [(layout, rows.read(count * layout["size"])) for layout in layouts]
    return tables, rows.u64()


def hash_of_columns(columns, result):
    for layout, rows in columns:
        piece = max(16384 // layout["size"], 1) * layout["size"] if rows else 1
        for start in range(0, len(rows), piece):
            result = xxh3(rows[start:start + piece], result)
    return result


def mix(bits):
    bits = (bits + 0x9e3779b97f4a7c15) % 2**64
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb % 2**64
    return bits ^ bits >> 31


def hash_of_pages(columns, result):
    sizes = [layout["size"] for layout, _ in columns]
    step = math.ceil(16384 / sum(sizes))
    for first in range(0, len(columns[0][1]) // sizes[0], step):
        page = [(layout, rows[first * size:(first + step) * size])
                for (layout, rows), size in zip(columns, sizes)]
        result = mix(mix(hash_of_columns(page, 0)) ^ result)
    return result


def hash_of(tables):
    result = 0
    for name, columns in tables.items():
        result = xxh3(name.encode(), result) if columns[0][1] else result
        result = (hash_of_pages if len(columns) == 2 else hash_of_columns)(columns, result)
    return result
