"""The layout of Skirmish's map.

Only the west half is laid out. The east half is the same turned about the well, so whatever blocks
a soldier or a bullet is equal for both teams; colours, tree crowns and grass are each side's own.
"""

from collections import Counter
from collections.abc import Iterator
from random import Random

from .buildings import TERRACE_HEIGHT, gate, hut, pillar, stone_wall, terrace, well
from .palette import EAST, PLANKS, WEST, Quarter
from .piece import Piece
from .props import crates, flag, haystack, sandbags, stall, tree
from .scene import Node, Scene
from .space import Transform, Vec, at, facing
from .terrain import HALF_LENGTH, HALF_WIDTH, Road, country, ground

Placed = tuple[str, Piece, Transform]

BOUNDARY_HEIGHT = 3.4
NEST_RADIUS = 1.45

# Places are (x, z), or (x, z, yaw): a yaw of 90 faces the enemy.
ROADS: list[tuple[float, list[tuple[float, float]]]] = [
    (4.4, [(-41, 0), (-29, 0), (-26, 8), (-16, 9), (-6, 3)]),
    (4.2, [(-29, 0), (-26, -8.5), (-18, -12), (-13, -19), (0, -21.5)]),
    (4.0, [(-26, 8), (-22.5, 14), (-22, 21), (-14, 24), (0, 21.5)]),
    (3.8, [(-2, -6), (-3, -13), (-4, -20.5)])]
HUTS = [(-21.0, 0.0, -90, 11.5, 6, "WDW D - D"),  # Its blind back wall screens the spawn points.
        (-9.5, -9, 0, 7, 5.5, "WD W W- D"),
        (-3, 13.5, 0, 7, 5.5, "DW W DW -"),
        (-30, 20, 172, 6.5, 5, "DW - W D"),
        (-30, -20, 10, 6.5, 5, "WD D W -")]
WALLS = [(-13.5, -0.5, 90, 5, [2.4, 2.4]), (-33.5, 11, 0, 6, [1.1, 1.1]),
         (-33.5, -11, 0, 6, [1.1, 1.1]), (-8, -15.5, 8, 5, [1.1, 1.1]),
         (-1, 25.5, 80, 4, [1.1, 1.1]), (-17.5, 27.2, 90, 5.4, [1.1, 1.1]),
         # The two walls left of a ruined house.
         (-18.5, -21.5, 90, 5, [1.1, 1.4, 2.6, 2.8]), (-21.2, -23.7, 0, 5, [1.1, 2.3, 1.9, 2.7])]
SANDBAGS = [(-5.5, -2, 80), (-2.5, 6, 140), (-3, -24.5, 85), (-5, 20.5, 95)]
CRATES = [(-16.8, 3.2, 90, 3), (-5, -5.2, 5, 1), (0.5, -18.2, 20, 3), (-9.5, 25.5, 70, 2),
          (-36.5, -8, 0, 1), (-21.5, -15.5, 40, 2), (-8, 9.3, 10, 1), (-16.5, -7.5, 10, 1)]
HAYSTACKS = [(-35.5, 15.5), (-8.5, -26.5)]
TREES = [(-29, 12), (-36, 26), (-19, 13), (-5.5, 27), (-14.5, -13.8), (-24, -27), (-36, -15.5),
         (-10, 0.8)]
GUNS = [(-12.5, 6, 105), (-12.5, -22.5, 85)]
BARRELS = [(-3.7, -4.4), (-3, 18.4), (-0.4, -25.5), (-8.4, 12.6), (-15.2, -4.2)]
SPAWN_POINTS = [(x, z) for x in (-32.5, -35.5) for z in (-1.5, 1.5, -4.5, 4.5)]


