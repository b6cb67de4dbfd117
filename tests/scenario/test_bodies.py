"""Rigid bodies through the host: the manual's examples, levels, errors and the picture."""
import json
import re
import struct

from host import SOURCE, HostTest, needs_plugins
from picture import read_png
from watched_game import WatchTest

MANUAL = (SOURCE / "docs/physics.md").read_text()
FIRST_GAME, DOOR = re.findall(r"```json\n(.*?)```", MANUAL, re.S)
YARD = "".join(re.findall(r"```c\n(.*?)```", MANUAL, re.S))

SHEET = [(0, 0, 0), (0, 0, 1), (1, 0, 0)]
WEDGE = SHEET + [(0, 0, 0), (1, 0, 0), (0, 1, 0)]

# Measures the way from one point to another, and how far a ray gets along it.
SURVEYOR = """
#include <cadre/navigation.h>
#include <cadre/plugin.h>
#include <stdio.h>
typedef struct { float walk, sight; } surveyor;
static const cadre_field fields[] = {CADRE_FIELD(surveyor, walk), CADRE_FIELD(surveyor, sight)};
typedef struct { cadre_navigation paths; } context;
static void update(const cadre_tick *tick, const cadre_batch *batch) {
    const cadre_navigation *paths = &((context *)tick->self)->paths;
    surveyor *self = batch->states;
    cadre_vec3 points[16];
    cadre_path_request request = {.from = {-4, 0, 0}, .to = {4, 0, 0}};
    cadre_hit hit = {0};
    self->walk = paths->find_path ? cadre_find_path(paths, tick, request, points, 16).length : 0;
    cadre_search_ray(tick, (cadre_query){0}, (cadre_ray){{4, 0.5f, 0.1f}, {-1, 0, 0}, 9}, &hit, 1);
    self->sight = hit.distance;
    fprintf(stderr, "sees %.2f\\n", self->sight);
}
static const cadre_entity_vtable type = {CADRE_ENTITY_TYPE(surveyor, fields), .update = update};
CADRE_PLUGIN("surveyor", "1", .context_size = sizeof(context), .entity_types = CADRE_LIST(&type),
             .needs = CADRE_NEEDS(CADRE_WANT(context, paths, CADRE_NAVIGATION)))
"""

OWN_BODY = """
#include <cadre/plugin.h>
static const cadre_entity_vtable type = {CADRE_STATELESS_TYPE("body")};
CADRE_PLUGIN("own", "1", .entity_types = CADRE_LIST(&type))
"""


class BodyTest(HostTest):
    def bodies(self, *entities, plugins=(), **keys):
        return self.game(*entities, plugins=["physics", *plugins], **keys)

    def after(self, game, ticks, *flags):
        self.play(game, ticks, "--save", "end.save", *flags)
        return {each["name"]: each["fields"] for each in self.ask("dump", "end.save")["entities"]}

    def model(self, name, corners, *nodes):
        nodes = nodes or [{"mesh": 0}]
        self.write(f"{name}.bin", b"".join(struct.pack("<3f", *corner) for corner in corners))
        size = 12 * len(corners)
        self.write(f"{name}.gltf", json.dumps({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": list(range(len(nodes)))}],
            "nodes": nodes, "buffers": [{"uri": f"{name}.bin", "byteLength": size}],
            "bufferViews": [{"buffer": 0, "byteLength": size}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3",
                           "count": len(corners)}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}]}))


