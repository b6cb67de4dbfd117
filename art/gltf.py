"""Writes a scene as binary glTF 2.0, with one primitive per mesh and one material in all."""

import json
import struct
from collections.abc import Iterable, Sequence
from typing import Any

from .mesh import Binding, Mesh
from .scene import Clip, Node, Scene
from .space import Quat, Transform, Vec, X, Y, Z

Json = dict[str, Any]
Row = tuple[float, ...]

COMPONENT_TYPES = {"B": 5121, "H": 5123, "f": 5126}  # By `struct` format character.
ELEMENT_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
VERTEX_BUFFER, INDEX_BUFFER = 34962, 34963
ATTRIBUTES: list[tuple[str, str, Json]] = [
    ("POSITION", "f", {}), ("NORMAL", "f", {}), ("COLOR_0", "H", {"normalized": True}),
    ("JOINTS_0", "B", {}), ("WEIGHTS_0", "f", {})]
MATERIAL = {"name": "matte",
            "pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.9}}


def _rounded(values: Iterable[float], digits: int = 6) -> Row:
    """Drops the last bits and the sign of zero, where one maths library differs from the next."""
    return tuple(round(value, digits) + 0.0 for value in values)


def _matrix(transform: Transform) -> Row:
    columns = [(*transform.rotation.rotate(axis), 0.0) for axis in (X, Y, Z)]
    return _rounded([*columns[0], *columns[1], *columns[2], *transform.position, 1.0])


class _Writer:
    def __init__(self, scene: Scene) -> None:
        self.joints = list(scene.joints)
        self.binary = bytearray()
        self.document: Json = {"asset": {"version": "2.0", "generator": "Cadre art"},
                               "scene": 0, "materials": [MATERIAL]}
        self.accessors: dict[tuple[str, int, bytes], int] = {}
        self.meshes: dict[Mesh, int] = {}
        self.nodes: dict[str, int] = {}

    def append(self, kind: str, item: Json) -> int:
        self.document.setdefault(kind, []).append(item)
        return len(self.document[kind]) - 1

    def accessor(self, rows: Sequence[Row], code: str, target: int = 0, **more: Any) -> int:
        width = len(rows[0])
        data = struct.pack(f"<{len(rows) * width}{code}", *(value for row in rows for value in row))
        key = (f"{code}{width}", target, data)
        if key not in self.accessors:
            view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)}
            self.binary += data + bytes(-len(data) % 4)
            self.accessors[key] = self.append("accessors", {
                "bufferView": self.append("bufferViews",
                                          view | ({"target": target} if target else {})),
                "componentType": COMPONENT_TYPES[code], "type": ELEMENT_TYPES[width],
                "count": len(rows), **more})
        return self.accessors[key]

    def influences(self, binding: Binding) -> tuple[Row, Row]:
        names = list(dict.fromkeys(binding))
        padding = (0,) * (4 - len(names))
        return ((*(self.joints.index(name) for name in names), *padding),
                (*(binding.count(name) / len(binding) for name in names), *padding))

    def primitive(self, mesh: Mesh) -> Json:
        vertices: dict[tuple[Row, ...], int] = {}
        indices: list[Row] = []
        for face in mesh.faces:
            shading = (_rounded(face.normal(), 4),
                       (*(round(min(channel, 1) * 65535) for channel in face.colour), 65535))
            fan = []
            for corner in face.corners:
                skin = self.influences(corner.binding) if self.joints else ()
                vertex = (_rounded(corner.position, 4), *shading, *skin)
                fan.append(vertices.setdefault(vertex, len(vertices)))
            indices += [(index,) for pair in zip(fan[1:], fan[2:]) for index in (fan[0], *pair)]
        attributes = {}
        for (name, code, more), rows in zip(ATTRIBUTES, zip(*vertices)):
            bounds = _bounds(rows) if name == "POSITION" else {}
            attributes[name] = self.accessor(rows, code, VERTEX_BUFFER, **more, **bounds)
        return {"attributes": attributes, "material": 0,
                "indices": self.accessor(indices, "H", INDEX_BUFFER)}

    def node(self, node: Node) -> int:
        if node.name in self.nodes:
            raise ValueError(f"two nodes are named '{node.name}'")
        item: Json = {"name": node.name}
        self.nodes[node.name] = self.append("nodes", item)
        if _rounded(node.transform.position) != tuple(Vec()):
            item["translation"] = _rounded(node.transform.position)
        if _rounded(node.transform.rotation) != tuple(Quat()):
            item["rotation"] = _rounded(node.transform.rotation)
        if node.mesh:
            if node.mesh not in self.meshes:
                self.meshes[node.mesh] = self.append(
                    "meshes", {"name": node.name, "primitives": [self.primitive(node.mesh)]})
            item["mesh"] = self.meshes[node.mesh]
            if self.joints:
                item["skin"] = 0
        if node.extras:
            item["extras"] = node.extras
        if node.children:
            item["children"] = [self.node(child) for child in node.children]
        return self.nodes[node.name]

    def sampler(self, rows: list[Row], duration: float) -> Json:
        if len(set(rows)) == 1:
            rows = rows[:2]
        times = [_rounded([duration * index / (len(rows) - 1)]) for index in range(len(rows))]
        return {"input": self.accessor(times, "f", **_bounds(times)),
                "output": self.accessor(rows, "f")}

    def animation(self, clip: Clip) -> None:
        """Keys every rotation, so that a clip used as a layer leaves no joint to the one below."""
        root = self.joints[0]
        tracks = [(root, "translation", [_rounded(frame[root].position) for frame in clip.frames])]
        for joint in self.joints:
            rotations = [Quat()]
            for frame in clip.frames:
                rotations.append(frame[joint].rotation.nearest_to(rotations[-1]))
            tracks.append((joint, "rotation", [_rounded(rotation) for rotation in rotations[1:]]))
        self.append("animations", {
            "name": clip.name,
            "samplers": [self.sampler(rows, clip.duration) for _, _, rows in tracks],
            "channels": [{"sampler": index, "target": {"node": self.nodes[joint], "path": path}}
                         for index, (joint, path, _) in enumerate(tracks)]})


def _bounds(rows: Sequence[Row]) -> Json:
    columns = list(zip(*rows))
    return {"min": [min(column) for column in columns], "max": [max(column) for column in columns]}


def encode(scene: Scene) -> bytes:
    writer = _Writer(scene)
    writer.append("scenes", {"nodes": [writer.node(root) for root in scene.roots]})
    if scene.joints:
        matrices = [_matrix(bind.inverse()) for bind in scene.joints.values()]
        writer.append("skins", {"joints": [writer.nodes[name] for name in scene.joints],
                                "inverseBindMatrices": writer.accessor(matrices, "f")})
    for clip in scene.clips:
        writer.animation(clip)
    writer.append("buffers", {"byteLength": len(writer.binary)})
    text = json.dumps(writer.document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = (struct.pack("<I4s", len(text), b"JSON") + text
              + struct.pack("<I4s", len(writer.binary), b"BIN") + writer.binary)
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
