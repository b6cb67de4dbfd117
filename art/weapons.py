"""What shoots or explodes. Guns fire along +Z; a hand weapon's origin is inside the fist."""

from .mesh import Mesh, join
from .palette import BRASS, DANGER, GUNMETAL, INK, OLIVE, STEEL, WALNUT, WARNING
from .scene import Node, Scene
from .shapes import CAPPED, OPEN, block, lathe, loft, polygon, rectangle, rod, section
from .space import Transform, Vec, Y, Z, at

MUZZLE = Vec(0, 0.085, 0.64)
FORE_GRIP = at(0.005, 0.035, 0.27, pitch=-20, yaw=-35, roll=-60)  # The left hand on the rifle.
GUN_HANDLE = Vec(0.1, 1.2, 0.42)  # The mounted gun's left handle, from the gunner's feet.
GUN_SEAT = Vec(0, 0, -0.9)
GUN_PIVOT = Vec(0, 1.25, 0)


def rifle_mesh() -> Mesh:
    magazine = [rectangle(Vec(0, y, z), 0.03, 0.07)
                for y, z in ((0.05, 0.12), (-0.03, 0.135), (-0.1, 0.175))]
    return join([
        loft([section(-0.26, 0.042, -0.02, 0.1), section(-0.06, 0.034, 0.05, 0.1)], WALNUT,
             caps=(True, False)),
        loft([section(-0.06, 0.048, 0.04, 0.118), section(0.19, 0.048, 0.04, 0.122)], GUNMETAL),
        loft([section(0.19, 0.056, 0.045, 0.118), section(0.41, 0.044, 0.06, 0.112)], WALNUT),
        loft([rectangle(Vec(0, 0.045, 0.012), 0.03, 0.045),
              rectangle(Vec(0, -0.06, -0.02), 0.032, 0.048)], WALNUT, caps=CAPPED),
        loft(magazine, STEEL, caps=CAPPED),
        rod(Vec(0, MUZZLE.y, 0.41), MUZZLE, 0.016, 4, GUNMETAL, caps=CAPPED),
        block(Vec(0, 0.09, 0.57), Vec(0.018, 0.055, 0.035), GUNMETAL, 0.01, caps=CAPPED),
        block(Vec(0, 0.115, 0.03), Vec(0.028, 0.03, 0.06), STEEL, 0.01, caps=CAPPED),
    ])


def rifle() -> Scene:
    return Scene([Node("rifle", rifle_mesh(), children=[Node("muzzle", None, Transform(MUZZLE))])])


def grenade() -> Scene:
    """Larger than life, so that a player sees it coming."""
    body = lathe([(0.025, -0.065), (0.052, -0.03), (0.052, 0.02), (0.044, 0.038), (0.02, 0.06),
                  (0.018, 0.09)], 6, [OLIVE, OLIVE, WARNING, OLIVE, STEEL])
    lever = loft([rectangle(Vec(0, y, z), 0.018, 0.01)
                  for y, z in ((-0.025, -0.058), (0.045, -0.052), (0.088, -0.018))], STEEL)
    pin = rod(Vec(0.015, 0.072, 0), Vec(0.028, 0.072, 0), 0.015, 5, BRASS)
    return Scene([Node("grenade", body + lever + pin)])


def barrel() -> Scene:
    hoop = DANGER * 0.55
    drum = lathe([(0.32, 0), (0.3, 0.04), (0.3, 0.27), (0.325, 0.3), (0.3, 0.33), (0.3, 0.6),
                  (0.325, 0.63), (0.3, 0.66), (0.3, 0.87), (0.32, 0.92), (0.29, 0.92),
                  (0.28, 0.89)], 8,
                 [hoop, DANGER, hoop, hoop, WARNING, hoop, hoop, DANGER, hoop, hoop, DANGER])
    flame = polygon([Vec(x, y, 0.281) for x, y in ((0, 0.37), (0.065, 0.43), (0.012, 0.57),
                                                   (-0.06, 0.44))], INK, Z)
    bung = lathe([(0.04, 0.89), (0.04, 0.915)], 5, STEEL, CAPPED).moved(at(0.15, 0, 0.05))
    return Scene([Node("barrel", join([drum, bung, *(flame.moved(at(yaw=90 * side))
                                                     for side in range(4))]))])


def _machine_gun(muzzle: Vec) -> Mesh:
    """About the pivot, which lies on the bore."""
    handle = GUN_SEAT + GUN_HANDLE - GUN_PIVOT
    jacket = lathe([(0.062, 0.16), (0.062, 0.6), (0.024, 0.64), (0.024, 0.9), (0.042, 0.92),
                    (0.042, muzzle.z)], 6, [STEEL, STEEL, GUNMETAL, GUNMETAL, GUNMETAL])
    parts = [loft([section(handle.z + 0.04, 0.12, -0.11, 0.05), section(-0.3, 0.13, -0.11, 0.075),
                   section(0.17, 0.13, -0.08, 0.075)], GUNMETAL),
             jacket.moved(at(pitch=90)),
             block(Vec(0.2, -0.19, -0.05), Vec(0.2, 0.19, 0.12), OLIVE),
             block(Vec(0.13, 0, -0.05), Vec(0.16, 0.025, 0.08), BRASS, caps=CAPPED),
             block(Vec(0, 0.05, 0.56), Vec(0.02, 0.07, 0.04), GUNMETAL, 0.012, CAPPED),
             block(Vec(0, 0.07, -0.26), Vec(0.05, 0.05, 0.025), STEEL, 0.01, CAPPED)]
    for x in (-handle.x, handle.x):
        middle = Vec(x, handle.y, handle.z)
        parts.append(rod(middle - Y * 0.075, middle + Y * 0.075, 0.02, 5, WALNUT))
        parts += [rod(middle + Y * y, Vec(x * 0.4, handle.y + y * 0.7, handle.z + 0.08), 0.014, 4,
                      STEEL, OPEN) for y in (-0.065, 0.065)]
    return join(parts)


def mounted_gun() -> Scene:
    foot = Vec(0, 0, 0.5)
    leg = (rod(Y * 0.85, foot + Y * 0.02, 0.03, 4, OLIVE, OPEN)
           + rod(Y * 0.45, foot.mix(Y * 0.85, 0.35), 0.016, 4, GUNMETAL, OPEN)
           + block(foot, Vec(0.12, 0.045, 0.14), GUNMETAL, 0.04, CAPPED))
    column = lathe([(0.035, 0.42), (0.035, 0.78), (0.08, 0.8), (0.08, 0.92)], 6, OLIVE)
    tripod = join([column, *(leg.moved(at(yaw=120 * index)) for index in range(3))])
    cradle = join([lathe([(0.05, 0.92), (0.045, 1.06), (0.1, 1.11)], 6, STEEL, CAPPED),
                   *(block(Vec(x, 1.09, 0), Vec(0.03, 0.2, 0.11), OLIVE, 0.012)
                     for x in (-0.078, 0.078))])
    muzzle = Z * 1.0
    pitch = Node("pitch", None, Transform(GUN_PIVOT),
                 [Node("gun", _machine_gun(muzzle)), Node("muzzle", None, Transform(muzzle))])
    yaw = Node("yaw", children=[Node("cradle", cradle), pitch,
                                Node("seat", None, Transform(GUN_SEAT))])
    return Scene([Node("tripod", tripod, children=[yaw])])
