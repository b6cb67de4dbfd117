"""Moves the feet and hips through a stride, in place: a planted foot keeps the ground's speed."""

import math
from dataclasses import dataclass, replace

from .posing import Stance
from .rig import HEEL, TOE
from .space import Transform, Vec, at, ease, turn, wave


def rolled_foot(place: Transform, pitch: float) -> Transform:
    """A foot that has rolled from flat at `place` onto its toe, or (below 0) onto its heel."""
    pivot = TOE if pitch > 0 else HEEL
    return place * Transform(pivot, turn(pitch)) * Transform(pivot * -1)


@dataclass(frozen=True)
class Gait:
    speed: float  # Metres a second.
    duration: float  # Seconds for two steps. The left foot lands at 0.
    contact: float  # The share of that time that a foot is planted.
    reach: float  # How far ahead of the hips a foot lands.
    track: float  # How far from the centre line.
    lift: float  # How high a foot swings.
    landing_pitch: float
    leaving_pitch: float
    hips_height: float
    bounce: float  # How far the hips rise over a planted foot; a runner's sink instead.

    def foot(self, phase: float, sign: int) -> Transform:
        stride = self.speed * self.duration
        phase %= 1
        if phase <= self.contact:
            done = phase / self.contact
            pitch = (self.landing_pitch * (1 - ease(done / 0.25))
                     + self.leaving_pitch * max(0, (done - 0.5) / 0.5) ** 2)
            return rolled_foot(at(sign * self.track, 0, self.reach - stride * phase), pitch)
        done = (phase - self.contact) / (1 - self.contact)
        # The foot leaves and meets the ground at the ground's speed, so that it never skids.
        follow_through = done * (1 - done) ** 5 - done ** 5 * (1 - done)
        z = (self.reach - stride * self.contact * (1 - ease(done))
             - stride * (1 - self.contact) * follow_through)
        height = self.lift * math.sin(math.pi * done ** 0.8)
        pitch = (self.leaving_pitch + (self.landing_pitch - self.leaving_pitch) * ease(done)
                 + 120 * height * (1 - done))
        return rolled_foot(at(sign * self.track, height, z), pitch)

    def stride(self, stance: Stance, phase: float) -> Stance:
        """`stance`, with its lower body at `phase` (0 to 1) of the cycle."""
        over_left_foot = phase - self.contact / 2 + 0.25
        height = self.hips_height + self.bounce * wave(2 * over_left_foot - 0.25)
        return replace(stance, hips=Transform(Vec(0.015 * wave(over_left_foot), height, 0)),
                       pelvis=stance.pelvis * turn(0, -7 * wave(phase + 0.25), 2 * wave(phase)),
                       left_foot=self.foot(phase, 1), right_foot=self.foot(phase + 0.5, -1))


WALK = Gait(speed=1.5, duration=0.9, contact=0.5625, reach=0.31, track=0.1, lift=0.07,
            landing_pitch=-16, leaving_pitch=38, hips_height=0.924, bounce=0.02)
RUN = Gait(speed=4.5, duration=0.64, contact=0.28125, reach=0.29, track=0.085, lift=0.27,
           landing_pitch=-8, leaving_pitch=48, hips_height=0.9, bounce=-0.03)
CROUCH_WALK = Gait(speed=1.0, duration=0.9, contact=0.625, reach=0.35, track=0.15, lift=0.06,
                   landing_pitch=-10, leaving_pitch=34, hips_height=0.6, bounce=0.01)
