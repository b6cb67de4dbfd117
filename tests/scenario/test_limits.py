"""Passes each limit that docs/limits.md states, under a cap on memory and time."""
import base64
import ctypes
import json
import os
import re
import resource
import struct
import zlib

from host import BUILD, SOURCE, HostTest, needs_plugins
from installed import is_sanitized

SANITIZED = is_sanitized()
UNITS = {"MiB": 1 << 20, "GiB": 1 << 30}
MANUAL = (SOURCE / "docs/limits.md").read_text().partition("\n## ")[0]
ROWS = dict(re.findall(r"^\|[^|]*\| (.*) \| (\d.*) \|$", MANUAL, re.M))
TRIED = set()


def cap():
    # The sanitizers reserve terabytes, and are several times slower.
    resource.setrlimit(resource.RLIMIT_CPU, (60 if SANITIZED else 10,) * 2)
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30,) * 2)


def passes(what):
    """Makes a test of a method that takes one more than a row's limit, and gives a command line."""
    row, = (row for row in ROWS if row == what or what not in ROWS and row.startswith(what))
    TRIED.add(row)
    number, _, unit = ROWS[row].replace(",", "").partition(" ")
    limit = int(float(number)) * UNITS.get(unit, 1)
    figure = f"{limit}|{re.escape(ROWS[row])}"
    named = rf"(limit|at most|to|more than|within|below|past)\D{{0,12}}({figure})\b"

    def decorate(method):
        def test(self):
            self.environment = dict(os.environ)
            done = self.call(*method(self, limit + 1), preexec_fn=cap, env=self.environment)
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertRegex(done.stderr.splitlines()[-1], named)
        return test
    return decorate


def number(value):
    """As saves and Draco write one: seven bits to a byte."""
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def record(kind, content):
    checksum = ctypes.CDLL("libxxhash.so.0").XXH3_64bits_withSeed(
        content, ctypes.c_size_t(len(content)), ctypes.c_uint64(kind))
    return number(kind) + number(len(content)) + content + struct.pack("<i", checksum)


def data_uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def zeros(kind, count, component=5126):
    return {"type": kind, "componentType": component, "count": count}


class LimitTest(HostTest):
    def running(self, game, *flags):
        return "run", game, "--headless", "--ticks", 1, "--threads", 1, *flags

    def sparse(self, name, head, size):
        path = self.write(name, head)
        os.truncate(path, size)
        return path

    def model(self, primitive=(), accessors=(), **keys):
        """One node with one primitive, whose positions are accessor 0."""
        return self.write("model.gltf", json.dumps({
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **dict(primitive)}]}],
            "accessors": list(accessors) or [zeros("VEC3", 3)], **keys}))

    def embedded(self, data):
        return {"buffers": [{"uri": data_uri(data), "byteLength": len(data)}],
                "bufferViews": [{"buffer": 0, "byteLength": len(data)}]}


