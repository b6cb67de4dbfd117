// The names that a shared library exports and imports, read from its file without loading it.
#pragma once

#include <cadre/error.h>

typedef enum cadre_symbol_side {
    CADRE_SYMBOLS_EXPORTED, ///< Without the weak ones, such as C++'s instances of templates.
    CADRE_SYMBOLS_IMPORTED,
} cadre_symbol_side;

typedef void cadre_symbol_visitor(void *user, const char *name);

/// False if the file has no table of symbols that can be read. The message does not name the file.
bool cadre_symbols_visit(const char *path, cadre_symbol_side side, cadre_symbol_visitor *visit,
                         void *user, cadre_error *error);
