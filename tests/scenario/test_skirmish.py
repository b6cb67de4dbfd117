"""The shipped game as a whole, and the game files in its manual."""
import json
import math
import re
import shutil

from host import DATA, SOURCE, HostTest, needs_data, needs_plugins

COUNTERS = {"shots", "hits", "kills", "mounts", "grenades", "paths", "cover_taken", "fell_out"}
NO_AI = ("--set", 'match.mind_prefab=""')


def drawn(frame, name):
    return next(entity for entity in frame["views"][0]["drawn"] if entity["name"] == name)


def ahead(rotation):
    x, y, z, w = rotation
    return 2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)


@needs_plugins("skirmish", "navigation")
class Skirmish(HostTest):
    def script(self, *events):
        lines = (json.dumps({"time": t, "action": a, "value": v}) for t, a, v in events)
        return "--input", self.write("input.jsonl", "\n".join(lines))

    def test_every_counter_is_there_from_the_start(self):
        self.assertLessEqual(COUNTERS, set(self.play("skirmish", 1)["counters"]))

    def test_a_fight_is_the_same_at_any_frame_rate_simd_level_and_picture_size(self):
        moves = self.script((0.1, "move_y", 1), (0.5, "fire", 1), (1, "grenade", 1), (2, "drop", 1))
        first = self.play("skirmish", 75, *moves)
        self.assertGreater(first["counters"]["shots"], 5)
        for flags in ("--fps", 144), ("--simd", "scalar"), ("--size", "64x64"):
            self.assertEqual(self.play("skirmish", 75, *moves, *flags)["hash"], first["hash"])

    def test_640_soldiers_find_room_in_the_village(self):
        summary = self.play("skirmish", 60, "--set", "match.team_size=320", *NO_AI)
        self.assertGreater(summary["entities"], 2 * 640)
        self.assertEqual(summary["counters"]["fell_out"], 0)

    def refuse_setting(self, setting, *words):
        self.refuse("run", "--headless", "--ticks", 1, "--set", setting, saying=words)

    def test_a_misspelt_prefab_is_caught_before_the_match_spawns_it(self):
        self.refuse_setting('match.soldier_prefab="troper"', "soldier_prefab", 'mean "trooper"')
        game = {"extends": "skirmish", "entities": [{"name": "match", "mind_prefab": "mnd"}]}
        self.refuse("run", self.write("mod.json", json.dumps(game)), "--headless", "--ticks", 1,
                    saying=["mod.json", "entities[0].mind_prefab", 'mean "mind"'])

    def test_a_misspelt_muzzle_is_an_error_and_a_model_without_one_a_warning(self):
        self.refuse_setting('rifle.gun.muzzle_joint="muzle"', "muzzle_joint", 'mean "muzzle"')
        done = self.call("run", "--headless", "--ticks", 5, "--json", *self.script((0, "fire", 1)),
                         "--set", 'rifle.model="models/grenade.glb"', *NO_AI)
        self.assertIn("the initial muzzle_joint", done.stderr)
        self.assertGreater(json.loads(done.stdout)["counters"]["shots"], 0)

    def test_a_prefab_of_the_wrong_kind_is_refused(self):
        for field in "match.soldier_prefab", "match.mind_prefab", "trooper.weapon_prefab":
            self.refuse_setting(f'{field}="barrel"', f"{field.split('.')[1]}: it must name")
        self.refuse_setting('match.soldier_prefab=""', "soldier_prefab: it must name")
        done = self.call("run", "--headless", "--ticks", 5, *self.script((0, "grenade", 1)),
                         "--set", 'trooper.grenade_prefab="barrel"', *NO_AI)
        self.assertIn("grenade_prefab: it must name", done.stderr)

    def test_each_player_without_a_soldier_is_warned_of_once(self):
        for team_size, watchers in (1, ["player2", "player3"]), (2, []):
            done = self.call("run", "--headless", "--ticks", 5, "--players", 4,
                             "--set", f"match.team_size={team_size}")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertEqual(re.findall(r"team_size: .* no (player\d)", done.stderr), watchers)

    def test_the_ai_manuals_sentry_and_veterans_fight(self):
        sentry, mod = re.findall(r"```json\n(.*?)```", (SOURCE / "docs/ai.md").read_text(), re.S)
        game = json.loads(mod)
        game["entities"] += json.loads(f"[{sentry}]")
        summary = self.play(self.write("game.json", json.dumps(game)), 150, "--fps", 15)
        self.assertGreater(summary["counters"]["hits"], 0)

    @needs_data
    def test_soldiers_find_footing_in_unmarked_levels(self):
        for level in sorted((DATA / "levels").glob("*.glb")):
            with self.subTest(level.name):
                summary = self.play("skirmish", 90, "--level", level, *NO_AI)
                self.assertEqual(summary["counters"]["fell_out"], 0)

    @needs_data
    def test_soldiers_who_run_side_by_side_do_not_veer_into_a_gap(self):
        shutil.copy(DATA / "levels/nav_test.glb", self.folder)
        self.succeed("bake", "nav_test.glb", "--game", "skirmish")
        for seed in 1, 6, 10, 11, 15:
            summary = self.play("skirmish", 120, "--level", "nav_test.glb", "--seed", seed,
                                "--players", 0, "--fps", 15)
            self.assertEqual(summary["counters"]["fell_out"], 0, f"seed {seed}")

    @needs_data
    def test_the_manuals_soldiers_hold_their_weapons_and_aim_them(self):
        for pack in "kaykit", "quaternius":
            (self.folder / pack).symlink_to(DATA / "models" / pack)
        games = re.findall(r"```json\n(.*?)```", (SOURCE / "docs/skirmish.md").read_text(), re.S)
        self.assertEqual(len(games), 2)
        moves = self.script((0.7, "use", 1), (1, "aim", 1))
        for game in map(json.loads, games):
            trooper = game["prefabs"]["trooper"]
            with self.subTest(trooper["model"]):
                # A trace shows only what has a name, so he picks up a named weapon.
                game["entities"] = [
                    {"type": "rifle", "name": "held", "position": [-32.5, 0.9, -1.5]}]
                trooper["weapon_prefab"] = ""
                path = self.write("game.json", json.dumps(game))
                self.assertEqual(self.call("run", path, "--headless", "--ticks", 1).stderr, "")
                frame = self.trace(path, 30, *moves, *NO_AI)[-1]
                soldier, weapon = drawn(frame, "player0"), drawn(frame, "held")
                hand = soldier["joints"][trooper["art"]["hand"]["joint"]]
                self.assertLess(math.dist(weapon["position"], hand), 0.12)
                self.assertLess(
                    math.dist(ahead(weapon["rotation"]), ahead(soldier["rotation"])), 0.1)
