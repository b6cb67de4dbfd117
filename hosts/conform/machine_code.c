// Reads what nm and objdump print. A callback reaches all that its instructions mention, and all
// that those variables point to, as when a linker decides what to keep.
#include "machine_code.h"

#include <os/library_memory.h>
#include <os/program.h>

#include <inttypes.h>
#include <stdlib.h>

/// A line is "0000000000001100 0000000000000042 t update".
static void read_symbol(void *symbols, char *line) {
    code_symbol symbol = {0};
    char *rest;
    symbol.address = strtoull(line, &rest, 16);
    const char *size = rest;
    symbol.size = strtoull(size, &rest, 16);
    if (rest - size > 8 && strlen(rest) > 3) {
        symbol.is_function = strchr("tTW", rest[1]) != NULL;
        snprintf(symbol.name, sizeof symbol.name, "%s", rest + 3);
        cadre_put(symbols, &symbol, sizeof symbol);
    }
}

/// A line is "    1109:\tcall   1030 <sinf@plt>".
static void read_instruction(void *instructions, char *line) {
    char *rest;
    code_instruction found = {.address = strtoull(line, &rest, 16)};
    if (strncmp(rest, ":\t", 2) != 0 || sscanf(rest + 2, "%23s", found.mnemonic) != 1) {
        return;
    }
    char *mention = strstr(rest, " <");
    if (mention) {
        const char *digits = mention;
        while (strchr("0123456789abcdef", digits[-1])) {
            digits--;
        }
        found.target = strtoull(digits, NULL, 16);
        if (strchr(mention, '@') && !strpbrk(mention, "+-")) {
            sscanf(mention + 2, "%95[^@]", found.import);
        }
    }
    cadre_put(instructions, &found, sizeof found);
}

static int compare_to_symbol(const void *address, const void *element) {
    const code_symbol *symbol = element;
    uint64_t wanted = *(const uint64_t *)address;
    return wanted < symbol->address ? -1 : wanted - symbol->address >= symbol->size;
}

code_symbol *machine_code_symbol_at(const machine_code *code, uint64_t address) {
    if (!code->symbol_count) {
        return NULL;
    }
    return bsearch(&address, code->symbols, code->symbol_count, sizeof *code->symbols,
                   compare_to_symbol);
}

static const code_instruction *first_at(const machine_code *code, uint64_t address) {
    size_t low = 0, high = code->instruction_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (code->instructions[middle].address < address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return code->instructions + low;
}

static void reach(const machine_code *code, uintptr_t base, uint64_t address,
                  const conform_callback *from) {
    code_symbol *symbol = machine_code_symbol_at(code, address);
    if (!symbol || symbol->reached_from) {
        return;
    }
    symbol->reached_from = from;
    const code_instruction *end = first_at(code, symbol->address + symbol->size);
    for (const code_instruction *each = first_at(code, symbol->address); each < end; each++) {
        reach(code, base, each->target, from);
    }
    if (symbol->is_function || symbol->address % sizeof(void *)) {
        return;
    }
    for (uint64_t at = 0; at + sizeof(void *) <= symbol->size; at += sizeof(void *)) {
        uintptr_t pointer;
        cadre_library_copy(&pointer, (const void *)(base + symbol->address + at), sizeof pointer);
        reach(code, base, pointer - base, from);
    }
}

bool machine_code_read(const conform_trial *trial, machine_code *code, cadre_error *error) {
    const conform_subject *subject = trial->subject;
    cadre_bytes symbols = {0}, instructions = {0};
    if (!cadre_program_run(CADRE_NAMES("nm", "-nSC", "--defined-only", "--", subject->path),
                           read_symbol, &symbols, error) ||
        !cadre_program_run(CADRE_NAMES("objdump", "-d", "--no-show-raw-insn", "--", subject->path),
                           read_instruction, &instructions, error)) {
        return cadre_fail(error, "%s; it is part of binutils", error->message);
    }
    conform_require(cadre_bytes_are_sound(&symbols, error) &&
                        cadre_bytes_are_sound(&instructions, error),
                    error);
    *code = (machine_code){(code_symbol *)symbols.data, (code_instruction *)instructions.data,
                           symbols.size / sizeof(code_symbol),
                           instructions.size / sizeof(code_instruction)};
    for (size_t i = 0; i < code->instruction_count; i++) {
        code->instructions[i].function =
            machine_code_symbol_at(code, code->instructions[i].address);
    }
    cadre_library library = conform_load(trial);
    uintptr_t base = cadre_library_memory_of(&library.object).base;
    for (uint32_t i = 0; i < subject->callback_count; i++) {
        if (subject->callbacks[i].role == ROLE_SIMULATION) {
            reach(code, base, subject->callbacks[i].address, &subject->callbacks[i]);
        }
    }
    cadre_library_close(&library);
    return true;
}

void machine_code_blame(const code_instruction *instruction) {
    const code_symbol *function = instruction->function;
    conform_blame(function && function->reached_from ? function->reached_from->name : "",
                  &(conform_place){1, {instruction->address}});
}
