"""The soldier's skeleton, at rest: standing straight, arms hanging a little away from the body.

The legs hang from `pelvis` and the body from `spine`, both under `hips`. Gaits swing the pelvis
and only shift the hips, so a clip layered from `spine` aims the same way over any of them.
"""

from dataclasses import dataclass

from .scene import Node
from .space import Transform, Vec, at

SIDES = {"l": 1, "r": -1}  # The suffix of a joint's name, and the sign of its X.
GRIPS = {"l": "off_grip", "r": "grip"}
FINGERS = {"thumb": 0.05, "index": 0.033, "middle": 0.011, "ring": -0.011, "little": -0.033}
PHALANX = 0.028

# The ends of the sole, from the point of the ground below the ankle.
HEEL, TOE = Vec(0, 0, -0.08), Vec(0, 0, 0.2)
ANKLE = Vec(0, 0.1, 0)


@dataclass(frozen=True)
class Joint:
    parent: str | None
    rest: Transform  # In model space.


Rig = dict[str, Joint]  # Parents come before their children.


def soldier_rig() -> Rig:
    rig = {"hips": Joint(None, at(0, 0.96, 0)),
           "pelvis": Joint("hips", at(0, 0.96, 0)),
           "spine": Joint("hips", at(0, 1.02, 0)),
           "chest": Joint("spine", at(0, 1.2, 0)),
           "neck": Joint("chest", at(0, 1.47, 0)),
           "head": Joint("neck", at(0, 1.54, 0.01))}
    for side, sign in SIDES.items():
        rig |= {f"upper_arm_{side}": Joint("chest", at(sign * 0.215, 1.41, 0)),
                f"forearm_{side}": Joint(f"upper_arm_{side}", at(sign * 0.275, 1.13, 0)),
                f"hand_{side}": Joint(f"forearm_{side}", at(sign * 0.32, 0.88, 0)),
                GRIPS[side]: Joint(f"hand_{side}", at(sign * 0.31, 0.81, 0, pitch=90)),
                f"thigh_{side}": Joint("pelvis", at(sign * 0.1, 0.92, 0)),
                f"shin_{side}": Joint(f"thigh_{side}", at(sign * 0.11, 0.51, 0)),
                f"foot_{side}": Joint(f"shin_{side}", at(sign * 0.12, ANKLE.y, 0))}
    return rig


def detailed_rig() -> Rig:
    """Adds three joints to each finger and one to each foot."""
    rig = soldier_rig()
    for side, sign in SIDES.items():
        for finger, z in FINGERS.items():
            parent, knuckle = f"hand_{side}", 0.85 if finger == "thumb" else 0.8
            for index in range(3):
                name = f"{finger}_{index + 1}_{side}"
                rig[name] = Joint(parent, at(sign * 0.32, knuckle - index * PHALANX, z))
                parent = name
        rig[f"toes_{side}"] = Joint(f"foot_{side}", at(sign * 0.12, 0.02, 0.12))
    return rig


def local_rest(rig: Rig, name: str) -> Transform:
    joint = rig[name]
    return rig[joint.parent].rest.inverse() * joint.rest if joint.parent else joint.rest


def joint_tree(rig: Rig, name: str = "hips") -> Node:
    children = [joint_tree(rig, child) for child, joint in rig.items() if joint.parent == name]
    return Node(name, transform=local_rest(rig, name), children=children)
