"""Huts, walls and other masonry. Nothing has an underside, which would lie in the ground."""

from random import Random

from .mesh import Corner, Mesh, join
from .palette import GUNMETAL, PAVING, PLANKS, STONE, TIMBER, WATER, Colour, Quarter
from .piece import Piece
from .shapes import CAPPED, OPEN, block, lathe, loft, polygon, rectangle, rod, section
from .space import Vec, X, Y, Z, at

FLOOR, SILL, LINTEL, EAVES = 0.1, 1.2, 2.45, 3.0
THICKNESS = 0.3
OPENINGS = {"D": (1.8, 0.0), "W": (1.2, SILL)}  # Door and window: width, and where it starts.
INDOOR_SHADE = 0.5  # Ambient light reaches indoors, so without this a door would not show.
TERRACE_HEIGHT = 1.2


def _panel(left: float, right: float, low: float, high: float, z: float, colour: Colour) -> Mesh:
    return polygon([Vec(left, low, z), Vec(right, low, z), Vec(right, high, z), Vec(left, high, z)],
                   colour, Z * z)


def _reveal(left: float, right: float, low: float) -> Mesh:
    """The inside of an opening."""
    outline = [Vec(left, low), Vec(left, LINTEL), Vec(right, LINTEL), Vec(right, low)]
    middle, half = outline[0].mix(outline[2], 0.5), Z * (THICKNESS / 2)
    edges = zip(outline, outline[1:] + (outline[:1] if low else []))
    return join(polygon([a - half, b - half, b + half, a + half], TIMBER, middle - a)
                for a, b in edges)


def _hut_wall(length: float, bays: str, quarter: Quarter) -> Piece:
    """Runs along X, outside towards +Z. Each letter of `bays` is a Door, a Window or a blank -."""
    solid, dressing = [], []
    columns = [(-length / 2, LINTEL)]  # Where each column starts, and where the gap in it does.
    for index, bay in enumerate(bays):
        if bay not in OPENINGS:
            continue
        width, low = OPENINGS[bay]
        x = length * ((index + 0.5) / len(bays) - 0.5)
        columns += [(x - width / 2, low), (x + width / 2, LINTEL)]
        solid.append(_reveal(x - width / 2, x + width / 2, low))
        dressing.append(block(Vec(x, LINTEL + 0.01, 0.17), Vec(width + 0.4, 0.16, 0.1), TIMBER))
        if bay == "W":
            dressing += [_panel(x + side * 0.62, x + side * 1.06, SILL, LINTEL, 0.175,
                                quarter.paint) for side in (-1, 1)]
    rows = ((0.0, SILL, quarter.dado), (SILL, LINTEL, quarter.plaster),
            (LINTEL, EAVES, quarter.plaster))
    for (left, gap), (right, _) in zip(columns, columns[1:] + [(length / 2, 0.0)]):
        solid += [_panel(left, right, low, high, side * THICKNESS / 2, colour * shade)
                  for low, high, colour in rows if not gap <= low < LINTEL
                  for side, shade in ((1, 1.0), (-1, INDOOR_SHADE))]
    return Piece(join(solid), join(dressing))


def _roof(length: float, span: float, rise: float, colour: Colour, chance: Random) -> Mesh:
    """Lapped courses of tiles on both sides of a ridge that runs along X; the eaves are at 0."""
    courses, half = 4, length / 2
    edge = [Vec(0, rise * (1 - index / courses), span / 2 * index / courses)
            for index in range(courses + 1)]
    lap, board = Y * 0.08, Y * -0.12
    tiles = []
    for upper, lower in zip(edge, edge[1:]):
        tiles.append(loft([[Corner(point + X * x) for point in (upper, lower + lap, lower)]
                           for x in (-half, half)], colour * chance.uniform(0.82, 1.12)))
    deck = (edge[0] - lap * 0.25, edge[-1] - lap * 0.25, edge[-1] + board, edge[0] + board)
    tiles.append(loft([[Corner(point + X * x) for point in deck]
                       for x in (0.04 - half, half - 0.04)], TIMBER))
    ridge = rod(Vec(-half - 0.05, rise - 0.02, 0), Vec(half + 0.05, rise - 0.02, 0), 0.12, 4,
                colour * 0.7)
    return join(tiles) + join(tiles).moved(at(yaw=180)) + ridge


