"""A piece of the map: what blocks soldiers and bullets, and the dressing that only shows."""

from dataclasses import dataclass, field

from .mesh import Mesh
from .scene import Node
from .space import Transform


@dataclass
class Piece:
    solid: Mesh = field(default_factory=Mesh)
    dressing: Mesh = field(default_factory=Mesh)

    def nodes(self, name: str, place: Transform = Transform()) -> list[Node]:
        solid = Node(name, self.solid, place)
        dressing = Node(f"{name}_dressing" if self.solid.faces else name, self.dressing, place,
                        extras={"solid": False})
        return [node for node in (solid, dressing) if node.mesh and node.mesh.faces]
