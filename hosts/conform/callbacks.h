// Lists the functions that a plugin hands to the host, under the names that messages give them.
#pragma once

#include "trial.h"

#include <cadre/shared.h>

/// Fills in the subject's `callbacks`.
void callbacks_list(const cadre_library *library, conform_subject *subject);

/// The table of an offer that publishes a shared field; null for any other offer.
const cadre_shared_vtable *callbacks_publisher(const cadre_library *library,
                                               const cadre_offer *offer);
