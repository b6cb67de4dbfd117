"""The dungeon, and the examples of the two pages of the manual that it goes with."""
import json
import re

from host import SOURCE, HostTest, needs_plugins
from online import OnlineTest

needs_dungeon = needs_plugins("dungeon", "navigation", "collision", "gltf")


def script(*steps):
    return "".join(json.dumps({"time": time, "action": action, "value": value}) + "\n"
                   for time, action, value in steps)


# The hero walks over a potion to the east door, at x = 5, and breaks its wall in three blows.
BREAK_WALL = (0, "move_x", 1), (1.3, "move_x", 0), (1.3, "strike", 1), (2.4, "strike", 0)
STEP_BACK = (2.4, "move_x", -1), (3.2, "move_x", 0)
# With the default seed, the way down is in the north-west corner.
TO_THE_STAIRS = ((2.4, "move_x", -1), (3.5, "strike", 1), (7.33, "move_x", 0),
                 (7.33, "move_y", 1), (10.5, "move_y", 0), (10.5, "strike", 0), (11, "use", 1),
                 (11.2, "use", 0), (12, "use", 1))


def of_type(state, name):
    return [each["fields"] for each in state["entities"] if each["type"] == name]


def intruders(state):
    return [monster for monster in of_type(state, "monster")
            if max(abs(monster["position"][0]), abs(monster["position"][2])) < 5]


@needs_dungeon
class Dungeon(OnlineTest):
    def after(self, ticks, steps, *flags):
        self.write("steps.jsonl", script(*steps))
        self.play("dungeon", ticks, "--input", "steps.jsonl", "--fps", 15, "--save", "a.save",
                  *flags)
        return self.ask("dump", "a.save")

    def test_monsters_come_through_only_once_a_wall_has_fallen(self):
        self.assertEqual(intruders(self.after(90, BREAK_WALL[:2] + STEP_BACK)), [])
        state = self.after(90, BREAK_WALL + STEP_BACK)
        self.assertEqual(len(of_type(state, "wall")), 3)
        self.assertGreaterEqual(len(intruders(state)), 3)
        self.assertLess(of_type(state, "hero")[0]["health"], 100)
        self.assertIn((1, 1), [(row["key"], row["count"]) for row in state["tables"]["bag"]])

    def test_a_save_made_after_a_wall_fell_goes_on_with_the_same_hash(self):
        straight = self.after(75, BREAK_WALL)["hash"]
        self.assertEqual(len(of_type(self.after(40, BREAK_WALL), "wall")), 3)
        self.assertEqual(self.play("dungeon", 35, "--load", "a.save")["hash"], straight)

    def test_the_floor_above_is_as_it_was_left(self):
        steps, alone = BREAK_WALL + TO_THE_STAIRS, ("--set", "storey.monsters=0")
        below = self.after(172, steps, *alone)
        above = self.after(190, steps, *alone)
        self.assertEqual([of_type(state, "party")[0]["depth"] for state in (below, above)], [2, 1])
        self.assertEqual([len(of_type(state, "wall")) for state in (below, above)], [4, 2])
        self.assertEqual(len(above["tables"]["pieces.placed"]),
                         len(below["tables"]["cadre.kept.pieces.placed"]))
        self.assertTrue(of_type(above, "hero")[0]["grounded"])
        self.assertTrue(below["tables"]["bag"])

    @needs_plugins("net_enet")
    def test_a_second_player_joins_after_a_wall_fell(self):
        self.write("steps.jsonl", script((0, "move_x", 1), (0, "strike", 1)))
        server = self.serve("dungeon", 1, "--save", "end.save")
        first = self.join(server, "dungeon", "--input", "steps.jsonl")
        self.assertTrue(any(self.watch(server, "dungeon", 30)["counters"].get("walls")
                            for _ in range(20)))
        late = self.join(server, "dungeon", "--bot")
        server.wait_for(r"player 1 \S+ joined")
        self.watch(server, "dungeon", 15)
        server.process.terminate()
        self.agree(server, first, late)
        self.assertEqual(len(of_type(self.ask("dump", "end.save"), "hero")), 2)


class Manual(HostTest):
    def run_example(self, page, index, ticks, *entities):
        code = re.findall(r"```c\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.S)[index]
        library = self.compile_plugin(re.search(r'CADRE_PLUGIN\("(\w+)', code)[1], code,
                                      "-Wall", "-Werror")
        self.play(self.game(*entities, plugins=["basics", library]), ticks, "--save", "a.save")
        return self.ask("dump", "a.save")

    def test_the_inventory(self):
        rows = self.run_example("tables.md", 0, 7, {"type": "miner"})["tables"]["inventory"]
        self.assertEqual({row["key"]: row["count"] for row in rows}, {0: 2, 1: 3, 2: 2})

    def test_the_shared_field(self):
        state = self.run_example("tables.md", 1, 15, {"type": "lantern"})
        self.assertAlmostEqual(of_type(state, "lantern")[0]["position"][1], 3, places=4)

    def test_the_quarry(self):
        rows = self.run_example("worlds.md", 0, 30, {"type": "quarry"})["tables"]["pieces.placed"]
        self.assertCountEqual([row["key"] for row in rows], [*range(3, 10), 100])

    def test_the_lift(self):
        state = self.run_example("worlds.md", 1, 25, {"type": "lift"},
                                 {"type": "prop", "velocity": [15, 0, 0]})
        self.assertAlmostEqual(of_type(state, "prop")[0]["position"][0], 15, places=4)
