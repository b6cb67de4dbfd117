"""Every generated file, by its path in the source tree, with the function that makes it."""

from collections.abc import Callable
from functools import partial

from . import boards, dungeon, towers, wrecking
from .field import field
from .gltf import encode
from .jeep import engine, jeep, wheel, wreck
from .palette import GREEN_TEAM, TAN_TEAM
from .props import supply_crate
from .rig import detailed_rig, soldier_rig
from .scene import Scene
from .soldier import soldier
from .sounds import SOUNDS
from .synthesis import wav
from .village import village
from .weapons import barrel, grenade, mounted_gun, rifle

MODELS = "examples/skirmish/models"


def _model(make: Callable[[], Scene]) -> bytes:
    return encode(make())


ASSETS: dict[str, Callable[[], bytes]] = {
    "examples/crowd/soldier.glb": lambda: encode(soldier(soldier_rig(), GREEN_TEAM, armed=True)),
    "examples/crowd/ground.glb": lambda: encode(field()),
    "tests/bench/soldier_detailed.glb":
        lambda: encode(soldier(detailed_rig(), GREEN_TEAM, armed=True)),
    f"{MODELS}/soldier_green.glb": lambda: encode(soldier(soldier_rig(), GREEN_TEAM, armed=False)),
    f"{MODELS}/soldier_tan.glb": lambda: encode(soldier(soldier_rig(), TAN_TEAM, armed=False)),
    f"{MODELS}/rifle.glb": lambda: encode(rifle()),
    f"{MODELS}/grenade.glb": lambda: encode(grenade()),
    f"{MODELS}/barrel.glb": lambda: encode(barrel()),
    f"{MODELS}/supply_crate.glb": lambda: encode(supply_crate()),
    f"{MODELS}/mounted_gun.glb": lambda: encode(mounted_gun()),
    "examples/skirmish/village.glb": lambda: encode(village()),
    "examples/jeep/jeep.glb": lambda: encode(jeep()),
    "examples/jeep/wheel.glb": lambda: encode(wheel()),
    "examples/jeep/wreck.glb": lambda: encode(wreck()),
    "examples/jeep/engine.wav": partial(wav, engine, 0.35),
    **{f"examples/dungeon/models/{make.__name__}.glb": partial(_model, make)
       for make in dungeon.MODELS},
    **{f"examples/dungeon/sounds/{sound.__name__}.wav": partial(wav, sound, 0.5)
       for sound in dungeon.SOUNDS},
    **{f"examples/skirmish/sounds/{sound.__name__}.wav": partial(wav, sound, peak)
       for sound, peak in SOUNDS.items()},
    **{f"examples/towers/levels/{board.name}.glb": partial(_model, partial(boards.level, board))
       for board in boards.BOARDS},
    **{f"examples/towers/models/{make.__name__}.glb": partial(_model, make)
       for make in towers.MODELS},
    **{f"examples/towers/sounds/{sound.__name__}.wav": partial(wav, sound, 0.6)
       for sound in towers.SOUNDS},
    **{f"examples/wrecking/sounds/{sound.__name__}.wav": partial(wav, sound, 0.6)
       for sound in wrecking.SOUNDS},
}
