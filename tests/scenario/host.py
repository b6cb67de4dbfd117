"""The base of tests that drive the built host as a user does, each in a folder of its own."""
import atexit
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CADRE_BUILD", SOURCE / "build"))
DATA = Path(os.environ["CADRE_TEST_DATA"]).resolve() if os.environ.get("CADRE_TEST_DATA") else None
needs_data = unittest.skipUnless(DATA, "CADRE_TEST_DATA is not set")

# No test may touch the save slots of whoever runs it.
USER_DATA = tempfile.TemporaryDirectory(prefix="cadre-data-")
atexit.register(USER_DATA.cleanup)
os.environ["XDG_DATA_HOME"] = USER_DATA.name


def slot(name):
    """The one save slot of that name, of any game that these tests have played."""
    found, = (path for path in Path(USER_DATA.name).rglob("*.save") if path.name == name)
    return found


def needs_plugins(*names):
    missing = [name for name in names if not (BUILD / "plugins" / f"{name}.so").exists()]
    return unittest.skipIf(missing, f"not built: {missing}")


class HostTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="cadre-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def call(self, *arguments, **options):
        return subprocess.run(
            [BUILD / "cadre", *map(str, arguments)], cwd=self.folder, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors="replace", timeout=300, **options)

    def succeed(self, *arguments, **options):
        done = self.call(*arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def ask(self, *arguments, **options):
        return json.loads(self.succeed(*arguments, "--json", **options))

    def refuse(self, *arguments, saying, **options):
        """Expects exit status 2 and an error that contains each of the given words."""
        done = self.call(*arguments, **options)
        self.assertEqual(done.returncode, 2, done.stderr)
        for words in [saying] if isinstance(saying, str) else saying:
            self.assertIn(words, done.stderr)

    def play(self, game, ticks, *flags):
        return self.ask("run", game, "--headless", "--ticks", ticks, *flags)

    def trace(self, game, ticks, *flags):
        self.play(game, ticks, "--trace", "trace.jsonl", *flags)
        return [json.loads(line) for line in (self.folder / "trace.jsonl").read_text().splitlines()]

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def game(self, *entities, **keys):
        content = {"plugins": ["basics"], "entities": entities, **keys}
        return self.write("game.json", json.dumps(content, indent=1, default=str))

    def compile_plugin(self, name, source, *flags):
        """Builds NAME.so in the test's folder with one compiler command."""
        library = self.folder / f"{name}.so"
        headers = [SOURCE / "abi", *SOURCE.glob("plugins/**/include"),
                   *SOURCE.glob("kits/*/include")]
        done = subprocess.run(
            ["cc", "-shared", "-fPIC", *(f"-I{folder}" for folder in headers), *flags,
             self.write(f"{name}.c", source), "-o", library], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return library
