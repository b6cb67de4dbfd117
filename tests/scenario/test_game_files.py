"""Game files through `cadre run`: the manual's examples, and the flags that override a file."""
import os
import re
import shlex
import shutil

from host import SOURCE, HostTest, needs_plugins

MANUAL = (SOURCE / "docs/game-files.md").read_text()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@needs_plugins("gltf", "view")
class Manual(HostTest):
    def setUp(self):
        super().setUp()
        shutil.copy(SOURCE / "examples/crowd/soldier.glb", self.folder)
        game, level, mod = examples("json")
        self.write("game.json", game)
        self.write("level.json", level)
        self.write("mod.json", mod)

    def leader_speed(self, game, *flags):
        frame = self.trace(game, 16, *flags)[-1]
        leader, = (each for each in frame["views"][0]["drawn"] if each["name"] == "leader")
        return leader["position"][2] / (frame["time"] - 1 / 15)

    def test_the_game_runs(self):
        self.assertEqual(self.play(".", 1)["entities"], 503)
        self.assertAlmostEqual(self.leader_speed("game.json"), 3, places=2)

    def test_the_mod_adds_a_prop_and_slows_the_runners(self):
        self.assertEqual(self.play("mod.json", 1)["entities"], 504)
        self.assertAlmostEqual(self.leader_speed("mod.json"), 1, places=2)

    @needs_plugins("pieces")
    def test_the_level_adds_its_coin(self):
        self.write("models/platform.glb", (self.folder / "soldier.glb").read_bytes())
        self.assertEqual(self.play(".", 1, "--level", "level.json")["entities"], 504)

    def test_set_slows_the_runners(self):
        command, = examples("sh")
        self.assertAlmostEqual(self.leader_speed(*shlex.split(command)[2:]), 1, places=2)

    def test_the_error_is_the_one_shown(self):
        game = self.folder / "game.json"
        game.write_text(game.read_text().replace('"name": "leader"', '"velocty": [1, 0, 0]'))
        done = self.call("run", "game.json", "--headless", "--ticks", 1)
        self.assertIn(f"```\n{done.stderr}```", MANUAL)


@needs_plugins("view")
class Flags(HostTest):
    def test_integer_flags_are_checked(self):
        for value in ("-1", "1.5", "x", "18446744073709551616"):
            with self.subTest(value):
                self.refuse("run", self.game(), "--headless", "--ticks=1", f"--seed={value}",
                            saying=["--seed: expected a whole number", value])


@needs_plugins("skirmish", "navigation", "pieces")
class Services(HostTest):
    def test_cadres_own_are_found_without_opening_other_libraries(self):
        self.compile_plugin("more/bystander", """#include <stdlib.h>
            __attribute__((constructor)) static void on_opening(void) { abort(); }
            int cadre_plugin_entry;""")
        self.write("level.json", "{}")
        self.succeed("run", "skirmish", "--headless", "--ticks", 0, "--level", "level.json",
                     "--set", "match.count=0", env={**os.environ, "CADRE_PLUGIN_PATH": "more"})
