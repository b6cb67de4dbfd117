"""`cadre bake`."""
import os
import pty
import resource
import shutil
import subprocess

from host import BUILD, SOURCE, HostTest, needs_plugins

VILLAGE = SOURCE / "examples/skirmish/village.glb"


@needs_plugins("navigation", "collision", "gltf")
class BakeTest(HostTest):
    def setUp(self):
        super().setUp()
        shutil.copy(VILLAGE, self.folder)

    def test_a_level_is_baked_without_its_entities_plugins(self):
        summary = self.ask("bake", "village.glb")
        self.assertEqual(summary["navmesh"], "village.navmesh")
        self.assertGreater(summary["largest_region"], 0.8 * summary["area"])
        self.assertEqual(sorted(os.listdir(self.folder)), ["village.glb", "village.navmesh"])

    def test_the_shipped_navmesh_is_of_todays_village_and_settings(self):
        self.succeed("bake", "village.glb")
        # From the version to the geometry's hash. The polygons may be an older release's.
        baked_from = slice(16, 48)
        self.assertEqual((self.folder / "village.navmesh").read_bytes()[baked_from],
                         VILLAGE.with_suffix(".navmesh").read_bytes()[baked_from],
                         "run: cadre bake examples/skirmish/village.glb")

    def test_a_games_wider_agent_has_less_floor(self):
        game = self.game(settings={"navigation": {"radius": 1.2}}, plugins=["navigation"])
        usual = self.ask("bake", "village.glb")
        wide = self.ask("bake", "village.glb", "--game", game)
        self.assertLess(wide["area"], 0.85 * usual["area"])

    def test_the_defaults_do_not_replace_a_navmesh_for_a_games_own_settings(self):
        game = self.game(settings={"navigation": {"radius": 1.2}}, plugins=["navigation"])
        self.succeed("bake", "village.glb", "--game", game)
        baked = (self.folder / "village.navmesh").read_bytes()
        self.refuse("bake", "village.glb", saying=["village.navmesh", "--game"])
        self.assertEqual((self.folder / "village.navmesh").read_bytes(), baked)

    def test_another_tools_navmesh_is_not_replaced(self):
        theirs = self.write("village.navmesh", "TESM")
        self.refuse("bake", "village.glb", saying="village.navmesh: it is not a navmesh of Cadre")
        self.assertEqual(theirs.read_text(), "TESM")

    def test_an_impossible_agent_is_refused(self):
        game = self.game(settings={"navigation": {"step_height": 2}}, plugins=["navigation"])
        self.refuse("bake", "village.glb", "--game", game, saying="step_height")

    def test_a_missing_or_broken_level_is_named(self):
        self.refuse("bake", "vilage.glb", saying=["vilage.glb", "village.glb"])
        self.refuse("bake", self.write("empty.glb", b""), saying="empty.glb")

    def test_a_full_disk_keeps_the_old_navmesh(self):
        old = self.write("village.navmesh", "CADRENAV, and old")
        self.refuse("bake", "village.glb", saying="village.navmesh: cannot be written",
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assertEqual(old.read_text(), "CADRENAV, and old")
        self.assertEqual(len(os.listdir(self.folder)), 2)

    def test_progress_appears_on_a_terminal_only(self):
        self.assertEqual(self.call("bake", "village.glb").stderr, "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        self.addCleanup(os.close, terminal)
        subprocess.run([BUILD / "cadre", "bake", "village.glb"], cwd=self.folder, check=True,
                       stdout=subprocess.DEVNULL, stderr=terminal)
        self.assertIn(b"baking: ", os.read(screen, 4096))
