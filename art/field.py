"""The flat field that the crowd stands on."""

import random

from .mesh import join
from .palette import DRY_GRASS, GRASS
from .scene import Node, Scene
from .shapes import polygon
from .space import Vec, Y

SIZE, CELLS = 400.0, 16


def field() -> Scene:
    """Uneven patches of grass. Only inner corners wander, so the outline stays square."""
    chance = random.Random(1)

    def coordinate(index: int) -> float:
        wander = chance.uniform(-0.24, 0.24) if 0 < index < CELLS else 0
        return SIZE * ((index + wander) / CELLS - 0.5)

    grid = [[Vec(coordinate(column), 0, coordinate(row)) for column in range(CELLS + 1)]
            for row in range(CELLS + 1)]
    patches = [polygon([near[index], near[index + 1], far[index + 1], far[index]],
                       GRASS.mix(DRY_GRASS, chance.uniform(0, 0.7)), Y)
               for near, far in zip(grid, grid[1:]) for index in range(CELLS)]
    return Scene([Node("ground", join(patches))])
