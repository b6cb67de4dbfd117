// See symbols.h.
#include "symbols.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct elf_file {
    const char *bytes;
    size_t size;
} elf_file;

static elf_file map_file(const char *path) {
    struct stat status;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *bytes = descriptor >= 0 && fstat(descriptor, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        conform_fail("%s: %s", path, strerror(errno));
    }
    close(descriptor);
    return (elf_file){bytes, (size_t)status.st_size};
}

static const char *part_of(elf_file file, uint64_t offset, uint64_t size) {
    if (offset > file.size || size > file.size - offset) {
        conform_fail("its table of symbols lies outside the file");
    }
    return file.bytes + offset;
}

static Elf64_Shdr section_at(elf_file file, const Elf64_Ehdr *header, uint32_t index) {
    Elf64_Shdr section;
    uint64_t offset = header->e_shoff + (uint64_t)index * header->e_shentsize;
    memcpy(&section, part_of(file, offset, sizeof section), sizeof section);
    return section;
}

static Elf64_Shdr find_symbols(elf_file file, const Elf64_Ehdr *header) {
    for (uint32_t i = 0; i < header->e_shnum; i++) {
        Elf64_Shdr section = section_at(file, header, i);
        if (section.sh_type == SHT_DYNSYM) {
            return section;
        }
    }
    conform_skip("the library has been stripped of its section headers");
}

static bool is_on(symbol_side side, const Elf64_Sym *symbol) {
    if (side == SYMBOLS_IMPORTED) {
        return symbol->st_shndx == SHN_UNDEF;
    }
    // An absolute symbol is the name of a version, and no code or data.
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL;
}

bool symbols_find(const conform_trial *trial, symbol_side side, bool (*is_wanted)(const char *name),
                  cadre_error *names) {
    elf_file file = map_file(trial->subject->path);
    Elf64_Ehdr header;
    memcpy(&header, part_of(file, 0, sizeof header), sizeof header);
    Elf64_Shdr table = find_symbols(file, &header);
    Elf64_Shdr strings = section_at(file, &header, table.sh_link);
    const char *symbols = part_of(file, table.sh_offset, table.sh_size);
    const char *texts = part_of(file, strings.sh_offset, strings.sh_size);
    names->message[0] = '\0';
    for (size_t i = 1; i < table.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, symbols + i * sizeof symbol, sizeof symbol);
        bool is_named = symbol.st_name < strings.sh_size &&
                        memchr(texts + symbol.st_name, 0, strings.sh_size - symbol.st_name);
        if (is_named && is_on(side, &symbol) && is_wanted(texts + symbol.st_name)) {
            cadre_fail(names, "%s%s%s", names->message, names->message[0] ? ", " : "",
                       texts + symbol.st_name);
        }
    }
    munmap((void *)file.bytes, file.size);
    return names->message[0] != '\0';
}
