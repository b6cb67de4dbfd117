"""A private X server, and a user who presses its keys."""
import ctypes
import os
import subprocess


class ClientMessage(ctypes.Structure):
    _fields_ = [("type", ctypes.c_int), ("serial", ctypes.c_ulong), ("send_event", ctypes.c_int),
                ("display", ctypes.c_void_p), ("window", ctypes.c_ulong),
                ("message_type", ctypes.c_ulong), ("format", ctypes.c_int),
                ("data", ctypes.c_long * 24)]


class Image(ctypes.Structure):
    _fields_ = [("size_and_format", ctypes.c_int * 4), ("data", ctypes.c_void_p)]


class XServer:
    def __init__(self):
        self.process = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-nolisten", "tcp",
             "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.name = ":" + self.process.stdout.readline().strip()
        self.environment = {**os.environ, "DISPLAY": self.name, "SDL_VIDEODRIVER": "x11",
                            "ALSOFT_DRIVERS": "null"}

    def stop(self):
        self.process.terminate()
        self.process.wait()
        self.process.stdout.close()

    def do(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True,
                              capture_output=True, text=True, timeout=60).stdout

    def windows_of(self, pid):
        try:
            return list(map(int, self.do("search", "--onlyvisible", "--pid", pid).split()))
        except subprocess.CalledProcessError:
            return []

    def connect(self):
        xlib = ctypes.CDLL("libX11.so.6")
        xlib.XOpenDisplay.restype = ctypes.c_void_p
        xlib.XInternAtom.restype = ctypes.c_ulong
        xlib.XGetImage.restype = ctypes.POINTER(Image)
        return xlib, ctypes.c_void_p(xlib.XOpenDisplay(self.name.encode()))

    def picture_of(self, window, width, height):
        """Rows of RGB bytes, from the top."""
        xlib, display = self.connect()
        all_planes, z_pixmap = ctypes.c_long(-1), 2
        image = xlib.XGetImage(display, ctypes.c_ulong(window), 0, 0, width, height, all_planes,
                               z_pixmap)
        bgrx = ctypes.string_at(image.contents.data, 4 * width * height)
        xlib.XDestroyImage(image)
        xlib.XCloseDisplay(display)
        rgb = bytes(bgrx[at + 2 - i] for at in range(0, len(bgrx), 4) for i in range(3))
        return [rgb[at:at + 3 * width] for at in range(0, len(rgb), 3 * width)]

    def close_window(self, window):
        """Sends WM_DELETE_WINDOW, as a window manager's close button does."""
        xlib, display = self.connect()
        client_message = 33
        event = ClientMessage(type=client_message, window=window, format=32,
                              message_type=xlib.XInternAtom(display, b"WM_PROTOCOLS", 0))
        event.data[0] = xlib.XInternAtom(display, b"WM_DELETE_WINDOW", 0)
        xlib.XSendEvent(display, ctypes.c_ulong(window), 0, ctypes.c_long(0), ctypes.byref(event))
        xlib.XCloseDisplay(display)
