// The check that a library is whole. Nothing here is loaded, since a library is trusted code.
#include "fuzz.h"

#include <elf.h>

void fuzz_start(void) {
    cadre_bytes library = fuzz_read(fuzz_scratch_path("plugins/exhibit.so").text);
    fuzz_must(cadre_shared_object_check(library.data, library.size, &error));
    fuzz_add_seed(cadre_reader_of(&library));
    // The same headers for a file of 1 KiB, in which most mutations hit something that is read.
    Elf64_Ehdr *header = (Elf64_Ehdr *)library.data;
    Elf64_Phdr *segments = (Elf64_Phdr *)(library.data + header->e_phoff);
    for (uint32_t i = 0; i < header->e_phnum; i++) {
        segments[i].p_offset %= 512;
        segments[i].p_filesz %= 512;
    }
    header->e_shoff = 896;
    header->e_shnum = 2;
    fuzz_must(cadre_shared_object_check(library.data, 1024, &error));
    fuzz_add_seed((cadre_reader){library.data, 1024, false});
    cadre_bytes_free(&library);
}

void fuzz_try(cadre_reader input) {
    cadre_error error = {{0}};
    if (!cadre_shared_object_check(input.data, input.size, &error)) {
        fuzz_expect(error.message[0]);
        return;
    }
    Elf64_Ehdr header;
    memcpy(&header, input.data, sizeof header);
    for (size_t i = 0; i < header.e_phnum; i++) {
        Elf64_Phdr segment;
        memcpy(&segment, input.data + header.e_phoff + i * sizeof segment, sizeof segment);
        uint64_t end;
        fuzz_expect(!__builtin_add_overflow(segment.p_offset, segment.p_filesz, &end));
        fuzz_expect(end <= input.size);
        fuzz_expect(end == 0 || !cadre_shared_object_check(input.data, end - 1, &error));
    }
}
