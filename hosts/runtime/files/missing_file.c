#include "missing_file.h"

#include <os/folders.h>
#include <os/paths.h>

#include <ctype.h>
#include <errno.h>
#include <string.h>

void cadre_consider_folder(cadre_spelling *spelling, const char *folder) {
    cadre_folder_listing listing;
    cadre_folder_list(folder, &listing);
    for (uint32_t i = 0; i < listing.count; i++) {
        if (strcmp(listing.names[i], spelling->given) != 0) {
            cadre_spelling_consider(spelling, listing.names[i]);
        }
    }
    cadre_folder_listing_free(&listing);
}

/// Follows a path one part at a time, taking the nearest name wherever one is missing.
static bool find_nearest(const char *folder, const char *path, cadre_path *nearest) {
    cadre_path parts = cadre_path_format("%s", path);
    *nearest = cadre_path_format("%s", path[0] == '/' ? "/" : ".");
    char *rest;
    for (char *part = strtok_r(parts.text, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        cadre_path parent = cadre_path_join(folder, nearest->text);
        cadre_spelling spelling = {.given = part};
        bool exists = cadre_path_exists(cadre_path_join(parent.text, part).text);
        if (!exists) {
            cadre_consider_folder(&spelling, parent.text);
        }
        if (!exists && !spelling.nearest[0]) {
            return false;
        }
        *nearest = cadre_path_join(nearest->text, exists ? part : spelling.nearest);
    }
    return cadre_path_is_file(cadre_path_join(folder, nearest->text).text);
}

bool cadre_path_explain_absence(const char *folder, const char *path, cadre_error *error) {
    cadre_path whole = cadre_path_join(folder, path);
    cadre_path nearest;
    if (cadre_path_exists(whole.text)) {
        const char *kind = cadre_path_is_folder(whole.text) ? "a folder" : "a device or a pipe";
        return cadre_fail(error, "%s: this is %s, not a file", whole.text, kind);
    }
    if (errno == ENAMETOOLONG && strlen(whole.text) >= PATH_MAX) {
        return cadre_fail(error, "%.60s...: the path is longer than the limit of %d bytes",
                          whole.text, PATH_MAX - 1);
    }
    if (errno != ENOENT) {
        return cadre_fail(error, "%.500s: %s", whole.text, strerror(errno));
    }
    if (find_nearest(folder, path, &nearest)) {
        cadre_fail(error, "%s: no such file; %sdid you mean \"%s\"?%s", whole.text,
                   strcasecmp(nearest.text, path) == 0 ? "letter case matters here: " : "",
                   nearest.text, cadre_spelling_remark(path, nearest.text));
        return true;
    }
    const char *advice = "";
    if (strpbrk(path, "\b\f\n\r\t")) {
        advice = "; in JSON a backslash is written \\\\, or use /";
    } else if (isalpha((uint8_t)path[0]) && path[1] == ':') {
        advice = "; instead of a drive letter, give the path from the game file's folder";
    }
    return cadre_fail(error, "%s: no such file%s", whole.text, advice);
}
