"""Servers and clients as real processes on loopback, for tests and measurements."""
import json
import os
import re
import subprocess
import tempfile
import time

from host import BUILD, HostTest
from relay import LOOPBACK, Relay

PATIENCE = 200  # Seconds. Tests wait for events and never for a time, so this is only a backstop.


class Running:
    """A `cadre` command in the background."""

    def __init__(self, *arguments, program=BUILD / "cadre", folder=None, **variables):
        self.output, self.errors = tempfile.TemporaryFile("a+"), tempfile.TemporaryFile("a+")
        inherited = {name: text for name, text in os.environ.items() if name != "CADRE_PASSWORD"}
        self.process = subprocess.Popen(
            [program, *map(str, arguments), "--json"], cwd=folder, env=inherited | variables,
            stdin=subprocess.DEVNULL, stdout=self.output, stderr=self.errors)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.output.close()
        self.errors.close()

    @property
    def log(self):
        return os.pread(self.errors.fileno(), 1 << 20, 0).decode(errors="replace")

    def wait_for(self, pattern):
        """Returns the match in its log."""
        deadline = time.monotonic() + PATIENCE
        while True:
            hopeless = self.process.poll() is not None or time.monotonic() > deadline
            if found := re.search(pattern, self.log):
                return found
            assert not hopeless, f"it never said {pattern}:\n{self.log}"
            time.sleep(0.05)

    @property
    def port(self):
        return int(self.wait_for(r"listening on \S+:(\d+),")[1])

    def summary(self):
        status = self.process.wait(PATIENCE)
        assert status == 0, f"exit status {status}:\n{self.log}"
        self.output.seek(0)
        return json.load(self.output)


class OnlineTest(HostTest):
    def start(self, *arguments, **options):
        running = Running(*arguments, folder=self.folder, **options)
        self.addCleanup(running.close)
        return running

    def serve(self, game, players, *flags, **options):
        return self.start("serve", game, "--port", 0, "--players", players, *flags, **options)

    def join(self, server_or_relay, game, *flags, **options):
        address = f"{LOOPBACK}:{server_or_relay.port}"
        return self.start("join", address, game, "--headless", "--threads", 1, *flags, **options)

    def bad_link(self, server, seed=0):
        relay = Relay(server.port, delay=0.075, jitter=0.06, loss=0.1, duplication=0.1, seed=seed)
        self.addCleanup(relay.close)
        return relay

    def watch(self, server, game, ticks, *flags, **options):
        """Lets ticks pass, and returns the summary of a spectator who saw them."""
        return self.join(server, game, "--spectate", "--ticks", ticks, *flags, **options).summary()

    def agree(self, server, *clients, repairs=0):
        """Waits for the end, expects one tick and hash, and returns every summary."""
        truth, *others = summaries = [running.summary() for running in (server, *clients)]
        for other in others:
            self.assertEqual((other["ticks"], other["hash"]), (truth["ticks"], truth["hash"]))
        self.assertEqual(truth["repairs"], repairs, server.log)
        return summaries

    def entities(self, save):
        return {each["name"]: each["fields"] for each in self.ask("dump", save)["entities"]}
