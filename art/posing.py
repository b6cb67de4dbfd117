"""Turns a stance (where the hands, feet and hips are) into joint transforms, by two-bone IK."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields

from .rig import ANKLE, GRIPS, Rig, local_rest
from .space import Quat, Transform, Vec, Z, at, facing


@dataclass(frozen=True)
class Stance:
    # In model space. A foot is placed by the point of its sole below the ankle.
    hips: Transform = at(0, 0.96, 0)
    left_foot: Transform = at(0.12, 0, 0)
    right_foot: Transform = at(-0.12, 0, 0)
    left_knee: Vec = Vec(0.1, 0.2, 1)  # The way that it bends.
    right_knee: Vec = Vec(-0.1, 0.2, 1)
    # Relative to the hips. A hand is placed by its grip joint.
    pelvis: Quat = Quat()
    chest: Quat = Quat()
    head: Quat = Quat()
    left_hand: Transform = at(0.3, -0.1, 0, pitch=90)
    right_hand: Transform = at(-0.3, -0.1, 0, pitch=90)
    left_elbow: Vec = Vec(0.6, -1, -0.3)
    right_elbow: Vec = Vec(-0.8, -0.7, -0.5)

    def mix(self, other: Stance, amount: float) -> Stance:
        names = [field.name for field in fields(self)]
        return Stance(*(getattr(self, name).mix(getattr(other, name), amount) for name in names))


class _Pose:
    """Joint transforms under construction, in model space. Parents are set before children."""

    def __init__(self, rig: Rig, hips: Transform) -> None:
        self.rig = rig
        self.world = {"hips": hips}

    def carried(self, name: str) -> Transform:
        """Where a joint is when it merely follows its parent."""
        return self.world[self.rig[name].parent or name] * local_rest(self.rig, name)

    def orient(self, name: str, rotation: Quat) -> None:
        self.world[name] = Transform(self.carried(name).position, rotation)

    def reach(self, limb: list[str], target: Transform, bend: Vec, rest_bend: Vec) -> None:
        """Bends a limb of three joints towards `bend`, so that the last one lands on `target`."""
        rest = [self.rig[name].rest.position for name in limb]
        rest_bones = (rest[1] - rest[0], rest[2] - rest[1])
        upper, lower = (bone.length() for bone in rest_bones)
        span = target.position - self.carried(limb[0]).position
        distance = min(span.length(), (upper + lower) * 0.9995)
        along = span.unit()
        hinge = along.cross(bend).unit()
        foot = (upper * upper - lower * lower + distance * distance) / (2 * distance)
        middle = along * foot + hinge.cross(along) * math.sqrt(upper * upper - foot * foot)
        for name, bone, rest_bone in zip(limb, (middle, along * distance - middle), rest_bones):
            self.orient(name, facing(bone, hinge)
                        * facing(rest_bone, rest_bone.cross(rest_bend)).inverse())
        self.orient(limb[2], target.rotation)

    def local(self, name: str) -> Transform:
        if name not in self.world:
            return local_rest(self.rig, name)
        parent = self.rig[name].parent
        return self.world[parent].inverse() * self.world[name] if parent else self.world[name]


def solve(rig: Rig, stance: Stance) -> dict[str, Transform]:
    """Every joint's transform relative to its parent. A limb too short for its target points."""
    pose = _Pose(rig, stance.hips)
    for name, rotation in (("pelvis", stance.pelvis), ("spine", Quat().mix(stance.chest, 0.65)),
                           ("chest", stance.chest), ("neck", stance.chest.mix(stance.head, 0.5)),
                           ("head", stance.head)):
        pose.orient(name, stance.hips.rotation * rotation)
    for side, hand, elbow, foot, knee in (
            ("l", stance.left_hand, stance.left_elbow, stance.left_foot, stance.left_knee),
            ("r", stance.right_hand, stance.right_elbow, stance.right_foot, stance.right_knee)):
        wrist = stance.hips * hand * local_rest(rig, GRIPS[side]).inverse()
        pose.reach([f"{part}_{side}" for part in ("upper_arm", "forearm", "hand")],
                   wrist, stance.hips.rotation.rotate(elbow), Z * -1)
        pose.reach([f"{part}_{side}" for part in ("thigh", "shin", "foot")],
                   foot * Transform(ANKLE), knee, Z)
    return {name: pose.local(name) for name in rig}