@needs_plugins("view")
class Games(LimitTest):
    @passes("a game file or")
    def test_file(self, size):
        return self.running(self.sparse("game.json", "{", size))

    @passes("a game file or")
    def test_script(self, size):
        return self.running(self.game(), "--input", self.sparse("input.jsonl", "{", size))

    @passes("nesting in a game file")
    def test_nesting(self, depth):
        return self.running(self.write("game.json", "[" * depth + "]" * depth))

    @passes("values in a game file")
    def test_values(self, count):
        return self.running(self.write("game.json", "[" + "0," * (count - 1) + "0]"))

    @passes("pieces in a JSON level")
    def test_pieces(self, count):
        self.write("level.json", '{"pieces": [' + "{}," * count + "]}")
        return self.running(self.game(level="level.json"))

    @passes("games that extend")
    def test_mods(self, count):
        for i in range(count):
            self.write(f"{i}.json", json.dumps({"extends": f"{i - 1}.json"} if i else {}))
        return self.running(f"{count - 1}.json")

    @passes("prefabs based")
    def test_prefabs(self, count):
        prefabs = {f"p{i}": {"type": f"p{i + 1}"} for i in range(count)}
        return self.running(self.game(prefabs={**prefabs, f"p{count}": {"type": "prop"}}))

    @passes("a path, in")
    def test_path(self, size):
        path = ("a/" * size)[:size - 5] + "a.glb"
        return self.running(self.game({"type": "prop", "model": path}))

    @passes("plugins, with")
    def test_plugins(self, count):
        source = '#include <cadre/plugin.h>\nCADRE_PLUGIN("plugin###", "1")'
        library = self.compile_plugin("original", source).read_bytes()
        copies = [self.write(f"{i}.so", library.replace(b"###", b"%03d" % i)) for i in range(count)]
        return self.running(self.game(plugins=copies))

    @passes("entities")
    def test_entities(self, count):
        return self.running(self.game({"type": "prop", "count": count - 1}, {"type": "prop"}))

    @passes("ticks a second")
    def test_rate(self, rate):
        return self.running(self.game(tick_rate=rate))

    @passes("local players")
    def test_local_players(self, count):
        return self.running(self.game(), "--players", count)

    @passes("players in all")
    def test_players(self, count):
        return "serve", self.game(), "--players", count

    @needs_plugins("audio_openal", "combat_effects")
    @passes("a WAV file")
    def test_sound(self, size):
        self.environment["ALSOFT_DRIVERS"] = "null"
        sounds = [{"name": "rifle", "file": self.sparse("long.wav", "RIFF", size)}]
        game = self.game(plugins=["combat_effects"],
                         settings={"combat_effects": {"sounds": sounds}})
        return self.running(game, "--sound", "on")

    @passes("threads")
    def test_threads(self, count):
        return self.running(self.game(), "--threads", count)

    @passes("a side of the picture")
    def test_picture(self, side):
        return self.running(self.game(), "--size", f"{side}x1")

    @passes("its file")
    def test_save(self, size):
        return "dump", self.sparse("huge.save", b"CADRESAV\1", size)

    @passes("one state, decompressed")
    def test_state(self, size):
        frame = b"\x28\xb5\x2f\xfd\xe0" + struct.pack("<Q", size) + b"\1\0\0"
        return "dump", self.write("bomb.save",
                                  b"CADRESAV\1" + record(9, bytes(8) + frame) + record(8, b""))

    @passes("its file")
    def test_replay(self, size):
        return "replay", self.sparse("huge.replay", b"CADREREP\1", size), "--headless"


@needs_plugins("view")
class Plugins(LimitTest):
    def going(self, excess, amount, **keys):
        plugin = self.compile_plugin(
            "excessive", (SOURCE / "tests/scenario/excessive_plugin.c").read_text())
        self.environment.update(EXCESS=excess, AMOUNT=str(amount))
        return self.running(self.game({"type": "glutton"}, plugins=[plugin], **keys))

    @passes("entity types")
    def test_types(self, count):
        return self.going("types", count)

    @passes("one entity's state")
    def test_state(self, size):
        return self.going("state", size - 1)

    @passes("structs inside")
    def test_nesting(self, depth):
        return self.going("nesting", depth)

    @passes("fields in a struct")
    def test_fields(self, count):
        return self.going("fields", count)

    @passes("enumerators of")
    def test_enumerators(self, count):
        return self.going("enumerators", count)

    @passes("kinds of command")
    def test_command_types(self, count):
        return self.going("commands", count)

    def test_the_most_that_can_be_declared_is_saved_and_loaded(self):
        self.environment = dict(os.environ)
        run = self.going("", 0)
        for excess, amount in (("fields", 4096), ("enumerators", 4096), ("commands", 4096),
                               ("nesting", 16), ("actions", 128)):
            with self.subTest(excess):
                self.environment.update(EXCESS=excess, AMOUNT=str(amount))
                self.succeed(*run, "--save", "most.save", env=self.environment)
                loaded = self.ask(*run, "--load", "most.save", env=self.environment)
                self.assertEqual(loaded["ticks"], 2)

    @passes("actions")
    def test_actions(self, count):
        return self.going("actions", count)

    @passes("controls bound")
    def test_bindings(self, count):
        return self.going("actions", 1, bindings={"n0": " ".join(["key:a"] * count)})

    @passes("a command, in")
    def test_command(self, size):
        return self.going("command", size)

    @passes("commands of one player")
    def test_commands(self, count):
        line = json.dumps({"time": 0, "command": "note", "fields": {"byte": 1}})
        return *self.going("", 0), "--input", self.write("input.jsonl", f"{line}\n" * count)

    @passes("messages in a tick")
    def test_messages(self, count):
        return self.going("messages", count)

    @passes("rounds of messages")
    def test_rounds(self, count):
        return self.going("rounds", count)


