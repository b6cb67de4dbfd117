"""The committed assets are what the art scripts make, and behave as docs/art.md says."""

import itertools
import math
import struct
import subprocess
import sys
import tempfile
import unittest
import wave
from pathlib import Path

from glb_model import Model, ahead, apply, dot, normal

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "examples/skirmish/models"
SOLDIER = Model(ROOT / "examples/crowd/soldier.glb")
DETAILED = Model(ROOT / "tests/bench/soldier_detailed.glb")
TEAMS = [Model(MODELS / f"soldier_{team}.glb") for team in ("green", "tan")]
GROUND_SPEEDS = {"walk": 1.5, "run": 4.5, "crouch_walk": 1.0}
LAYER_BASES = ["idle", "crouch", *GROUND_SPEEDS]


def run_art(*arguments):
    return subprocess.run([sys.executable, "-m", "art", *arguments], cwd=ROOT, text=True,
                          capture_output=True)


def poses(clip, count):
    """(time, world matrices) from the first moment of a clip to its last."""
    times = [SOLDIER.duration(clip) * index / count for index in range(count + 1)]
    return [(time, SOLDIER.pose(SOLDIER.sample(clip, time))) for time in times]


def heights(world):
    return [y for _, y, _ in SOLDIER.vertices("soldier", world)]


class Scripts(unittest.TestCase):
    def test_scripts_reproduce_the_committed_assets(self):
        with tempfile.TemporaryDirectory() as folder:
            result = run_art("--root", folder)
            self.assertEqual(result.returncode, 0, result.stderr)
            made = [path for path in Path(folder).rglob("*") if path.is_file()]
            self.assertIn(Path(folder, "examples/crowd/soldier.glb"), made)
            stale = [str(path.relative_to(folder)) for path in made
                     if path.read_bytes() != (ROOT / path.relative_to(folder)).read_bytes()]
            self.assertEqual(stale, [], "run python3 -m art")

    def test_unknown_asset_is_refused_by_name(self):
        result = run_art("unicorn")
        self.assertEqual(result.returncode, 2)
        self.assertIn("unicorn", result.stderr)


class Meshes(unittest.TestCase):
    def test_every_triangle_has_an_area_and_winds_as_its_normal_says(self):
        for path in (*MODELS.parent.rglob("*.glb"), *(ROOT / "examples/crowd").glob("*.glb")):
            model = Model(path)
            for name in model.mesh_nodes():
                points, normals = model.attribute(name, "POSITION"), model.attribute(name, "NORMAL")
                agreement = min(dot(normal([points[index] for index in face]), normals[face[0]])
                                for face in model.faces(name))
                self.assertGreater(agreement, 0.5, (path.name, name))


class Soldier(unittest.TestCase):
    def test_stands_on_the_ground_at_human_height_within_budget(self):
        self.assertAlmostEqual(min(heights(SOLDIER.pose())), 0, places=4)
        self.assertAlmostEqual(max(heights(SOLDIER.pose())), 1.8, delta=0.02)
        self.assertLessEqual(len(SOLDIER.faces("soldier")), 800)

    def test_weights_sum_to_one(self):
        for model in (SOLDIER, DETAILED, *TEAMS):
            for weights in model.attribute("soldier", "WEIGHTS_0"):
                self.assertAlmostEqual(sum(weights), 1, places=6)

    def test_skinning_the_rest_pose_moves_nothing(self):
        for model in (SOLDIER, DETAILED):
            self.assertLess(max(map(math.dist, model.vertices("soldier", model.pose()),
                                    model.attribute("soldier", "POSITION"))), 1e-4)

    def test_teams_move_exactly_as_the_crowd_does(self):
        for model, clip in itertools.product(TEAMS, SOLDIER.clips):
            self.assertEqual(list(model.tracks(clip)), list(SOLDIER.tracks(clip)), clip)

    def test_detailed_walk_moves_fifty_joints_and_leaves_none_still(self):
        moving = {joint for joint, path, _, keys in DETAILED.tracks("walk")
                  if path == "rotation" and len(set(keys)) > 2}
        self.assertEqual(moving, set(DETAILED.joints))
        self.assertGreaterEqual(len(moving), 50)


