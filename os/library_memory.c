#include <os/library_memory.h>

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void library_visitor(const struct dl_phdr_info *library, void *user);

typedef struct visit {
    const struct link_map *only;
    library_visitor *visitor;
    void *user;
} visit;

static int visit_if_wanted(struct dl_phdr_info *library, size_t size, void *user) {
    (void)size;
    const visit *self = user;
    if (self->only ? library->dlpi_addr == self->only->l_addr : library->dlpi_name[0] != '\0') {
        self->visitor(library, self->user);
    }
    return 0;
}

/// In glibc, a library's handle is its link map.
static void visit_libraries(const cadre_shared_object *only, library_visitor *visitor, void *user) {
    dl_iterate_phdr(visit_if_wanted, &(visit){only ? only->handle : NULL, visitor, user});
}

/// All zero if there is none.
static Elf64_Phdr last_segment(const struct dl_phdr_info *library, uint32_t type, uint32_t flags,
                               uint32_t without) {
    Elf64_Phdr found = {0};
    for (uint32_t i = 0; i < library->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &library->dlpi_phdr[i];
        if (segment->p_type == type && (segment->p_flags & (flags | without)) == flags) {
            found = *segment;
        }
    }
    return found;
}

static uintptr_t end_of(const struct dl_phdr_info *library, Elf64_Phdr segment) {
    return library->dlpi_addr + segment.p_vaddr + segment.p_memsz;
}

static void measure(const struct dl_phdr_info *library, void *user) {
    Elf64_Phdr code = last_segment(library, PT_LOAD, PF_X, 0);
    Elf64_Phdr data = last_segment(library, PT_LOAD, PF_W, 0);
    Elf64_Phdr constants = last_segment(library, PT_LOAD, PF_R, PF_W);
    uintptr_t start = library->dlpi_addr + data.p_vaddr, end = end_of(library, data);
    uintptr_t sealed = end_of(library, last_segment(library, PT_GNU_RELRO, 0, 0));
    start = sealed > start ? sealed : start;
    *(cadre_library_memory *)user = (cadre_library_memory){
        .base = library->dlpi_addr,
        .end = end_of(library, last_segment(library, PT_LOAD, 0, 0)),
        .code = library->dlpi_addr + code.p_vaddr,
        .code_end = end_of(library, code),
        .constants = (const char *)(library->dlpi_addr + constants.p_vaddr),
        .constants_size = constants.p_memsz,
        .statics = (uint8_t *)start,
        .statics_size = end > start ? end - start : 0,
    };
}

cadre_library_memory cadre_library_memory_of(const cadre_shared_object *library) {
    cadre_library_memory memory = {0};
    visit_libraries(library, measure, &memory);
    return memory;
}

__attribute__((no_sanitize("address"))) void cadre_library_copy(void *target, const void *source,
                                                                size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((volatile uint8_t *)target)[i] = ((const volatile uint8_t *)source)[i];
    }
}

static void reset_thread_locals(const struct dl_phdr_info *library, void *user) {
    (void)user;
    Elf64_Phdr first = last_segment(library, PT_TLS, 0, 0);
    if (library->dlpi_tls_data) {
        memset(library->dlpi_tls_data, 0, first.p_memsz);
        memcpy(library->dlpi_tls_data, (void *)(library->dlpi_addr + first.p_vaddr),
               first.p_filesz);
    }
}

void cadre_library_reset_thread_locals(const cadre_shared_object *library) {
    visit_libraries(library, reset_thread_locals, NULL);
}

typedef struct redirection {
    const char *name;
    cadre_any_function *stand_in, *earlier;
} redirection;

/// The loader has made the addresses among these absolute. 0 if there is no such entry.
static uintptr_t dynamic_entry(const struct dl_phdr_info *library, int64_t tag) {
    Elf64_Phdr segment = last_segment(library, PT_DYNAMIC, 0, 0);
    const Elf64_Dyn *entry = (const Elf64_Dyn *)(library->dlpi_addr + segment.p_vaddr);
    for (; segment.p_type && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

static void redirect_in(const struct dl_phdr_info *library, int64_t table, int64_t table_size,
                        redirection *self) {
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(library, DT_SYMTAB);
    const char *names = (const char *)dynamic_entry(library, DT_STRTAB);
    const Elf64_Rela *entries = (const Elf64_Rela *)dynamic_entry(library, table);
    size_t count = dynamic_entry(library, table_size) / sizeof *entries;
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; symbols && names && entries && i < count; i++) {
        if (strcmp(names + symbols[ELF64_R_SYM(entries[i].r_info)].st_name, self->name) != 0) {
            continue;
        }
        uintptr_t slot = library->dlpi_addr + entries[i].r_offset;
        if (mprotect((void *)(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE) == 0) {
            self->earlier = *(cadre_any_function **)slot;
            *(cadre_any_function **)slot = self->stand_in;
        }
    }
}

static void redirect(const struct dl_phdr_info *library, void *user) {
    redirect_in(library, DT_JMPREL, DT_PLTRELSZ, user);
    redirect_in(library, DT_RELA, DT_RELASZ, user);
}

cadre_any_function *cadre_library_redirect(const cadre_shared_object *library, const char *name,
                                           cadre_any_function *stand_in) {
    redirection self = {name, stand_in, NULL};
    visit_libraries(library, redirect, &self);
    return self.earlier;
}
