// Tells a solid from a sheet. A mesh is only a list of triangles, so this finds the *shells* among
// them: sets that are joined all round, or are open only at a flat bottom, as a block that stands
// on the ground often is.
#pragma once

#include <cadre/collision.h>
#include <cadre/host.h>

/// For each triangle, the height above which its shell is closed; INFINITY if it is in none. Null
/// if there is no memory. A shell around the whole of a level is no solid.
float *shells_find(const cadre_host *host, const cadre_solid_level *level, bool is_level);
