"""The crowd example: thousands of characters, posed and culled."""
from host import HostTest


class Crowd(HostTest):
    def test_thousands_are_drawn_and_few_poses_are_sampled(self):
        summary = self.play("crowd", 30, "--fps", 60)
        view = summary["view"]
        self.assertEqual(summary["entities"], 3888 + 3)
        self.assertTrue(2000 < view["drawn"] / summary["frames"] < 3888)
        # Without animation LOD, one frame in four would sample each.
        self.assertLess(view["poses_sampled"], view["drawn"] / 6)

    def test_parade_is_the_same_on_any_machine(self):
        variants = (("--threads", 1), ("--threads", 5, "--fps", 7), ("--simd", "scalar"))
        self.assertEqual(len({self.play("crowd", 20, *flags)["hash"] for flags in variants}), 1)
