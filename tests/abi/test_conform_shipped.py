"""Our own plugins have no privilege: they pass the checks that a stranger's must."""
from conforming import ConformTest
from host import SOURCE


class Shipped(ConformTest):
    def test_every_installed_plugin_conforms(self):
        for plugin in self.ask("plugins"):
            with self.subTest(plugin=plugin["name"]):
                checks = self.conform(plugin["path"], "--look", "--timeout", 250)
                self.assertEqual(self.those("failed", checks), {})

    def test_examples_that_are_not_installed_conform(self):
        for source in ("fireworks/fireworks.c", "template/my_plugin.c"):
            with self.subTest(source=source):
                path = SOURCE / "examples" / source
                checks = self.conform(self.compile_plugin(path.stem, path.read_text(), "-lm"))
                self.assertEqual(self.those("failed", checks), {})
