"""Skirmish's sounds. Each function's name is its file's."""

from collections.abc import Callable

from .synthesis import Signal, band_pass, low_pass, mix, noise, overdriven, struck, tone


def _thud(hertz: float, decay: float) -> Signal:
    return struck(tone(decay * 5, hertz, hertz * 0.35), decay)


def _click(hertz: float) -> Signal:
    """Metal on metal: a tick, and two partials that are no chord."""
    return mix((0, 1, struck(band_pass(noise(0.05, round(hertz)), hertz, hertz, 1.5), 0.008)),
               (0, 0.25, struck(tone(0.08, hertz * 1.1, hertz * 1.1), 0.014)),
               (0, 0.15, struck(tone(0.08, hertz * 1.73, hertz * 1.73), 0.01)))


def _scrape(seconds: float, start_hertz: float, end_hertz: float) -> Signal:
    swept = band_pass(noise(seconds, round(start_hertz)), start_hertz, end_hertz, 2)
    return struck(swept, seconds / 2, attack=seconds / 2)


def _shot(seconds: float, hertz: float, body: float) -> Signal:
    """A crack, a blast that dulls, a thump in the chest, and the echo from the walls."""
    return overdriven(mix((0, 0.9, struck(noise(0.04, 1), 0.006)),
                          (0, 1.6, struck(low_pass(noise(0.25, 2), hertz * 30, 400), body)),
                          (0, 0.7, _thud(hertz, body)),
                          (0.03, 0.3, struck(low_pass(noise(seconds, 3), 1800, 300), 0.13, 0.02))),
                      1.8)


def rifle() -> Signal:
    return _shot(0.42, 190, 0.028)


def machine_gun() -> Signal:
    return mix((0, 1, _shot(0.45, 120, 0.042)), (0.06, 0.25, _click(1700)))


def impact() -> Signal:
    return mix((0, 1, struck(band_pass(noise(0.12, 4), 3200, 900, 0.9), 0.018)),
               (0, 0.35, _thud(320, 0.012)),
               (0.01, 0.06, struck(tone(0.2, 3400, 1700), 0.06, 0.01)))


def hit() -> Signal:
    return mix((0, 0.8, _thud(190, 0.035)),
               (0, 1.5, struck(low_pass(noise(0.12, 5), 2200, 300), 0.025)))


def explosion() -> Signal:
    debris = [(0.35 + 0.03 * index ** 1.5, 0.1 / (1 + index / 3), _click(700 + index * 370 % 900))
              for index in range(9)]
    return overdriven(mix((0, 0.7, struck(noise(0.1, 6), 0.02)),
                          (0, 1.8, struck(low_pass(noise(1.2, 7), 3000, 120), 0.22)),
                          (0, 0.8, _thud(90, 0.17)),
                          (0, 3.5, struck(band_pass(noise(1.8, 8), 140, 50, 0.8), 0.5, 0.05)),
                          *debris), 1.7)


def step() -> Signal:
    return mix((0, 0.5, _thud(130, 0.016)),
               (0, 1, struck(low_pass(noise(0.08, 9), 1400, 400), 0.02, 0.003)),
               (0.035, 0.35, struck(band_pass(noise(0.1, 10), 2400, 1500, 0.8), 0.025, 0.008)))


def reload() -> Signal:
    """The magazine comes out, the next goes in, and the bolt is worked."""
    return mix((0, 0.7, _click(2300)), (0.04, 0.6, _scrape(0.16, 1500, 900)),
               (0.46, 0.6, _scrape(0.1, 900, 1600)), (0.55, 1, _click(1400)),
               (0.55, 0.3, _thud(220, 0.015)), (0.8, 0.8, _scrape(0.1, 1800, 3000)),
               (0.89, 0.6, _click(2800)), (1.02, 1.1, _click(1900)))


def pickup() -> Signal:
    return mix((0, 0.8, _scrape(0.1, 800, 1800)), (0.06, 0.7, _click(1800)),
               (0.07, 0.25, struck(tone(0.15, 660, 660, 2), 0.05)),
               (0.14, 0.25, struck(tone(0.22, 990, 990, 2), 0.07)))


def throw() -> Signal:
    return mix((0, 0.25, _click(3300)), (0.04, 2, _scrape(0.32, 350, 1500)))


def death() -> Signal:
    """A groan (a falling buzz through the formants of "uh"), then the body and its kit landing."""
    throat = mix((0, 1, tone(0.45, 165, 80, 24)), (0, 0.5, noise(0.45, 11)))
    voice = mix((0, 1, band_pass(throat, 680, 480, 5)), (0, 0.6, band_pass(throat, 1200, 950, 7)),
                (0, 0.3, band_pass(throat, 2500, 2400, 9)))
    return mix((0, 2, struck(voice, 0.25, 0.025)), (0.67, 0.6, hit()),
               (0.84, 0.45, _thud(120, 0.04)), (0.87, 0.2, _click(1500)))


def fire() -> Signal:
    """A rush with crackles in it. It loops: the ends dip only for a few milliseconds."""
    crackles = [(index * 0.377 % 1.4, 0.2 + index * 0.29 % 0.5,
                 struck(band_pass(noise(0.03, index), 1500 + index * 730 % 2500, 1500, 1), 0.004))
                for index in range(1, 24)]
    flame = mix((0, 1, band_pass(noise(1.5, 12), 260, 260, 0.7)),
                (0, 0.06, band_pass(noise(1.5, 13), 2800, 2800, 0.6)), *crackles)
    return [sample * min(1, index / 60, (len(flame) - 1 - index) / 60)
            for index, sample in enumerate(flame)]


def round_end() -> Signal:
    """A bugle call up a major chord: (start, seconds, hertz) for each note."""
    call = ((0, 0.17, 392.0), (0.18, 0.17, 523.25), (0.36, 0.17, 659.25), (0.54, 1.1, 784.0),
            (0.54, 1.1, 523.25), (0.54, 1.1, 261.63))
    return mix(*((start, 1, struck(low_pass(tone(seconds, hertz, hertz, 8), 3500, 1400), 0.6, 0.02))
                 for start, seconds, hertz in call))


# Each sound with its peak level, which balances them when all are played at the same gain.
SOUNDS: dict[Callable[[], Signal], float] = {
    rifle: 0.8, machine_gun: 0.9, impact: 0.5, hit: 0.7, explosion: 0.95, step: 0.3, reload: 0.5,
    pickup: 0.5, throw: 0.4, death: 0.6, fire: 0.5, round_end: 0.6}
