"""Every colour in the art. They are chosen in sRGB and kept linear, as glTF wants them."""

from dataclasses import dataclass

from .space import Vec

Colour = Vec


def srgb(code: int) -> Colour:
    channels = [(code >> shift & 255) / 255 for shift in (16, 8, 0)]
    return Colour(*(c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels))


@dataclass(frozen=True)
class Uniform:
    cloth: Colour
    vest: Colour
    helmet: Colour
    kit: Colour
    boots: Colour
    skin: Colour
    badge: Colour  # Scarf, helmet band, armbands and bedroll: it tells the teams apart at range.


GREEN_TEAM = Uniform(cloth=srgb(0x5B7546), vest=srgb(0x3B4F35), helmet=srgb(0x47603C),
                     kit=srgb(0x77794C), boots=srgb(0x35302C), skin=srgb(0xE0A982),
                     badge=srgb(0x3C8BDB))
TAN_TEAM = Uniform(cloth=srgb(0xD9BC85), vest=srgb(0x96703F), helmet=srgb(0xCFAE72),
                   kit=srgb(0x6F5235), boots=srgb(0x573A27), skin=srgb(0xC68A60),
                   badge=srgb(0xD2402F))

INK = srgb(0x24201F)
LIPS = srgb(0x8A4F3E)
LEATHER = srgb(0x4A3526)
BRASS = srgb(0xD1AE55)
GUNMETAL = srgb(0x3B4046)
STEEL = srgb(0x6C747C)
WALNUT = srgb(0x8A5530)

GRASS = srgb(0x7E9F52)
DRY_GRASS = srgb(0x9CAB5C)
DIRT = srgb(0xB39468)
PAVING = srgb(0xBDB09A)
STONE = srgb(0xA39C8E)
TIMBER = srgb(0x6A4A32)
PLANKS = srgb(0xAE8452)
BURLAP = srgb(0xC2AE80)
STRAW = srgb(0xD8B95E)
CANVAS = srgb(0xEDE3C8)
WATER = srgb(0x3F7585)
PINE = srgb(0x3F6B4A)
FAR_HILLS = srgb(0x7F9C94)
OLIVE = srgb(0x55603C)
DANGER = srgb(0xC23B29)
WARNING = srgb(0xF0C53C)


@dataclass(frozen=True)
class Quarter:
    """The colours of one team's half of the village, by which a player knows where he is."""
    plaster: Colour
    dado: Colour
    roof: Colour
    paint: Colour
    leaves: Colour
    flag: Colour


WEST = Quarter(plaster=srgb(0xECE5D3), dado=srgb(0xA9B2B0), roof=srgb(0x66788A),
               paint=srgb(0x4380B0), leaves=srgb(0x5E9144), flag=GREEN_TEAM.badge)
EAST = Quarter(plaster=srgb(0xEBCF9C), dado=srgb(0xBE8F62), roof=srgb(0xB85C3C),
               paint=srgb(0xA8402F), leaves=srgb(0xA9A440), flag=TAN_TEAM.badge)
