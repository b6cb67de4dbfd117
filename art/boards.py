"""The tower defence's levels, each drawn as a plan with a letter for every cell of 2 m.

    .  turf      #  road     S  a lair       K  the castle      G  the gate
    T  a tree    R  a rock   ~  water        a c f  a tower that is there from the start
"""

from dataclasses import dataclass
from random import Random

from .mesh import Mesh, join
from .palette import DIRT, GRASS, INK, PINE, STONE, TIMBER, Colour, srgb
from .piece import Piece
from .scene import Node, Scene
from .shapes import CAPPED, OPEN, block, lathe, polygon, rod
from .space import Vec, X, Y, Z, at
from .towers import BANNER, BONE, MASONRY, ball, battlements, spike

CELL = 2
ROAD_DEPTH = 0.6
ROADS = "#SKG"
DESIGNS = {"a": "archers", "c": "cannon", "f": "frost"}
FOREST_CELLS = 7
POND = srgb(0x4FA3C7)


@dataclass(frozen=True)
class Board:
    name: str
    turf: Colour
    road: Colour
    rock: Colour
    leaves: Colour
    wild: str  # What the land around it is drawn from.
    plan: str


TITLE = Board("title", GRASS, DIRT, STONE, PINE, "TTT.R..", """
    T..R...T...
    ..#####..~~
    S.#.c.#a.~~
    ###...#....
    ..a..f#.##K
    R.....#.#..
    T..~~.###.T""")

MEADOW = Board("meadow", GRASS, DIRT, STONE, PINE, "TTT.R..", """
    TT.....T......RTT
    T..#########....T
    ...#.......#..T..
    .R.#..~~~..#.....
    ...#..~~~..#.....
    S###.......#.###K
    ...#.......#.#...
    ...####G####.#..R
    .~~........#.#...
    T~~........###..T
    TT....R.......TTT""")

CANYON = Board("canyon", srgb(0xD9B473), srgb(0x9A6A48), srgb(0xB5653F), srgb(0x6B8043),
               "RRRT...", """
    RR....R.....T..RR
    S#######........R
    .......#..######.
    .~~....#..#....#.
    .~~....#..#.R..#.
    ....R..####....#.
    .......#..G....#.
    S###...#..#..~.#.
    ...#...#..#..~.#.
    R..#####..######K
    RR.......R.....RR""")


