"""The few shapes that all models are made of. Most are a skin stretched over a row of rings."""

import math
from collections.abc import Sequence

from .mesh import Binding, Corner, Face, Mesh, area_vector
from .palette import Colour
from .space import Transform, Vec, centre, facing, X, Y

Ring = list[Corner]

# Which ends of a shape are closed: the first ring, the last ring.
OPEN, CAPPED = (False, False), (False, True)


def oval(middle: Vec, half_width: float, half_depth: float, sides: int,
         binding: Binding = ()) -> Ring:
    """A level ring with a flat side towards +Z."""
    angles = [math.tau * (index + 0.5) / sides for index in range(sides)]
    return [Corner(middle + Vec(half_width * math.sin(a), 0, half_depth * math.cos(a)), binding)
            for a in angles]


def rectangle(middle: Vec, width: float, depth: float, binding: Binding = ()) -> Ring:
    """A level ring of four corners."""
    return oval(middle, width * math.sqrt(0.5), depth * math.sqrt(0.5), 4, binding)


def section(z: float, width: float, bottom: float, top: float, binding: Binding = ()) -> Ring:
    """An upright ring of four corners, for shapes that run along Z."""
    half = width / 2
    outline = ((-half, bottom), (half, bottom), (half, top), (-half, top))
    return [Corner(Vec(x, y, z), binding) for x, y in outline]


def _positions(ring: Ring) -> list[Vec]:
    return [corner.position for corner in ring]


def loft(rings: Sequence[Ring], colours: Colour | Sequence[Colour],
         caps: tuple[bool, bool] = (True, True)) -> Mesh:
    """Joins each ring to the next, faces outwards, in one colour or in one for each gap.

    The last ring may be a single corner. `caps` closes the first and the last ring; leave an end
    open where nobody can see it.
    """
    if isinstance(colours, Colour):
        colours = [colours] * (len(rings) - 1)
    direction = centre(_positions(rings[-1])) - centre(_positions(rings[0]))
    if area_vector(_positions(rings[0])).dot(direction) < 0:
        rings = [ring[::-1] for ring in rings]
    faces = []
    for near, far, colour in zip(rings[:-1], rings[1:], colours, strict=True):
        for index in range(len(near)):
            far_edge = far if len(far) == 1 else (far[index], far[index - 1])
            faces.append(Face((near[index - 1], near[index], *far_edge), colour))
    if caps[0]:
        faces.append(Face(tuple(rings[0][::-1]), colours[0]))
    if caps[1] and len(rings[-1]) > 1:
        faces.append(Face(tuple(rings[-1]), colours[-1]))
    return Mesh(faces)


def polygon(points: Sequence[Vec], colour: Colour, towards: Vec) -> Mesh:
    """One face, seen from the side that `towards` points to."""
    ordered = points if area_vector(points).dot(towards) > 0 else points[::-1]
    return Mesh([Face(tuple(Corner(point) for point in ordered), colour)])


def block(base: Vec, size: Vec, colour: Colour, taper: float = 0.0,
          caps: tuple[bool, bool] = (True, True)) -> Mesh:
    """A box standing on `base`, whose top is narrower by `taper`."""
    return loft([rectangle(base, size.x, size.z),
                 rectangle(base + Y * size.y, size.x - taper, size.z - taper)], colour, caps)


def lathe(profile: Sequence[tuple[float, float]], sides: int, colours: Colour | Sequence[Colour],
          caps: tuple[bool, bool] = (True, True)) -> Mesh:
    """Turns (radius, height) pairs about the Y axis. A last radius of 0 makes a point."""
    return loft([oval(Y * height, radius, radius, sides) if radius else [Corner(Y * height)]
                 for radius, height in profile], colours, caps)


def rod(start: Vec, end: Vec, radius: float, sides: int, colour: Colour,
        caps: tuple[bool, bool] = (True, True)) -> Mesh:
    along = end - start
    level = abs(along.unit().y) < 0.9
    rotation = facing(along, Y if level else X) * facing(Y, Vec(0, 0, -1)).inverse()
    upright = lathe([(radius, 0), (radius, along.length())], sides, colour, caps)
    return upright.moved(Transform(start, rotation))
