"""The jeep mod's car, wheel, wreck and engine. Its measures are those in examples/jeep/jeep.h."""

from collections.abc import Iterator

from .mesh import Face, Mesh, join
from .palette import BRASS, CANVAS, DANGER, GUNMETAL, INK, LEATHER, OLIVE, STEEL, Colour
from .scene import Node, Scene
from .shapes import CAPPED, OPEN, block, lathe, loft, rod, section
from .space import Vec, Y, Z, at
from .synthesis import Signal, low_pass, mix, overdriven, tone

WHEELBASE, TRACK, WHEEL_RADIUS = 2.5, 1.64, 0.42
FLOOR, DECK, RIM = 0.5, 0.62, 1.0  # Heights: under the seats, under the gun, and of the sides.
PAINT, DARK_PAINT = OLIVE * 1.5, OLIVE * 0.8


def _wheel() -> Mesh:
    """The same from both sides, with tread blocks and bolts that show it turning."""
    tyre = lathe([(0.09, -0.13), (0.11, -0.09), (0.24, -0.09), (0.26, -0.14), (0.35, -0.14),
                  (0.395, -0.1), (0.395, 0.1), (0.35, 0.14), (0.26, 0.14), (0.24, 0.09),
                  (0.11, 0.09), (0.09, 0.13)], 12,
                 [STEEL, PAINT, PAINT, INK, INK, INK, INK, INK, PAINT, PAINT, STEEL])
    tread = block(Y * -0.13 + Z * 0.385, Vec(0.1, 0.26, 0.07), GUNMETAL * 0.5)
    bolt = block(Y * -0.11 + Z * 0.175, Vec(0.05, 0.22, 0.05), INK)
    return join([tyre, *(tread.moved(at(yaw=30 * step)) for step in range(12)),
                 *(bolt.moved(at(yaw=120 * step)) for step in range(3))]).moved(at(roll=90))


def _side(x: float) -> Iterator[Mesh]:
    """What the left and the right both have; `x` is 1 or -1."""
    wall = at(0.64 * x)
    yield loft([section(-2.0, 0.08, FLOOR, RIM), section(-0.45, 0.08, FLOOR, RIM),
                section(-0.2, 0.08, FLOOR, 0.72), section(0.4, 0.08, FLOOR, 0.72),
                section(0.65, 0.08, FLOOR, 1.12)], PAINT).moved(wall)
    for middle in (-WHEELBASE / 2, WHEELBASE / 2):
        arch = [section(middle + z, 0.4, y, y + 0.05)
                for z, y in ((-0.66, 0.5), (-0.4, 0.92), (0.4, 0.92), (0.62, 0.7))]
        yield loft(arch, DARK_PAINT).moved(at(0.8 * x))
    yield block(Vec(0.42 * x, FLOOR, -0.02), Vec(0.44, 0.4, 0.48), LEATHER, 0.04, CAPPED)
    yield block(Vec(0, 0, 0), Vec(0.44, 0.5, 0.1), LEATHER, 0.04).moved(
        at(0.42 * x, 0.88, -0.27, pitch=-8))
    yield rod(Vec(0.38 * x, 0.9, 1.93), Vec(0.38 * x, 0.9, 1.99), 0.11, 8, CANVAS, CAPPED)
    yield rod(Vec(0.62 * x, 1.12, 0.78), Vec(0.62 * x, 1.62, 0.66), 0.025, 4, PAINT, OPEN)
    yield block(Vec(0.55 * x, 0.66, -2.02), Vec(0.12, 0.08, 0.04), DANGER)


def _body() -> Mesh:
    bonnet = loft([section(0.65, 1.36, FLOOR, 1.12), section(0.9, 1.3, FLOOR, 1.14),
                   section(1.85, 1.12, FLOOR, 1.08), section(1.95, 1.08, FLOOR, 1.02)], PAINT)
    grille = [block(Vec(0.075 * slot, 0.6, 1.95), Vec(0.04, 0.38, 0.02), INK)
              for slot in range(-2, 3)]
    rim = lathe([(0.15, 0), (0.19, 0), (0.19, 0.035), (0.15, 0.035), (0.15, 0)], 8, INK, OPEN)
    return join([
        bonnet, *grille, *_side(1), *_side(-1),
        block(Vec(0, 0.36, -0.05), Vec(1.3, FLOOR - 0.36, 3.9), GUNMETAL),
        block(Vec(0, FLOOR, -1.22), Vec(1.2, DECK - FLOOR, 1.56), DARK_PAINT, caps=CAPPED),
        block(Vec(0, 0.42, 2.02), Vec(1.7, 0.12, 0.1), STEEL),
        block(Vec(0, 1.135, 1.3), Vec(0.16, 0.008, 0.9), CANVAS).moved(at(pitch=3.6, y=0.06)),
        rod(Vec(-0.64, 1.62, 0.66), Vec(0.64, 1.62, 0.66), 0.025, 4, PAINT),
        rod(Vec(0, 1.12, 0.78), Vec(0, 1.62, 0.66), 0.018, 4, PAINT, OPEN),
        rim.moved(at(0.42, 1.2, 0.46, pitch=-55)),
        rod(Vec(0.42, 1.0, 0.7), Vec(0.42, 1.21, 0.45), 0.025, 4, BRASS),
    ])


def jeep() -> Scene:
    return Scene([Node("jeep", _body())])


def wheel() -> Scene:
    return Scene([Node("wheel", _wheel())])


def wreck() -> Scene:
    """Burnt out, and down on the side that has lost its wheels."""
    left = [_wheel().moved(at(TRACK / 2, WHEEL_RADIUS, z * WHEELBASE / 2)) for z in (-1, 1)]
    parts = join([_body(), *left]).moved(at(y=-0.14, roll=10))
    soot = [Face(face.corners, face.colour * 0.12 + Colour(0.02, 0.015, 0.012))
            for face in parts.faces]
    return Scene([Node("wreck", Mesh(soot))])


def engine() -> Signal:
    """The last second of two, by when the filter has settled. Whole cycles make it loop."""
    cylinders = mix((0, 1, tone(2, 28, 28, 14)), (0, 0.5, tone(2, 14, 14, 6)))
    hum = low_pass(overdriven(cylinders, 1.5), 420, 420)
    return hum[len(hum) // 2:]
