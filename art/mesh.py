"""A flat-shaded mesh: convex faces of one colour each, whose corners may follow joints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random

from .palette import Colour
from .space import Transform, Vec

# The joints that a corner follows, in equal shares. A joint named twice has two shares.
Binding = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Corner:
    position: Vec
    binding: Binding = ()


def area_vector(points: Sequence[Vec]) -> Vec:
    """Points out of the side from which the polygon runs anticlockwise; as long as its area."""
    first = points[0]
    fan = ((a - first).cross(b - first) for a, b in zip(points[1:], points[2:]))
    return sum(fan, Vec()) * 0.5


@dataclass(frozen=True, slots=True)
class Face:
    corners: tuple[Corner, ...]
    colour: Colour

    def normal(self) -> Vec:
        return area_vector([corner.position for corner in self.corners]).unit()


@dataclass(eq=False)
class Mesh:
    faces: list[Face] = field(default_factory=list)

    def __add__(self, other: Mesh) -> Mesh:
        return Mesh(self.faces + other.faces)

    def moved(self, transform: Transform) -> Mesh:
        return Mesh([Face(tuple(Corner(transform.apply(corner.position), corner.binding)
                                for corner in face.corners), face.colour) for face in self.faces])

    def bound(self, *binding: str) -> Mesh:
        return Mesh([Face(tuple(Corner(corner.position, binding) for corner in face.corners),
                          face.colour) for face in self.faces])

    def mottled(self, chance: Random, amount: float = 0.12) -> Mesh:
        """Makes each face a little lighter or darker."""
        return Mesh([Face(face.corners, face.colour * chance.uniform(1 - amount, 1 + amount))
                     for face in self.faces])


def join(meshes: Iterable[Mesh]) -> Mesh:
    return Mesh([face for mesh in meshes for face in mesh.faces])
