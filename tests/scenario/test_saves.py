"""--save, --load and dump: going on from a save, and never losing one."""
import errno
import os
import random
import shutil
import signal
import stat
import struct
import subprocess

from host import SOURCE, HostTest
from pilot import PilotTest, action
from walker import WalkerTest

RUNNER = {"type": "prop", "name": "runner", "velocity": [3, 0, 0]}

# Interrupts one of the calls that put a save on the disk, and logs them all.
FAULTY_DISK = r"""
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int fails(const char *call) {
    fprintf(stderr, "<%s>", call);
    if (strcmp(getenv("KILL_AT"), call) == 0) {
        raise(SIGKILL);
    }
    errno = atoi(getenv("FAIL_WITH"));
    return strcmp(getenv("FAIL_AT"), call) == 0;
}

ssize_t write(int file, const void *data, size_t size) {
    if (size > 8 && memcmp(data, "CADRESAV", 8) == 0) {
        long half = syscall(SYS_write, file, data, size / 2);
        return fails("write") ? -1 : half;
    }
    return syscall(SYS_write, file, data, size);
}

int fsync(int file) {
    struct stat status;
    fstat(file, &status);
    return fails(S_ISDIR(status.st_mode) ? "fsync folder" : "fsync") ? -1 : 0;
}

int rename(const char *from, const char *to) {
    return fails("rename") ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
"""


class Loading(PilotTest):
    def test_a_loaded_game_goes_on_with_its_held_buttons_and_its_counters(self):
        game = self.pilot_game()
        script = "--input", self.script(action(0.1, "move", 1), action(0.2, "fire", 1),
                                        action(0.3, "look", 2), action(1.5, "fire", 0))
        straight = self.play(game, 40, *script)
        self.play(game, 12, *script, "--save", "half.save")
        loaded = self.play(game, 28, *script, "--load", "half.save", "--fps", 144)
        for key in "ticks", "hash", "counters":
            self.assertEqual(loaded[key], straight[key])

    def test_a_save_keeps_its_seed_and_its_rate_and_says_so(self):
        saved = self.play(self.game(RUNNER), 1, "--seed", 5, "--save", "a.save")
        done = self.call("run", self.game(tick_rate=30), "--headless", "--ticks", 0, "--seed", 6,
                         "--load", "a.save")
        self.assertIn(saved["hash"], done.stdout)
        self.assertRegex(done.stderr, "keeps its tick rate of 15.*\n.*keeps its seed of 5")

    def test_a_changed_asset_is_a_warning(self):
        model = shutil.copy(SOURCE / "examples/crowd/soldier.glb", self.folder / "hero.glb")
        game = self.game({"type": "prop", "model": "hero.glb"})
        self.play(game, 1, "--save", "a.save", "--record", "a.replay")
        model.write_bytes(model.read_bytes().replace(b'"run"', b'"jog"'))
        done = self.call("run", game, "--headless", "--ticks", 1, "--load", "a.save")
        self.assertEqual((done.returncode, done.stderr),
                         (0, "cadre: warning: a.save: the asset hero.glb differs\n"))
        self.refuse("replay", "a.replay", "--verify", saying="the asset hero.glb differs")

    def test_other_files_are_refused_for_what_they_are(self):
        game = self.game(RUNNER)
        self.play(game, 1, "--record", "a.replay")
        self.write("empty.save", "")
        for file, words in (("a.replay", "a replay, not a save"), ("empty.save", "empty"),
                            ("game.json", "some other file"), ("absent.save", "No such file"),
                            (".", "Is a directory")):
            with self.subTest(file):
                self.refuse("run", game, "--headless", "--load", file, saying=[file + ": ", words])

    def test_any_damage_is_noticed(self):
        self.play(self.game(RUNNER), 1, "--save", "a.save")
        good, pick = (self.folder / "a.save").read_bytes(), random.Random(1)
        places = [*range(0, 24, 2), *pick.sample(range(len(good)), 8), len(good) - 1]
        flipped = [good[:at] + bytes([good[at] ^ 1 << at % 8]) + good[at + 1:] for at in places]
        for content in *flipped, good[:9], good[:100], good[:-6], good[:-1], good + b"\0":
            self.refuse("dump", self.write("bad.save", content), saying="bad.save: ")


