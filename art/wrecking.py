"""The sounds of the wrecking game."""

from collections.abc import Callable

from .jeep import engine
from .synthesis import Signal, band_pass, low_pass, mix, noise, overdriven, struck, tone
from .towers import fanfare


def crash() -> Signal:
    return overdriven(mix((0, 2, struck(low_pass(noise(0.35, 7), 1800, 200), 0.06)),
                          (0, 1, struck(tone(0.25, 130, 55), 0.05)),
                          (0.05, 0.7, struck(band_pass(noise(0.3, 8), 2400, 900, 2), 0.08))), 1.4)


SOUNDS: list[Callable[[], Signal]] = [crash, engine, fanfare]
