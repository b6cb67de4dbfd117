// Turns Vulkan's results into errors that a player can act on.
#pragma once

#include <cadre/error.h>

#include <volk.h>

#define DRIVER_ADVICE                                                                              \
    "install your graphics card's Vulkan driver, or mesa-vulkan-drivers to draw in software"

/// False for an error, with a message that starts "Vulkan could not " and then `what`.
bool succeeded(VkResult result, const char *what, cadre_error *error);