def _boundary(quarter: Quarter, chance: Random) -> Iterator[Placed]:
    """Half of the outer wall, in stretches of 10 m with a pillar at the start of each."""
    corners = [Vec(0, 0, -HALF_WIDTH), Vec(-HALF_LENGTH, 0, -HALF_WIDTH),
               Vec(-HALF_LENGTH, 0, HALF_WIDTH), Vec(0, 0, HALF_WIDTH)]
    for start, end in zip(corners, corners[1:]):
        count = round((end - start).length() / 10)
        for index in range(count):
            place = Transform(start.mix(end, index / count), facing(end - start)) * at(yaw=-90)
            wall = stone_wall(chance, 10, [BOUNDARY_HEIGHT] * 2, stone=2.5).solid.moved(at(5))
            yield "boundary", Piece(wall + pillar(BOUNDARY_HEIGHT + 0.2).solid), place
    for z in (-2.6, 2.6):
        yield "gate", gate(quarter, chance), at(-HALF_LENGTH, 0, z, yaw=90)


def _scenery(quarter: Quarter, variety: Random) -> Iterator[Placed]:
    chance = Random(4)  # The same for both halves.
    yield from _boundary(quarter, chance)
    for x, z, yaw, length, span, bays in HUTS:
        yield "hut", hut(quarter, variety, length, span, bays), at(x, 0, z, yaw=yaw)
    for x, z, yaw, length, heights in WALLS:
        yield "wall", stone_wall(chance, length, heights), at(x, 0, z, yaw=yaw)
    platform = at(-12.5, 0, 17.5)
    yield "terrace", terrace(chance), platform
    yield "sandbags", sandbags(variety, 5, radius=12), platform * at(2.6, TERRACE_HEIGHT, yaw=90)
    for x, z, yaw in SANDBAGS:
        yield "sandbags", sandbags(variety), at(x, 0, z, yaw=yaw)
    for x, z, yaw in GUNS:
        yield ("nest", sandbags(variety, 4, 2, NEST_RADIUS),
               at(x, 0, z, yaw=yaw) * at(0, 0, NEST_RADIUS))
    for x, z, yaw, count in CRATES:
        yield "crates", crates(variety, count), at(x, 0, z, yaw=yaw)
    for x, z in HAYSTACKS:
        yield "haystack", haystack(variety), at(x, 0, z)
    for x, z in TREES:
        yield "tree", tree(variety, quarter.leaves), at(x, 0, z)
    yield "stall", stall(quarter), at(1.6, 0, 7.6, yaw=195)
    yield "flag", flag(quarter), at(-27.5, 0, -13.5, yaw=70)


def _entities(team: int) -> Iterator[Node]:
    for x, z in SPAWN_POINTS:
        yield Node("spawn_point", None, Transform(Vec(x, 0, z), facing(Vec(-x, 0, -z))),
                   extras={"type": "spawn_point", "team": team})
    for x, z, yaw in GUNS:
        yield Node("mounted_gun", None, at(x, 0, z, yaw=yaw), extras={"type": "mounted_gun"})
    for x, z in BARRELS:
        yield Node("barrel", None, at(x, 0, z), extras={"type": "barrel"})


def village() -> Scene:
    nodes = well(Random(5), PLANKS * 0.7).nodes("well")
    roads: list[Road] = []
    numbers: Counter[str] = Counter()

    def numbered(name: str) -> str:
        numbers[name] += 1
        return f"{name}_{numbers[name]}"

    for team, (side, quarter) in enumerate((("west", WEST), ("east", EAST))):
        half = at(yaw=180 * team)
        roads += [(width, [half.apply(Vec(x, 0, z)) for x, z in line]) for width, line in ROADS]
        for name, piece, place in _scenery(quarter, Random(6 + team)):
            nodes += piece.nodes(numbered(f"{side}_{name}"), half * place)
        nodes += [Node(numbered(f"{side}_{entity.name}"), None, half * entity.transform,
                       extras=entity.extras) for entity in _entities(team)]
    huts = [node.transform.position for node in nodes if "_hut_" in node.name]
    return Scene(nodes + ground(roads, huts) + country())
