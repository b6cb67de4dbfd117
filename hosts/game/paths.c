// Joining, normalising and comparing paths, and finding the file that a wrong one meant.
#include "paths.h"

#include <game/spelling.h>

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

cadre_path cadre_path_format(const char *format, ...) {
    cadre_path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

cadre_path cadre_path_join(const char *folder, const char *path) {
    if (path[0] == '/' || !*folder || strcmp(folder, ".") == 0) {
        return cadre_path_format("%s", path);
    }
    return cadre_path_format("%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", path);
}

cadre_path cadre_path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? cadre_path_format("%.*s", slash == path ? 1 : (int)(slash - path), path)
                 : cadre_path_format(".");
}

cadre_path cadre_path_normalise(const char *path) {
    if (strlen(path) >= PATH_MAX) {
        return cadre_path_format("%s", path);
    }
    cadre_path result = {"/"};
    char *root = result.text + (path[0] == '/' || path[0] == '\\');
    char *end = root;
    for (uint32_t depth = 0; *(path += strspn(path, "/\\"));) {
        size_t length = strcspn(path, "/\\");
        bool is_parent = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_parent && depth > 0) {
            char *slash = memrchr(root, '/', (size_t)(end - root));
            end = slash ? slash : root;
            depth--;
        } else if (length != 1 || path[0] != '.') {
            end = mempcpy(end > root ? stpcpy(end, "/") : end, path, length);
            depth += !is_parent;
        }
        path += length;
    }
    *end = '\0';
    return result.text[0] ? result : cadre_path_format(".");
}

bool cadre_path_may_leave(const char *path) {
    for (const char *part = path; *part; part++) {
        size_t length = strcspn(part, "/\\");
        if (length == 0 || (length == 2 && strncmp(part, "..", 2) == 0)) {
            return true;
        }
        part += part[length] ? length : length - 1;
    }
    return false;
}

bool cadre_path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

bool cadre_path_is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool cadre_path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool cadre_path_is_same_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool cadre_path_within(const char *folder, const char *file, cadre_path *relative) {
    cadre_path current = {""};
    if (file[0] != '/' && !getcwd(current.text, sizeof current.text)) {
        return false;
    }
    cadre_path whole = cadre_path_normalise(cadre_path_join(current.text, file).text);
    for (size_t i = strlen(whole.text); i-- > 0;) {
        if (whole.text[i] == '/' &&
            cadre_path_is_same_file(folder, cadre_path_format("%.*s/", (int)i, whole.text).text)) {
            *relative = cadre_path_format("%s", whole.text + i + 1);
            return true;
        }
    }
    return false;
}

/// Follows a path one part at a time, taking the nearest name wherever one is missing.
static bool find_nearest(const char *folder, const char *path, cadre_path *nearest) {
    cadre_path parts = cadre_path_format("%s", path);
    *nearest = cadre_path_format("%s", path[0] == '/' ? "/" : ".");
    char *rest;
    for (char *part = strtok_r(parts.text, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        cadre_path parent = cadre_path_join(folder, nearest->text);
        cadre_spelling spelling = {.given = part};
        bool exists = access(cadre_path_join(parent.text, part).text, F_OK) == 0;
        DIR *listing = exists ? NULL : opendir(parent.text);
        if (listing) {
            for (const struct dirent *entry; (entry = readdir(listing));) {
                cadre_spelling_consider(&spelling, entry->d_name[0] == '.' ? NULL : entry->d_name);
            }
            closedir(listing);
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
    if (access(whole.text, F_OK) == 0) {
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
