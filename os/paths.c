// Joining, normalising and comparing paths.
#include <os/paths.h>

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

const char *cadre_path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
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

bool cadre_path_resolve(const char *path, cadre_path *resolved) {
    return realpath(path, resolved->text) != NULL;
}

bool cadre_path_exists(const char *path) {
    return access(path, F_OK) == 0;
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
