"""The village's level ground with its roads cut in, and the country beyond the wall."""

from collections.abc import Callable, Sequence
from random import Random

from .mesh import Mesh, join
from .palette import DIRT, DRY_GRASS, FAR_HILLS, GRASS, PAVING, PINE, TIMBER, Colour
from .piece import Piece
from .props import pine_crown, tuft
from .scene import Node
from .shapes import OPEN, lathe, polygon
from .space import Vec, Y, at, centre, ease, wave

HALF_LENGTH, HALF_WIDTH = 40.0, 30.0
CELL, CELLS_PER_TILE = 2.5, 8
SQUARE_RADIUS = 6.5
BUILDING_RADIUS = 6.0  # No grass grows this near to the middle of one, lest it pierce the floor.

Road = tuple[float, Sequence[Vec]]  # Width and centre line.


def _off_road(point: Vec, roads: Sequence[Road]) -> float:
    """The distance to the nearest dirt, negative on it."""
    distance = point.length() - SQUARE_RADIUS - 2
    for width, line in roads:
        for start, end in zip(line, line[1:]):
            along = (point - start).dot(end - start) / (end - start).dot(end - start)
            nearest = start.mix(end, min(max(along, 0), 1))
            distance = min(distance, (point - nearest).length() - width / 2)
    return distance


def _split(outline: list[Vec], level: Callable[[Vec], float]) -> tuple[list[Vec], list[Vec]]:
    """The parts of a triangle where `level` is below and above zero. Neighbours cut an edge at
    the same point, and never so near its end as to leave a sliver."""
    parts: tuple[list[Vec], list[Vec]] = ([], [])
    levels = [level(point) for point in outline]
    for index, (point, here) in enumerate(zip(outline, levels)):
        before = levels[index - 1]
        if (before < 0) != (here < 0):
            cut = outline[index - 1].mix(point, min(max(before / (before - here), 0.05), 0.95))
            parts[0].append(cut)
            parts[1].append(cut)
        parts[here >= 0].append(point)
    return parts


def _meadow(point: Vec) -> Colour:
    dryness = wave(point.x / 31 + 0.3 * wave(point.z / 23)) * wave(point.z / 27 + 0.2)
    return GRASS.mix(DRY_GRASS, 0.35 + 0.35 * dryness)


def _cell(corners: list[Vec], roads: Sequence[Road], buildings: Sequence[Vec],
          chance: Random) -> Piece:
    piece = Piece()
    shade = chance.uniform(0.95, 1.05)
    for triangle in (corners[:3], corners[2:] + corners[:1]):
        middle = centre(triangle)
        if middle.length() < SQUARE_RADIUS + 1.5:
            inside, outside = _split(triangle, lambda point: point.length() - SQUARE_RADIUS)
            colours = (PAVING * chance.uniform(0.88, 1.05), DIRT)
        else:
            inside, outside = _split(triangle, lambda point: _off_road(point, roads))
            colours = (DIRT, _meadow(middle))
            if not inside and chance.random() < 0.13 and all(
                    (middle - building).length() > BUILDING_RADIUS for building in buildings):
                piece.dressing += tuft(chance).moved(at(*middle, yaw=chance.uniform(0, 120)))
        piece.solid += join(polygon(part, colour * shade, Y)
                            for part, colour in zip((inside, outside), colours) if part)
    return piece


def ground(roads: Sequence[Road], buildings: Sequence[Vec]) -> list[Node]:
    """One unbroken sheet at y = 0, in tiles: roads are part of it, not laid on top."""
    chance = Random(2)

    def coordinate(index: int, half: float) -> float:
        value = index * CELL - half
        return value + (chance.uniform(-0.5, 0.5) if abs(value) < half else 0)

    columns, rows = round(2 * HALF_LENGTH / CELL), round(2 * HALF_WIDTH / CELL)
    grid = [[Vec(coordinate(column, HALF_LENGTH), 0, coordinate(row, HALF_WIDTH))
             for column in range(columns + 1)] for row in range(rows + 1)]
    tiles: dict[str, Piece] = {}
    for row, (near, far) in enumerate(zip(grid, grid[1:])):
        for column in range(columns):
            cell = _cell([near[column], near[column + 1], far[column + 1], far[column]], roads,
                         buildings, chance)
            tile = tiles.setdefault(
                f"ground_{column // CELLS_PER_TILE}_{row // CELLS_PER_TILE}", Piece())
            tile.solid += cell.solid
            tile.dressing += cell.dressing
    return [node for name, tile in tiles.items() for node in tile.nodes(name)]


def _hillside(corners: list[Vec], chance: Random) -> Mesh:
    middle = centre(corners)
    colour = _meadow(middle * 0.3).mix(PINE, 0.6 * ease(middle.y / 25))
    colour = colour.mix(FAR_HILLS, ease((middle.length() - 90) / 170))
    halves = (corners[:3], corners[2:] + corners[:1])
    return join(polygon(half, colour, Y) for half in halves).mottled(chance, 0.06)


def country() -> list[Node]:
    """Rings of hills that rise from the foot of the wall, in eight sectors, with pines on them."""
    chance = Random(3)
    corners = [Vec(x * HALF_LENGTH, 0, z * HALF_WIDTH)
               for x, z in ((1, 1), (1, -1), (-1, -1), (-1, 1))]
    wall = [corners[side - 1].mix(corners[side], step / 10)
            for side in range(4) for step in range(10)]
    rings = [wall]
    for distance, height in ((10, 1), (28, 6), (55, 15), (90, 20), (135, 40), (190, 62), (250, 0)):
        rings.append([point + point.unit() * (distance * chance.uniform(0.9, 1.1))
                      + Y * (height * (0.65 + 0.3 * wave(index / 8 + distance / 37)
                                       + chance.uniform(-0.2, 0.2)))
                      for index, point in enumerate(wall)])
    sectors = [Mesh() for _ in range(8)]
    for depth, (near, far) in enumerate(zip(rings, rings[1:])):
        for index in range(len(wall)):
            quad = [near[index - 1], near[index], far[index], far[index - 1]]
            mesh = _hillside(quad, chance)
            if depth < 3 and chance.random() < 0.25:
                pine = (pine_crown(chance, 1.2, chance.uniform(1.2, 1.9))
                        + lathe([(0.4, -1), (0.3, 1.3)], 4, TIMBER, OPEN))
                mesh += pine.moved(at(*quad[0].mix(quad[2], chance.uniform(0.45, 0.9))))
            sectors[index * len(sectors) // len(wall)] += mesh
    return [node for index, sector in enumerate(sectors)
            for node in Piece(dressing=sector).nodes(f"hills_{index}")]
