"""The weapons. A hand weapon's origin is where the hand closes on it, and it fires along +Z."""

from .mesh import Mesh, join
from .palette import GUNMETAL, STEEL, WALNUT
from .shapes import block, loft, rectangle, rod, section
from .space import Vec, at

MUZZLE = Vec(0, 0.085, 0.64)
FORE_GRIP = at(0.005, 0.035, 0.27, pitch=-20, yaw=-35, roll=-60)  # The left hand on the rifle.
GUN_HANDLE = Vec(0.1, 1.2, 0.42)  # The mounted gun's left handle, from the gunner's feet.


def rifle_mesh() -> Mesh:
    magazine = [rectangle(Vec(0, y, z), 0.03, 0.07)
                for y, z in ((0.05, 0.12), (-0.03, 0.135), (-0.1, 0.175))]
    return join([
        loft([section(-0.26, 0.042, -0.02, 0.1), section(-0.06, 0.034, 0.05, 0.1)], WALNUT,
             caps=(True, False)),
        loft([section(-0.06, 0.048, 0.04, 0.118), section(0.19, 0.048, 0.04, 0.122)], GUNMETAL),
        loft([section(0.19, 0.056, 0.045, 0.118), section(0.41, 0.044, 0.06, 0.112)], WALNUT),
        loft([rectangle(Vec(0, 0.045, 0.012), 0.03, 0.045),
              rectangle(Vec(0, -0.06, -0.02), 0.032, 0.048)], WALNUT, caps=(False, True)),
        loft(magazine, STEEL, caps=(False, True)),
        rod(Vec(0, MUZZLE.y, 0.41), MUZZLE, 0.016, 4, GUNMETAL, caps=(False, True)),
        block(Vec(0, 0.09, 0.57), Vec(0.018, 0.055, 0.035), GUNMETAL, 0.01, caps=(False, True)),
        block(Vec(0, 0.115, 0.03), Vec(0.028, 0.03, 0.06), STEEL, 0.01, caps=(False, True)),
    ])