def _square(y: float, colour: Colour, size: float = CELL) -> Mesh:
    corners = [Vec(x * size / 2, y, z * size / 2) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return polygon(corners, colour, Y)


def _bank(side: Vec, colour: Colour) -> Mesh:
    """The wall of a sunken cell, on the side that `side` points to."""
    middle, along = side * (CELL / 2), side.cross(Y) * (CELL / 2)
    drop = Y * ROAD_DEPTH
    return polygon([middle - along, middle + along, middle + along - drop, middle - along - drop],
                   colour, side * -1)


def _tree(chance: Random, board: Board) -> Mesh:
    size, colour = chance.uniform(0.85, 1.25), board.leaves * chance.uniform(0.8, 1.5)
    tiers = [lathe([(radius * size, y * size), (0, (y + 1.3) * size)], 6,
                   colour * (1 + y / 4), OPEN)
             for radius, y in ((0.95, 0.45), (0.72, 1.15), (0.48, 1.8))]
    return join([lathe([(0.2, 0), (0.15, 0.7)], 4, TIMBER, OPEN), *tiers])


def _rock(chance: Random, board: Board) -> Mesh:
    height = chance.uniform(0.6, 1.5)
    boulder = lathe([(0.85, 0), (0.75, height * 0.6), (0.4, height)], 5, board.rock, CAPPED)
    pebble = lathe([(0.35, 0), (0.2, 0.35)], 5, board.rock, CAPPED).moved(at(0.75, 0, 0.3))
    return (boulder + pebble).mottled(chance)


def _castle() -> Mesh:
    """Its door faces west, at the end of the road."""
    turret = (lathe([(0.6, 0), (0.52, 2.5), (0.66, 2.7)], 8, MASONRY, OPEN)
              + lathe([(0.78, 2.7), (0, 3.9)], 8, BANNER))
    turrets = join(turret.moved(at(x, 0, z)) for x in (0.6, 3) for z in (-1.45, 1.45))
    hall = (block(Vec(1.8, -ROAD_DEPTH, 0), Vec(2.6, 2.7, 2.9), MASONRY * 0.85)
            + block(Vec(0.5, -ROAD_DEPTH, 0), Vec(0.1, 1.8, 1.3), INK))
    keep = (lathe([(0.85, 2.1), (0.8, 3.6), (0.98, 3.8), (0.98, 4)], 8, MASONRY, CAPPED)
            + battlements(0.8, 4, 8) + rod(Y * 4, Y * 5.5, 0.05, 4, TIMBER)
            + block(Vec(0.45, 4.9, 0), Vec(0.85, 0.55, 0.06), BANNER))
    return turrets + hall + keep.moved(at(1.9, 0, 0))


def _lair(chance: Random, board: Board) -> Mesh:
    """A cave whose mouth faces east."""
    mound = lathe([(2.1, -ROAD_DEPTH), (1.9, 1), (1.2, 2.1), (0, 2.5)], 7, board.rock * 0.45)
    mouth = block(Vec(0.3, -ROAD_DEPTH, 0), Vec(1, 2, 1.7), INK * 0.3, 0.4)
    tusks = join(spike(0.25, 1.8, BONE).moved(at(0.9, 0, 1.2 * side, pitch=-18 * side))
                 for side in (-1, 1))
    return (mound.mottled(chance).moved(at(-1.3, 0, 0)) + mouth + tusks
            + ball(0.35, BONE).moved(at(0.45, 1.7, 0)))


def _flowers(chance: Random, board: Board) -> Mesh:
    colour = chance.choice((BONE, srgb(0xF2D24B), board.leaves * 1.6, board.leaves * 2))
    return join(spike(0.08, 0.16, colour).moved(
        at(chance.uniform(-0.85, 0.85), 0, chance.uniform(-0.85, 0.85))) for _ in range(3))


class _Builder:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.chance = Random(board.name)
        rows = board.plan.split()
        self.half_x, self.half_z = len(rows[0]) // 2, len(rows) // 2
        self.cells = {(x - self.half_x, z - self.half_z): letter
                      for z, row in enumerate(rows) for x, letter in enumerate(row)}
        self.land = Piece()
        self.nodes = [Node(board.name, extras={"type": "siege"})]
        # A few of each, which the nodes share.
        self.scenery = {"T": [_tree(self.chance, board) for _ in range(5)],
                        "R": [_rock(self.chance, board) for _ in range(5)]}

    def ground(self, x: int, z: int, letter: str) -> None:
        """Only road and open turf are solid, so nothing else can be walked or built on."""
        board, place = self.board, at(x * CELL, 0, z * CELL)
        shade = self.chance.uniform(0.97, 1.03)
        if letter in ROADS:
            self.land.solid += _square(-ROAD_DEPTH, board.road * shade).moved(place)
        elif letter == "~":
            self.land.dressing += _square(-0.3, POND * shade).moved(place)
        else:
            turf = _square(0, board.turf * (shade + 0.1 * ((x + z) % 2))).moved(place)
            if letter in "TR":
                self.land.dressing += turf
            else:
                self.land.solid += turf
        for side in X, X * -1, Z, Z * -1:
            beyond = self.cells.get((x + round(side.x), z + round(side.z)), ".")
            if letter in ROADS + "~" and beyond not in ROADS + "~":
                self.land.solid += _bank(side, board.road * 0.55).moved(place)

    def plant(self, x: int, z: int, letter: str, stray: float) -> None:
        place = at(x * CELL + self.chance.uniform(-stray, stray), 0,
                   z * CELL + self.chance.uniform(-stray, stray), yaw=self.chance.uniform(0, 360))
        self.nodes.append(Node(f"scenery_{x}_{z}", self.chance.choice(self.scenery[letter]), place,
                               extras={"solid": False}))

    def furnish(self, x: int, z: int, letter: str) -> None:
        place, road = at(x * CELL, 0, z * CELL), Vec(x * CELL, -ROAD_DEPTH, z * CELL)
        if letter in "TR":
            self.plant(x, z, letter, 0)
        elif letter == "S":
            self.land.dressing += _lair(self.chance, self.board).moved(place)
            self.nodes.append(Node(f"lair_{z}", transform=at(*road), extras={"type": "lair"}))
        elif letter == "K":
            self.land.dressing += _castle().moved(place)
            self.nodes.append(Node("castle", transform=at(*road), extras={"type": "castle"}))
        elif letter == "G":
            yaw = 90 if self.cells[x + 1, z] in ROADS else 0
            self.nodes.append(Node("gate", transform=at(*road, yaw=yaw), extras={"type": "gate"}))
        elif letter in DESIGNS:
            self.nodes.append(Node(f"tower_{x}_{z}", transform=place,
                                   extras={"type": "tower", "design": DESIGNS[letter]}))
        elif letter == "." and self.chance.random() < 0.3:
            self.land.dressing += _flowers(self.chance, self.board).moved(place)

    def surround(self) -> None:
        far, edge_x, edge_z = 120, (self.half_x + 0.5) * CELL, (self.half_z + 0.5) * CELL
        signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
        inner = [Vec(x * edge_x, 0, z * edge_z) for x, z in signs]
        outer = [Vec(x * far, 0, z * far) for x, z in signs]
        self.land.dressing += join(polygon([inner[i - 1], inner[i], outer[i], outer[i - 1]],
                                           self.board.turf * 0.68, Y) for i in range(4))
        ends = [cell for cell, letter in self.cells.items() if letter in "SK"]
        for x in range(-self.half_x - FOREST_CELLS, self.half_x + FOREST_CELLS + 1):
            for z in range(-self.half_z - FOREST_CELLS, self.half_z + 4):
                letter = self.chance.choice(self.board.wild)
                # The row in front is left clear, as it would hide the board.
                clear = z == self.half_z + 1 or any(
                    abs(x - end_x) <= 2 and abs(z - end_z) <= 1 for end_x, end_z in ends)
                if (x, z) not in self.cells and letter != "." and not clear:
                    self.plant(x, z, letter, 0.4)


def level(board: Board) -> Scene:
    builder = _Builder(board)
    for (x, z), letter in builder.cells.items():
        builder.ground(x, z, letter)
        builder.furnish(x, z, letter)
    builder.surround()
    return Scene(builder.land.nodes("land") + builder.nodes)


BOARDS = [TITLE, MEADOW, CANYON]