@needs_plugins("gltf")
class Models(LimitTest):
    @passes("one of its files")
    def test_file(self, size):
        return "inspect", self.sparse("model.glb", "glTF", size)

    @passes("its files, all that is decoded")
    def test_decoded(self, size):
        targets = {"targets": [{}] * 1000}
        return "inspect", self.model(targets, [zeros("VEC3", size // 12000 + 1)])

    @passes("its files, all that is decoded")
    def test_draco(self, size):
        if b"DRACO" not in (BUILD / "plugins/gltf.so").read_bytes():
            self.skipTest("built without Draco")
        faces = number(size // 4 + 1)
        stream = b"DRACO\2\2\1\1\0\0\0" + faces + faces + b"\0" + faces + b"\0" + bytes(16)
        extension = {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}
        return "inspect", self.model({"extensions": extension}, **self.embedded(stream))

    @passes("nesting in its JSON")
    def test_nesting(self, depth):
        return "inspect", self.write("model.gltf", "{" + "[" * (depth - 1))

    @passes("values in its JSON")
    def test_values(self, count):
        return "inspect", self.write("model.gltf", '{"extras": [' + "0," * count + "0]}")

    @passes("nodes")
    def test_nodes(self, count):
        return "inspect", self.model(nodes=[{}] * count)

    @passes("skins")
    def test_skins(self, count):
        return "inspect", self.model(skins=[{"joints": [0]}] * count)

    @passes("joints in a skin")
    def test_joints(self, count):
        return "inspect", self.model(nodes=[{}] * count, skins=[{"joints": list(range(count))}])

    @passes("nodes and the joints")
    def test_bones(self, count):
        return "inspect", self.model(skins=[{"joints": [0] * 4096}] * (count // 4096))

    @passes("sets of four weights")
    def test_weights(self, count):
        attributes = {f"{name}_{i}": index for i in range(count)
                      for name, index in (("JOINTS", 1), ("WEIGHTS", 2))}
        return "inspect", self.model(
            {"attributes": {"POSITION": 0, **attributes}},
            [zeros("VEC3", 3), zeros("VEC4", 3, 5121), zeros("VEC4", 3)],
            nodes=[{"mesh": 0, "skin": 0}], skins=[{"joints": [0]}])

    @passes("vertices")
    def test_vertices(self, count):
        return "inspect", self.model(accessors=[zeros("VEC3", count)])

    @passes("indices")
    def test_indices(self, count):
        return "inspect", self.model({"indices": 1, "mode": 0},
                                     [zeros("VEC3", 3), zeros("SCALAR", count, 5121)])

    @passes("primitives, counted")
    def test_primitives(self, count):
        mesh = {"primitives": [{"attributes": {"POSITION": 0}}] * 1024}
        return "inspect", self.model(meshes=[mesh], nodes=[{"mesh": 0}] * (count // 1024 + 1))

    @passes("triangles, counted")
    def test_triangles(self, count):
        return "inspect", self.model({"indices": 1},
                                     [zeros("VEC3", 3), zeros("SCALAR", 3 << 14, 5121)],
                                     nodes=[{"mesh": 0}] * ((count >> 14) + 1))

    @passes("vertices times")
    def test_drawn_vertices(self, count):
        return "inspect", self.model({"mode": 0}, [zeros("VEC3", 1 << 16)],
                                     nodes=[{"mesh": 0}] * ((count >> 16) + 1))

    @passes("morph targets of a mesh")
    def test_morphs(self, count):
        return "inspect", self.model({"targets": [{}] * count})

    @passes("morph targets of all")
    def test_all_morphs(self, count):
        return "inspect", self.model({"targets": [{}] * 1024},
                                     nodes=[{"mesh": 0}] * (count // 1024 + 1))

    @passes("numbers in all clips")
    def test_keys(self, count):
        clip = {"samplers": [{"input": 1, "output": 0}],
                "channels": [{"sampler": 0, "target": {"node": 0, "path": "scale"}}]}
        return "inspect", self.model((), [zeros("VEC3", 3), zeros("SCALAR", count)],
                                     animations=[clip])

    @passes("the size of any number")
    def test_magnitude(self, size):
        return "inspect", self.model(nodes=[{"translation": [size * 1.001, 0, 0]}])

    def textured(self, width, rows, empty_chunks=0):
        def chunk(kind, data):
            checksum = struct.pack(">I", zlib.crc32(kind + data))
            return struct.pack(">I", len(data)) + kind + data + checksum

        png = (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">2I5B", width, 1, 8, 6, 0, 0, 0))
               + chunk(b"IDAT", b"") * empty_chunks
               + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b""))
        return self.model(images=[{"uri": data_uri(png)}], textures=[{"source": 0}],
                          materials=[{"emissiveTexture": {"index": 0}}])

    @passes("a side of a texture")
    def test_texture(self, side):
        return "inspect", self.textured(side, bytes(1 + 4 * side))

    def test_the_widest_texture_loads(self):
        done = self.call("inspect", self.textured(16384, bytes(1 + 4 * 16384)), preexec_fn=cap)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_a_texture_may_begin_with_an_empty_chunk(self):
        done = self.call("inspect", self.textured(1, bytes(5), empty_chunks=1), preexec_fn=cap)
        self.assertEqual((done.returncode, done.stderr), (0, ""))

    def test_one_pixel_cannot_expand_to_megabytes(self):
        done = self.call("inspect", self.textured(1, bytes(8 << 20)), preexec_fn=cap)
        self.assertIn("more data than pixels); using a placeholder", done.stderr)


@needs_plugins("gltf", "collision", "navigation")
class Levels(LimitTest):
    def floor(self, side, **node):
        corners = struct.pack("<9f", 0, 0, 0, 0, 0, side, side, 0, 0)
        return self.model((), [{"bufferView": 0, **zeros("VEC3", 3)}], **self.embedded(corners),
                          nodes=[{"mesh": 0, **node}])

    @passes("solid triangles")
    def test_triangles(self, count):
        return "bake", self.model({"indices": 1},
                                  [zeros("VEC3", 3), zeros("SCALAR", 3 << 14, 5121)],
                                  nodes=[{"mesh": 0}] * ((count >> 14) + 1))

    @passes("navmesh tiles")
    def test_tiles(self, count):
        return "bake", self.floor(count ** 0.5 * 64 * 0.35 / 3)

    @passes("a navmesh's distance")
    def test_distance(self, metres):
        return "bake", self.floor(10, translation=[metres - 10, 0, 0])

    @needs_plugins("soldier", "view")
    def test_hundreds_of_characters_on_one_spot_are_no_hang(self):
        heap = {"type": "soldier", "count": 300, "position": [3, 0, 3]}
        game = self.game(heap, plugins=["soldier"], level=self.floor(20))
        self.assertEqual(self.ask(*self.running(game), preexec_fn=cap)["entities"], 300)


class Table(HostTest):
    def test_every_row_is_tried(self):
        self.assertEqual(TRIED, set(ROWS))
