#pragma once

#include "text/spelling.h"
