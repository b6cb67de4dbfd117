"""A game that runs under --watch while a test changes its files."""
import os
import queue
import signal
import subprocess
import threading

from host import BUILD, SOURCE, HostTest

PATIENCE = 120
UNIT = (SOURCE / "tests/scenario/reloading/unit.c").read_text()


class LibraryBuilder(HostTest):
    builds = {}

    def build(self, *flags, source=UNIT):
        """The bytes of a library, which is compiled once for all tests."""
        if (source, flags) not in self.builds:
            library = self.compile_plugin("sources/built", source, *flags)
            self.builds[source, flags] = library.read_bytes()
        return self.builds[source, flags]

    def replace(self, name, content):
        """As a careful tool does: all at once."""
        os.replace(self.write(name + ".new", content), self.folder / name)


class WatchTest(LibraryBuilder):
    def watch(self, *flags, game="game.json", runner=(), **options):
        self.process = subprocess.Popen(
            [*runner, BUILD / "cadre", "run", game, "--watch", "--save", "end.save",
             *map(str, flags or ["--headless"])],
            cwd=self.folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT, text=True, errors="replace", **options)
        self.heard, self.lines = [], queue.Queue()
        self.listener = threading.Thread(target=self.listen)
        self.listener.start()
        self.addCleanup(self.process.stdout.close)
        self.addCleanup(self.listener.join)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)

    def listen(self):
        for line in self.process.stdout:
            self.heard.append(line)
            self.lines.put(line)
        self.lines.put(None)

    def expect(self, *words):
        """Waits for the next line that has all the words; of a tuple of words, any one."""
        choices = [word if isinstance(word, tuple) else (word,) for word in words]
        while True:
            try:
                line = self.lines.get(timeout=PATIENCE)
            except queue.Empty:
                line = None
            self.assertIsNotNone(line, f"no {words} in:\n{''.join(self.heard)}")
            if all(any(word in line for word in choice) for choice in choices):
                return line

    def finish(self):
        """Ends the game, and returns the fields of its entities: by name, and all in a list."""
        self.process.send_signal(signal.SIGTERM)
        status = self.process.wait(PATIENCE)
        self.listener.join()
        self.assertEqual(status, 0, "".join(self.heard))
        saved = self.ask("dump", "end.save")
        self.tick = saved["tick"]
        self.entities = [entity["fields"] for entity in saved["entities"]]
        return {entity["name"]: entity["fields"] for entity in saved["entities"]}

    def count(self, words):
        return sum(words in line for line in self.heard)
