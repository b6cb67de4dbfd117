"""Skirmish's map is fair, closed and playable, judged from the triangles in its file."""

import itertools
import math
import unittest
from collections import defaultdict
from pathlib import Path

from glb_model import Model, ahead, apply, cross, dot, minus, normal

VILLAGE = Model(Path(__file__).resolve().parents[2] / "examples/skirmish/village.glb")
WORLD = VILLAGE.pose()
CELL, STEP, HEADROOM = 0.25, 0.3, 2.2


def triangles(names):
    meshes = ((VILLAGE.vertices(name, WORLD), VILLAGE.faces(name)) for name in names)
    return [[vertices[index] for index in face] for vertices, faces in meshes for face in faces]


def entities(kind, **fields):
    return [WORLD[name] for name, node in VILLAGE.nodes.items()
            if node.get("extras") == {"type": kind, **fields}]


SOLID_NODES = [name for name in VILLAGE.mesh_nodes()
               if VILLAGE.nodes[name].get("extras") != {"solid": False}]
SOLID = triangles(SOLID_NODES)
SPAWN_POINTS = [entities("spawn_point", team=team) for team in (0, 1)]


def crossing(start, end, triangle, margin=-1e-9):
    """How far along the segment it passes through the triangle, from 0 to 1, or None."""
    a, b, c = (minus(corner, start) for corner in triangle)
    along = minus(end, start)
    volumes = [dot(along, cross(p, q)) for p, q in ((a, b), (b, c), (c, a))]
    total = sum(volumes)
    if abs(total) < 1e-12 or min(volume / total for volume in volumes) < margin:
        return None
    share = dot(a, cross(b, c)) / total
    return share if 0 <= share <= 1 else None


def blocked(start, end, obstacles):
    return any(crossing(start, end, triangle) is not None for triangle in obstacles)


def cell_of(x, z):
    return round(x / CELL), round(z / CELL)


def height_field():
    """By cell: the heights of its floors, and the (bottom, top) of whatever is in or next to it."""
    floors, spans = defaultdict(list), defaultdict(set)
    for triangle in SOLID:
        xs, ys, zs = zip(*triangle)
        up = normal(triangle)
        if up[1] > 0.7:
            low, high = cell_of(min(xs), min(zs)), cell_of(max(xs), max(zs))
            edges = list(zip(triangle, triangle[1:] + triangle[:1]))
            for i, j in itertools.product(range(low[0], high[0] + 1), range(low[1], high[1] + 1)):
                x, z = i * CELL, j * CELL
                if all((b[2] - a[2]) * (x - a[0]) - (b[0] - a[0]) * (z - a[2]) > -1e-6
                       for a, b in edges):
                    floors[i, j].append(ys[0] - dot(up, (x - xs[0], 0, z - zs[0])) / up[1])
        elif min(ys) < 5:
            for a, b in itertools.combinations(triangle, 2):
                count = 1 + int(math.hypot(b[0] - a[0], b[2] - a[2]) / CELL * 2)
                for share in (index / count for index in range(count + 1)):
                    cell = cell_of(a[0] + (b[0] - a[0]) * share, a[2] + (b[2] - a[2]) * share)
                    spans[cell].add((min(ys), max(ys)))
    widened = defaultdict(set)
    for (i, j), found in spans.items():
        for cell in itertools.product((i - 1, i, i + 1), (j - 1, j, j + 1)):
            widened[cell] |= found
    return floors, widened


def walk(start):
    """Where a soldier 0.75 m wide can get: heights by cell, and the cells at which he falls off."""
    floors, spans = height_field()
    reached, holes, queue = {start: 0.0}, [], [start]
    for i, j in queue:
        for cell in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
            if cell in reached:
                continue
            feet = max((y for y in floors[cell] if y <= reached[i, j] + STEP), default=None)
            if feet is None:
                holes.append(cell)
            elif not any(top > feet + STEP and bottom < feet + HEADROOM
                         for bottom, top in [*spans[cell], *zip(floors[cell], floors[cell])]):
                if feet >= reached[i, j] - STEP:
                    reached[cell] = feet
                    queue.append(cell)
    return reached, holes


