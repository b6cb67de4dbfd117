// volk is packaged as source. It finds the Vulkan loader at run time, so we never link to it.
#define VOLK_IMPLEMENTATION
#include <volk.h>
