"""The soldier's clips. Each is a function from a phase, 0 to 1, to a stance."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from .gait import CROUCH_WALK, RUN, WALK, Gait, rolled_foot
from .posing import Stance, solve
from .rig import FINGERS, SIDES, Rig
from .scene import Clip
from .space import Transform, Vec, at, ease, turn, wave
from .weapons import FORE_GRIP, GUN_HANDLE

Motion = Callable[[float], Stance]


def holding(stance: Stance, rifle: Transform) -> Stance:
    """`stance` with both hands on a rifle, which is placed relative to the hips."""
    return replace(stance, right_hand=rifle, left_hand=rifle * FORE_GRIP)


STANDING = Stance(hips=at(0, 0.94, 0), pelvis=turn(0, -14),
                  left_foot=at(0.15, 0, 0.1, yaw=5), right_foot=at(-0.16, 0, -0.12, yaw=-28),
                  right_knee=Vec(-0.45, 0, 1))
READY = holding(replace(STANDING, chest=turn(3, -16)),
                at(-0.11, 0.22, 0.235, pitch=17, yaw=46))
AIMING = holding(replace(STANDING, chest=turn(7, -38), head=turn(7, -5, 9),
                         left_elbow=Vec(0.35, -1, 0), right_elbow=Vec(-1, -0.8, -0.2)),
                 at(-0.135, 0.435, 0.27))
MARCHING = holding(Stance(chest=turn(6, -12)), READY.right_hand)
CHARGING = holding(Stance(chest=turn(17, -10), head=turn(4), pelvis=turn(8)),
                   at(-0.12, 0.17, 0.3, pitch=-20, yaw=58))
SNEAKING = holding(Stance(chest=turn(49, -10), head=turn(8), pelvis=turn(18),
                          left_knee=Vec(0.25, 0.5, 1), right_knee=Vec(-0.25, 0.5, 1)),
                   at(-0.13, 0.13, 0.45, pitch=4, yaw=32))
KNEELING = replace(SNEAKING, hips=at(0, 0.37, -0.12), pelvis=turn(8, -14),
                   left_foot=at(0.19, 0, 0.2, yaw=8), left_knee=Vec(0.45, 1, 1),
                   right_foot=rolled_foot(at(-0.13, 0, -0.36, yaw=-10), 58),
                   right_knee=Vec(-0.3, 0, 1), left_elbow=Vec(1, -0.5, 0))
GUNNING = replace(STANDING, chest=turn(10), head=turn(2),
                  left_hand=STANDING.hips.inverse() * Transform(GUN_HANDLE),
                  right_hand=STANDING.hips.inverse() * Transform(replace(GUN_HANDLE,
                                                                         x=-GUN_HANDLE.x)),
                  left_elbow=Vec(0.7, -1, -0.3), right_elbow=Vec(-0.7, -1, -0.3))
SITTING = holding(Stance(hips=at(0, 0.56, 0), pelvis=turn(-20), chest=turn(-2, -8),
                         left_foot=at(0.16, 0, 0.48, yaw=8), right_foot=at(-0.16, 0, 0.45, yaw=-8),
                         left_knee=Vec(0.15, 1, 1), right_knee=Vec(-0.15, 1, 1)),
                  at(-0.12, 0.19, 0.25, pitch=-28, yaw=60))


def swayed(stance: Stance, sway: Transform) -> Stance:
    """Moves the chest and what the hands hold as one."""
    return replace(stance, chest=sway.rotation * stance.chest,
                   left_hand=sway * stance.left_hand, right_hand=sway * stance.right_hand)


def breathing(stance: Stance, phase: float) -> Stance:
    """The hands stay where they are, so that an aim holds."""
    return replace(stance, chest=stance.chest * turn(1.3 * wave(phase)))


def waiting(stance: Stance, phase: float) -> Stance:
    """Breathes, shifts the weight, and looks to each side."""
    breath = at(0, 0.004 * wave(2 * phase), 0, pitch=-1.2 * wave(2 * phase))
    glance = turn(0, 48 * (ease(0.5 + 0.8 * wave(phase)) - 0.5))
    return replace(swayed(stance, breath), head=glance * stance.head,
                   hips=at(0.012 * wave(phase), 0, 0) * stance.hips)


def striding(gait: Gait, stance: Stance, swing: float, phase: float) -> Stance:
    """The shoulders swing by `swing` degrees against the pelvis, and the rifle lags the bounce."""
    sway = at(0, 0.008 * wave(2 * phase + 0.3), 0,
              pitch=wave(2 * phase), yaw=swing * wave(phase + 0.25))
    nod = turn(wave(2 * phase - 0.1), wave(phase + 0.25))
    return gait.stride(replace(swayed(stance, sway), head=stance.head * nod), phase)


def keyed(keys: Sequence[tuple[float, Stance]], phase: float, smoothing: float = 1) -> Stance:
    """Passes through each (phase, stance); at full smoothing it comes to rest at each."""
    (start, first), (end, second) = next(pair for pair in zip(keys, keys[1:])
                                         if phase <= pair[1][0])
    amount = (phase - start) / (end - start)
    return first.mix(second, amount + (ease(amount) - amount) * smoothing)


def fire(phase: float) -> Stance:
    recoil = holding(replace(AIMING, chest=turn(4, -41), head=turn(4, -5, 9)),
                     AIMING.right_hand * at(0, 0.006, -0.045, pitch=-3))
    return keyed([(0, AIMING), (1 / 6, recoil), (1, AIMING)], phase)


def throw(phase: float) -> Stance:
    """Overarm with the left hand, so that the rifle can stay in the right."""
    def arm(hand: Transform, elbow: Vec, lean: float, twist: float) -> Stance:
        rifle = at(yaw=twist * 0.6) * at(-0.29, 0.12, 0.16, pitch=18, yaw=6)
        return replace(READY, left_hand=hand, left_elbow=elbow, right_hand=rifle,
                       chest=turn(lean, twist), head=turn(lean * 0.4 - 6))

    return keyed([(0, READY),
                  (0.15, arm(at(0.36, 0.42, 0.22, pitch=-50), Vec(0.6, -1, 0), 0, 10)),
                  (0.35, arm(at(0.33, 0.68, -0.38, pitch=-130), Vec(1, -0.5, 0), -10, 42)),
                  (0.5, arm(at(0.2, 0.9, 0.36, pitch=-55), Vec(1, -0.3, 0), 8, -14)),
                  (0.65, arm(at(0.02, 0.3, 0.62, pitch=20), Vec(1, -0.4, 0), 22, -34)),
                  (1, READY)], phase, smoothing=0.4)


def fall(phase: float) -> Stance:
    """Struck, the knees give, and he goes over backwards onto his pack."""
    struck = replace(READY, hips=at(0, 0.91, -0.06, pitch=-6), chest=turn(-12, 8), head=turn(-20),
                     left_hand=at(0.36, 0.36, 0.26, pitch=-30),
                     right_hand=at(-0.36, 0.22, 0.24, pitch=-5, yaw=5))
    buckled = replace(struck, hips=at(0, 0.62, -0.2, pitch=-16), chest=turn(20, 5), head=turn(24),
                      left_hand=at(0.4, 0.26, 0.36, pitch=-10),
                      right_hand=at(-0.42, 0.16, 0.3, yaw=-20),
                      left_knee=Vec(0.2, 1, 1), right_knee=Vec(-0.3, 1, 1))
    seated = replace(buckled, hips=at(0, 0.17, -0.3, pitch=-48), chest=turn(16), head=turn(32),
                     left_foot=at(0.2, 0.1, 0.36, pitch=-30),
                     right_foot=at(-0.2, 0.04, 0.22, pitch=-15, yaw=-25),
                     left_hand=at(0.5, 0.42, 0.3, pitch=-20, yaw=40),
                     right_hand=at(-0.54, 0.3, 0.24, yaw=-45, roll=20),
                     left_knee=Vec(0.2, 1, 0.2), right_knee=Vec(-0.4, 1, 0.2))
    hips = at(0, 0.155, -0.3, pitch=-74)
    lying = replace(seated, hips=hips, pelvis=turn(-12), chest=turn(6), head=turn(-42, 40),
                    left_foot=at(0.27, 0.085, 0.6, pitch=-72, yaw=12) * at(yaw=30),
                    right_foot=at(-0.14, 0.07, 0.44, pitch=-55) * at(yaw=-45),
                    left_hand=hips.inverse() * at(0.62, 0.05, -0.96, yaw=140, roll=-90),
                    right_hand=hips.inverse() * at(-0.62, 0.05, -0.5, yaw=-35, roll=90),
                    left_elbow=Vec(0.6, -1, -0.2), right_elbow=Vec(-0.6, 1, -0.2),
                    left_knee=Vec(0.4, 1, 0), right_knee=Vec(-1, 0.6, 0))
    landed = replace(lying.mix(seated, 0.25), hips=hips, chest=turn(5))
    rebound = replace(lying.mix(seated, 0.15), chest=turn(11))
    return keyed([(0, READY), (0.12, struck), (0.36, buckled), (0.56, seated), (0.7, landed),
                  (0.8, rebound), (0.92, lying), (1, lying)], phase, smoothing=0.3)


# Name: seconds, intervals between keys, motion.
MOTIONS: dict[str, tuple[float, int, Motion]] = {
    "idle": (4.0, 32, partial(waiting, READY)),
    "walk": (WALK.duration, 32, partial(striding, WALK, MARCHING, 4)),
    "run": (RUN.duration, 32, partial(striding, RUN, CHARGING, 10)),
    "crouch": (4.0, 32, partial(waiting, KNEELING)),
    "crouch_walk": (CROUCH_WALK.duration, 32, partial(striding, CROUCH_WALK, SNEAKING, 3)),
    "aim": (2.0, 8, partial(breathing, AIMING)),
    "fire": (0.2, 6, fire),
    "throw": (0.8, 20, throw),
    "fall": (1.2, 36, fall),
    "man_gun": (2.0, 8, partial(breathing, GUNNING)),
    "sit": (2.0, 8, partial(breathing, SITTING)),
}


def _extremities(frame: dict[str, Transform], phase: float) -> None:
    """Curls and flexes the joints that only the detailed rig has, and rocks what they hold."""
    def bend(joint: str, pitch: float = 0, roll: float = 0) -> None:
        frame[joint] = frame[joint] * at(pitch=pitch, roll=roll)

    for side, sign in SIDES.items():
        bend(f"toes_{side}", pitch=-5 - 5 * sign * wave(phase + 0.5))
        for order, finger in enumerate(FINGERS):
            curl = (25 if finger == "thumb" else 58) + 5 * wave(phase + order / 8)
            for index in (1, 2, 3):
                bend(f"{finger}_{index}_{side}", roll=-sign * curl)
    for joint in ("hips", "grip", "off_grip"):
        bend(joint, roll=0.2 * wave(phase))


def soldier_clips(rig: Rig) -> list[Clip]:
    clips = []
    for name, (duration, intervals, motion) in MOTIONS.items():
        frames = [solve(rig, motion(index / intervals)) for index in range(intervals + 1)]
        if "toes_l" in rig:
            for index, frame in enumerate(frames):
                _extremities(frame, index / intervals)
        clips.append(Clip(name, duration, frames))
    return clips
