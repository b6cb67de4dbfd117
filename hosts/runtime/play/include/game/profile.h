// A timeline of frames, updates and think slices, in the trace event format that Perfetto opens.
#pragma once

#include <cadre/error.h>

typedef struct cadre_profile cadre_profile;

/// Null on failure.
cadre_profile *cadre_profile_open(const char *path, cadre_error *error);

/// The `profile` of cadre_registry_options, with the profile as its `user`. [any thread]
void cadre_profile_span(void *profile, const char *plugin, const char *span, const char *type);

/// Adds a point to the graph of a time that is measured elsewhere. [any thread]
void cadre_profile_time(cadre_profile *profile, const char *name, uint64_t ns);

/// Close the game first. False if any of the file could not be written. Null is ignored.
bool cadre_profile_close(cadre_profile *profile, cadre_error *error);
