// The functions, variables and instructions of the library under test, and which of them the
// simulation can reach.
#pragma once

#include "trial.h"

#include <game/bytes.h>

typedef struct code_symbol {
    uint64_t address, size; ///< As in the library's file.
    bool is_function;
    char name[96];
    const conform_callback *reached_from; ///< One of the simulation's, or null.
} code_symbol;

typedef struct code_instruction {
    uint64_t address;
    uint64_t target; ///< What it calls, reads or writes in the library; or 0.
    char mnemonic[24];
    char import[96];             ///< The function of another library's that it uses, or "".
    const code_symbol *function; ///< Null if the library is stripped.
} code_instruction;

typedef struct machine_code {
    code_symbol *symbols; ///< By address. A stripped library has none.
    code_instruction *instructions;
    size_t symbol_count, instruction_count;
} machine_code;

/// False if the tools of binutils cannot read it.
bool machine_code_read(const conform_trial *trial, machine_code *code, cadre_error *error);

/// Null if the address is in no function or variable.
code_symbol *machine_code_symbol_at(const machine_code *code, uint64_t address);

/// Has a failure that follows name this instruction, and the callback that reaches it.
void machine_code_blame(const code_instruction *instruction);
