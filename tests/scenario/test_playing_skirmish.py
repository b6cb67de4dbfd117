"""Skirmish in a real window, played with keys and a mouse on the firing range."""
import math
import os
import shutil
import subprocess

from host import SOURCE, needs_plugins
from window import WindowTest

PICTURES = shutil.which("import") and os.environ.get("CADRE_TEST_PICTURES")
RADIANS_PER_COUNT = 0.0025
SPAWN, ENEMY_SPAWN = (-37, 0, 0), (-25, 0, 0.55)


def seen(frame, name, view=0):
    return next((each for each in frame["views"][view]["drawn"] if each["name"] == name), None)


def is_down(frame, name, view=0):
    soldier = seen(frame, name, view)
    return soldier is not None and soldier["joints"]["head"][1] < 0.7


def stands_at(frame, name, place, view=0):
    soldier = seen(frame, name, view)
    return (soldier is not None and soldier["joints"]["head"][1] > 1.3
            and math.dist(soldier["position"], place) < 0.15)


@needs_plugins("ai", "combat_effects", "combat_hud", "render_vulkan", "skirmish")
class Playing(WindowTest):
    size = "640x400" if PICTURES else "320x200"
    in_step = True

    def photograph(self, moment):
        """With CADRE_TEST_PICTURES naming a folder, keeps the window's picture there."""
        if PICTURES:
            subprocess.run(["import", "-window", str(self.window),
                            f"{PICTURES}/{self._testMethodName}_{moment}.png"],
                           env=self.x.environment, check=True, timeout=60)

    def fight(self, players):
        self.start("run", SOURCE / "tests/scenario/firing_range.json", "--players", players,
                   "--fps", 15)
        enemy_view = players - 1
        first = self.settle(2)
        self.assertEqual(len(first["views"]), players)
        self.assertTrue(stands_at(first, "player0", SPAWN), first)

        self.x.do("mousemove_relative", 0, 16, "mousedown", 1)  # From his head to his chest.
        self.until(lambda frame: is_down(frame, "player1", enemy_view))
        self.photograph("1_rifle")
        self.x.do("mouseup", 1, "keydown", "w")
        self.until(lambda frame: seen(frame, "player0")["position"][0] > SPAWN[0] + 1.6)
        self.x.do("keyup", "w")
        self.photograph("2_prompt")

        # Only a gunner turns the gun, which ends up pointing along -Z.
        self.x.do("key", "e", "mousemove_relative", "--",
                  -round(math.pi / 2 / RADIANS_PER_COUNT), 0)
        self.until(lambda frame: seen(frame, "gun")["joints"]["muzzle"][2] < -0.98)
        self.photograph("3_gun")
        self.x.do("mousedown", 1)
        self.until(lambda frame: is_down(frame, "player0"))
        self.photograph("4_dead")
        self.x.do("mouseup", 1)
        last = self.until(lambda frame: stands_at(frame, "player0", SPAWN))
        self.photograph("5_respawned")

        self.assertTrue(stands_at(last, "player1", ENEMY_SPAWN, enemy_view), last)
        counters = self.close()["counters"]
        self.assertEqual((counters["mounts"], counters["kills"], counters["fell_out"]), (1, 2, 0))
        # It takes five bullets to kill a soldier, and two to light a barrel.
        self.assertGreaterEqual(counters["shots"], 7)

    def test_a_player_shoots_walks_mans_the_gun_dies_and_respawns(self):
        self.fight(players=1)

    def test_the_same_in_split_screen_where_the_second_player_dies_in_his_own_view(self):
        self.fight(players=2)
