"""`cadre inspect` against arithmetic, and against poses from another implementation."""
import base64
import json
import math
import struct

from host import DATA, HostTest, needs_data, needs_plugins


def slider():
    """A triangle up to (1, 2, 0), whose clip moves it 4 m along x and doubles its height in 2 s."""
    arrays = [("VEC3", 3, [0, 0, 0, 1, 0, 0, 0, 2, 0]), ("VEC3", 3, [0, 0, 0, 0, 0, 0, 0, 2, 0]),
              ("SCALAR", 2, [0, 2]), ("VEC3", 2, [0, 0, 0, 4, 0, 0]), ("SCALAR", 2, [0, 1])]
    data, accessors = b"", []
    for kind, count, numbers in arrays:
        accessors.append({"bufferView": 0, "byteOffset": len(data), "componentType": 5126,
                          "type": kind, "count": count})
        data += struct.pack(f"<{len(numbers)}f", *numbers)
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    return json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "buffers": [{"uri": uri, "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}], "accessors": accessors,
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
        "animations": [{
            "name": "slide", "samplers": [{"input": 2, "output": 3}, {"input": 2, "output": 4}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}},
                         {"sampler": 1, "target": {"node": 0, "path": "weights"}}]}]})


@needs_plugins("gltf", "animation")
class Inspect(HostTest):
    def test_a_clip_moves_and_morphs_the_model_until_its_end(self):
        model = self.write("slider.gltf", slider())
        for flags, share in (((), 0), (("--clip", "slide", "--time=0.5"), 0.25),
                             (("--clip", 0, "--time", 9), 1), (("--clip", 0, "--time", -1), 0)):
            with self.subTest(flags):
                got = self.ask("inspect", model, *flags)
                self.assertEqual(got["bounds"], [4 * share, 0, 0, 4 * share + 1, 2 + 2 * share, 0])
                self.assertEqual(got["nodes"][0][12:], [4 * share, 0, 0, 1])
                self.assertEqual(got["triangles"], 1)
                self.assertEqual(got["clips"], [{"name": "slide", "duration": 2}])

    def test_the_text_lists_the_clips(self):
        text = self.succeed("inspect", self.write("slider.gltf", slider()))
        self.assertRegex(text, r"clips: 1\n +0 +slide +2\.000 s")

    def test_a_wrong_clip_or_file_is_refused(self):
        self.write("slider.gltf", slider())
        self.refuse("inspect", "slider.gltf", "--clip", "Slide", saying='did you mean "slide"?')
        self.refuse("inspect", "slider.glft", saying='did you mean "slider.gltf"?')
        self.refuse("inspect", self.write("notes.txt", "hello"), saying="notes.txt")

    def test_it_loads_no_plugin_from_the_current_folder(self):
        self.write("gltf.so", "this is not the installed reader")
        self.assertEqual(self.ask("inspect", self.write("a.gltf", slider()))["triangles"], 1)

    @needs_plugins("exhibit", "view")
    def test_view_and_doctor_load_no_plugin_from_the_current_folder(self):
        self.write("gltf.so", "this is not the installed reader")
        self.succeed("view", self.write("a.gltf", slider()), "--headless")
        self.assertNotIn("gltf.so", self.call("doctor").stderr)

    @needs_data
    def test_poses_of_real_models_match_their_references(self):
        paths = sorted((DATA / "poses").glob("*.json"))
        self.assertTrue(paths)
        for path in paths:
            reference = json.loads(path.read_text())
            # One sample from the middle of each file keeps this quick.
            sample = reference["samples"][len(reference["samples"]) // 2]
            clip = sample["clip"]
            flags = () if clip is None else ("--clip", clip, "--time", sample["time"])
            with self.subTest(path.stem):
                got = self.ask("inspect", DATA / reference["file"], *flags)
                self.assertEqual(got["triangles"], reference["triangles"])
                self.assert_same_pose(got, sample)

    def assert_same_pose(self, got, sample):
        diagonal = math.dist(sample["bounds"][:3], sample["bounds"][3:])
        self.assertLessEqual(math.dist(got["bounds"], sample["bounds"]), diagonal / 200)
        for node, expected in sample["nodes"].items():
            matrix = got["nodes"][int(node)]
            self.assertLessEqual(math.dist(matrix[12:], expected[12:]), diagonal / 300)
            self.assertLessEqual(math.dist(matrix[:12], expected[:12]),
                                 math.hypot(*expected[:12]) / 100 + 1e-8)
