#include <os/symbols.h>

#include <os/input_file.h>

#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_LIBRARY_MIB 2047

static bool lies_within(cadre_input_content file, uint64_t offset, uint64_t size) {
    return offset <= file.size && size <= file.size - offset;
}

/// All zero unless both the section and its header are in the file.
static Elf64_Shdr section_at(cadre_input_content file, const Elf64_Ehdr *header, uint32_t index) {
    Elf64_Shdr section = {0};
    uint64_t offset = header->e_shoff + (uint64_t)index * header->e_shentsize;
    if (lies_within(file, offset, sizeof section)) {
        memcpy(&section, file.data + offset, sizeof section);
    }
    return lies_within(file, section.sh_offset, section.sh_size) ? section : (Elf64_Shdr){0};
}

static bool find_tables(cadre_input_content file, Elf64_Shdr *symbols, Elf64_Shdr *names) {
    Elf64_Ehdr header = {0};
    if (file.size >= sizeof header) {
        memcpy(&header, file.data, sizeof header);
    }
    for (uint32_t i = 0; i < header.e_shnum; i++) {
        *symbols = section_at(file, &header, i);
        if (symbols->sh_type == SHT_DYNSYM) {
            *names = section_at(file, &header, symbols->sh_link);
            return names->sh_type == SHT_STRTAB;
        }
    }
    return false;
}

static bool is_on(cadre_symbol_side side, const Elf64_Sym *symbol) {
    if (side == CADRE_SYMBOLS_IMPORTED) {
        return symbol->st_shndx == SHN_UNDEF;
    }
    // An absolute symbol is the name of a version, and no code or data.
    return symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS &&
           ELF64_ST_BIND(symbol->st_info) == STB_GLOBAL;
}

bool cadre_symbols_visit(const char *path, cadre_symbol_side side, cadre_symbol_visitor *visit,
                         void *user, cadre_error *error) {
    cadre_input_content file;
    if (!cadre_input_read(path, LARGEST_LIBRARY_MIB, &file, error)) {
        return false;
    }
    Elf64_Shdr symbols, names;
    if (!find_tables(file, &symbols, &names)) {
        free(file.data);
        return cadre_fail(error, "the library's section headers are stripped or damaged");
    }
    for (size_t i = 1; i < symbols.sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, file.data + symbols.sh_offset + i * sizeof symbol, sizeof symbol);
        // The zero after the file's content ends a name that has none of its own.
        if (symbol.st_name < names.sh_size && is_on(side, &symbol)) {
            visit(user, file.data + names.sh_offset + symbol.st_name);
        }
    }
    free(file.data);
    return true;
}
