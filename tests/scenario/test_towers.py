"""The tower defence: its rules, its screens, and all that the engine gives it for free."""
import json
import math
import re
import shutil
import subprocess

import test_window
from fake_devices import (CONTROL, ESCAPE, KEY_1, PAD_A, PAD_ADDED, PAD_DOWN, PAD_LEFT_X, PAD_START,
                          PAD_UP, PAD_X, PATIENCE, RIGHT_BUTTON, WHEEL_UP, DevicesTest, click,
                          event, move, tap)
from host import BUILD, SOURCE, HostTest, needs_plugins, slot
from installed import InstalledTest
from watched_game import WatchTest

TOWERS = SOURCE / "examples/towers"
WALKTHROUGH = "--input", TOWERS / "walkthrough.jsonl"
needs_towers = needs_plugins("towers", "navigation", "collision", "gltf")

# Pixels of a picture of 1280 by 720.
MEADOW, LOAD, NEXT_LEVEL, MENU = (240, 296), (240, 464), (640, 380), (1224, 22)
ARCHERS, CANNON, UPGRADE, SELL = (95, 680), (275, 680), (666, 616), (816, 616)
RESUME, SLOT, SAVE, LENS, TO_START, QUIT = ((680, 212 + 56 * row) for row in (0, 1, 2, 4, 6, 7))


def cell(x, z, y=0, flat=False):
    """Where a cell is seen from the camera as it starts."""
    sine, cosine, slope, half = math.sin(0.95), math.cos(0.95), math.tan(0.3), 13.5
    south = 2 * z - 1.4
    span = half if flat else half - (south * cosine + y * sine) * slope
    return 640 + 360 * 2 * x / span, 360 + 360 * (south * sine - y * cosine) / span


def order(time, command, player=0, **fields):
    return json.dumps({"time": time, "player": player, "command": command, "fields": fields}) + "\n"


def build(time, x, z, design="archers", **more):
    return order(time, "build", design=design, x=x, z=z, **more)


def cells(towers):
    return {(tower["position"][0] / 2, tower["position"][2] / 2): tower["rank"] for tower in towers}


class Towers(HostTest):
    def state(self, file="end.save"):
        """The fields of all entities, in a list for each type."""
        found = {"tower": [], "attacker": []}
        for entity in self.ask("dump", file)["entities"]:
            found.setdefault(entity["type"], []).append(entity["fields"])
        return found

    def meadow(self, seconds, *orders, flags=()):
        script = self.write("orders.jsonl", order(0, "travel", stage=1) + "".join(orders))
        self.counters = self.play("towers", round(15 * seconds), "--fps", 15, "--input", script,
                                  "--save", "end.save", *flags)["counters"]
        return self.state()