class Dump(WalkerTest):
    def test_it_needs_neither_the_game_nor_its_plugin(self):
        summary = self.play(self.walker_game(), 6, "--save", "a.save")
        for name in "walkers.so", "game.json":
            (self.folder / name).unlink()
        dump = self.ask("dump", "a.save")
        self.assertEqual((dump["tick"], dump["hash"]), (6, summary["hash"]))
        wanda, = dump["entities"]
        self.assertEqual((wanda["name"], wanda["type"], wanda["fields"]["steps"]),
                         ("wanda", "walker", 6))
        self.assertRegex(self.succeed("dump", "a.save"),
                         r'walker "wanda" \(\d+:\d+\)\n  position: \[1.5, 0.0, 0.0\]\n')

    def test_numbers_have_just_the_digits_that_read_them_back(self):
        game = self.walker_game(
            MEMBERS="int32_t steps; float f[4]; double d[3];",
            FIELDS="F(steps), CADRE_ARRAY_FIELD(walker, f), CADRE_ARRAY_FIELD(walker, d)",
            STEP="*self = (walker){1, {0.1f, -0.0f, 0x1.fffffep127f, 1 / 0.0f},"
                 " {0.1, 0.1 + 0.2, 1 / 3.0}}")
        self.play(game, 1, "--save", "a.save")
        text = self.succeed("dump", "a.save")
        self.assertIn('f: [0.1, -0.0, 3.4028234663852886e38, "Infinity"]\n', text)
        self.assertIn("d: [0.1, 0.30000000000000004, 0.3333333333333333]\n", text)

    def test_floats_of_every_size_have_the_fewest_digits_that_read_them_back(self):
        def as_float(number):
            return struct.unpack("f", struct.pack("f", number))[0]

        pick = random.Random(1)
        numbers = [as_float(round(pick.uniform(-1, 1), pick.randint(1, 9)) * 10**power)
                   for power in range(-6, 7) for _ in range(150)]
        self.play(self.walker_game(
            {"type": "walker", "f": numbers}, MEMBERS=f"int32_t steps; float f[{len(numbers)}];",
            FIELDS="F(steps), CADRE_ARRAY_FIELD(walker, f)"), 0, "--save", "a.save")
        shortest = [next(short for digits in range(1, 10)
                         if as_float(short := float(f"{number:.{digits}g}")) == number)
                    for number in numbers]
        self.assertEqual(self.ask("dump", "a.save")["entities"][1]["fields"]["f"], shortest)

    def test_a_long_list_is_printed_whole(self):
        game = self.walker_game(MEMBERS="int32_t steps, seen[5000];", STEP="self->seen[4999] = 7",
                                FIELDS="F(steps), CADRE_ARRAY_FIELD(walker, seen)")
        self.play(game, 1, "--save", "a.save")
        self.assertIn("  seen[4999]: 7\n", self.succeed("dump", "a.save"))

    def test_padding_and_the_sign_of_a_nan_change_neither_the_hash_nor_the_save(self):
        results = []
        for filler, nan in (0, 0x7fc00000), (0xff, 0xffc00001):
            game = self.walker_game(STEP=f"memset(&self->mood + 1, {filler}, 3);"
                                         f"memcpy(&self->energy, &(uint32_t){{{nan}}}, 4)")
            done = self.call("run", game, "--headless", "--ticks", 3, "--save", "a.save")
            self.assertRegex(done.stderr, r'walker "wanda".*energy')
            results.append((done.stdout, (self.folder / "a.save").read_bytes()))
        self.assertEqual(*results)


class Writing(HostTest):
    def setUp(self):
        super().setUp()
        self.slot = self.folder / "saves/slot.save"
        self.slot.parent.mkdir()
        self.play(self.game(RUNNER), 1, "--save", self.slot)
        self.old = self.slot.read_bytes()
        self.save_again = "run", "game.json", "--headless", "--ticks", 2, "--save", self.slot

    def save_on_a_faulty_disk(self, kill_at="", fail_at="", fail_with=errno.ENOSPC):
        if not (self.folder / "disk.so").exists():
            self.compile_plugin("disk", FAULTY_DISK)
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        return self.call(*self.save_again, env={
            **os.environ, "LD_PRELOAD": str(self.folder / "disk.so"), "KILL_AT": kill_at,
            "FAIL_AT": fail_at, "FAIL_WITH": str(fail_with), "ASAN_OPTIONS": sanitizer})

    def test_the_file_reaches_the_disk_before_its_name_does(self):
        self.assertEqual(self.save_on_a_faulty_disk().stderr,
                         "<write><fsync><rename><fsync folder>")
        self.assertEqual(self.ask("dump", self.slot)["tick"], 2)

    def test_a_kill_at_any_step_leaves_a_whole_save(self):
        for step, tick in ("write", 1), ("fsync", 1), ("rename", 1), ("fsync folder", 2):
            with self.subTest(step):
                done = self.save_on_a_faulty_disk(kill_at=step)
                self.assertEqual(done.returncode, -signal.SIGKILL)
                self.assertEqual(self.ask("dump", self.slot)["tick"], tick)

    def test_a_full_disk_at_any_step_keeps_the_old_save_and_leaves_nothing_behind(self):
        for step in "write", "fsync", "rename":
            with self.subTest(step):
                done = self.save_on_a_faulty_disk(fail_at=step)
                self.assertEqual(done.returncode, 2)
                self.assertIn("slot.save: cannot be written: No space left", done.stderr)
                self.assertEqual(list(self.slot.parent.iterdir()), [self.slot])
                self.assertEqual(self.slot.read_bytes(), self.old)

    def test_a_mount_point_is_overwritten(self):
        done = self.save_on_a_faulty_disk(fail_at="rename", fail_with=errno.EBUSY)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(list(self.slot.parent.iterdir()), [self.slot])
        self.assertEqual(self.ask("dump", self.slot)["tick"], 2)

    def test_a_link_and_the_permissions_are_kept(self):
        self.slot.chmod(0o600)
        (self.folder / "link.save").symlink_to("saves/slot.save")
        self.play("game.json", 5, "--save", "link.save")
        self.assertTrue((self.folder / "link.save").is_symlink())
        self.assertEqual(stat.S_IMODE(self.slot.stat().st_mode), 0o600)
        self.assertEqual(self.ask("dump", self.slot)["tick"], 5)

    def test_a_save_can_go_through_a_pipe(self):
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen(["cat", self.folder / "pipe"], stdout=subprocess.PIPE) as reader:
            self.addCleanup(reader.kill)
            self.play("game.json", 1, "--save", "pipe")
            self.assertEqual(reader.stdout.read(), self.old)

    def test_a_place_that_cannot_be_written_is_refused_before_the_game(self):
        endless = "run", "game.json", "--headless"
        self.refuse(*endless, "--save", "absent/a.save", saying="absent/a.save")
        self.refuse(*endless, "--record", "absent/a.replay", saying="absent/a.replay")
        self.refuse(*endless, "--load", self.slot, "--record", self.slot,
                    saying="both --load and --record")
        self.assertEqual(self.slot.read_bytes(), self.old)
