"""A private Wayland compositor with no screen."""
import os
import subprocess
import tempfile
import time
from pathlib import Path

NOBODY = 65534


class Compositor:
    def __init__(self, scale=1):
        self.folder = tempfile.TemporaryDirectory(prefix="cadre-sway-")
        home = Path(self.folder.name)
        (home / "config").write_text("xwayland disable\ndefault_border none\nswaybg_command -\n"
                                     f"output * mode 320x200 scale {scale}\n")
        user = {}
        if os.getuid() == 0:  # Sway refuses to run as root.
            user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
            os.chown(home, NOBODY, NOBODY)
        self.socket = home / "control"
        self.process = subprocess.Popen(
            ["sway", "--unsupported-gpu", "--config", home / "config"], cwd=home, **user,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env={"PATH": os.environ["PATH"], "XDG_RUNTIME_DIR": str(home),
                 "SWAYSOCK": str(self.socket), "WLR_BACKENDS": "headless",
                 "WLR_RENDERER": "pixman", "WLR_LIBINPUT_NO_DEVICES": "1"})
        while self.process.poll() is None and not (
                self.socket.exists() and (home / "wayland-1").exists()):
            time.sleep(0.02)
        self.environment = {**os.environ, "XDG_RUNTIME_DIR": str(home),
                            "WAYLAND_DISPLAY": "wayland-1", "ALSOFT_DRIVERS": "null"}
        for name in "DISPLAY", "SDL_VIDEODRIVER":
            self.environment.pop(name, None)

    def do(self, command):
        subprocess.run(["swaymsg", "--socket", self.socket, command], check=True,
                       capture_output=True, timeout=60)

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()
