"""No run loses a save, replaces another's file, or goes on by rules that it was not saved with."""
import json
import os
import shutil
import stat
import struct
import unittest
import zlib

from host import HostTest, needs_plugins
from test_reload_content import SPY, corners, triangle
from walker import WalkerTest

RUNNER = {"type": "prop", "name": "runner", "velocity": [3, 0, 0]}

# Its presenter saves or loads the slot "one" on its third frame, as a menu would.
MENU = r"""
#include <cadre/plugin.h>
#include <cadre/widgets.h>

#include <stdlib.h>

static void draw(const cadre_scene *scene, void *frames) {
    if (++*(int *)frames == 3) {
        cadre_session_ask(scene, getenv("LOADS") ? CADRE_SESSION_LOAD : CADRE_SESSION_SAVE, "one");
    }
}

static void create(const cadre_scene *scene, cadre_representation *self) {
    fputs(getenv("COUNTS") ? "<created>" : "", stderr);
}

static const cadre_presenter_vtable menu = {sizeof menu, .state_size = sizeof(int), .draw = draw};
static const cadre_representation_vtable look = {sizeof look, "prop", .create = create};
CADRE_PLUGIN("menu", "1.0.0", .presenters = CADRE_LIST(&menu), .representations = CADRE_LIST(&look))
"""


def png_of_one_pixel():
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(b"\0\xff\0\0")) + chunk(b"IEND", b""))


class SaveTest(HostTest):
    def entities(self, save):
        return {entity["name"]: entity["fields"] for entity in self.ask("dump", save)["entities"]}

    def run_once(self, *arguments, **options):
        done = self.call("run", *arguments, "--headless", "--ticks", 1, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr


class Outputs(SaveTest):
    def test_each_replaces_its_own_earlier_version_and_no_other_file(self):
        game = self.game(RUNNER)
        flags = "--save", "--record", "--trace", "--profile"
        for _ in range(2):
            self.run_once(game, *(word for flag in flags for word in (flag, flag[2:])))
        self.write("notes", "a day's work")
        for flag in flags:
            for name in {"notes", *(other[2:] for other in flags)} - {flag[2:]}:
                with self.subTest(flag=flag, name=name):
                    before = (self.folder / name).read_bytes()
                    self.refuse("run", game, "--headless", "--ticks", 1, flag, name,
                                saying=[f"{name}: it is not", "is not replaced"])
                    self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_screenshot_does_not_replace_a_texture(self):
        self.write("skin.png", png_of_one_pixel())
        self.refuse("run", self.game(), "--headless", "--ticks", 1, "--screenshot", "skin.png",
                    saying="skin.png: it is not a screenshot")

    @needs_plugins("render_vulkan")
    def test_a_screenshot_replaces_an_earlier_one(self):
        for name in "a.png", "a.png", "a.jpg", "a.jpg":
            self.run_once(self.game({"type": "camera"}), "--size", "16x16", "--screenshot", name)

    def test_a_models_buffer_is_a_file_that_the_game_reads(self):
        self.write("sail.bin", corners(1))
        self.write("sail.gltf", triangle("sail.bin"))
        self.refuse("run", self.game({"type": "prop", "model": "sail.gltf"}), "--headless",
                    "--ticks", 1, "--save", "sail.bin", saying="a file that the game reads")

    @unittest.skipUnless(os.geteuid() == 0, "only root can write as another user")
    def test_a_save_by_root_keeps_the_owner(self):
        save = self.folder / "a.save"
        self.play(self.game(RUNNER), 1, "--save", save)
        os.chown(save, 1234, 5678)
        save.chmod(0o640)
        self.play("game.json", 2, "--save", save)
        status = save.stat()
        self.assertEqual((status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)),
                         (1234, 5678, 0o640))
        self.assertEqual(self.ask("dump", save)["tick"], 2)


