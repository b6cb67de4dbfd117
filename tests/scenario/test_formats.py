"""The formats of saves and replays: as documented, frozen, and able to grow."""
import random
import shutil
import struct

import state_formats as formats
from host import SOURCE
from pilot import PilotTest, action
from state_formats import Reader, read_file, read_state, write_file, write_state
from walker import WalkerTest

LATER = (100, b"from a later version")
NEEDED = (63, b"from a later version")


class AsDocumented(PilotTest, WalkerTest):
    def read(self, name):
        return read_file((self.folder / name).read_bytes())

    def test_another_program_can_read_a_save_and_compute_its_hash(self):
        game = self.walker_game({"type": "walker", "count": 3000})
        summary = self.play(game, 6, "--save", "a.save")
        magic, version, ((kind, state), end) = self.read("a.save")
        self.assertEqual((magic, version, kind, end),
                         (b"CADRESAV", 1, formats.SAVED, (formats.END, b"")))
        sections = read_state(state)
        tables, stated = formats.read_tables(sections)
        self.assertEqual({stated, formats.hash_of(tables)}, {int(summary["hash"], 16)})
        layout, rows = tables["walker"][6]
        self.assertEqual([(f["name"], f["kind"], f["offset"]) for f in layout["fields"]],
                         [("steps", 6, 0), ("energy", 10, 4), ("mood", 3, 8)])
        self.assertEqual(rows, struct.pack("<ifB3x", 6, 0, 0) * 3001)
        names = Reader(dict(sections)[formats.NAMES])
        self.assertEqual(names.each(lambda: (names.number(), names.text())),
                         [(0, "wanda"), (0, "walker")])

    def test_another_program_can_read_a_replay(self):
        script = self.script(action(0.1, "move", -1), action(0.1, "fire", 1))
        summary = self.play(self.pilot_game(), 3, "--input", script, "--record", "a.replay")
        magic, version, records = self.read("a.replay")
        self.assertEqual((magic, version), (b"CADREREP", 1))
        kinds, (game, jump, *ticks, keyframe, _) = zip(*records)
        self.assertEqual(kinds, (formats.GAME, formats.JUMP, *(formats.INPUTS, formats.HASH) * 3,
                                 formats.KEYFRAME, formats.END))
        self.assertEqual(game, b"\1\0game.json\0\0\1game.json\0")
        # Player 0 joins. Then fire (slot 0) goes up by 32767, and move (slot 2) down.
        steps = formats.number(2 * 32767) + formats.number(2 * 32767 - 1)
        self.assertEqual(ticks[::2], [b"\1\1", b"\1\7\5" + steps + b"\1\1", b"\0"])
        _, stated = formats.read_tables(read_state(keyframe, read_state(jump[1:])))
        self.assertEqual({stated, Reader(ticks[-1]).u64()}, {int(summary["hash"], 16)})


class Frozen(PilotTest):
    """The files in format_1 are never written again."""

    def setUp(self):
        super().setUp()
        shutil.copytree(SOURCE / "tests/scenario/format_1", self.folder, dirs_exist_ok=True)
        self.pilot_game()

    def test_the_save_loads(self):
        loaded = self.play("game.json", 0, "--load", "pilot.save")
        self.assertEqual((loaded["ticks"], loaded["counters"]["ordered"]), (20, 30))

    def test_the_replay_plays(self):
        counters = self.ask("replay", "pilot.replay", "--headless")["counters"]
        self.assertEqual((counters["presses"], counters["held"], counters["ordered"]), (1, 6, 30))


class Growth(WalkerTest):
    def setUp(self):
        super().setUp()
        self.hash = self.play(self.walker_game(), 3, "--save", "save", "--record", "replay")["hash"]
        self.commands = {"save": ("run", "game.json", "--headless", "--ticks", 0, "--load", "new"),
                         "replay": ("replay", "new", "--verify")}

    def rewrite(self, name, change, version=1):
        magic, _, records = read_file((self.folder / name).read_bytes())
        self.write("new", write_file(magic, version, change(records)))
        return self.commands[name]

    def rewrite_sections(self, change):
        return self.rewrite(
            "save", lambda r: [(formats.SAVED, write_state(change(read_state(r[0][1])))), r[1]])

    def test_optional_records_and_longer_records_are_passed_over(self):
        def grow(records):
            *others, end = records
            return [*(new for kind, old in others for new in ((kind, old + b"more"), LATER)), end]
        for name in self.commands:
            self.assertEqual(self.ask(*self.rewrite(name, grow))["hash"], self.hash)

    def test_optional_sections_and_longer_sections_are_passed_over(self):
        def grow(sections):
            return [*((kind, old + b"more") for kind, old in sections[:3]), LATER, sections[3]]
        self.assertEqual(self.ask(*self.rewrite_sections(grow))["hash"], self.hash)

    def test_a_needed_part_or_another_format_is_refused(self):
        for name in self.commands:
            self.refuse(*self.rewrite(name, lambda r: [r[0], NEEDED, *r[1:]]),
                        saying="new: it needs a later version of Cadre")
            self.refuse(*self.rewrite(name, list, version=2), saying=f"a {name} of format 2")
        self.refuse(*self.rewrite_sections(lambda sections: [NEEDED, *sections]),
                    saying="new: it needs a later version of Cadre")

    def test_damage_behind_a_correct_checksum_is_refused_or_harmless(self):
        pick = random.Random(1)

        def damage(parts):
            at = pick.choice([i for i, (_, content) in enumerate(parts) if content])
            content = bytearray(parts[at][1])
            content[pick.randrange(len(content))] = pick.choice([0, 1, 0x7f, 0xff])
            return [*parts[:at], (parts[at][0], bytes(content)), *parts[at + 1:]]

        statuses = set()
        for _ in range(25):
            statuses.add(self.call(*self.rewrite_sections(damage), "--ticks", 2).returncode)
            statuses.add(self.call("diff", "save", "new").returncode)
            statuses.add(self.call(*self.rewrite("replay", damage)).returncode)
        self.assertEqual(statuses, {0, 1, 2})