class Manual(BodyTest):
    def test_the_crate_and_the_ball_come_to_rest_on_the_floor(self):
        found = self.after(self.write("game.json", FIRST_GAME), 120)
        for name in ("crate", "ball"):
            self.assertAlmostEqual(found[name]["position"][1], 0.5, delta=0.01)
            self.assertTrue(found[name]["rigid"]["asleep"])

    def test_the_porter_goes_through_the_door_and_the_geyser_throws_the_crate(self):
        self.write("game.json", FIRST_GAME)
        self.write("door.json", DOOR)
        self.compile_plugin("yard", YARD, "-Wall", "-Werror")
        game = self.write("yard.json", json.dumps({
            "extends": "door.json", "plugins": ["yard"], "entities": [
                {"type": "porter", "name": "porter", "position": [-0.2, 0, 0]},
                {"type": "geyser", "position": [7, 1, 0]},
                {"type": "crate", "name": "thrown", "position": [7, 0.5, 0]}]}))
        found = self.after(game, 24)
        self.assertGreater(abs(found["hinge"]["value"]), 0.5)
        # 300 N s give 20 kg a speed of 15 m/s, which carries it 11.5 m high in 1.5 s.
        self.assertAlmostEqual(found["thrown"]["position"][1], 12, delta=0.2)
        found = self.after(game, 90)
        self.assertGreater(found["porter"]["position"][2], 5)
        self.assertAlmostEqual(found["hinge"]["value"], 0, delta=0.05)

    @needs_plugins("gltf")
    def test_a_lamp_and_its_joint_come_from_custom_properties(self):
        lamp, joint = ({key: int(value) if value.isdigit() else value
                        for key, value in re.findall(r"`([\w.]+)` = `(\w+)`", row)}
                       for row in re.findall(r".*`type` = .*", MANUAL))
        self.model("room", WEDGE,
                   {"name": "Lamp", "mesh": 0, "translation": [2, 5, 0], "extras": lamp},
                   {"name": "Hook", "translation": [0, 5, 0], "extras": joint})
        found = self.after(self.bodies(level="room.gltf"), 10)["Lamp"]
        x, y, z = found["position"]
        self.assertEqual((found["rigid"]["mass"], found["rigid"]["hull"]), (5, "model"))
        self.assertLess(y, 4)
        self.assertAlmostEqual((x * x + (y - 5) ** 2 + z * z) ** 0.5, 2, delta=0.01)


@needs_plugins("gltf")
class Errors(BodyTest):
    def test_each_mistake_names_the_entity_and_the_field(self):
        self.model("sheet", SHEET)
        for mistake, field in [
                ({"rigid": {"mass": 0}}, "rigid.mass"),
                ({"rigid": {"mass": -2}}, "rigid.mass"),
                ({"rigid": {"density": -2}}, "rigid.density"),
                ({"shape": {"half": [1, 0, 1]}}, "shape.half"),
                ({"shape": {"form": "capsule", "half": [-1, 1, -1]}}, "shape.half"),
                ({"scale": [1, 0, 1]}, "scale"),
                ({"rigid": {"hull": "model"}, "model": "sheet.gltf"}, "rigid.hull"),
                ({"rigid": {"hull": "model"}}, "model"),
                ({"rigid": {"velocity": [1e39, 0, 0]}}, "rigid.velocity"),
                ({"rigid": {"spin": [0, 1e30, 0]}}, "rigid.spin"),
                ({"type": "joint"}, "a"),
                ({"type": "joint", "a": "nobody"}, "a"),
                ({"type": "joint", "a": "sound", "b": "sound"}, "b"),
                ({"type": "joint", "a": "sound", "axis": [0, 0, 0]}, "axis")]:
            with self.subTest(mistake):
                game = self.bodies({"type": "body", "name": "sound"},
                                   {"type": "body", "name": "culprit", **mistake})
                self.refuse("run", game, "--headless", "--ticks", 1,
                            saying=["game.json", "entities[1]", f".{field}"])

    def test_a_refused_body_is_given_its_name(self):
        game = self.bodies({"type": "body", "name": "anvil", "rigid": {"mass": 0}})
        self.refuse("run", game, "--headless", "--ticks", 1, saying=['in the entity "anvil"'])

    def test_a_mistake_in_a_custom_property_names_the_object(self):
        for key, words in [("rigid.mass", "Lamp.rigid.mass"), ("rigid.mas", 'mean "mass"'),
                           ("rigid.mass.kg", "Lamp.rigid.mass"), ("type.x", "no such field")]:
            self.model("room", WEDGE, {"name": "Lamp", "extras": {"type": "body", key: 0}})
            self.refuse("run", self.bodies(level="room.gltf"), "--headless", "--ticks", 1,
                        saying=["room.gltf", words])


