"""The soldier's body and kit, modelled around the rig at rest."""

from .clips import soldier_clips
from .mesh import Binding, Corner, Mesh, join
from .palette import BRASS, INK, LEATHER, LIPS, Colour, Uniform
from .rig import FINGERS, HEEL, PHALANX, SIDES, TOE, Rig, joint_tree
from .scene import Node, Scene
from .shapes import OPEN, Ring, block, loft, oval, polygon, rectangle, rod, section
from .space import Vec, X, Y, Z, at
from .weapons import rifle_mesh

FACE_Z = 0.107  # The plane of the face.


def _barrel_ring(y: float, half_width: float, back: float, front: float, binding: Binding,
                 flat: float = 0.6) -> Ring:
    """A rectangle with its corners cut off; `flat` is the share of each side that is left."""
    middle, half_depth = (front + back) / 2, (front - back) / 2
    half = [(flat, 1.0), (1.0, 0.45), (1.0, -0.45), (flat, -1.0)]
    return [Corner(Vec(x * half_width, y, middle + z * half_depth), binding)
            for x, z in half + [(-x, z) for x, z in half[::-1]]]


def _torso(uniform: Uniform) -> Mesh:
    return loft([_barrel_ring(0.83, 0.15, -0.09, 0.08, ("pelvis",)),
                 _barrel_ring(0.97, 0.187, -0.125, 0.118, ("pelvis",)),
                 _barrel_ring(1.03, 0.175, -0.118, 0.118, ("pelvis", "spine")),
                 _barrel_ring(1.27, 0.205, -0.135, 0.15, ("chest",)),
                 _barrel_ring(1.44, 0.215, -0.12, 0.11, ("chest",)),
                 _barrel_ring(1.485, 0.105, -0.095, 0.105, ("chest",)),
                 _barrel_ring(1.55, 0.075, -0.075, 0.07, ("neck", "head"))],
                [uniform.cloth, LEATHER, uniform.vest, uniform.vest, uniform.cloth, uniform.badge],
                caps=(True, False))


def _patch(x: float, y: float, width: float, height: float, colour: Colour,
           slant: float = 0.0, z: float = FACE_Z + 0.003) -> Mesh:
    """A rectangle just proud of a surface that faces forwards."""
    outline = ((-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5))
    return polygon([Vec(x + a * width, y + b * height + a * slant, z) for a, b in outline],
                   colour, Z)


def _head(uniform: Uniform) -> Mesh:
    skull = loft([_barrel_ring(1.515, 0.06, -0.02, FACE_Z - 0.006, ()),
                  _barrel_ring(1.565, 0.092, -0.08, FACE_Z, ()),
                  _barrel_ring(1.69, 0.1, -0.1, FACE_Z, (), flat=0.72)],
                 uniform.skin, caps=(True, False))
    nose = loft([[Corner(Vec(x, y, FACE_Z)) for x, y in ((-0.02, 1.592), (0.02, 1.592), (0, 1.65))],
                 [Corner(Vec(0, 1.598, FACE_Z + 0.03))]], uniform.skin * 0.88, OPEN)
    features = [_patch(0, 1.568, 0.046, 0.009, LIPS)]
    for sign in SIDES.values():
        features += [_patch(sign * 0.04, 1.632, 0.019, 0.024, INK),
                     _patch(sign * 0.041, 1.657, 0.042, 0.011, LEATHER, slant=sign * 0.008)]
        strap = ((0.102, 1.68, 0.02), (0.102, 1.68, 0.04), (0.095, 1.56, 0.055),
                 (0.095, 1.56, 0.035))
        features.append(polygon([Vec(sign * x, y, z) for x, y, z in strap], LEATHER, X * sign))
    shell = [oval(Y * y, radius, radius * 1.12, 8)
             for y, radius in ((0, 0.154), (0.03, 0.138), (0.058, 0.135), (0.118, 0.102))]
    helmet = loft([*shell, [Corner(Y * 0.15)]],
                  [uniform.helmet * 0.8, uniform.badge, uniform.helmet, uniform.helmet])
    return join([skull, nose, *features, helmet.moved(at(0, 1.655, 0, pitch=-11))]).bound("head")


