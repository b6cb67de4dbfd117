// Finds a model's clip from what a game file or a command line calls it.
#include "text/spelling.h"

#include <game/asset.h>

#include <stdlib.h>
#include <string.h>

/// CADRE_NO_INDEX unless the text is a number exactly as printf writes one.
static uint32_t index_in(const char *text) {
    uint32_t index = (uint32_t)strtoul(text, NULL, 10);
    char digits[16];
    snprintf(digits, sizeof digits, "%u", index);
    return strcmp(digits, text) == 0 ? index : CADRE_NO_INDEX;
}

bool cadre_model_find_clip(const cadre_model *model, const char *clip, uint32_t *index,
                           cadre_error *error) {
    for (*index = 0; *index < model->clip_count; ++*index) {
        if (strcmp(model->clips[*index].name, clip) == 0) {
            return true;
        }
    }
    *index = index_in(clip);
    if (*index < model->clip_count) {
        return true;
    }
    cadre_spelling spelling = {.given = clip};
    for (uint32_t i = 0; i < model->clip_count; i++) {
        cadre_spelling_consider(&spelling, model->clips[i].name);
    }
    if (spelling.nearest[0]) {
        return cadre_fail(error, "no clip \"%s\"%s", clip, cadre_spelling_hint(&spelling));
    }
    return cadre_fail(error, "no clip \"%s\" among its %u, which cadre inspect lists", clip,
                      model->clip_count);
}
