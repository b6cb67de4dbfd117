"""The jeep mod, on a flat field with a wall and a ramp. It starts at the origin and faces +Z."""
import base64
import json
import math
import shutil
import struct

from host import BUILD, SOURCE, HostTest, needs_plugins
from installed import InstalledTest
from watched_game import WatchTest

WALL = 60
RAMP_X, GRADIENT = 50, 0.3  # It rises along +Z, from 10 to 60.
SAG = 12 / (math.tau * 1.3) ** 2  # Of its springs, under its weight.
DRIVERS_DOOR, PASSENGERS_DOOR, TAILGATE = [1.6, 0, 0.6], [-1.6, 0, 0.6], [0, 0, -2.6]
FAR_AWAY = [-90, 0, -90]
BOARD = [(0.2, 0, "use", 1), (0.3, 0, "use", 0)]
DRIVE_OFF = [*BOARD, (0.8, 0, "move_y", 1)]


def field():
    ground = [(-100, 0, -100), (-100, 0, 100), (100, 0, 100), (100, 0, -100)]
    wall = [(-30, 0, WALL), (-30, 4, WALL), (30, 4, WALL), (30, 0, WALL)]
    ramp = [(RAMP_X + x, GRADIENT * z, 10 + z) for x, z in ((-9, 0), (-9, 50), (9, 50), (9, 0))]
    corners = [quad[i] for quad in (ground, wall, ramp) for i in (0, 1, 2, 0, 2, 3)]
    data = b"".join(struct.pack("<3f", *corner) for corner in corners)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": len(corners),
                       "type": "VEC3", "min": [-100, 0, -100], "max": [100, 15, 100]}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}]})


def cross(a, b):
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def in_axes_of(carrier, vector):
    *axis, w = carrier["rotation"]
    once = cross(vector, axis)
    return [v + 2 * (w * a + b) for v, a, b in zip(vector, once, cross(once, axis))]


def seen_from(carrier, place):
    return in_axes_of(carrier, [a - b for a, b in zip(place, carrier["position"])])


