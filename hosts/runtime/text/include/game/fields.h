#pragma once

#include "text/fields.h"
