"""Reads and poses a .glb file for the art tests. It shares no code with the scripts that write."""

import bisect
import json
import math
import struct

WIDTHS = {"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}
CODES = {5121: "B", 5123: "H", 5126: "f"}


def minus(a, b):
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def normal(triangle):
    a, b, c = triangle
    area = cross(minus(b, a), minus(c, a))
    return tuple(part / math.hypot(*area) for part in area)


def compose(translation, rotation):
    """The top three rows of a 4x4 matrix."""
    x, y, z, w = rotation
    return [[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), translation[0]],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), translation[1]],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), translation[2]]]


def multiply(left, right):
    return [[a * right[0][i] + b * right[1][i] + c * right[2][i] + (d if i == 3 else 0)
             for i in range(4)] for a, b, c, d in left]


def apply(matrix, point=(0, 0, 0)):
    x, y, z = point
    return tuple(a * x + b * y + c * z + d for a, b, c, d in matrix)


def ahead(matrix):
    return tuple(row[2] for row in matrix)


class Model:
    def __init__(self, path):
        data = path.read_bytes()
        length, = struct.unpack_from("<I", data, 12)
        self.document = json.loads(data[20:20 + length])
        self.binary = data[28 + length:]
        self.nodes = {node["name"]: node for node in self.document["nodes"]}
        self.names = [node["name"] for node in self.document["nodes"]]
        self.parents = {self.names[child]: name for name, node in self.nodes.items()
                        for child in node.get("children", [])}
        self.clips = {clip["name"]: clip for clip in self.document.get("animations", [])}
        self.skin = self.document.get("skins", [{"joints": []}])[0]
        self.joints = [self.names[index] for index in self.skin["joints"]]

    def rows(self, index):
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        data = self.binary[view["byteOffset"]:view["byteOffset"] + view["byteLength"]]
        layout = f"<{WIDTHS[accessor['type']]}{CODES[accessor['componentType']]}"
        return list(struct.iter_unpack(layout, data))

    def primitive(self, name):
        return self.document["meshes"][self.nodes[name]["mesh"]]["primitives"][0]

    def attribute(self, name, attribute):
        return self.rows(self.primitive(name)["attributes"][attribute])

    def faces(self, name):
        indices = [index for index, in self.rows(self.primitive(name)["indices"])]
        return list(zip(indices[0::3], indices[1::3], indices[2::3]))

    def mesh_nodes(self):
        return [name for name, node in self.nodes.items() if "mesh" in node]

    def lineage(self, name):
        return [name] + (self.lineage(self.parents[name]) if name in self.parents else [])

    def tracks(self, clip):
        """(node, path, times, values) for each channel."""
        for channel in self.clips[clip]["channels"]:
            sampler = self.clips[clip]["samplers"][channel["sampler"]]
            yield (self.names[channel["target"]["node"]], channel["target"]["path"],
                   [time for time, in self.rows(sampler["input"])], self.rows(sampler["output"]))

    def duration(self, clip):
        return max(times[-1] for _, _, times, _ in self.tracks(clip))

    def sample(self, clip, time, mask="hips"):
        """The value of each (node, path) at or below the joint `mask`."""
        values = {}
        for name, path, times, keys in self.tracks(clip):
            if mask in self.lineage(name):
                index = min(bisect.bisect(times, time), len(times) - 1)
                amount = min((time - times[index - 1]) / (times[index] - times[index - 1]), 1)
                value = [a + (b - a) * amount for a, b in zip(keys[index - 1], keys[index])]
                length = math.hypot(*value) if path == "rotation" else 1
                values[name, path] = [part / length for part in value]
        return values

    def pose(self, sampled=None):
        """World matrices by node name."""
        world, sampled = {}, sampled or {}
        for name, node in self.nodes.items():
            local = compose(sampled.get((name, "translation"), node.get("translation", (0, 0, 0))),
                            sampled.get((name, "rotation"), node.get("rotation", (0, 0, 0, 1))))
            parent = self.parents.get(name)
            world[name] = multiply(world[parent], local) if parent else local
        return world

    def vertices(self, name, world):
        positions = self.attribute(name, "POSITION")
        if "skin" not in self.nodes[name]:
            return [apply(world[name], position) for position in positions]
        bones = [multiply(world[joint], [matrix[row::4] for row in range(3)])
                 for joint, matrix in zip(self.joints, self.rows(self.skin["inverseBindMatrices"]))]
        skinned = list(zip(positions, self.attribute(name, "JOINTS_0"),
                           self.attribute(name, "WEIGHTS_0")))
        posed = {}
        for position, joints, weights in set(skinned):
            shares = [[part * weight for part in apply(bones[joint], position)]
                      for joint, weight in zip(joints, weights) if weight]
            posed[position, joints, weights] = tuple(map(sum, zip(*shares)))
        return [posed[vertex] for vertex in skinned]