@needs_plugins("gltf")
class Surroundings(BodyTest, WatchTest):
    def setUp(self):
        super().setUp()
        self.write("surveyor.so", self.build(source=SURVEYOR))

    @needs_plugins("navigation")
    def test_a_body_that_is_static_or_asleep_blocks_paths_if_its_shape_says_so(self):
        self.write("floor.json", json.dumps({"pieces": [
            {"model": "cadre.cube", "position": [0, -0.5, 0], "scale": [12, 1, 12]}]}))
        for motion, blocks in [("static", True), ("dynamic", True), ("dynamic", False)]:
            wall = {"type": "body", "name": "wall", "position": [0, 1, 0],
                    "shape": {"half": [0.5, 1, 3], "blocks_paths": blocks},
                    "rigid": {"motion": motion}}
            found = self.after(self.bodies(wall, {"type": "surveyor", "name": "surveyor"},
                                           plugins=["surveyor", "navigation"],
                                           level="floor.json"), 30)
            self.assertEqual(found["wall"]["rigid"]["asleep"], motion == "dynamic")
            if blocks:
                self.assertGreater(found["surveyor"]["walk"], 2 * (3.5 ** 2 + 3 ** 2) ** 0.5 + 1)
            else:
                self.assertAlmostEqual(found["surveyor"]["walk"], 8, delta=0.01)

    def test_a_ray_passes_between_the_parts_of_a_model_but_not_through_its_one_hull(self):
        self.model("rocks", WEDGE, {"mesh": 0, "translation": [-2, 0, 0]},
                   {"mesh": 0, "translation": [2, 0, -2]}, {"mesh": 0, "translation": [2, 0, 2]})
        for hull, sight in [("parts", 5.6), ("model", 1.5)]:
            rocks = {"type": "body", "model": "rocks.gltf",
                     "rigid": {"hull": hull, "motion": "static"}}
            game = self.bodies(rocks, {"type": "surveyor", "name": "eye"}, plugins=["surveyor"])
            self.assertAlmostEqual(self.after(game, 1)["eye"]["sight"], sight, 4)

    def test_a_ray_meets_a_hull_after_a_load_and_after_its_model_is_edited(self):
        self.model("rock", WEDGE)
        rock = {"type": "body", "model": "rock.gltf",
                "rigid": {"hull": "model", "motion": "static"}}
        game = self.bodies(rock, {"type": "surveyor", "name": "surveyor"}, plugins=["surveyor"])
        # Its sloping face is x + y + z = 1.
        self.play(game, 0, "--save", "start.save")
        self.assertAlmostEqual(self.after(game, 1, "--load", "start.save")["surveyor"]["sight"],
                               3.6, 4)
        self.watch()
        self.expect("sees 3.60")
        self.replace("rock.bin", b"".join(struct.pack("<3f", 2 * x, y, z) for x, y, z in WEDGE))
        self.expect("sees 3.20")
        self.finish()


class Picture(BodyTest):
    def test_any_number_of_bodies_take_a_few_draws(self):
        crowd = {"type": "body", "count": 1000, "scatter": [200, 200, 200]}
        capsules = {**crowd, "shape": {"form": "capsule", "half": [0.3, 1, 0.3]}}
        view = self.play(self.bodies(crowd, capsules), 0)["view"]
        self.assertGreaterEqual(view["instances"], 1000 + 3 * 1000)
        self.assertLess(view["draws"], 20)

    def test_a_trigger_is_not_drawn_and_nor_is_a_games_own_type_named_body(self):
        game = self.bodies({"type": "body", "rigid": {"trigger": True}})
        self.assertEqual(self.play(game, 0)["view"]["triangles"], 0)
        self.compile_plugin("own", OWN_BODY)
        game = self.bodies({"type": "body"}, plugins=["own"])
        self.assertEqual(self.play(game, 0)["view"]["triangles"], 0)

    @needs_plugins("render_vulkan")
    def test_a_ball_is_drawn_round_in_its_tint_and_the_overlay_outlines_it(self):
        game = self.bodies({"type": "camera", "position": [0, 0, 4], "look_at": [0, 0, 0]},
                           {"type": "body", "shape": {"form": "capsule", "half": [1, 1, 1]},
                            "rigid": {"gravity_scale": 0}, "tint": [1, 0, 0, 1]},
                           plugins=["basics"])

        def shoot(*flags):
            self.play(game, 1, "--renderer", "vulkan", "--size", "96x96", "--screenshot",
                      "shot.png", *flags)
            channels = b"".join(read_png(self.folder / "shot.png"))
            return list(zip(channels[::3], channels[1::3], channels[2::3]))

        plain = shoot()
        red = sum(r > 2 * max(g, b) for r, g, b in plain)
        # Its edge is at a slope of 1 in sqrt(15), and the top of the picture at tan(0.5).
        radius = 48 / 15 ** 0.5 / 0.5463
        self.assertAlmostEqual(red / (3.1416 * radius ** 2), 1, delta=0.08)
        marked = shoot("--show", "diagnostics")
        yellow = [sum(min(r, g) > b + 60 for r, g, b in pixels) for pixels in (plain, marked)]
        self.assertEqual(yellow[0], 0)
        self.assertGreater(yellow[1], 40)
