// Field tables as bytes, so that a file can describe its own records.
#pragma once

#include <cadre/field.h>
#include <game/bytes.h>

/// Keeps what places and names a value; not initial values, bounds or docs.
void cadre_put_layout(cadre_bytes *bytes, const cadre_layout *layout);

/// Owns the layouts that have been read, whose texts point into the reader's bytes.
typedef struct cadre_layout_store {
    struct store_block *last;
    size_t size;
} cadre_layout_store;

/// Zeroed memory. Null if there is none, or if the store holds more than any real game needs.
void *cadre_layout_store_allocate(cadre_layout_store *store, size_t count, size_t size,
                                  cadre_reader *reader);
void cadre_layout_store_free(cadre_layout_store *store);

/// Every element of the result lies within its record. Null on failure, which the reader shares.
const cadre_layout *cadre_take_layout(cadre_reader *reader, cadre_layout_store *store);

/// Whether the bytes of one's records mean the same in the other.
bool cadre_layouts_match(const cadre_layout *a, const cadre_layout *b);

/// What one of `own`'s fields is in another build's layout, by its name or by a rename that either
/// declares; or null.
const cadre_field *cadre_layout_counterpart(const cadre_layout *own, const cadre_field *field,
                                            const cadre_layout *other);

/// The enumerator of `to` that shares a name with a value of `from`. `named` says whether that
/// value has any name.
const cadre_enumerator *cadre_enumerator_follow(const cadre_field *from, long double value,
                                                const cadre_field *to, bool *named);
