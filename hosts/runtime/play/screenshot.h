// A picture of the last frame: a JPEG if the file's name says so, and otherwise a PNG.
#pragma once

#include "display.h"

/// Whether the file can be written, and in the format that its name promises. Null is ignored.
bool screenshot_check(const char *path, cadre_error *error);

/// The display must have a frame.
bool screenshot_write(const play_display *display, const char *path, cadre_error *error);