class Endings(SaveTest, WalkerTest):
    def test_the_game_is_saved_after_another_output_fails(self):
        self.refuse("run", self.game(RUNNER), "--headless", "--ticks", 5000, "--save", "a.save",
                    "--trace", "/dev/full", saying="/dev/full: cannot be written")
        self.assertGreater(self.ask("dump", "a.save")["tick"], 0)

    def test_the_game_is_saved_after_the_device_is_lost(self):
        self.compile_plugin("spy", SPY.replace(
            "spy *own = self;\n    const cadre_render_view",
            'static int frames; if (++frames == 20) return cadre_fail(error, "the device is lost");'
            "spy *own = self; const cadre_render_view"))
        self.refuse("run", self.game(RUNNER, {"type": "camera"}), "--headless", "--ticks", 500,
                    "--fps", 15, "--renderer", "spy.so", "--save", "a.save",
                    saying="the device is lost")
        self.assertIn(self.ask("dump", "a.save")["tick"], (19, 20))

    def test_a_save_whose_folder_has_gone_is_kept_among_the_slots(self):
        (self.folder / "gone").mkdir()
        game = self.walker_game(STEP='remove("gone")')
        done = self.call("run", game, "--headless", "--ticks", 4, "--save", "gone/a.save")
        self.assertEqual(done.returncode, 2)
        rescued = done.stderr.split("the game is saved as ")[1].split(" instead")[0]
        self.assertEqual(self.entities(rescued)["wanda"]["steps"], 4)

    def test_a_tick_that_fails_leaves_the_older_save(self):
        game = self.walker_game(STEP="if (tick->number == 5) cadre_spawn(tick, "
                                     '(cadre_spawn_desc){.prefab = cadre_name_of("wlaker")})')
        self.play(game, 2, "--save", "a.save")
        self.refuse("run", game, "--headless", "--ticks", 9, "--save", "a.save",
                    saying="a.save: not written")
        self.assertEqual(self.ask("dump", "a.save")["tick"], 2)

    def test_values_that_the_game_cannot_hold_are_kept_in_a_copy(self):
        self.play(self.walker_game(STEP="self->mood = 7"), 1, "--save", "a.save")
        self.build(MEMBERS="int32_t steps;", FIELDS="F(steps)")
        self.run_once("game.json", "--load", "a.save", "--save", "other.save")
        self.assertEqual(list(self.folder.glob("*.old")), [])
        said = self.run_once("game.json", "--load", "a.save", "--save", "a.save")
        copy, = self.folder.glob("*.old")
        self.assertIn(f"all its values are kept in {copy.name}", said)
        self.assertEqual(self.entities(copy)["wanda"]["mood"], 7)


class Slots(SaveTest):
    def setUp(self):
        super().setUp()
        menu = self.compile_plugin("menu", MENU)
        self.environment = {**os.environ, "XDG_DATA_HOME": str(self.folder / "data")}
        for hero in "ann", "bob":
            self.write(f"{hero}/quest/game.json", json.dumps(
                {"plugins": ["basics", "menu"], "entities": [{"type": "prop", "name": hero}]}))
            shutil.copy(menu, self.folder / hero / "quest")

    def play_with(self, game, *flags, **variables):
        done = self.call("run", game, "--headless", "--ticks", 5, "--save", "end.save", *flags,
                         env={**self.environment, **variables})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stderr

    def load(self, game):
        """The seed tells a loaded game from a new one."""
        self.play_with(game, LOADS="1")
        world, = self.ask("dump", "end.save")["tables"]["cadre.world"]
        return *self.entities("end.save"), world["seed"]

    def test_two_games_of_one_name_keep_their_own_and_find_them_after_a_move(self):
        self.play_with("ann/quest", "--seed", 11)
        self.play_with("bob/quest", "--seed", 22)
        self.assertEqual((self.load("ann/quest"), self.load("bob/quest")),
                         (("ann", 11), ("bob", 22)))
        (self.folder / "ann").rename(self.folder / "elsewhere")
        self.assertEqual(self.load("elsewhere/quest"), ("ann", 11))

    def test_a_slot_in_the_current_folder_is_found_until_a_newer_is_written(self):
        self.play_with("ann/quest", "--seed", 11, "--quick-save", "quick.save")
        older = (self.folder / "one.save").read_bytes()
        self.assertEqual(self.load("ann/quest"), ("ann", 11))
        self.play_with("ann/quest", "--seed", 12)
        self.assertEqual(self.load("ann/quest"), ("ann", 12))
        self.assertEqual((self.folder / "one.save").read_bytes(), older)

    def test_a_load_makes_anew_the_representation_of_an_entity_with_the_same_id(self):
        self.play_with("bob/quest", "--quick-save", "quick.save")
        said = self.play_with("ann/quest", "--quick-save", "quick.save", LOADS="1", COUNTS="1")
        self.assertEqual(said.count("<created>"), 2)


