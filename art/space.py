"""Vectors, rotations and rigid transforms. Metres and degrees; +Y is up, +Z ahead, +X left."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Vec:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: Vec) -> Vec:
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> Vec:
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec) -> Vec:
        return Vec(self.y * other.z - self.z * other.y,
                   self.z * other.x - self.x * other.z,
                   self.x * other.y - self.y * other.x)

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def unit(self) -> Vec:
        return self * (1 / self.length())

    def mix(self, other: Vec, amount: float) -> Vec:
        return self + (other - self) * amount


X, Y, Z = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


def centre(points: Sequence[Vec]) -> Vec:
    return sum(points, Vec()) * (1 / len(points))


@dataclass(frozen=True, slots=True)
class Quat:
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z, self.w))

    def __mul__(self, other: Quat) -> Quat:
        a, b = Vec(self.x, self.y, self.z), Vec(other.x, other.y, other.z)
        x, y, z = b * self.w + a * other.w + a.cross(b)
        return Quat(x, y, z, self.w * other.w - a.dot(b))

    def inverse(self) -> Quat:
        return Quat(-self.x, -self.y, -self.z, self.w)

    def rotate(self, point: Vec) -> Vec:
        axis = Vec(self.x, self.y, self.z)
        twice = axis.cross(point) * 2
        return point + twice * self.w + axis.cross(twice)

    def nearest_to(self, other: Quat) -> Quat:
        """The same rotation, with the sign that makes the way to `other` the short one."""
        if sum(a * b for a, b in zip(self, other)) < 0:
            return Quat(*(-value for value in self))
        return self

    def mix(self, other: Quat, amount: float) -> Quat:
        return _normalised([a + (b - a) * amount for a, b in zip(self, other.nearest_to(self))])


def _normalised(values: Sequence[float]) -> Quat:
    length = math.sqrt(sum(value * value for value in values))
    return Quat(*(value / length for value in values))


def about(axis: Vec, degrees: float) -> Quat:
    half = math.radians(degrees) / 2
    x, y, z = axis * math.sin(half)
    return Quat(x, y, z, math.cos(half))


def turn(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Quat:
    """Positive pitch dips the nose, yaw turns it left, and roll leans to the right."""
    return about(Y, yaw) * about(X, pitch) * about(Z, roll)


def facing(ahead: Vec, up: Vec = Y) -> Quat:
    """The rotation that takes +Z to `ahead`, and +Y as near to `up` as it can."""
    z = ahead.unit()
    x = up.cross(z).unit()
    y = z.cross(x)
    # Each row is the answer times one of its own components; the longest loses least precision.
    rows = [(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y),
            (x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z),
            (z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x),
            (y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z)]
    return _normalised(rows[max(range(4), key=lambda index: round(rows[index][index], 6))])


@dataclass(frozen=True, slots=True)
class Transform:
    position: Vec = Vec()
    rotation: Quat = Quat()

    def __mul__(self, child: Transform) -> Transform:
        return Transform(self.apply(child.position), self.rotation * child.rotation)

    def apply(self, point: Vec) -> Vec:
        return self.position + self.rotation.rotate(point)

    def inverse(self) -> Transform:
        back = self.rotation.inverse()
        return Transform(back.rotate(self.position) * -1, back)

    def mix(self, other: Transform, amount: float) -> Transform:
        return Transform(self.position.mix(other.position, amount),
                         self.rotation.mix(other.rotation, amount))


def at(x: float = 0, y: float = 0, z: float = 0, *,
       pitch: float = 0, yaw: float = 0, roll: float = 0) -> Transform:
    return Transform(Vec(x, y, z), turn(pitch, yaw, roll))


def ease(amount: float) -> float:
    """Rises from 0 to 1 with no speed at either end, and stays there outside that range."""
    amount = min(max(amount, 0.0), 1.0)
    return amount * amount * (3 - 2 * amount)


def wave(turns: float) -> float:
    return math.sin(math.tau * turns)
