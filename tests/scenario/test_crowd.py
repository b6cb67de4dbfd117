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

    def test_views_that_are_culled_on_the_job_pool_each_find_their_own(self):
        game = self.game({"type": "prop", "count": 5000, "scatter": [20, 0, 20]},
                         {"type": "prop", "count": 70, "position": [500, 0, 0]},
                         {"type": "camera", "position": [0, 40, 40], "look_at": [0, 0, 0]},
                         {"type": "camera", "player": 1, "position": [500, 5, 5],
                          "look_at": [500, 0, 0]})
        for frame in self.trace(game, 3, "--players", 2, "--threads", 5):
            self.assertEqual([view["drawn_count"] for view in frame["views"]], [5000, 70])
