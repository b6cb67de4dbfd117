"""Hot reload of plugins, with libraries that are really built again."""
import os
import shutil
import unittest
from pathlib import Path

from host import BUILD
from watched_game import PATIENCE, WatchTest

ORACLE = r"""
#include <cadre/plugin.h>

typedef struct { cadre_name motto; } sage;
static const cadre_field fields[] = {CADRE_FIELD(sage, motto, .initial = ANSWER)};
static const cadre_entity_vtable sage_type = {CADRE_ENTITY_TYPE(sage, fields)};

static const char *answer(void) { return ANSWER; }
static const struct { uint32_t size; void *self; const char *(*answer)(void); } table = {
    sizeof table, NULL, answer};

CADRE_PLUGIN("oracle", "1.0.0", .entity_types = CADRE_LIST(&sage_type),
             .provides = CADRE_PROVIDES({"test.oracle/1", &table}))
"""


class Plugins(WatchTest):
    def start(self, *flags, build=(), more=(), plugins=()):
        self.write("unit.so", self.build(*build))
        self.game({"type": "unit", "name": "a", "hp": 42}, {"type": "unit", "name": "b"}, *more,
                  plugins=["unit", *plugins])
        self.watch("--headless", *flags)
        self.expect("build 1 ticks")

    def rebuild(self, number, *flags):
        self.replace("unit.so", self.build(f"-DBUILD={number}", *flags))

    def reload(self, number, *flags):
        self.rebuild(number, *flags)
        self.expect(f"build {number} ticks")

    def assert_no_tick_was_lost(self, build):
        units = self.finish()
        self.assertEqual((units["a"]["hp"], units["a"]["age"], units["a"]["build"]),
                         (42, self.tick, build))
        return units

    def test_values_follow_their_names_and_a_change_of_kind_is_refused(self):
        self.start(more=[{"type": "unit", "name": "c", "hp": 3, "ammo": 7}])
        self.reload(2, "-DSWAPPED")
        self.reload(3, "-DARMOURED")
        self.rebuild(4, "-DVECTOR")
        self.expect("not reloaded", "unit.so")
        self.expect("build 3 ticks")
        fields = self.assert_no_tick_was_lost(3)["c"]
        self.assertEqual((fields["hp"], fields["ammo"], fields["armor"]), (3, 7, 5))

    def test_a_field_that_no_file_sets_is_refused_by_name_when_its_kind_changes(self):
        self.write("unit.so", self.build())
        self.game({"type": "unit", "name": "a"}, plugins=["unit"])
        self.watch()
        self.expect("build 1 ticks")
        self.rebuild(4, "-DVECTOR")
        self.expect("not reloaded", "unit.so", "unit.hp: it was float and is now vec3")
        self.assertEqual(self.finish()["a"]["hp"], 100)

    def test_a_dropped_field_is_named_and_a_new_initial_value_leaves_the_living_alone(self):
        self.start()
        self.rebuild(2, "-DUNARMED", "-DSTURDY")
        self.expect("unit.ammo is gone")
        self.expect("build 2 ticks")
        self.assertEqual(self.assert_no_tick_was_lost(2)["b"]["hp"], 100)

    def test_a_library_that_cannot_be_unloaded_is_replaced(self):
        self.start(build=["-Wl,-z,nodelete"])
        for number in (2, 3):
            self.reload(number, "-Wl,-z,nodelete")
        self.assert_no_tick_was_lost(3)

    def holdings(self):
        process = Path(f"/proc/{self.process.pid}")
        mappings = [line for line in (process / "maps").read_text().splitlines() if "/" in line]
        # Polling opens a file for a moment.
        return min(len(os.listdir(process / "fd")) for _ in range(50)), len(mappings)

    def test_two_hundred_reloads_leave_no_files_or_mappings_behind(self):
        self.start()
        for i in range(5):  # The last four versions stay, to go back to.
            self.reload(2 - i % 2)
        before = self.holdings()
        for i in range(200):
            self.reload(1 + i % 2)
        self.assertEqual(self.holdings(), before)
        self.assert_no_tick_was_lost(2)

    def test_each_kind_of_broken_build_is_refused_with_its_reason(self):
        self.start()
        for flag, reason in [
            ("-DMAJOR=99", ["built for ABI 99.0, but this host has ABI"]),
            ("-DENTRY=other", ["does not export cadre_plugin_entry"]),
            ("-Dnanosleep=nowhere", ["undefined symbol: nowhere"]),
            ('-DNAME="other"', ["was named unit, and is now named other"]),
            ("-DSULKY", ["not today"]),
            ("-DTYPELESS", ['unknown type "unit"']),
            ("-DCURIOUS", ["needs test.oracle/1"]),
            ('-DBINDINGS="key:nonsense"', ["wave", "nonsense"]),
        ]:
            self.rebuild(9, flag)
            self.expect("not reloaded", "unit.so", *reason)
        (self.folder / "unit.so").unlink()
        self.expect("not reloaded", "unit.so", "No such file")
        self.reload(2, "-DSIZE=offsetof(cadre_plugin, actions)")  # As an older ABI's would be.
        self.assert_no_tick_was_lost(2)
        self.assertEqual((self.count("build 9"), self.count(": reloaded")), (0, 1))

    def test_a_file_is_loaded_once_and_only_when_it_is_whole(self):
        self.start()
        library = self.folder / "unit.so"
        second, third = self.build("-DBUILD=2"), self.build("-DBUILD=3")
        half = len(second) // 2
        for content, reason in [(b"", "empty"), (second[:half], "cut short"),
                                (second[:half].ljust(len(second), b"\0"), "partly written")]:
            library.write_bytes(content)
            self.expect("not reloaded", "unit.so", reason)
        library.write_bytes(second)
        self.expect("build 2 ticks")

        stamp = library.stat()
        self.assertEqual(len(third), len(second))
        with library.open("r+b") as file:
            file.write(third)
        os.utime(library, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
        self.expect("build 3 ticks")

        library.write_bytes(third)
        self.replace("game.json", (self.folder / "game.json").read_text()[:-1] + ', "seed": 2}')
        self.expect("seed", "started again")
        self.assert_no_tick_was_lost(3)
        self.assertEqual(self.count(": reloaded"), 2)

    def test_a_user_of_an_interface_reaches_the_new_code_and_old_names_still_print(self):
        self.write("oracle.so", self.build('-DANSWER="yes"', source=ORACLE))
        self.start(build=["-DCURIOUS"], plugins=["oracle"], more=[{"type": "sage", "name": "s"}])
        self.replace("oracle.so", self.build('-DANSWER="no"', source=ORACLE))
        self.expect("build 1 ticks", "hears no.")
        self.assertEqual(self.assert_no_tick_was_lost(1)["s"]["motto"], "yes")

    def test_a_build_brings_in_the_plugin_that_it_has_come_to_need(self):
        self.write("oracle.so", self.build('-DANSWER="yes"', source=ORACLE))
        self.start()
        self.rebuild(2, "-DCURIOUS")
        self.expect("build 2 ticks", "hears yes.")
        self.replace("oracle.so", self.build('-DANSWER="no"', source=ORACLE))
        self.expect("build 2 ticks", "hears no.")

    def test_a_refused_build_does_not_hold_back_another_plugin(self):
        self.write("oracle.so", self.build('-DANSWER="yes"', source=ORACLE))
        self.start(build=["-DCURIOUS"], plugins=["oracle"])
        self.rebuild(9, "-DSULKY")
        self.expect("not today")
        self.replace("oracle.so", self.build('-DANSWER="no"', source=ORACLE))
        self.expect("build 1 ticks", "hears no.")
        self.assert_no_tick_was_lost(1)
        self.assertEqual(self.count("not today"), 1)

    def test_a_reload_passes_the_sync_test(self):
        self.start("--synctest")
        self.reload(3, "-DARMOURED")
        self.assert_no_tick_was_lost(3)

    @unittest.skipUnless(shutil.which("gdb"), "gdb is not installed")
    def test_gdb_stops_in_the_source_of_a_reloaded_plugin(self):
        self.write("unit.so", self.build("-g"))
        source = (self.folder / "sources/built.c").read_text()
        self.game({"type": "unit"}, plugins=["unit"])
        commands = ["set breakpoint pending on", "break mended", "run", "print units->age > 0",
                    "kill"]
        gdb = ["gdb", "-nx", "-batch", *(f"--eval-command={line}" for line in commands), "--args"]
        self.watch(runner=gdb)
        if "ptrace" in self.expect(("build 1 ticks", "ptrace")):
            self.skipTest("this machine does not allow debugging")
        # The third build has the first one's file descriptor, and so its name in gdb.
        self.reload(2, "-g")
        mended = "static void mended(unit *units) {\n    units->hp = 1; // Here.\n}\n"
        source = source.replace("static void update(", mended + "static void update(")
        source = source.replace("units[i].age++;", "mended(units);")
        self.replace("unit.so", self.build("-g", source=source))
        self.expect("mended (units=", "built.c")
        self.expect("units->hp = 1; // Here.")
        self.expect("$1 = 1")
        self.process.wait(PATIENCE)


class Engine(WatchTest):
    def test_a_match_is_the_same_though_every_plugin_is_reloaded_during_it(self):
        names = ["ai", "spatial_bvh", "soldier", "view", "combat_hud", "combat_effects", "gltf",
                 "animation", "collision", "navigation", "render_null"]
        if not all((BUILD / f"plugins/{name}.so").exists() for name in names):
            self.skipTest("Skirmish is not built")
        for name in names:
            shutil.copy(BUILD / f"plugins/{name}.so", self.folder)
        self.write("unit.so", self.build())
        self.game({"type": "unit"}, plugins=["unit"], extends="skirmish")
        flags = "--players", 0, "--fps", 50, "--threads", 1
        self.watch("--headless", *flags, env={**os.environ, "CADRE_PLUGIN_PATH": str(self.folder)})
        self.expect("build 1 ticks")
        for name in names:
            self.replace(f"{name}.so", (self.folder / f"{name}.so").read_bytes() + b"another build")
            self.expect(": reloaded", f"{name}.so")
        self.finish()
        self.assertEqual(self.ask("dump", "end.save")["hash"],
                         self.play("game.json", self.tick, *flags)["hash"])
