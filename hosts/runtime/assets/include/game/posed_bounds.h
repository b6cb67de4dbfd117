#pragma once

#include "assets/posed_bounds.h"
