"""Every generated file, by its path in the source tree, with the function that makes it."""

from collections.abc import Callable

from .field import field
from .gltf import encode
from .palette import GREEN_TEAM, TAN_TEAM
from .rig import detailed_rig, soldier_rig
from .soldier import soldier

MODELS = "examples/skirmish/models"

ASSETS: dict[str, Callable[[], bytes]] = {
    "examples/crowd/soldier.glb": lambda: encode(soldier(soldier_rig(), GREEN_TEAM, armed=True)),
    "examples/crowd/ground.glb": lambda: encode(field()),
    "tests/bench/soldier_detailed.glb":
        lambda: encode(soldier(detailed_rig(), GREEN_TEAM, armed=True)),
    f"{MODELS}/soldier_green.glb": lambda: encode(soldier(soldier_rig(), GREEN_TEAM, armed=False)),
    f"{MODELS}/soldier_tan.glb": lambda: encode(soldier(soldier_rig(), TAN_TEAM, armed=False)),
}
