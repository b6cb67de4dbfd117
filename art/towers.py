"""The tower defence's towers, attackers, gate, shots and sounds. All but the shots face +Z."""

from collections.abc import Callable

from .mesh import Mesh, join
from .palette import (BRASS, CANVAS, DANGER, GUNMETAL, INK, LEATHER, PLANKS, STEEL, STONE, TIMBER,
                      WARNING, Colour, srgb)
from .scene import Node, Scene
from .shapes import block, lathe, rod
from .space import Vec, Y, Z, at
from .synthesis import Signal, band_pass, low_pass, mix, noise, overdriven, struck, tone

BANNER = srgb(0x2F6FD0)
ICE = srgb(0x8FDCFF)
MASONRY = srgb(0xC9C3B6)
BONE = srgb(0xF0E8D2)


def ball(radius: float, colour: Colour) -> Mesh:
    profile = ((0.5, -0.87), (1, -0.3), (1, 0.3), (0.5, 0.87))
    return lathe([(width * radius, y * radius) for width, y in profile], 8, colour)


def crystal(radius: float, height: float) -> Mesh:
    return lathe([(radius * 0.15, -height * 0.4), (radius, 0), (0, height * 0.6)], 5,
                 [ICE * 0.6, ICE])


def spike(radius: float, height: float, colour: Colour) -> Mesh:
    return lathe([(radius, 0), (0, height)], 4, colour)


def battlements(radius: float, height: float, count: int) -> Mesh:
    merlon = block(Vec(0, height, radius), Vec(radius * 0.5, 0.26, 0.2), MASONRY)
    return join(merlon.moved(at(yaw=360 * index / count)) for index in range(count))


def _tower(base: Mesh, turret: Mesh, height: float) -> Scene:
    return Scene([Node("base", base), Node("turret", turret, at(0, height, 0))])


def archers() -> Scene:
    posts = join(rod(Vec(0.62 * x, 0.25, 0.62 * z), Vec(0.48 * x, 1.6, 0.48 * z), 0.1, 4, TIMBER)
                 for x in (-1, 1) for z in (-1, 1))
    base = (block(Vec(), Vec(1.6, 0.3, 1.6), STONE, 0.15) + posts
            + block(Y * 0.3, Vec(0.95, 1.2, 0.95), PLANKS * 0.7, 0.2)
            + block(Y * 1.45, Vec(1.45, 0.22, 1.45), BANNER)
            + block(Y * 1.67, Vec(1.3, 0.06, 1.3), PLANKS))
    bow = join(rod(Vec(0, 0.4, 0.5), Vec(0.75 * side, 0.4, 0.2), 0.07, 4, DANGER)
               + rod(Vec(0.75 * side, 0.4, 0.2), Vec(0, 0.42, -0.35), 0.025, 3, CANVAS)
               for side in (-1, 1))
    stock = (block(Y * 0.28, Vec(0.2, 0.16, 1.35), TIMBER)
             + lathe([(0.28, 0), (0.12, 0.3)], 6, STEEL))
    return _tower(base, bow + stock, 1.73)


def cannon() -> Scene:
    base = lathe([(0.92, 0), (0.74, 0.4), (0.7, 1.05), (0.9, 1.2), (0.9, 1.42)], 8,
                 [STONE, MASONRY, BANNER, MASONRY * 0.8]) + battlements(0.74, 1.42, 8)
    barrel = lathe([(0.2, -0.55), (0.34, -0.35), (0.25, 0.7), (0.31, 0.72), (0.31, 0.9)], 8,
                   [GUNMETAL, GUNMETAL, BRASS, BRASS]).moved(at(0, 0.5, 0, pitch=72))
    return _tower(base, barrel + block(Vec(), Vec(0.75, 0.4, 0.7), TIMBER, 0.1), 1.42)


def frost() -> Scene:
    base = lathe([(0.85, 0), (0.55, 0.35), (0.36, 1.2), (0.62, 1.45), (0.62, 1.55)], 6,
                 [STONE, CANVAS, BANNER, CANVAS])
    ring = join(crystal(0.14, 0.55).moved(at(yaw=120 * index) * at(0, -0.1, 0.62))
                for index in range(3))
    return _tower(base, crystal(0.4, 1.5) + ring, 2.2)


def shots() -> Scene:
    """They fly towards -Z."""
    arrow = (rod(Z * 0.45, Z * -0.35, 0.05, 4, CANVAS)
             + spike(0.12, 0.25, STEEL).moved(at(0, 0, -0.35, pitch=-90)))
    return Scene([Node("arrow", arrow), Node("ball", ball(0.24, INK)),
                  Node("shard", crystal(0.17, 0.7).moved(at(pitch=-90)))])


