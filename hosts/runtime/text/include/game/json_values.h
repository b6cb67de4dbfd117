#pragma once

#include "text/json_values.h"
