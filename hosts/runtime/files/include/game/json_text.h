#pragma once

#include "files/text_file.h"
#include "text/json_text.h"