@needs_towers
class Rules(Towers):
    def test_the_walkthrough_wins_both_levels_and_replays(self):
        played = self.play("towers", 15 * 330, "--fps", 15, *WALKTHROUGH, "--save", "end.save",
                           "--record", "won.replay")
        self.assertEqual((played["counters"]["wins"], played["counters"]["defeats"]), (2, 0))
        self.assertEqual(self.state()["campaign"][0]["stage"], 2)
        self.assertEqual(self.ask("replay", "won.replay", "--verify")["hash"], played["hash"])

    def test_a_castle_with_no_towers_falls_and_the_canyon_stays_locked(self):
        end = self.meadow(90, order(1, "call_wave"), order(89, "travel", stage=2))
        self.assertEqual((end["siege"][0]["outcome"], end["campaign"][0]["stage"]), ("lost", 1))

    def test_orders_are_paid_at_once_and_built_one_at_a_time(self):
        end = self.meadow(4, build(1, 0, 1), build(1, 1, 1), build(1, 2, 1))
        self.assertEqual(cells(end["tower"]), {(0, 1): 1, (1, 1): 0})
        self.assertEqual(end["siege"][0]["gold"], 100 - 2 * 40)

    def test_the_queue_holds_five(self):
        end = self.meadow(2, *(build(1 + x / 10, x, 3) for x in range(-4, 3)),
                          flags=("--set", "meadow.gold=1000"))
        self.assertEqual((len(end["tower"]), end["siege"][0]["gold"]), (5, 800))

    def test_nothing_is_built_on_road_water_a_tree_or_a_tower(self):
        end = self.meadow(3, build(1, 0, 2), build(1, -1, -1), build(1, -8, -5), build(2, 0, 1),
                          build(2, 0, 1, player=1), flags=("--players", 2))
        self.assertEqual((cells(end["tower"]), end["siege"][0]["gold"]), ({(0, 1): 0}, 60))

    def test_a_tower_is_refunded_once_and_in_full_only_until_it_is_built(self):
        for time, refund in (2, 40), (4, 28):
            sales = [order(time, "sell", player, x=0, z=1) for player in (0, 1)]
            end = self.meadow(5, build(1, 0, 1), *sales, flags=("--players", 2))
            self.assertEqual((end["tower"], end["siege"][0]["gold"]), ([], 60 + refund))

    def test_a_shut_gate_turns_attackers_onto_the_northern_road(self):
        for gate, north in ([], False), ([order(5, "shut_gate")], True):
            first = self.meadow(13, order(1, "call_wave"), *gate)["attacker"][0]
            self.assertEqual(first["position"][2] < 0, north)

    def test_nobody_is_stuck_whenever_the_gate_shuts(self):
        wave = {"attacker": "goblin", "count": 60, "wait": 0, "interval": 0}
        crowd = "--set", f"meadow.waves={json.dumps([wave])}"
        before, after = (self.meadow(time, order(8, "shut_gate"), flags=crowd)["attacker"]
                         for time in (10, 11))
        self.assertEqual(len(after), 60)
        for was, now in zip(before, after):
            self.assertGreater(math.dist(was["position"], now["position"]), 1)

    def test_only_a_lone_player_can_abandon_a_siege(self):
        for players, stage in (1, 0), (2, 1):
            end = self.meadow(2, order(1, "travel", stage=0), flags=("--players", players))
            self.assertEqual(end["campaign"][0]["stage"], stage)


@needs_towers
class ForFree(Towers, WatchTest):
    """What the engine gives a plugin that has no code for it."""

    def test_it_conforms(self):
        for flags in (), ("--game", "towers", "--only", "entity"):
            done = self.call("conform", BUILD / "plugins/towers.so", *flags)
            self.assertEqual(done.returncode, 0, done.stdout)

    def test_a_save_in_a_fight_and_the_sync_test_end_the_same(self):
        flags = "--fps", 15, *WALKTHROUGH
        straight = self.play("towers", 450, *flags, "--synctest")
        self.assertGreater(straight["counters"]["slain"], 0)
        self.play("towers", 250, *flags, "--save", "fight.save")
        self.assertEqual(self.play("towers", 200, *flags, "--load", "fight.save")["hash"],
                         straight["hash"])

    def test_a_siege_is_the_same_though_the_plugin_is_reloaded(self):
        self.write("unit.so", self.build())
        shutil.copy(BUILD / "plugins/towers.so", self.folder)
        self.game({"type": "unit"}, extends="towers", plugins=["unit", "towers"])
        flags = "--fps", 15, *WALKTHROUGH
        self.play("game.json", 200, *flags, "--save", "fight.save")
        self.watch("--headless", *flags, "--load", "fight.save")
        self.expect("build 1 ticks")
        self.replace("towers.so", (self.folder / "towers.so").read_bytes() + b"another build")
        self.expect(": reloaded", "towers.so")
        self.finish()
        self.assertEqual(self.ask("dump", "end.save")["hash"],
                         self.play("game.json", self.tick, *flags)["hash"])

    def test_the_shipped_navmeshes_are_of_todays_levels_and_settings(self):
        for level in (TOWERS / "levels").glob("*.glb"):
            self.succeed("bake", shutil.copy(level, self.folder), "--game", "towers")
            # From the version to the geometry's hash. The polygons may be an older release's.
            self.assertEqual((self.folder / f"{level.stem}.navmesh").read_bytes()[16:48],
                             level.with_suffix(".navmesh").read_bytes()[16:48],
                             f"run: cadre bake {level} --game towers")


