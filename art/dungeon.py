"""The dungeon's knight and treasures. Its monsters and sounds are the tower defence's."""

from collections.abc import Callable

from . import towers
from .mesh import join
from .palette import BRASS, GUNMETAL, INK, LEATHER, srgb
from .scene import Node, Scene
from .shapes import block, lathe, rod
from .space import Vec, Y, at
from .synthesis import Signal

PLATE = srgb(0xD5DAE2)
CLOAK = srgb(0x2F6FD0)
GOLD = srgb(0xFFC83A)


def knight() -> Scene:
    hip = 0.6
    leg = (block(Y * -hip, Vec(0.2, hip, 0.2), GUNMETAL)
           + block(Vec(0, -hip, 0.06), Vec(0.24, 0.16, 0.36), LEATHER))
    trunk = lathe([(0.34, -0.15), (0.26, 0.15), (0.36, 0.5), (0.18, 0.68)], 8,
                  [CLOAK, PLATE, PLATE * 0.8])
    helmet = (lathe([(0.22, 0), (0.24, 0.3), (0.12, 0.44)], 8, PLATE)
              + block(Vec(0, 0.17, 0.2), Vec(0.3, 0.07, 0.1), INK)
              + block(Vec(0, 0.4, -0.08), Vec(0.08, 0.2, 0.42), srgb(0xE8432E)))
    arms = join(rod(Vec(0.34 * side, 0.52, 0), Vec(0.46 * side, 0.2, 0.25), 0.1, 5, PLATE)
                for side in (-1, 1))
    hammer = (rod(Y * -0.15, Y * 1.0, 0.04, 5, LEATHER)
              + block(Y * 0.85, Vec(0.5, 0.26, 0.26), BRASS))
    cloak = block(Vec(0, -0.3, -0.33), Vec(0.7, 0.9, 0.1), CLOAK, 0.04)
    body = (trunk + arms + cloak + helmet.moved(at(0, 0.66, 0))
            + hammer.moved(at(-0.46, 0.2, 0.25, pitch=55)))
    return Scene([Node("body", body, at(0, hip, 0)), Node("left_leg", leg, at(0.15, hip, 0)),
                  Node("right_leg", leg, at(-0.15, hip, 0))])


def treasures() -> Scene:
    coins = join(lathe([(0.14, 0), (0.14, height)], 8, GOLD).moved(at(x, 0, z))
                 for x, z, height in ((0, 0.14, 0.3), (-0.17, -0.1, 0.18), (0.17, -0.1, 0.1)))
    flask = lathe([(0.12, 0), (0.24, 0.2), (0.08, 0.42), (0.08, 0.54), (0.11, 0.6)], 8,
                  [srgb(0xFF3050), srgb(0xFF5070), PLATE, LEATHER])
    relic = (lathe([(0.26, 0), (0.08, 0.14), (0.22, 0.32)], 6, GOLD)
             + towers.crystal(0.22, 0.7).moved(at(0, 0.6, 0)))
    return Scene([Node("coins", coins), Node("potion", flask), Node("relic", relic)])


MODELS: list[Callable[[], Scene]] = [knight, treasures, towers.goblin, towers.ogre]
SOUNDS: list[Callable[[], Signal]] = [towers.knock, towers.boom, towers.coin]
