// Values as the JSON text that cadre_field_write and cadre_json_exact_text would make of them. A
// save may hold hundreds of millions, so the common ones are written without building a tree.
#pragma once

#include <cadre/host.h>
#include <game/bytes.h>

// Each appends to `text`, with no terminator.

void dump_put(cadre_bytes *text, const char *piece);

/// In quotes, with escapes.
void dump_put_string(cadre_bytes *text, const char *string);

/// One element of a field. `host` spells the names.
void dump_put_element(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                      const uint8_t *element);

void dump_put_field(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                    const uint8_t *record);

/// `"name": value`
void dump_put_member(cadre_bytes *text, const cadre_host *host, const cadre_field *field,
                     const uint8_t *record);