@needs_plugins("jeep", "skirmish", "navigation")
class OnTheField(HostTest):
    def prepare(self, *places, script=(), jeep=(), match=(), more=(), **keys):
        """Player N starts at the Nth place, facing +Z. Returns the flags that play the script."""
        self.write("field.gltf", field())
        points = [{"type": "spawn_point", "team": i % 2, "position": place}
                  for i, place in enumerate(places)]
        self.write("game.json", json.dumps({
            "extends": "jeep", "level": "field.gltf",
            "prefabs": {"trooper": {"shield_time": 0, "respawn_delay": 1000}},
            "entities": [
                {"name": "match", "team_size": len(places) // 2, "mind_prefab": "", **dict(match)},
                {"name": "west_jeep", "position": [0, 0, 0], "rotation": [0, 0, 0, 1],
                 **dict(jeep)},
                {"name": "east_jeep", "count": 0}, *points, *more], **keys}))
        lines = (json.dumps(dict(zip(("time", "player", "action", "value"), line)))
                 for line in script)
        players = 1 + max((line[1] for line in script), default=0)
        self.flags = "--players", players, "--input", self.write("input.jsonl", "\n".join(lines))

    def after(self, seconds):
        """The fields of every named entity, with its position."""
        self.play("game.json", round(15 * seconds), *self.flags, "--save", "end.save")
        self.entities = self.ask("dump", "end.save")["entities"]
        return {entity["name"]: entity["fields"] for entity in self.entities}

    def count(self, kind):
        return sum(entity["type"] == kind for entity in self.entities)


class Driving(OnTheField):
    def test_it_gathers_speed_and_bends_to_the_side_that_is_asked_for(self):
        for side in -1, 1:
            self.prepare(DRIVERS_DOOR, FAR_AWAY, script=[*DRIVE_OFF, (3, 0, "move_x", side)])
            self.assertAlmostEqual(self.after(2.9)["west_jeep"]["speed"], 12, delta=0.02)
            jeep = self.after(3.6)["west_jeep"]
            # Facing +Z, the right is towards -X.
            self.assertGreater(-side * jeep["steer"], 0.2)
            self.assertGreater(-side * jeep["position"][0], 1)

    def test_its_wheels_turn_as_far_as_it_goes(self):
        self.prepare(DRIVERS_DOOR, FAR_AWAY, script=DRIVE_OFF)
        jeep = self.after(3)["west_jeep"]
        self.assertGreater(jeep["position"][2], 10)
        slip = jeep["roll"] - jeep["position"][2] / 0.42
        self.assertAlmostEqual(math.remainder(slip, math.tau), 0, delta=0.1)

    def test_a_wall_stops_it_and_it_backs_away(self):
        self.prepare(DRIVERS_DOOR, FAR_AWAY, script=[*DRIVE_OFF, (9, 0, "move_y", -1)])
        self.assertAlmostEqual(self.after(9)["west_jeep"]["position"][2], WALL - 2.05, delta=0.1)
        self.assertLess(self.after(11)["west_jeep"]["position"][2], WALL - 6)

    def test_it_stops_when_the_driver_gets_out(self):
        self.prepare(DRIVERS_DOOR, FAR_AWAY,
                     script=[*DRIVE_OFF, (2, 0, "use", 1), (2, 0, "move_y", 0)])
        end = self.after(4)
        self.assertAlmostEqual(end["west_jeep"]["speed"], 0, delta=0.01)
        self.assertEqual(end["west_jeep"]["team"], -1)
        self.assertEqual((end["player0"]["riding"], end["player0"]["health"]), (False, 100))

    def test_nobody_on_board_jitters_through_a_slalom(self):
        slalom = [(1.5 + i, 0, "move_x", (-1) ** i) for i in range(3)]
        for place, seat in (PASSENGERS_DOOR, (-0.42, 0.5, 0.05)), (TAILGATE, None):
            with self.subTest(place):
                # The gunner keeps his aim, and so walks round the gun as the jeep turns.
                self.prepare(DRIVERS_DOOR, FAR_AWAY, place, [90, 0, -90],
                             script=[*DRIVE_OFF, (0.4, 2, "use", 1), *slalom])
                frames = self.trace("game.json", 70, *self.flags, "--fps", 97)[120:]
                for frame in frames:
                    drawn = {entity["name"]: entity for entity in frame["views"][0]["drawn"]}
                    driver, other = (seen_from(drawn["west_jeep"], drawn[name]["position"])
                                     for name in ("player0", "player2"))
                    self.assertLess(math.dist(driver, (0.42, 0.5, 0.05)), 0.001)
                    if seat:
                        self.assertLess(math.dist(other, seat), 0.001)
                    else:
                        self.assertAlmostEqual(math.dist(other, (0, 0.62, -1.05)), 0.9, delta=0.005)
                self.assertGreater(drawn["west_jeep"]["position"][2], 20)

    def test_an_enemy_cannot_sit_down_beside_the_driver(self):
        self.prepare(DRIVERS_DOOR, PASSENGERS_DOOR, script=[*BOARD, (0.5, 1, "use", 1)])
        end = self.after(1)
        self.assertEqual((end["player0"]["riding"], end["player1"]["riding"]), (True, False))


class Suspension(OnTheField):
    def test_dropped_it_sinks_into_its_springs_and_goes_to_sleep_at_its_height(self):
        self.prepare(FAR_AWAY, [90, 0, -90], jeep={"position": [0, 0.5, 0]})
        self.assertAlmostEqual(self.after(0.1)["west_jeep"]["rear"]["lifts"][0], -SAG, 4)
        self.assertLess(self.after(0.4)["west_jeep"]["position"][1], -0.05)
        jeep = self.after(3)["west_jeep"]
        self.assertLess(math.dist(jeep["position"], (0, 0, 0)), 0.005)
        self.assertTrue(jeep["rigid"]["asleep"])

    def test_it_squats_as_it_gathers_speed_and_leans_out_of_a_bend(self):
        self.prepare(DRIVERS_DOOR, FAR_AWAY, script=[*DRIVE_OFF, (3, 0, "move_x", 1)])
        jeep = self.after(2.4)["west_jeep"]
        # The thrust acts 0.23 m below its centre of mass, and the axles are 1.25 m from that.
        squat = 6 * 0.23 / 1.25 * SAG / 12
        self.assertAlmostEqual(jeep["rear"]["lifts"][0] - jeep["front"]["lifts"][0], 2 * squat,
                               delta=0.005)
        right, left = self.after(4.5)["west_jeep"]["front"]["lifts"]
        self.assertGreater(left - right, 0.05)

    def test_it_climbs_a_slope_along_it_and_stays_parked_there(self):
        self.prepare([RAMP_X + 1.6, 0, 0.6], FAR_AWAY, jeep={"position": [RAMP_X, 0, 0]},
                     script=[*DRIVE_OFF, (4, 0, "use", 1), (4, 0, "move_y", 0)])
        jeep = self.after(8)["west_jeep"]
        _, y, z = jeep["position"]
        self.assertGreater(z, 25)
        self.assertAlmostEqual(y, GRADIENT * (z - 10), delta=0.03)
        _, up, ahead = in_axes_of(jeep, (0, 1, 0))
        self.assertAlmostEqual(ahead / up, GRADIENT, delta=0.02)
        self.assertLess(math.dist(self.after(12)["west_jeep"]["position"], jeep["position"]), 0.01)

    def test_on_its_roof_it_catches_fire(self):
        self.prepare(FAR_AWAY, [90, 0, -90],
                     jeep={"position": [0, 1.3, 0], "rotation": [0, 0, 1, 0]})
        self.assertRegex(self.after(5)["west_jeep"]["model"], "wreck.glb$")

    def test_it_knocks_a_crate_ahead_of_it(self):
        crate = {"type": "supply_crate", "name": "crate", "position": [0, 0, 15]}
        self.prepare(DRIVERS_DOOR, FAR_AWAY, script=DRIVE_OFF, more=[crate])
        self.assertGreater(self.after(4)["crate"]["position"][2], 22)

    def test_a_drive_that_was_saved_by_the_first_release_goes_on(self):
        shutil.copytree(SOURCE / "tests/released/1.0/game", self.folder, dirs_exist_ok=True)
        saved = {entity["name"]: entity["fields"]
                 for entity in json.loads((self.folder / "drive.json").read_text())["entities"]}
        done = self.call("run", "game.json", "--headless", "--ticks", 1, "--load", "drive.save")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.flags = "--load", "drive.save", "--synctest"
        jeep = self.after(0.2)["west_jeep"]
        # Nobody holds the throttle now, so it slows by its rolling drag.
        self.assertAlmostEqual(jeep["speed"], 9.2 - 2.5 * 2 / 15, delta=0.3)
        self.assertAlmostEqual(jeep["position"][1], 0, delta=0.02)
        end = self.after(1.5)
        for name in "west_barrel_1", "east_barrel_3":
            self.assertLess(math.dist(end[name]["position"], saved[name]["position"]), 0.005)
            self.assertEqual(end[name]["home"], saved[name]["position"])
            self.assertTrue(end[name]["rigid"]["asleep"])


class Fighting(OnTheField):
    def test_it_is_solid(self):
        self.prepare([0, 0, -6], FAR_AWAY, script=[(0, 0, "move_y", 1)])
        self.assertAlmostEqual(self.after(4)["player0"]["position"][2], -2.4, delta=0.15)

    def test_it_shelters_a_soldier_who_crouches_behind_it(self):
        shoot = [(0, 1, "crouch", 1), (0, 0, "crouch", 1), (0, 0, "aim", 1), (0.8, 0, "fire", 1)]
        for place, sheltered in ([0, 0, 0], True), ([9, 0, 0], False):
            self.prepare([0.55, 0, -5], [0, 0, 3], script=shoot, jeep={"position": place})
            end = self.after(2.5)
            self.assertEqual(end["player1"]["health"] == 100, sheltered)
            self.assertEqual(end["west_jeep"]["health"] < 900, sheltered)

    def test_running_the_enemy_over_wins_the_round(self):
        self.prepare(DRIVERS_DOOR, [0, 0, 25], script=DRIVE_OFF, match={"score_limit": 1})
        end = self.after(5)
        self.assertEqual((end["match"]["wins"], end["player0"]["kills"]), ([1, 0], 1))

    def test_it_burns_kills_its_driver_lies_as_a_wreck_and_comes_back(self):
        self.prepare(DRIVERS_DOOR, [0.55, 0, -12], jeep={"max_health": 50, "restock_time": 3},
                     script=[*BOARD, (0, 1, "crouch", 1), (0, 1, "aim", 1), (0.8, 1, "fire", 1),
                             (1.6, 1, "fire", 0)])
        burning = self.after(2)
        self.assertGreater(burning["west_jeep"]["hazard_radius"], 0)
        self.assertGreater(burning["player0"]["health"], 0)
        wrecked = self.after(5)
        self.assertEqual((wrecked["player0"]["deaths"], wrecked["player1"]["kills"]), (1, 1))
        self.assertRegex(wrecked["west_jeep"]["model"], "wreck.glb$")
        self.assertEqual(self.count("mounted_gun"), 0)
        restocked = self.after(8)["west_jeep"]
        self.assertEqual(restocked["health"], 50)
        self.assertEqual(restocked["model"], burning["west_jeep"]["model"])
        self.assertEqual(self.count("mounted_gun"), 1)

    def test_the_ai_shoots_at_it_only_with_an_enemy_on_board(self):
        for script, shot in (BOARD, True), ((), False):
            self.prepare(DRIVERS_DOOR if shot else FAR_AWAY, [0, 0, -25], script=script,
                         match={"mind_prefab": "mind"})
            self.assertEqual(self.after(6)["west_jeep"]["health"] < 900, shot)

    def test_the_ai_mans_its_gun(self):
        self.prepare([0, 0, 35], [1, 0, -5], match={"mind_prefab": "mind"})
        self.flags += "--set", "trooper.max_health=1e5", "--set", "mind.character.gunning=1"
        end = self.after(8)
        self.assertEqual((end["player1"]["riding"], end["west_jeep"]["team"]), (True, 1))


class ForFree(OnTheField):
    """What the engine gives a plugin that has no code for it."""

    def setUp(self):
        super().setUp()
        self.prepare(DRIVERS_DOOR, [0, 0, 25], TAILGATE, FAR_AWAY,
                     script=[*DRIVE_OFF, (0.4, 2, "use", 1), (1, 2, "fire", 1),
                             (4, 0, "move_x", 1)])

    def test_a_drive_passes_the_sync_test_and_replays(self):
        played = self.play("game.json", 90, *self.flags, "--synctest", "--record", "drive.replay")
        self.assertEqual(self.ask("replay", "drive.replay", "--verify")["hash"], played["hash"])

    def test_a_save_in_the_middle_of_a_drive_ends_the_same(self):
        self.assertGreater(self.after(3)["west_jeep"]["speed"], 5)
        self.assertEqual(self.play("game.json", 45, *self.flags, "--load", "end.save")["hash"],
                         self.play("game.json", 90, *self.flags)["hash"])


class Reloaded(OnTheField, WatchTest):
    def test_a_drive_is_the_same_though_the_plugin_is_reloaded(self):
        self.write("unit.so", self.build())
        shutil.copy(BUILD / "plugins/jeep.so", self.folder)
        self.prepare(DRIVERS_DOOR, FAR_AWAY, script=[*DRIVE_OFF, (1, 0, "move_x", 1)],
                     plugins=["unit", "jeep"], more=[{"type": "unit"}])
        self.play("game.json", 30, *self.flags, "--save", "circling.save")
        self.watch("--headless", *self.flags, "--load", "circling.save")
        self.expect("build 1 ticks")
        self.replace("jeep.so", (self.folder / "jeep.so").read_bytes() + b"another build")
        self.expect(": reloaded", "jeep.so")
        self.assertGreater(self.finish()["west_jeep"]["speed"], 0)
        self.assertEqual(self.ask("dump", "end.save")["hash"],
                         self.play("game.json", self.tick, *self.flags)["hash"])


@needs_plugins("jeep", "skirmish", "navigation")
class AsAStranger(InstalledTest):
    def test_it_builds_against_the_package_alone_and_plays_the_same(self):
        shutil.copytree(SOURCE / "examples/jeep", self.folder / "mod")
        next(self.prefix.glob("lib/**/plugins/jeep.so")).unlink()
        self.build_project("mod")
        summary = json.loads(self.shell("cadre run mod --headless --ticks 30 --json"))
        self.assertEqual(summary["hash"], self.play("jeep", 30)["hash"])
