"""The base of tests that have only an installed, and then moved, copy of Cadre."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from host import BUILD, HostTest


def is_sanitized():
    return b"libasan" in (host := (BUILD / "cadre").read_bytes()) or b"__asan_init" in host


@unittest.skipIf(is_sanitized(), "a stranger's compiler would need the sanitizer's flags")
class InstalledTest(HostTest):
    @classmethod
    def setUpClass(cls):
        scratch = Path(tempfile.mkdtemp(prefix="cadre-test-"))
        cls.addClassCleanup(shutil.rmtree, scratch)
        subprocess.run(["meson", "install", "-C", BUILD, "--no-rebuild", "--quiet",
                        "--destdir", scratch / "staging"], check=True)
        cls.prefix = next(scratch.glob("staging/**/bin/cadre")).parents[1].rename(scratch / "moved")

    def shell(self, script, **variables):
        """Runs commands with the installed `cadre` on the path, and returns their output."""
        environment = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "HOME": self.folder}
        done = subprocess.run(["bash", "-ec", script], cwd=self.folder, env=environment | variables,
                              capture_output=True, text=True, timeout=600)
        self.assertEqual(done.returncode, 0, done.stdout[-3000:] + done.stderr[-3000:])
        return done.stdout

    def build_project(self, folder):
        self.shell(f"meson setup {folder}/build {folder} -Dwerror=true -Dwarning_level=2\n"
                   f"meson compile -C {folder}/build",
                   PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