def _kit(uniform: Uniform) -> Mesh:
    pack = loft([rectangle(Vec(0, 1.1, -0.16), 0.25, 0.1),
                 rectangle(Vec(0, 1.16, -0.18), 0.29, 0.15),
                 rectangle(Vec(0, 1.3, -0.18), 0.29, 0.15),
                 rectangle(Vec(0, 1.39, -0.165), 0.27, 0.12)],
                [uniform.kit, uniform.kit, uniform.kit * 0.7])
    bedroll = rod(Vec(-0.18, 1.43, -0.17), Vec(0.18, 1.43, -0.17), 0.06, 6, uniform.badge * 0.8)
    pouches = [block(Vec(), Vec(0.078, 0.125, 0.05), uniform.kit, -0.008)
               .moved(at(x, 1.1, 0.14, pitch=7)).bound("spine", "chest", "chest", "chest")
               for x in (-0.062, 0.062)]
    canteen = loft([oval(Vec(0.165, y, -0.1), radius, radius, 5)
                    for y, radius in ((0.87, 0.055), (1.0, 0.048))], uniform.kit)
    buckle = _patch(0, 0.998, 0.055, 0.042, BRASS, z=0.123)
    return join([(pack + bedroll).bound("chest"), *pouches, (canteen + buckle).bound("pelvis")])


def _arm(uniform: Uniform, side: str) -> Mesh:
    upper, lower = f"upper_arm_{side}", f"forearm_{side}"
    rings = [(0.2, 1.47, 0.045, (upper, "chest")), (0.228, 1.39, 0.082, (upper,)),
             (0.245, 1.29, 0.072, (upper,)), (0.275, 1.13, 0.063, (upper, lower)),
             (0.3, 1.0, 0.06, (lower,)), (0.321, 0.87, 0.036, (lower,))]
    return loft([oval(Vec(SIDES[side] * x, y, 0), radius, radius, 6, binding)
                 for x, y, radius, binding in rings],
                [uniform.cloth, uniform.badge, uniform.cloth, uniform.cloth, uniform.skin],
                caps=(True, False))


def _fingers(rig: Rig, side: str) -> Mesh:
    fingers = []
    for finger in FINGERS:
        joints = [f"{finger}_{index}_{side}" for index in (1, 2, 3)]
        chain = [f"hand_{side}", *joints, joints[-1]]
        knuckle = rig[joints[0]].rest.position
        fingers.append(loft([rectangle(knuckle - Y * (PHALANX * index), 0.02, 0.02, pair)
                             for index, pair in enumerate(zip(chain, chain[1:]))], LEATHER))
    return join(fingers)


def _hand(rig: Rig, side: str) -> Mesh:
    """A gloved fist, or a palm and fingers where the rig has them."""
    sign, joint = SIDES[side], f"hand_{side}"
    wrist = rectangle(Vec(sign * 0.32, 0.895, 0), 0.052, 0.064)
    if f"thumb_1_{side}" in rig:
        palm = loft([wrist, rectangle(Vec(sign * 0.32, 0.8, 0), 0.03, 0.094)], LEATHER)
        return palm.bound(joint) + _fingers(rig, side)
    return loft([wrist, rectangle(Vec(sign * 0.313, 0.82, 0.004), 0.076, 0.1),
                 rectangle(Vec(sign * 0.305, 0.765, 0), 0.058, 0.08)], LEATHER).bound(joint)


def _leg(rig: Rig, uniform: Uniform, side: str) -> Mesh:
    sign = SIDES[side]
    thigh, shin, foot = (f"{part}_{side}" for part in ("thigh", "shin", "foot"))
    rings = [(0.088, 0.95, 0.095, ("pelvis",)), (0.106, 0.77, 0.112, (thigh,)),
             (0.11, 0.56, 0.086, (thigh, thigh, thigh, shin)),
             (0.111, 0.46, 0.082, (thigh, shin, shin, shin)),
             (0.116, 0.29, 0.083, (shin,)), (0.116, 0.255, 0.062, (shin,)),
             (0.12, 0.08, 0.056, (shin, foot))]
    leg = loft([oval(Vec(sign * x, y, 0), radius * 0.92, radius * 1.1, 6, binding)
                for x, y, radius, binding in rings],
               [uniform.cloth, uniform.cloth, uniform.vest, uniform.cloth, uniform.cloth * 0.7,
                uniform.boots], OPEN)
    toes = f"toes_{side}" if f"toes_{side}" in rig else foot
    boot = loft([section(HEEL.z, 0.09, 0, 0.11, (foot,)), section(0.04, 0.112, 0, 0.135, (foot,)),
                 section(0.12, 0.118, 0, 0.08, (foot,)), section(TOE.z, 0.08, 0, 0.055, (toes,))],
                uniform.boots)
    return leg + boot.moved(at(sign * 0.12))


def soldier(rig: Rig, uniform: Uniform, armed: bool) -> Scene:
    """An armed soldier has the rifle in his mesh, so that he is one draw."""
    parts = [_torso(uniform), _head(uniform), _kit(uniform)]
    for side in SIDES:
        parts += [_arm(uniform, side), _hand(rig, side), _leg(rig, uniform, side)]
    if armed:
        parts.append(rifle_mesh().moved(rig["grip"].rest).bound("grip"))
    return Scene([joint_tree(rig), Node("soldier", join(parts))],
                 {name: joint.rest for name, joint in rig.items()}, soldier_clips(rig))