def gate() -> Scene:
    """Stands on the road, shut across X."""
    posts = join(block(Vec(1.15 * side, 0, 0), Vec(0.55, 2.1, 0.6), MASONRY, 0.08)
                 + spike(0.5, 0.55, BANNER).moved(at(1.15 * side, 2.1, 0)) for side in (-1, 1))
    doors = []
    for name, side in ("left", -1), ("right", 1):
        planks = join(block(Vec(-side * (0.15 + 0.3 * index), 0.05, 0),
                            Vec(0.28, 1.4 + 0.12 * index, 0.16),
                            PLANKS * (0.8 + 0.15 * (index % 2)))
                      for index in range(3))
        bands = join(block(Vec(-side * 0.45, y, 0), Vec(0.9, 0.14, 0.22), GUNMETAL)
                     for y in (0.35, 1.05))
        doors.append(Node(name, planks + bands, at(0.9 * side, 0, 0)))
    return Scene([Node("posts", posts), *doors])


def _attacker(skin: Colour, cloth: Colour, girth: float, horn: Mesh, weapon: Mesh) -> Scene:
    hip = 0.45
    leg = (block(Y * -hip, Vec(0.2, hip, 0.2), skin * 0.7)
           + block(Vec(0, -hip, 0.07), Vec(0.24, 0.13, 0.36), LEATHER))
    trunk = lathe([(girth, -0.08), (girth * 0.9, 0.15), (girth * 1.1, 0.45), (girth * 0.5, 0.62)],
                  6, [cloth, cloth * 0.7, skin])
    face = join(block(Vec(0.11 * side, 0.0, 0.25), Vec(0.1, 0.09, 0.08), WARNING)
                + horn.moved(at(0.2 * side, 0.08, 0, roll=-55 * side)) for side in (-1, 1))
    head = (ball(0.29, skin) + face).moved(at(0, 0.82, 0.08))
    arms = join(rod(Vec(girth * side, 0.48, 0), Vec((girth + 0.14) * side, 0.15, 0.22),
                    0.09, 4, skin)
                for side in (-1, 1))
    body = trunk + head + arms + weapon.moved(at(-girth - 0.14, 0.1, 0.22, pitch=35))
    return Scene([Node("body", body, at(0, hip, 0)), Node("left_leg", leg, at(0.16, hip, 0)),
                  Node("right_leg", leg, at(-0.16, hip, 0))])


def goblin() -> Scene:
    skin = srgb(0x58B82E)
    sword = block(Vec(), Vec(0.05, 0.75, 0.16), CANVAS, 0.03)
    return _attacker(skin, srgb(0x6B3A24), 0.28, spike(0.13, 0.38, skin), sword)


def imp() -> Scene:
    fork = rod(Y * -0.3, Y * 0.8, 0.04, 4, INK) + spike(0.12, 0.3, WARNING).moved(at(0, 0.8, 0))
    return _attacker(srgb(0xE8432E), INK, 0.22, spike(0.09, 0.42, INK), fork)


def ogre() -> Scene:
    club = lathe([(0.05, -0.1), (0.18, 0.7), (0.1, 0.85)], 6, TIMBER)
    return _attacker(srgb(0x8D6BC2), GUNMETAL, 0.42, spike(0.1, 0.3, BONE), club)


def _notes(*notes: tuple[float, float, float], harmonics: int = 1) -> Signal:
    """Each is (start, hertz, seconds)."""
    return mix(*((start, 1, struck(tone(seconds, hertz, hertz, harmonics), seconds / 2.5, 0.008))
                 for start, hertz, seconds in notes))


def twang() -> Signal:
    return mix((0, 1, struck(tone(0.12, 330, 190, 4), 0.03)),
               (0, 0.8, struck(band_pass(noise(0.12, 1), 3000, 1200, 2), 0.04, 0.01)))


def boom() -> Signal:
    return overdriven(mix((0, 2, struck(low_pass(noise(0.5, 2), 1500, 120), 0.11)),
                          (0, 1, struck(tone(0.4, 95, 38), 0.1))), 1.6)


def chime() -> Signal:
    return _notes((0, 1568, 0.25), (0.04, 2093, 0.25), (0.08, 2637, 0.3))


def coin() -> Signal:
    return _notes((0, 988, 0.08), (0.06, 1319, 0.25), harmonics=2)


def knock() -> Signal:
    return mix(*((start, 1, struck(tone(0.1, 260, 140, 2), 0.02)) for start in (0, 0.11)))


def horn() -> Signal:
    return low_pass(_notes((0, 110, 0.4), (0.3, 147, 0.8), harmonics=6), 1400, 700)


def fanfare() -> Signal:
    return _notes((0, 392, 0.2), (0.15, 523, 0.2), (0.3, 659, 0.2), (0.45, 784, 0.7), harmonics=3)


MODELS: list[Callable[[], Scene]] = [archers, cannon, frost, shots, gate, goblin, imp, ogre]
SOUNDS: list[Callable[[], Signal]] = [twang, boom, chime, coin, knock, horn, fanfare]
