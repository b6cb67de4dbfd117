"""What was built against a release, or stored with one, works with this version."""
import json
import os
import shutil
import subprocess
import sys
from unittest import mock

from host import BUILD, SOURCE, HostTest, needs_plugins

sys.path.append(str(SOURCE / "tests/released"))
import contract  # noqa: E402

FIRST_RELEASE = SOURCE / "tests/released/1.0"


def without_new_fields(now, before):
    if not isinstance(now, dict) or not isinstance(before, dict):
        return now
    return {name: without_new_fields(now.get(name), value) for name, value in before.items()}


class Contract(HostTest):
    def test_headers_and_flags_keep_what_each_release_promised(self):
        now = contract.describe_headers(SOURCE / "abi") | contract.describe_flags(BUILD / "cadre")
        records = list(SOURCE.glob("tests/released/*/contract.txt"))
        self.assertTrue(records)
        for record in records:
            self.assertEqual(list(contract.breaches(contract.read(record), now)), [])

    def test_each_kind_of_break_is_noticed_and_growth_is_not_one(self):
        abi = shutil.copytree(SOURCE / "abi", self.folder / "abi")
        before = contract.describe_headers(abi) | {"flags run": "--seed --ticks"}
        for old, new in (
                ("float gain; ", "int32_t gain; "),
                ("cadre.audio/1", "cadre.audio/2"),
                ("} cadre_triangle;", "float area;\n} cadre_triangle;"),
                ("} cadre_light;", "float cone;\n} cadre_light;"),
                ("CADRE_POINTS,", "CADRE_STRIPS, CADRE_POINTS, CADRE_FANS,"),
                ("#define CADRE_MAX_SLOT 64", "#define CADRE_MAX_SLOT 128"),
                ("(*ask)(void *self, uint32_t", "(*ask)(void *self, uint64_t"),
                ("bool clicked_world;", "bool clicked_world, hollow;"),
                ("bool has_pad;", "bool has_pad, has_wheel;"),
                ("CADRE_MAX_TYPED];", "CADRE_MAX_TYPED - 1];"),
                ("bool glow;", ""),
                ('"cadre.level_entered"', '"cadre.entered"'),
                ("} cadre_sound;", "void *more;\n} cadre_sound;")):
            headers = [path for path in abi.rglob("*.h") if old in path.read_text()]
            self.assertTrue(headers, old)
            for path in headers:
                path.write_text(path.read_text().replace(old, new))
        after = contract.describe_headers(abi) | {"flags run": "--fast --ticks"}
        found = {breach.split()[1] for breach in contract.breaches(before, after)}
        self.assertLessEqual(
            {"cadre_sound.gain", "CADRE_AUDIO", "cadre_triangle", "cadre_light", "CADRE_POINTS",
             "CADRE_MAX_SLOT", "cadre_session.ask", "cadre_pointer.hollow", "cadre_pointer.text",
             "cadre_game_view.has_wheel", "cadre_burst.glow", "cadre_level_entered", "run"}, found)
        self.assertFalse(found & {"cadre_sound", "cadre_sound.more", "CADRE_FANS"})


@needs_plugins("skirmish", "navigation")
class FirstRelease(HostTest):
    """Its jeep is built from its own headers, and replaces ours in the game that it stored."""

    def setUp(self):
        super().setUp()
        shutil.copytree(FIRST_RELEASE / "game", self.folder, dirs_exist_ok=True)
        subprocess.run(["cc", "-shared", "-fPIC", "-ffp-contract=off",
                        *FIRST_RELEASE.glob("jeep/*.c"), f"-I{FIRST_RELEASE}/include",
                        "-o", self.folder / "jeep.so"], check=True)
        environment = mock.patch.dict(os.environ, CADRE_PLUGIN_PATH=str(self.folder))
        environment.start()
        self.addCleanup(environment.stop)

    def fields(self, save):
        return {(entity["type"], *entity["id"]): entity["fields"]
                for entity in self.ask("dump", save)["entities"]}

    def check_that_the_jeep_was_driven(self, *command):
        self.succeed(*command, "--headless", "--save", "new.save")
        jeep, = (fields for key, fields in self.fields("new.save").items() if key[0] == "jeep")
        self.assertGreater(jeep["speed"], 5)

    def test_its_game_plays_with_its_plugin(self):
        self.check_that_the_jeep_was_driven("run", "game.json", "--ticks", 45, "--synctest",
                                            "--input", "drive.jsonl")
        # This shows that the library in the folder was the one in use.
        self.write("jeep.so", "broken")
        self.refuse("run", "game.json", "--headless", "--ticks", 1, saying="jeep.so")

    def test_each_field_of_its_save_is_loaded(self):
        done = self.call("run", "game.json", "--headless", "--ticks", 0, "--load", "drive.save",
                         "--save", "loaded.save")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        loaded = self.fields("loaded.save")
        for entity in json.loads((self.folder / "drive.json").read_text())["entities"]:
            now = loaded[entity["type"], *entity["id"]]
            self.assertEqual(without_new_fields(now, entity["fields"]), entity["fields"])

    def test_its_replay_plays(self):
        # Short of the last keyframe, so that only the inputs can have got the jeep there.
        self.check_that_the_jeep_was_driven("replay", "drive.replay", "--ticks", 44)


class Names(HostTest):
    def test_a_games_plugin_may_have_a_plain_name_that_the_first_release_left_free(self):
        for name in "search", "physics", "pieces":
            with self.subTest(name):
                self.compile_plugin(name, f'#include <cadre/plugin.h>\nCADRE_PLUGIN("{name}", "1")')
                self.assertEqual(self.play(self.game(plugins=[name]), 1)["ticks"], 1)