def hut(quarter: Quarter, chance: Random, length: float, span: float, walls: str) -> Piece:
    """`walls` gives the bays of the +Z, +X, -Z and -X walls, left to right from outside."""
    slope, overhang = 0.55, 0.5
    solid = [block(Vec(), Vec(length + 0.6, FLOOR, span + 0.6), PAVING * 0.8, caps=CAPPED),
             _roof(length + 2 * overhang, span + 2 * overhang, (span / 2 + overhang) * slope,
                   quarter.roof, chance).moved(at(0, EAVES + 0.15 - overhang * slope, 0)),
             block(Vec(length * 0.25, EAVES + span * 0.2, span * 0.1), Vec(0.6, 1.2, 0.6), STONE,
                   0.08)]
    dressing = []
    for index, bays in enumerate(walls.split()):
        width, depth = (span, length) if index % 2 else (length, span)
        wall = _hut_wall(width, bays, quarter)
        wall.solid += block(X * (width / 2), Vec(0.42, EAVES, 0.42), TIMBER, caps=OPEN)
        if index % 2:
            gable = [Vec(-width / 2 - 0.15, EAVES), Vec(width / 2 + 0.15, EAVES),
                     Vec(0, EAVES + (width / 2 + 0.15) * slope)]
            wall.solid += loft([[Corner(point + Z * z) for point in gable] for z in (-0.19, 0.19)],
                               PLANKS * 0.8)
        place = at(yaw=90 * index) * at(0, 0, depth / 2)
        solid.append(wall.solid.moved(place))
        dressing.append(wall.dressing.moved(place))
    return Piece(join(solid), join(dressing))


def _on_ground(mesh: Mesh) -> Mesh:
    return Mesh([face for face in mesh.faces
                 if any(corner.position.y > 0 for corner in face.corners)])


def stone_wall(chance: Random, length: float, heights: list[float], stone: float = 1.0) -> Piece:
    """Runs along X. Its top passes evenly through `heights`; `stone` is the length of one."""
    count, courses = round(length / stone), max(2, round(max(heights) / stone * 1.3))
    rings = []
    for index in range(count + 1):
        along = index / count * (len(heights) - 1)
        before = min(int(along), len(heights) - 2)
        top = heights[before] + (heights[before + 1] - heights[before]) * (along - before)
        wander = 0.22 if 0 < index < count else 0.0
        joints = [(course + chance.uniform(-0.2, 0.2)) / courses for course in range(1, courses)]
        side = [Vec(length * ((index + chance.uniform(-wander, wander)) / count - 0.5),
                    top * share, 0.28 - 0.06 * share * share) for share in (0, *joints, 1)]
        ridge = Vec(side[-1].x, top + 0.08, 0)
        back = [point - Z * (2 * point.z) for point in side[::-1]]
        rings.append([Corner(point) for point in (*side, ridge, *back)])
    return Piece(_on_ground(loft(rings, STONE)).mottled(chance, 0.2))


def pillar(height: float) -> Piece:
    return Piece(loft([rectangle(Y * y, width, width) for y, width in
                       ((0, 1.0), (height, 0.9), (height, 1.15), (height + 0.2, 1.15))]
                      + [[Corner(Y * (height + 0.55))]], [STONE * 0.75, STONE, PAVING, PAVING],
                      OPEN))


def gate(quarter: Quarter, chance: Random) -> Piece:
    """Barred doors, to hang on the +Z side of a wall."""
    boards = join(_panel(index / 2, (index + 1) / 2, 0, 3.1, 0.33, quarter.paint * 0.6)
                  for index in range(-4, 4))
    bars = join(block(Vec(0, y, 0.36), Vec(4.1, 0.2, 0.06), TIMBER) for y in (0.7, 2.3))
    return Piece(dressing=boards.mottled(chance) + bars)


def terrace(chance: Random) -> Piece:
    """A platform 6 m square, with a ramp down towards -X and steps down towards -Z."""
    steps, tread = 6, 0.4
    platform = loft([rectangle(Y * y, 6, 6) for y in (0, 0.5, 1.0, TERRACE_HEIGHT)],
                    [STONE * 0.8, STONE, PAVING], CAPPED)
    ramp = loft([section(0, 2.6, 0, TERRACE_HEIGHT), section(4.2, 2.6, -0.02, 0)], PAVING * 0.85,
                OPEN).moved(at(-3, 0, 1, yaw=-90))
    flight = [block(Vec(-1, 0, -3 - tread * (index - 0.5)),
                    Vec(2.6, TERRACE_HEIGHT * (1 - index / steps), tread), PAVING, caps=CAPPED)
              for index in range(1, steps)]
    return Piece(_on_ground(join([platform, ramp, *flight])).mottled(chance, 0.08))


def well(chance: Random, roof: Colour) -> Piece:
    basin = lathe([(1.3, 0), (1.25, 0.45), (1.25, 0.9), (1.35, 0.9), (1.35, 1.1), (0.95, 1.1),
                   (0.95, 0.6)], 10, [STONE * 0.8, STONE, STONE, PAVING, PAVING, STONE * 0.6], OPEN)
    water = polygon([face.corners[-1].position for face in basin.faces[-10:]], WATER, Y)
    posts = join(block(Vec(x, 1.1, 0), Vec(0.18, 2.2, 0.18), TIMBER, caps=OPEN)
                 for x in (-1.12, 1.12))
    windlass = (rod(Vec(-1.1, 2.1, 0), Vec(1.1, 2.1, 0), 0.09, 6, PLANKS, OPEN)
                + rod(Y * 1.6, Y * 2.1, 0.015, 3, GUNMETAL, OPEN)
                + lathe([(0.13, 1.33), (0.18, 1.6)], 6, PLANKS))
    return Piece(basin.mottled(chance) + water + posts,
                 windlass + _roof(3.0, 2.4, 0.75, roof, chance).moved(at(0, 2.6, 0)))
