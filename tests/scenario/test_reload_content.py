"""Hot reload of models, game files and Representations, and what the screen says of it."""
import json
import struct

from host import SOURCE, needs_plugins
from pilot import CAMERA
from watched_game import WatchTest

SPY = (SOURCE / "tests/scenario/reloading/spy.c").read_text()


def corners(height):
    return struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, height, 0)


def triangle(buffer, *nodes):
    """A glTF file whose vertices are in another file."""
    nodes = nodes or [{"mesh": 0}]
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(nodes)))}], "nodes": nodes,
        "buffers": [{"uri": buffer, "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]})


class ContentTest(WatchTest):
    def start(self, *flags, **content):
        self.content = {"plugins": ["basics", "unit"], **content}
        self.content["entities"] = [CAMERA, {"type": "unit", "name": "a"},
                                    *content.get("entities", [])]
        self.write("unit.so", self.build())
        self.write("spy.so", self.build(source=SPY))
        self.write("game.json", json.dumps(self.content))
        self.watch("--headless", "--renderer", "spy.so", *flags)
        return self.expect("sees")

    def edit(self, **content):
        self.content.update(content)
        self.replace("game.json", json.dumps(self.content))

    def model(self, name, height, *nodes):
        self.replace(f"{name}.bin", corners(height))
        self.replace(f"{name}.gltf", triangle(f"{name}.bin", *nodes))


@needs_plugins("gltf")
class Models(ContentTest):
    def test_an_edit_to_any_of_a_models_files_is_drawn_and_the_old_mesh_is_freed(self):
        self.model("sail", 2)
        first = self.start(entities=[{"type": "prop", "model": "sail.gltf", "count": 3}])
        self.assertIn("3 of height 2,", first)
        self.replace("sail.bin", corners(4))
        self.expect("3 of height 4,")
        self.write("other.bin", corners(5))
        self.replace("sail.gltf", triangle("other.bin"))
        self.expect("3 of height 5,")
        self.replace("other.bin", corners(6))
        self.assertEqual(self.expect("3 of height 6,").split("holds")[1], first.split("holds")[1])
        self.assertEqual(self.finish()["a"]["age"], self.tick)

    def test_a_broken_model_is_refused_on_the_screen_until_it_is_mended(self):
        self.model("sail", 2)
        first = self.start(entities=[{"type": "prop", "model": "sail.gltf"}])
        self.assertIn("no caption, no notice", first)
        self.replace("sail.gltf", triangle("sail.bin")[:50])
        self.expect("not reloaded", "sail.gltf")
        self.expect("1 of height 2, a caption, a notice")
        self.model("sail", 3)
        self.expect("1 of height 3, no caption, no notice")

    def test_a_model_may_be_written_before_the_file_that_it_refers_to(self):
        self.model("sail", 2)
        self.start(entities=[{"type": "prop", "model": "sail.gltf"}])
        self.replace("sail.gltf", triangle("late.bin"))
        self.expect("not reloaded", "late.bin")
        self.replace("late.bin", corners(3))
        self.expect("1 of height 3, no caption")

    def test_a_levels_ground_and_its_entities_follow_an_edit(self):
        def nodes(x):
            return {"mesh": 0}, {"name": "box", "translation": [x, 0, 0], "mesh": 0,
                                 "extras": {"type": "prop"}}

        self.model("yard", 2, *nodes(1))
        self.assertEqual(self.start(level="yard.gltf").count("of height 2,"), 2)
        self.replace("yard.bin", corners(3))
        self.assertEqual(self.expect("of height 3,").count("of height 3,"), 2)
        self.replace("yard.gltf", triangle("yard.bin", *nodes(4)))
        self.expect(": reloaded", "yard.gltf")
        self.assertEqual(self.finish()["box"]["position"], [4, 0, 0])


class GameFiles(ContentTest):
    def test_an_edited_prefab_reaches_the_entities_that_still_have_its_old_value(self):
        self.start(prefabs={"guard": {"type": "unit", "hp": 10, "age": 1000}},
                   entities=[{"type": "guard", "name": "plain"},
                             {"type": "guard", "name": "own", "hp": 77},
                             {"type": "guard", "count": 2}])
        self.edit(prefabs={"guard": {"type": "unit", "hp": 20, "age": 0, "scale": [2, 2, 2]}})
        self.expect(": reloaded", "game.json")
        units = self.finish()
        self.assertEqual([fields["hp"] for fields in self.entities if "hp" in fields],
                         [100, 20, 77, 20, 20])
        self.assertEqual((units["own"]["scale"], units["a"]["scale"]), ([2, 2, 2], [1, 1, 1]))
        self.assertEqual(units["plain"]["age"], 1000 + self.tick)  # The game has changed it since.

    @needs_plugins("gltf")
    def test_a_prefab_can_take_a_new_model_which_is_then_watched(self):
        self.model("sail", 2)
        self.model("flag", 3)
        self.start(prefabs={"boat": {"type": "prop", "model": "sail.gltf"}},
                   entities=[{"type": "boat"}])
        self.edit(prefabs={"boat": {"type": "prop", "model": "flag.gltf"}})
        self.expect("1 of height 3,")
        self.replace("flag.bin", corners(4))
        self.expect("1 of height 4,")

    @needs_plugins("gltf")
    def test_a_prefab_may_name_a_model_before_that_is_written(self):
        self.start(prefabs={"boat": {"type": "prop"}}, entities=[{"type": "boat"}])
        self.edit(prefabs={"boat": {"type": "prop", "model": "late.gltf"}})
        self.expect("not reloaded", "late.gltf")
        self.model("late", 3)
        self.expect("1 of height 3, no caption")

    def test_settings_and_a_base_game_are_followed_and_set_still_overrides(self):
        self.write("base.json", '{"prefabs": {"guard": {"type": "unit", "hp": 1, "ammo": 1}}}')
        self.start("--set", "guard.ammo=9", extends="base.json",
                   entities=[{"type": "guard", "name": "g"}])
        self.edit(settings={"unit": {"volume": 11}})
        self.expect("ticks at volume 11")
        self.replace("base.json", '{"prefabs": {"guard": {"type": "unit", "hp": 2, "ammo": 2}}}')
        self.expect(": reloaded", "base.json")
        guard = self.finish()["g"]
        self.assertEqual((guard["hp"], guard["ammo"]), (2, 9))

    def test_a_mistake_is_refused_with_its_place_and_undoing_it_clears_the_screen(self):
        self.start()
        self.replace("game.json", '{\n"plugins": [}')
        self.expect("not reloaded", "game.json:2")
        self.edit(prefabs={"guard": {"type": "unit", "amo": 1}})
        self.expect("not reloaded", "game.json", "amo", 'did you mean "ammo"')
        del self.content["prefabs"]
        self.edit()
        self.expect("no caption, no notice")
        self.assertEqual(self.finish()["a"]["age"], self.tick)
        self.assertEqual(self.count(": reloaded"), 0)

    def test_a_value_for_a_new_field_waits_for_the_build_that_has_it(self):
        self.start(prefabs={"guard": {"type": "unit"}}, entities=[{"type": "guard", "name": "g"}])
        self.edit(prefabs={"guard": {"type": "unit", "armor": 8}})
        self.expect("not reloaded", "armor")
        self.replace("unit.so", self.build("-DBUILD=3", "-DARMOURED"))
        self.expect(": reloaded", "game.json", "unit.so")
        units = self.finish()
        self.assertEqual((units["g"]["armor"], units["a"]["armor"]), (8, 5))

    def test_saving_a_refused_file_again_tries_it_again(self):
        self.start()
        self.edit(plugins=["basics", "unit", "skin"])
        self.expect("not reloaded", 'no plugin "skin"')
        self.replace("skin.so", self.build("-DSKIN=2", source=SPY))
        self.edit()
        self.expect("sees 2 of", "no caption")

    def test_edits_leave_no_meshes_behind(self):
        first = self.start(entities=[{"type": "prop"}])
        for volume in 1, 2, 3:
            self.edit(settings={"unit": {"volume": volume}})
            self.expect(f"ticks at volume {volume}")
        self.finish()
        last = [line for line in self.heard if "sees" in line][-1]
        self.assertEqual(last.split("holds")[1], first.split("holds")[1])

    def test_a_plugin_and_an_entity_can_be_added(self):
        self.write("skin.so", self.build("-DSKIN=2", source=SPY))
        self.start()
        self.edit(plugins=["basics", "unit", "skin"],
                  entities=[*self.content["entities"], {"type": "unit", "name": "new"}])
        self.expect("sees 4 of")
        units = self.finish()
        self.assertEqual(units["a"]["age"], self.tick)
        self.assertLess(units["new"]["age"], self.tick)

    def test_entities_follow_their_removal_their_count_and_their_place(self):
        def crowd(count, x):
            return ({"type": "unit", "hp": 1, "count": count},
                    {"type": "unit", "hp": 2, "position": [x, 0, 0]})

        self.start(entities=[{"type": "unit", "name": "old"}, *crowd(2, 5)])
        self.edit(entities=[*self.content["entities"][:2], *crowd(3, 6)])
        self.expect(": reloaded")
        self.assertNotIn("old", self.finish())
        self.assertEqual(sorted((fields["hp"], fields["position"][0], fields["age"] == self.tick)
                                for fields in self.entities if "hp" in fields),
                         [(1, 0, False), (1, 0, True), (1, 0, True), (2, 6, False), (100, 0, True)])

    def test_an_unnamed_entity_that_has_moved_is_not_doubled_by_an_edit(self):
        self.start(entities=[{"type": "prop", "velocity": [1, 0, 0]}])
        self.expect("build 1 ticks")
        self.edit(entities=[*self.content["entities"][:2], {"type": "prop", "velocity": [2, 0, 0]}])
        self.expect("an edit waits for the next start")
        self.finish()
        self.assertEqual(sum("velocity" in fields for fields in self.entities), 1)


class Representations(ContentTest):
    def test_new_view_code_draws_the_living_with_its_own_struct_and_leaves_the_game_alone(self):
        self.write("skin.so", self.build("-DSKIN=2", source=SPY))
        self.assertIn("sees 2 of", self.start(plugins=["basics", "unit", "skin"]))
        self.replace("skin.so", b"not a library")
        self.expect("sees 2 of", "a caption, a notice")
        self.replace("skin.so", self.build("-DSKIN=5", source=SPY))
        self.expect("sees 5 of", "no caption")
        self.finish()
        self.assertEqual(self.ask("dump", "end.save")["hash"],
                         self.play("game.json", self.tick)["hash"])
