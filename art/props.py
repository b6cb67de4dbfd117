"""Cover, trees and the other things that stand about the village."""

import math
from random import Random

from .mesh import Corner, Face, Mesh, join
from .palette import (BURLAP, CANVAS, DRY_GRASS, GRASS, OLIVE, PINE, PLANKS, STRAW, TIMBER,
                      WARNING, Colour, Quarter)
from .piece import Piece
from .scene import Node, Scene
from .shapes import CAPPED, OPEN, block, lathe, loft, polygon, rod
from .space import Transform, Vec, X, Y, Z, at

BAG_LENGTH, BAG_HEIGHT = 0.85, 1.1 / 3


def _along_arc(distance: float, radius: float) -> Transform:
    """Follows a line through the origin along X, that bends back round (0, 0, -radius)."""
    return at(0, 0, -radius, yaw=math.degrees(distance / radius)) * at(0, 0, radius)


def sandbags(chance: Random, bags: int = 4, courses: int = 3, radius: float = 5.0) -> Piece:
    """A curved wall that faces +Z. Each course is one pinched tube, so no bullet finds a gap."""
    faces: list[Face] = []
    for course in range(courses):
        top = course == courses - 1
        rings = []
        for index in range(2 * bags + 1):
            full = (index + course) % 2
            low, bulge = course * BAG_HEIGHT, 0.32 if full else 0.25
            side = [(low, 0.21), (low + BAG_HEIGHT / 2, bulge),
                    (low + BAG_HEIGHT + (0.05 if top and full else 0), 0.21)]
            place = _along_arc((index - bags) * BAG_LENGTH / 2, radius)
            rings.append([Corner(place.apply(Vec(0, y, z)))
                          for y, z in side + [(y, -z) for y, z in side[::-1]]])
        shades = [BURLAP * chance.uniform(0.72, 1.1) for _ in range(bags + 1)]
        tube = loft(rings, [shades[(index + course % 2) // 2] for index in range(2 * bags)])
        faces += [face for face in tube.faces
                  if abs(face.normal().y) < 0.97 or (top and face.normal().y > 0)]
    return Piece(Mesh(faces))


def _crate(size: float, colour: Colour) -> Mesh:
    """Each side is a frame around a panel that a brace crosses."""
    half, inner, brace = size / 2, size * 0.38, size * 0.1
    signs = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    outer = [Vec(x * half, y * half, half) for x, y in signs]
    panel = [Vec(x * inner, y * inner, half) for x, y in signs]
    frame = [polygon([outer[i - 1], outer[i], panel[i], panel[i - 1]], colour, Z) for i in range(4)]
    below = [panel[0] + X * brace, panel[1], panel[2] - Y * brace]
    above = [panel[2] - X * brace, panel[3], panel[0] + Y * brace]
    side = join([*frame, polygon(below, colour * 0.55, Z), polygon(above, colour * 0.55, Z),
                 polygon([below[0], below[2], panel[2], above[0], above[2], panel[0]], colour, Z)])
    lid = polygon(outer, colour * 0.85, Z).moved(at(pitch=-90))
    return join([lid, *(side.moved(at(yaw=90 * index)) for index in range(4))]).moved(at(0, half))


def crates(chance: Random, count: int) -> Piece:
    """One or two are low cover; the third goes on top, and hides a standing soldier."""
    stack = ((1.15, at(0, 0, 0)), (1.1, at(1.14, 0, 0.12, yaw=2)),
             (0.9, at(0.12, 1.15, 0, yaw=14)))
    return Piece(join(_crate(size, PLANKS * chance.uniform(0.8, 1.15)).moved(place)
                      for size, place in stack[:count]))


def supply_crate() -> Scene:
    """It can be knocked over, so it has a bottom."""
    size, colour = 0.8, OLIVE * 1.9
    corners = [Vec(x * size / 2, 0, z * size / 2) for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return Scene([Node("supply_crate", _crate(size, colour) + polygon(corners, colour, Y * -1))])


def haystack(chance: Random) -> Piece:
    stack = lathe([(1.3, 0), (1.35, 1.2), (1.0, 1.95), (0.45, 2.45), (0, 2.65)], 8, STRAW, OPEN)
    return Piece(stack.mottled(chance), rod(Y * 2.5, Y * 3.2, 0.05, 4, TIMBER, CAPPED))


def stall(quarter: Quarter) -> Piece:
    """A market counter, which is low cover, under a striped awning."""
    counter = (block(Vec(), Vec(2.6, 1.0, 0.9), PLANKS * 0.7, caps=OPEN)
               + block(Y * 1.0, Vec(2.75, 0.1, 1.05), PLANKS))
    posts = [rod(Vec(x, 1.1, z), Vec(x, 2.6 - z * 0.25, z), 0.05, 4, TIMBER, OPEN)
             for x in (-1.25, 1.25) for z in (-0.4, 0.4)]
    outline = ((2.85, -0.9), (2.3, 1.2), (2.12, 1.24), (2.33, 1.26), (2.89, -0.9))
    awning = loft([[Corner(Vec(0.5 * index - 1.5, y, z)) for y, z in outline]
                   for index in range(7)], [quarter.paint, CANVAS] * 3, OPEN)
    heaps = [lathe([(0.33, 1.1), (0.24, 1.26), (0, 1.34)], 6, colour, OPEN).moved(at(x))
             for x, colour in ((-0.8, WARNING), (0, quarter.leaves), (0.8, quarter.roof))]
    return Piece(counter, join([*posts, awning, *heaps]))


def flag(quarter: Quarter) -> Piece:
    cloth = loft([[Corner(Vec(0.5 * index, y - 0.06 * index, 0.14 * (index % 2) + z))
                   for y, z in ((5.2, 0), (6.4, 0.02), (6.4, -0.02))] for index in range(5)],
                 [quarter.flag, CANVAS, quarter.flag, quarter.flag])
    return Piece(lathe([(0.1, 0), (0.05, 6.6)], 6, CANVAS, CAPPED), cloth)


def _foliage(chance: Random, radius: float, colour: Colour) -> Mesh:
    rings = [[Corner(at(yaw=60 * index + 14 * row).apply(
        Vec(0, y, width * chance.uniform(0.88, 1.12)) * radius)) for index in range(6)]
        for row, (y, width) in enumerate(((-0.65, 0.55), (-0.15, 1.0), (0.45, 0.8)))]
    return loft([*rings, [Corner(Y * (0.85 * radius))]], colour).mottled(chance)


def pine_crown(chance: Random, base: float, scale: float) -> Mesh:
    tiers = ((1.9, 0.0), (1.45, 1.4), (0.95, 2.7))
    colour = PINE * chance.uniform(0.8, 1.3)
    return join(lathe([(radius * scale, base + y * scale), (0, base + (y + 2.3) * scale)], 6,
                      colour * (1 + y * 0.1)).moved(at(yaw=y * 20)) for radius, y in tiers)


def tree(chance: Random, leaves: Colour) -> Piece:
    """The crown starts above a soldier's head and the camera behind it."""
    trunk = lathe([(0.42, 0), (0.27, 0.5), (0.2, 3.8)], 6, TIMBER, OPEN)
    if chance.random() < 0.3:
        return Piece(trunk, pine_crown(chance, 2.9, chance.uniform(0.95, 1.2)))
    crown = _foliage(chance, chance.uniform(1.8, 2.2), leaves).moved(at(0, 4.8, 0))
    clump = _foliage(chance, chance.uniform(1.2, 1.5), leaves * chance.uniform(0.7, 1.2))
    return Piece(trunk, crown + clump.moved(at(yaw=chance.uniform(0, 360)) * at(1.35, 3.9, 0)))


def tuft(chance: Random) -> Mesh:
    """Three blades of grass, each seen from both sides."""
    colour = GRASS.mix(DRY_GRASS, chance.random()) * 1.15
    blades = []
    for index in range(3):
        blade = [X * -0.07, X * 0.07, Vec(0, chance.uniform(0.25, 0.42), 0.16)]
        blades += [polygon(blade, colour, Z * side).moved(at(yaw=120 * index) * at(0, 0, 0.04))
                   for side in (-1, 1)]
    return join(blades)