class Clips(unittest.TestCase):
    def test_loops_end_where_they_begin(self):
        for model, clip in itertools.product((SOLDIER, DETAILED), set(SOLDIER.clips) - {"fall"}):
            for joint, _, _, keys in model.tracks(clip):
                self.assertLess(math.dist(keys[0], keys[-1]), 1e-5, (clip, joint))

    def test_no_joint_flips_between_keys(self):
        for clip in SOLDIER.clips:
            for joint, _, _, keys in SOLDIER.tracks(clip):
                # Unit quaternions 2 sin(a / 4) apart differ by a turn of a.
                self.assertLess(max(map(math.dist, keys, keys[1:])),
                                2 * math.sin(math.radians(70) / 4), (clip, joint))

    def test_planted_feet_keep_the_ground_speed_and_never_sink(self):
        for clip, foot in itertools.product(LAYER_BASES, ("foot_l", "foot_r")):
            frames, planted = poses(clip, 50), set()
            for sole in ((0, -0.1, -0.08), (0, -0.1, 0.2)):
                path = [(time, apply(world[foot], sole)) for time, world in frames]
                self.assertGreater(min(point[1] for _, point in path), -0.005, clip)
                for down, stretch in itertools.groupby(path, lambda step: step[1][1] < 0.002):
                    marks = {time: (x, z + GROUND_SPEEDS.get(clip, 0) * time)
                             for time, (x, _, z) in stretch}
                    if down:
                        planted |= set(marks)
                        slide = max(math.dist(mark, marks[min(marks)]) for mark in marks.values())
                        self.assertLess(slide, 0.01, (clip, foot))
            self.assertGreater(len(planted), len(frames) / 4, (clip, foot))

    def test_left_hand_stays_on_the_rifle(self):
        for clip in (*LAYER_BASES, "aim", "fire", "sit"):
            for _, world in poses(clip, 7):
                handguard = apply(world["grip"], (0, 0.04, 0.27))
                self.assertLess(math.dist(apply(world["off_grip"]), handguard), 0.015, clip)

    def test_aim_layer_points_the_rifle_ahead_over_every_base(self):
        for clip, time in itertools.product(LAYER_BASES, (0.0, 0.17, 0.41)):
            world = SOLDIER.pose(SOLDIER.sample(clip, time) | SOLDIER.sample("aim", time, "spine"))
            self.assertLess(math.dist(ahead(world["grip"]), (0, 0, 1)), 0.002, clip)

    def test_crouching_soldier_is_lower_than_sandbags(self):
        self.assertLess(max(max(heights(world)) for _, world in poses("crouch", 8)), 1.1)

    def test_fall_ends_lying_on_the_ground_without_passing_through_it(self):
        frames = [heights(world) for _, world in poses("fall", 18)]
        self.assertGreater(min(map(min, frames)), -0.03)
        self.assertLess(min(frames[-1]), 0.01)
        self.assertLess(max(frames[-1]), 0.55)


class Weapons(unittest.TestCase):
    def test_muzzles_are_at_the_tips_of_their_barrels(self):
        for file, mesh in (("rifle", "rifle"), ("mounted_gun", "gun")):
            model = Model(MODELS / f"{file}.glb")
            muzzle = apply(model.pose()["muzzle"])
            vertices = model.vertices(mesh, model.pose())
            self.assertAlmostEqual(muzzle[2], max(z for _, _, z in vertices), places=3)
            self.assertLess(min(math.dist(muzzle, vertex) for vertex in vertices), 0.05)

    def test_mounted_gun_turns_by_yaw_then_pitch_from_rest(self):
        gun = Model(MODELS / "mounted_gun.glb")
        self.assertEqual(gun.lineage("muzzle"), ["muzzle", "pitch", "yaw", "tripod"])
        self.assertEqual([gun.parents["gun"], gun.parents["seat"]], ["pitch", "yaw"])
        self.assertFalse([node for node in gun.nodes.values() if "rotation" in node])

    def test_gunner_at_the_seat_holds_both_handles(self):
        gun = Model(MODELS / "mounted_gun.glb")
        wood = [vertex for vertex, (red, _, blue, _) in zip(gun.vertices("gun", gun.pose()),
                                                            gun.attribute("gun", "COLOR_0"))
                if red > 4 * blue and vertex[2] < -0.3]
        for joint, sign in (("grip", -1), ("off_grip", 1)):
            handle = {vertex for vertex in wood if vertex[0] * sign > 0}
            middle = [sum(axis) / len(handle) for axis in zip(*handle)]
            for _, world in poses("man_gun", 4):
                hand = apply(gun.pose()["seat"], apply(world[joint]))
                self.assertLess(math.dist(hand, middle), 0.01)


class Sounds(unittest.TestCase):
    def test_sounds_are_short_mono_audible_unclipped_and_free_of_end_clicks(self):
        for name in ("rifle machine_gun impact hit explosion step reload pickup throw death "
                     "fire round_end").split():
            with self.subTest(name), wave.open(f"{MODELS.parent}/sounds/{name}.wav") as file:
                self.assertEqual(file.getparams()[:3], (1, 2, 22050))
                samples = [value / 32768 for value, in
                           struct.iter_unpack("=h", file.readframes(file.getnframes()))]
                self.assertLess(len(samples), 2 * 22050)
                self.assertTrue(0.2 < max(map(abs, samples)) < 0.99)
                self.assertLess(max(abs(samples[0]), abs(samples[-1])), 0.002)
                self.assertLess(abs(sum(samples)) / len(samples), 0.01)


if __name__ == "__main__":
    unittest.main()