@needs_towers
class Screens(Towers, DevicesTest):
    def open(self, *flags):
        self.write_game({"extends": "towers"})
        self.start("run", ".", "--save", "end.save", *flags)

    def enter_meadow(self, *flags):
        self.open(*flags)
        self.do(click(MEADOW))
        return self.wait(2)

    def ghost_and_ring(self, frame, x, z):
        """The ghost's colour, and the radius of the widest thing around it."""
        here = [it for it in frame["blended"] if (it["x"], it["z"]) == (2 * x, 2 * z)]
        tints = {"green" if it["tint"][1] > it["tint"][0] else "red" for it in here}
        return tints, max((it["width"] for it in here), default=None)

    def test_the_ghost_is_green_on_turf_and_red_on_the_road_inside_its_range(self):
        self.enter_meadow()
        self.do(tap(KEY_1))
        self.assertEqual(self.ghost_and_ring(self.do(move(cell(3, -5))), 3, -5), ({"green"}, 5.2))
        self.assertEqual(self.ghost_and_ring(self.do(move(cell(0, -4))), 0, -4), ({"red"}, 5.2))
        self.assertEqual(self.ghost_and_ring(self.do(tap(RIGHT_BUTTON, at=cell(0, -4))), 0, -4),
                         (set(), None))

    def test_the_wheel_zooms_and_clicks_land_true_in_the_orthographic_view(self):
        far = self.enter_meadow()["eye"]
        self.assertEqual(self.do(click(MENU), click(LENS), click(RESUME))["fov"], 0)
        self.do(click(CANNON), click(cell(4, -3, flat=True)))
        self.wait(2)
        self.assertLess(self.do(tap(WHEEL_UP))["eye"][1], 0.9 * far[1])
        self.end()
        self.assertEqual(cells(self.state()["tower"]).keys(), {(4, -3)})

    def test_a_tower_is_sold_and_the_gate_is_shut_by_clicking_on_them(self):
        self.enter_meadow()
        self.do(click(ARCHERS), click(cell(0, 1)), click(cell(2, 1)), click(ARCHERS))
        self.wait(2)
        self.do(click(cell(2, 1)), click(SELL), click(cell(-1, 2, y=0.3)))
        self.wait(2)
        self.end()
        end = self.state()
        self.assertEqual(cells(end["tower"]).keys(), {(0, 1)})
        self.assertGreater(end["gate"][0]["hold"], 0)

    def test_a_save_from_the_pause_menu_is_loaded_from_the_start_menu(self):
        self.enter_meadow()
        self.do(click(ARCHERS), click(cell(0, 1)))
        self.wait(2)
        self.do(tap(ESCAPE), click(SAVE))
        self.assertTrue(self.is_paused())
        self.do(click(TO_START))
        self.wait(2)
        self.do(click(LOAD), tap(ESCAPE))
        self.end(click(QUIT))
        self.assertEqual(cells(self.state()["tower"]).keys(), {(0, 1)})

    def test_a_pad_alone_starts_a_level_builds_and_quits(self):
        self.open()
        self.do(event(PAD_ADDED, pad=1), *[tap(PAD_DOWN, pad=1)] * 3)
        self.do(*[tap(PAD_UP, pad=1)] * 3, tap(PAD_A, pad=1))
        self.wait(2)
        self.do(tap(PAD_X, pad=1), event(CONTROL, PAD_LEFT_X, 0.5, pad=1))
        for _ in range(5000):
            if self.ghost_and_ring(self.frame(), -6, -1)[0]:
                break
        self.do(event(CONTROL, PAD_LEFT_X, 0, pad=1), tap(PAD_A, pad=1))
        self.wait(2)
        self.do(tap(PAD_START, pad=1), *[tap(PAD_DOWN, pad=1)] * 8)
        self.end(tap(PAD_A, pad=1))
        self.assertEqual(cells(self.state()["tower"]).keys(), {(-6, -1)})


