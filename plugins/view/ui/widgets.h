// The functions behind <cadre/widgets.h>.
#pragma once

#include <cadre/widgets.h>

extern const cadre_widget_api widget_table;
