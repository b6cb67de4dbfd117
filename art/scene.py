"""What a model file holds: a tree of nodes, and perhaps a skin and its clips."""

from __future__ import annotations

from dataclasses import dataclass, field

from .mesh import Mesh
from .space import Transform


@dataclass
class Node:
    name: str
    mesh: Mesh | None = None  # Nodes that hold the same object share it in the file.
    transform: Transform = Transform()
    children: list[Node] = field(default_factory=list)
    extras: dict[str, str | int | bool] = field(default_factory=dict)


@dataclass
class Clip:
    name: str
    duration: float
    frames: list[dict[str, Transform]]  # Local transforms by joint, evenly spaced, ends included.


@dataclass
class Scene:
    roots: list[Node]
    joints: dict[str, Transform] = field(default_factory=dict)  # Model-space bind transforms.
    clips: list[Clip] = field(default_factory=list)