class Layout(unittest.TestCase):
    def test_is_within_budget_and_in_many_pieces(self):
        sizes = [len(VILLAGE.faces(name)) for name in VILLAGE.mesh_nodes()]
        self.assertLess(sum(sizes), 20000)
        self.assertLess(max(sizes), 600)

    def test_entities_are_complete_and_uniquely_named(self):
        groups = [*SPAWN_POINTS, entities("mounted_gun"), entities("barrel")]
        self.assertEqual([len(group) for group in groups], [8, 8, 4, 10])
        self.assertEqual(len(set(VILLAGE.names)), len(VILLAGE.names))

    def test_spawn_points_face_the_centre(self):
        for place in SPAWN_POINTS[0] + SPAWN_POINTS[1]:
            distance = math.hypot(*apply(place))
            self.assertLess(math.hypot(*apply(place, (0, 0, distance))), 0.01)

    def test_obstacles_and_entities_of_one_half_are_those_of_the_other_turned(self):
        west = [name for name, node in VILLAGE.nodes.items()
                if name.startswith("west") and (name in SOLID_NODES or "mesh" not in node)]
        self.assertGreater(len(west), 50)
        for name in west:
            twin = name.replace("west", "east")
            x, y, z = apply(WORLD[name], (1, 2, 3))
            self.assertLess(math.dist((-x, y, -z), apply(WORLD[twin], (1, 2, 3))), 1e-3, name)
            if name in SOLID_NODES:
                self.assertEqual(set(VILLAGE.attribute(name, "POSITION")),
                                 set(VILLAGE.attribute(twin, "POSITION")), name)

    def test_no_spawn_point_or_gun_sees_an_enemy_spawn_point(self):
        huts = triangles(name for name in SOLID_NODES if "_hut_" in name)
        guns = [gun for gun in entities("mounted_gun") if apply(gun)[0] < 0]
        for ours, theirs in itertools.product(SPAWN_POINTS[0] + guns, SPAWN_POINTS[1]):
            self.assertTrue(blocked(apply(ours, (0, 1.6, 0)), apply(theirs, (0, 1.6, 0)), huts))

    def test_guns_fire_over_their_nests_towards_the_enemy(self):
        for gun in entities("mounted_gun"):
            self.assertLess(ahead(gun)[0] * apply(gun)[0], 0)
            self.assertTrue(blocked(apply(gun, (0.1, 0.6, 0)), apply(gun, (0.1, 0.6, 2)), SOLID))
            self.assertFalse(blocked(apply(gun, (0, 1.25, 0)), apply(gun, (0, 1.15, 9)), SOLID))

    def test_sandbags_stop_every_shot_below_their_top_and_none_from_a_standing_soldier(self):
        name = "west_sandbags_2"
        wall = triangles([name])
        for x, y in itertools.product(range(-14, 15, 2), (*range(1, 11), 10.9, 13.5)):
            shot = [apply(WORLD[name], (x / 10, y / 10, z)) for z in (-2, 2)]
            self.assertEqual(blocked(*shot, wall), y < 11, (x, y))

    def test_no_face_lies_on_another_that_looks_the_same_way(self):
        planes = defaultdict(list)
        for triangle in triangles(VILLAGE.mesh_nodes()):
            up, middle = normal(triangle), [sum(axis) / 3 for axis in zip(*triangle)]
            key = (*(round(part, 2) for part in (*up, dot(up, middle))),
                   *(math.floor((part + 0.37) / 6) for part in middle))
            planes[key].append((triangle, [tuple(m + side * n for m, n in zip(middle, up))
                                           for side in (-0.002, 0.002)]))
        stacked = [probe[0] for group in planes.values()
                   for (_, probe), (other, _) in itertools.permutations(group, 2)
                   if crossing(*probe, other, margin=0.01) is not None]
        self.assertEqual(stacked, [])


class Walking(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        x, _, z = apply(SPAWN_POINTS[0][0])
        cls.reached, cls.holes = walk(cell_of(x, z))

    def assert_reachable(self, place, offset=(0, 0, 0)):
        x, y, z = apply(place, offset)
        self.assertAlmostEqual(self.reached.get(cell_of(x, z), math.inf), y, 2, (x, y, z))

    def test_nobody_leaves_the_map_or_gets_higher_than_the_terraces(self):
        self.assertEqual(self.holes, [])
        self.assertAlmostEqual(max(self.reached.values()), 1.2, places=2)

    def test_every_entity_stands_on_open_reachable_ground(self):
        for place in (*SPAWN_POINTS[0], *SPAWN_POINTS[1], *entities("barrel")):
            self.assert_reachable(place)
        for gun in entities("mounted_gun"):
            self.assert_reachable(gun, (0, 0, -0.9))

    def test_every_hut_can_be_entered_and_every_terrace_climbed(self):
        for kind, floor, count in (("_hut_", 0.1, 10), ("_terrace_", 1.2, 2)):
            places = [WORLD[name] for name in SOLID_NODES if kind in name]
            self.assertEqual(len(places), count)
            for place in places:
                self.assert_reachable(place, (0, floor, 0))


if __name__ == "__main__":
    unittest.main()
