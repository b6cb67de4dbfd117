"""The base of tests that play in a real window on a private X server, and follow the trace."""
import fcntl
import json
import os
import queue
import shutil
import subprocess
import threading
import time
import unittest

from host import BUILD, needs_plugins
from installed import is_sanitized
from pilot import PilotTest
from x_server import XServer

PATIENCE = 60

# Vulkan's layers complain on stdout, and OpenGL's debug output on stderr.
CHECKED = {"VK_INSTANCE_LAYERS": "VK_LAYER_KHRONOS_validation", "CADRE_GL_DEBUG": "1"}
# This check leaks through operator new, and to suppress that would hide our own C++'s leaks too.
if not is_sanitized():
    CHECKED["VK_LAYER_ENABLES"] = "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"
DEBUG_NOTE = "cadre: render_gl: OpenGL's debug output is on\n"


@needs_plugins("platform_sdl")
@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
class WindowTest(PilotTest):
    size = "320x200"
    # Holds the game within a few frames of the test, however slowly the test runs.
    in_step = False

    @classmethod
    def setUpClass(cls):
        cls.x = XServer()
        cls.addClassCleanup(cls.x.stop)

    def desktop_environment(self):
        return self.x.environment

    def start(self, *arguments, **environment):
        reading, writing = os.pipe()
        if self.in_step:
            fcntl.fcntl(reading, fcntl.F_SETPIPE_SZ, 4096)
        self.errors = self.folder / "errors.txt"
        with self.errors.open("w") as errors:
            self.process = subprocess.Popen(
                [BUILD / "cadre", *map(str, arguments), "--size", self.size, "--json", "--trace",
                 f"/dev/fd/{writing}"], cwd=self.folder, stdout=subprocess.PIPE, stderr=errors,
                env={**self.desktop_environment(), **environment}, pass_fds=[writing])
        self.addCleanup(self.process.communicate)
        self.addCleanup(self.process.kill)
        os.close(writing)
        self.frames = queue.Queue(1 if self.in_step else 0)
        threading.Thread(target=self.follow, args=(reading, self.frames), daemon=True).start()
        self.next_frame()
        self.take_window()

    def take_window(self):
        self.window = int(self.x.do("search", "--sync", "--onlyvisible", "--pid", self.process.pid))
        self.x.do("mousemove", "--window", self.window, 160, 100, "windowfocus", "--sync",
                  self.window)
        self.settle()

    @staticmethod
    def follow(descriptor, frames):
        with open(descriptor) as trace:
            for line in trace:
                frames.put(line)
        frames.put(None)

    def next_frame(self):
        line = self.frames.get(timeout=PATIENCE)
        self.assertTrue(line, self.errors.read_text())
        return json.loads(line)

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition(frame := self.next_frame()):
            self.assertLess(time.monotonic(), deadline, frame)
        return frame

    def settle(self, frames=12):
        """A frame that has seen all that the user has done so far."""
        while self.frames.qsize() > 1:
            self.next_frame()
        return [self.next_frame() for _ in range(frames)][-1]

    def after_ticks(self, ticks=3):
        start = self.settle(2)["tick"]
        return self.until(lambda frame: frame["tick"] >= start + ticks)

    def close(self, warnings=""):
        self.x.close_window(self.window)
        while self.in_step and self.frames.get(timeout=PATIENCE):
            pass
        output = self.process.communicate(timeout=PATIENCE)[0]
        self.assertRegex(self.errors.read_text().replace(DEBUG_NOTE, ""), rf"\A{warnings}\Z")
        self.assertEqual(self.process.returncode, 0)
        return json.loads(output)
