#include <os/shared_object.h>

#include <os/time.h>

#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool within(uint64_t offset, uint64_t length, size_t size) {
    return offset <= size && length <= size - offset;
}

// A linker may give the file its full size first. The table of sections is at its end.
static bool has_its_end(const char *bytes, const Elf64_Ehdr *header) {
    Elf64_Shdr names = {.sh_type = SHT_STRTAB};
    if (header->e_shentsize == sizeof names && header->e_shstrndx != SHN_UNDEF &&
        header->e_shstrndx < header->e_shnum) {
        memcpy(&names, bytes + header->e_shoff + header->e_shstrndx * sizeof names, sizeof names);
    }
    return names.sh_type == SHT_STRTAB;
}

bool cadre_shared_object_check(const void *bytes, size_t size, cadre_error *error) {
    Elf64_Ehdr header;
    if (size < sizeof header || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return cadre_fail(error, size ? "not a shared library" : "the file is empty");
    }
    memcpy(&header, bytes, sizeof header);
    if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_type != ET_DYN ||
        header.e_phentsize != sizeof(Elf64_Phdr)) {
        return cadre_fail(error, "not a 64-bit shared library");
    }
    bool whole = within(header.e_phoff, (uint64_t)header.e_phnum * sizeof(Elf64_Phdr), size) &&
                 within(header.e_shoff, (uint64_t)header.e_shnum * header.e_shentsize, size);
    for (size_t i = 0; whole && i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, (const char *)bytes + header.e_phoff + i * sizeof segment, sizeof segment);
        whole = within(segment.p_offset, segment.p_filesz, size);
    }
    if (!whole) {
        return cadre_fail(error, "the library is cut short, at %zu bytes", size);
    }
    return has_its_end(bytes, &header) || cadre_fail(error, "the library is only partly written");
}

static bool check_file(int file, cadre_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        return cadre_fail(error, "not a regular file");
    }
    size_t size = (size_t)status.st_size;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : "";
    if (bytes == MAP_FAILED) {
        return cadre_fail(error, "%s", strerror(errno));
    }
    bool sound = cadre_shared_object_check(bytes, size, error);
    if (size) {
        munmap(bytes, size);
    }
    return sound;
}

static bool copy_file(int file, cadre_shared_object *library, cadre_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode)) {
        return cadre_fail(error, "not a regular file");
    }
    library->copy = memfd_create("cadre-plugin", MFD_CLOEXEC);
    char buffer[16384];
    ssize_t length = -1;
    while (library->copy >= 0 && (length = read(file, buffer, sizeof buffer)) > 0) {
        if (write(library->copy, buffer, (size_t)length) != length) {
            break;
        }
    }
    return length == 0 || cadre_fail(error, "cannot make a private copy: %s", strerror(errno));
}

// dlopen answers a name that it knows with the old code, and a library that cannot be unloaded
// keeps its name for good, so the name grows slashes until it is new. It has the process id
// because gdb reads it, and would take "self" to mean gdb.
static void name_copy(int copy, char name[PATH_MAX]) {
    int length = snprintf(name, PATH_MAX, "/proc/%d/fd", (int)getpid());
    for (void *known = name; known && length < PATH_MAX - 16; length++) {
        snprintf(name + length, (size_t)(PATH_MAX - length), "/%d", copy);
        known = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
        if (known) {
            dlclose(known);
        }
    }
}

static bool mentions_origin(int file) {
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    bool found = memmem(bytes, size, "$ORIGIN", 7) || memmem(bytes, size, "${ORIGIN}", 9);
    munmap(bytes, size);
    return found;
}

// The loader takes $ORIGIN from the name that it is given, without following links. So a library
// that looks for others beside itself is loaded through a link in its own folder.
static bool link_beside(const char *path, char name[PATH_MAX]) {
    char real[PATH_MAX], link[PATH_MAX];
    if (!realpath(path, real)) {
        return false;
    }
    snprintf(link, sizeof link, "%.*s/.cadre-plugin-%d-%" PRIu64, (int)(strrchr(real, '/') - real),
             real, (int)getpid(), cadre_time_ns());
    if (symlink(name, link) != 0) {
        return false;
    }
    memcpy(name, link, sizeof link);
    return true;
}

static bool map(cadre_shared_object *library, const char *path, bool private_copy,
                cadre_error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return cadre_fail(error, "%s", strerror(errno));
    }
    bool sound = private_copy ? copy_file(file, library, error) && check_file(library->copy, error)
                              : check_file(file, error);
    close(file);
    if (!sound) {
        return false;
    }
    char name[PATH_MAX];
    bool is_linked = false;
    if (private_copy) {
        name_copy(library->copy, name);
    }
    if (private_copy && mentions_origin(library->copy)) {
        // Nobody rebuilds a library in a folder that cannot be written to, so it needs no copy.
        private_copy = is_linked = link_beside(path, name);
    }
    if (!private_copy && !realpath(path, name)) {
        return cadre_fail(error, "%s", strerror(errno));
    }
    errno = 0;
    library->handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    bool lacked_memory = errno == ENOMEM;
    if (is_linked) {
        unlink(name);
    }
    if (!library->handle) {
        // Without memory the loader gives some other cause, such as a missing file, or none.
        const char *reason = lacked_memory ? NULL : dlerror();
        reason = reason ? reason : "out of memory";
        bool repeats_name = strncmp(reason, name, strlen(name)) == 0;
        return cadre_fail(error, "%s", reason + (repeats_name ? strlen(name) + 2 : 0));
    }
    return true;
}

bool cadre_shared_object_open(cadre_shared_object *library, const char *path, bool private_copy,
                              cadre_error *error) {
    *library = (cadre_shared_object){.copy = -1};
    if (!map(library, path, private_copy, error)) {
        cadre_shared_object_close(library);
        return false;
    }
    return true;
}

void *cadre_shared_object_symbol(const cadre_shared_object *library, const char *name) {
    return dlsym(library->handle, name);
}

void cadre_shared_object_close(cadre_shared_object *library) {
    if (library->handle) {
        dlclose(library->handle);
    }
    if (library->copy >= 0) {
        close(library->copy);
    }
    *library = (cadre_shared_object){.copy = -1};
}

void cadre_shared_object_keep(const char *name) {
    dlopen(name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}