@needs_towers
@needs_plugins("net_enet")
class Online(Towers, DevicesTest):
    def launch(self, *arguments):
        process = subprocess.Popen([BUILD / "cadre", *map(str, arguments), "--json"], text=True,
                                   cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def serve(self, game, *flags):
        server = self.launch("serve", game, "--port", 0, "--players", 2, "--save", "end.save",
                             *flags)
        return server, re.search(r"127\.0\.0\.1:\d+", server.stderr.readline())[0]

    def summary(self, process):
        output, errors = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 0, errors)
        return json.loads(output)

    def test_two_bots_play_on_from_a_save_and_agree_with_the_server(self):
        idle = self.meadow(1, flags=("--set", "meadow.gold=5000"))["siege"][0]
        server, address = self.serve("towers", "--ticks", 75, "--load", "end.save")
        bots = [self.launch("join", address, "towers", "--bot", "--headless") for _ in range(2)]
        served = self.summary(server)
        for bot in map(self.summary, bots):
            self.assertEqual((bot["hash"], bot["repairs"]), (served["hash"], 0))
        self.assertNotEqual(self.state()["siege"][0]["gold"], idle["gold"])

    def test_clicks_change_the_level_and_build_for_both_and_the_menu_does_not_pause(self):
        self.write_game({"extends": "towers"})
        server, address = self.serve(".")
        other = self.launch("join", address, ".", "--headless")
        self.start("join", address, ".")
        self.wait(2)
        self.do(click(MEADOW))
        self.wait(15)
        self.do(click(ARCHERS), click(cell(0, 1)), tap(ESCAPE), click(SAVE))
        self.wait(30)
        server.terminate()
        served, seen = self.summary(server), self.summary(other)
        self.assertEqual((seen["hash"], seen["repairs"]), (served["hash"], 0))
        self.assertEqual(cells(self.state()["tower"]).keys(), {(0, 1)})
        self.assertFalse((self.folder / "towers.save").exists())


@needs_towers
class RealClicks(Towers, test_window.WindowTest):
    size = "640x360"
    in_step = True

    def click(self, *pixels):
        for x, y in pixels:
            self.x.do("mousemove", "--window", self.window, round(x / 2), round(y / 2), "click", 1)
        self.settle(50 + 3 * len(pixels))  # Dozens of older frames may be waiting in the pipe.

    def test_the_meadow_is_won_by_clicks(self):
        # With gold for all its towers at the start, no click depends on how fast the test runs.
        self.start("run", "towers", "--renderer", "null", "--fps", 1000, "--save", "end.save",
                   "--set", "meadow.gold=500")
        self.x.do("key", *["bracketright"] * 3)
        self.click(MEADOW)
        self.after_ticks()
        places = [(4, 0), (4, 2), (2, 1), (2, 3)]
        self.click(CANNON, cell(*places[0]), ARCHERS, *(cell(*place) for place in places[1:]),
                   ARCHERS)
        self.after_ticks(15 * 10)
        for place in places:
            self.click(cell(*place, y=0.3), UPGRADE)
        self.click(MENU, SLOT)
        self.x.do("type", " 2]")
        self.click(SAVE, RESUME)
        self.assertEqual(cells(self.state(slot("towers 2].save"))["tower"]).keys(), set(places))
        while self.next_frame()["tick"] < 15 * 200:
            self.after_ticks(15)
        self.click(NEXT_LEVEL)
        self.after_ticks()
        counters = self.close()["counters"]
        self.assertEqual((counters["built"], counters["wins"]), (8, 1))
        self.assertEqual(self.state()["campaign"][0]["stage"], 2)


@needs_towers
class AsAStranger(InstalledTest):
    def test_it_builds_against_the_package_alone_and_plays_the_same(self):
        shutil.copytree(TOWERS, self.folder / "game")
        next(self.prefix.glob("lib/**/plugins/towers.so")).unlink()
        self.build_project("game")
        flags = "--headless --ticks 200 --input game/walkthrough.jsonl --json"
        self.assertEqual(json.loads(self.shell(f"cadre run game {flags}"))["hash"],
                         self.play("towers", 200, *WALKTHROUGH)["hash"])
