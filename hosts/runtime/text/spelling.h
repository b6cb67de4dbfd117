// "Did you mean": finds the word nearest to one that was not recognised.
//
//     cadre_spelling spelling = {.given = "porp"};
//     for (...) cadre_spelling_consider(&spelling, type_name);
//     return cadre_fail(error, "unknown type \"porp\"%s", cadre_spelling_hint(&spelling));
#pragma once

#include <stdint.h>

typedef struct cadre_spelling {
    const char *given;
    uint32_t distance; ///< Of `nearest`.
    char nearest[256]; ///< Empty if nothing was near.
    char hint[384];
} cadre_spelling;

/// The word is copied if it is the nearest so far. Null is ignored.
void cadre_spelling_consider(cadre_spelling *spelling, const char *word);

/// A sentence to follow a suggestion that looks the same as what was given; otherwise "".
const char *cadre_spelling_remark(const char *given, const char *meant);

/// `; did you mean "prop"?`, or "" if nothing was near.
static inline const char *cadre_spelling_hint(const cadre_spelling *spelling) {
    return spelling->hint;
}