class Rules(SaveTest, WalkerTest):
    def setUp(self):
        super().setUp()
        self.build(STEP="if (tick->number == 5 && i == 0) cadre_spawn(tick, (cadre_spawn_desc)"
                        '{.prefab = cadre_name_of("child"), .name = cadre_name_of("late")})')
        self.content = {"plugins": ["walkers"], "prefabs": {"child": {"type": "walker", "mood": 1}},
                        "entities": [{"type": "walker", "name": "wanda"},
                                     {"type": "child", "name": "early"}]}
        self.write("game.json", json.dumps(self.content))

    def test_a_save_brings_its_game_and_its_set_values(self):
        sets = "--set", "child.mood=9", "--set", "wanda.steps=100"
        whole = self.play("game.json", 8, *sets)["hash"]
        self.play("game.json", 2, *sets, "--save", "a.save")
        for words in [], ["game.json"], ["game.json", *sets]:
            done = self.call("run", *words, "--headless", "--load", "a.save", "--ticks", 6)
            self.assertEqual((done.returncode, done.stderr), (0, ""))
            self.assertIn(whole, done.stdout)

    @needs_plugins("net_enet")
    def test_a_server_finds_the_game_of_its_save(self):
        self.play("game.json", 2, "--save", "a.save")
        served = self.ask("serve", "--load", "a.save", "--port", 0, "--players", 0, "--ticks", 1)
        self.assertEqual((served["ticks"], served["entities"]), (3, 2))

    @needs_plugins("pieces")
    def test_a_level_that_the_save_is_not_on_is_not_ignored_in_silence(self):
        flags = "--level", self.write("a.json", "{}")
        self.play("game.json", 2, "--save", "none.save")
        self.play("game.json", 2, "--save", "a.save", *flags)
        self.assertIn("--level", self.run_once("game.json", "--load", "none.save", *flags))
        self.assertEqual(self.run_once("game.json", "--load", "a.save", *flags), "")

    def test_a_new_set_value_reaches_the_loaded_entities(self):
        self.play("game.json", 2, "--set", "child.mood=9", "--save", "a.save")
        self.run_once("game.json", "--load", "a.save", "--save", "b.save", "--set", "child.mood=3",
                      "--set", "wanda.steps=50", "--set", "wanda.position=[0,7,0]")
        loaded = self.entities("b.save")
        self.assertEqual((loaded["wanda"]["steps"], loaded["wanda"]["position"]),
                         (51, [0.25, 7, 0]))
        self.assertEqual((loaded["early"]["steps"], loaded["early"]["mood"]), (3, 3))

    def test_a_set_value_that_no_longer_fits_is_left_out_and_named(self):
        self.play("game.json", 2, "--set", "child.energy=2", "--set", "child.mood=9",
                  "--save", "a.save")
        self.build(MEMBERS="int32_t steps; uint8_t mood;", FIELDS="F(steps), F(mood)")
        self.assertRegex(self.run_once("game.json", "--load", "a.save"),
                         "one of its --set values is left out: .*energy")

    def test_a_missing_mod_is_named_and_an_edited_game_is_not(self):
        self.write("cheer.json", '{"extends": "game.json", "prefabs": {"child": {"mood": 5}}}')
        self.play("cheer.json", 2, "--save", "modded.save")
        self.play("game.json", 2, "--save", "plain.save")
        self.assertIn("needs the mod cheer.json",
                      self.run_once("game.json", "--load", "modded.save"))
        self.assertIn("without the mod cheer.json",
                      self.run_once("cheer.json", "--load", "plain.save"))
        self.content["prefabs"]["child"]["mood"] = 2
        self.write("game.json", json.dumps(self.content))
        self.assertEqual(self.run_once("game.json", "--load", "plain.save"), "")

    def test_a_save_or_a_replay_alone_cannot_choose_a_plugin(self):
        (self.folder / "game.json").rename(self.folder / "gift.json")
        self.play("gift.json", 1, "--save", "a.save", "--record", "a.replay")
        self.refuse("run", "--headless", "--ticks", 1, "--load", "a.save",
                    saying="if you trust gift.json, name it before --load")
        self.refuse("replay", "a.replay", "--verify",
                    saying="if you trust gift.json, name it with --game")
        self.succeed("replay", "a.replay", "--verify", "--game", "gift.json")
