// The one spelling of a record's bytes, so that equal states have equal hashes and saves.
//
// Padding and NaNs are handled by masks, in a loop that vectorises. Only lists, texts and doubles
// need a walk over the fields.
#include "declared.h"

enum {
    SMALLEST_TILE = 1024
};

static void mark_fields(declared_layout *outer, const cadre_layout *layout, size_t base) {
    uint8_t *declared_bytes = (uint8_t *)outer->declared_bits;
    for (uint32_t j = 0; j < layout->field_count; j++) {
        const cadre_field *field = &layout->fields[j];
        if (field->items_offset) {
            memset(declared_bytes + base + field->offset, 0xff, sizeof(uint32_t));
        }
        outer->irregular |=
            field->items_offset || field->kind == CADRE_KIND_TEXT || field->kind == CADRE_KIND_F64;
        uint32_t floats = field->kind == CADRE_KIND_F32 ? 1 : cadre_kind_components(field->kind);
        for (uint32_t i = 0; i == 0 || i < field->capacity; i++) {
            size_t at = base + cadre_field_offset(field, i);
            if (field->layout) {
                mark_fields(outer, field->layout, at);
            } else {
                memset(declared_bytes + at, 0xff, field->element_size);
            }
            for (uint32_t k = 0; k < floats; k++) {
                outer->float_magnitudes[at / 4 + k] = 0x7fffffff;
            }
        }
    }
}

bool layout_build_masks(arena *memory, declared_layout *declared) {
    uint32_t size = declared->layout.size;
    while (size &&
           (declared->tile_size < SMALLEST_TILE || declared->tile_size % (size < 256 ? 32 : 4))) {
        declared->tile_size += size;
    }
    declared->declared_bits = arena_allocate(memory, declared->tile_size);
    declared->float_magnitudes = arena_allocate(memory, declared->tile_size);
    if (!declared->declared_bits || !declared->float_magnitudes) {
        return false;
    }
    for (uint32_t base = 0; base < declared->tile_size; base += size) {
        mark_fields(declared, &declared->layout, base);
    }
    declared->verbatim = !declared->irregular;
    for (uint32_t i = 0; i < declared->tile_size / 4; i++) {
        declared->verbatim &= declared->declared_bits[i] == UINT32_MAX;
        declared->verbatim &= !declared->float_magnitudes[i];
    }
    return true;
}

static void apply_masks(const declared_layout *declared, const uint8_t *restrict source,
                        uint8_t *restrict target, size_t size) {
    const uint32_t *restrict declared_bits = declared->declared_bits;
    const uint32_t *restrict magnitudes = declared->float_magnitudes;
    for (size_t i = 0; i < size / 4; i++) {
        uint32_t word;
        memcpy(&word, source + 4 * i, sizeof word);
        bool nan = (int32_t)(word & magnitudes[i]) > 0x7f800000;
        word = nan ? 0x7fc00000 : word & declared_bits[i];
        memcpy(target + 4 * i, &word, sizeof word);
    }
    for (size_t i = size / 4 * 4; i < size; i++) {
        target[i] = source[i] & ((const uint8_t *)declared_bits)[i];
    }
}

// One loop, which the compiler vectorises at each width.
static inline bool masks_change_nothing(const declared_layout *declared, const uint32_t *words,
                                        size_t count) {
    uint32_t undeclared = 0;
    uint32_t overflow = 0; // A NaN's magnitude carries into the top bit.
    for (size_t first = 0, tile = declared->tile_size / 4; first < count; first += tile) {
        for (size_t i = 0, end = count - first < tile ? count - first : tile; i < end; i++) {
            uint32_t word;
            memcpy(&word, words + first + i, sizeof word);
            undeclared |= word & ~declared->declared_bits[i];
            overflow |= (word & declared->float_magnitudes[i]) + 0x007fffff;
        }
    }
    return !undeclared && !(overflow >> 31);
}

#if defined(__x86_64__)
__attribute__((target("avx2")))
#endif
static bool
masks_change_nothing_wide(const declared_layout *declared, const uint32_t *words, size_t count) {
    return masks_change_nothing(declared, words, count);
}

bool cadre_layout_may_be_canonical(const cadre_layout *layout) {
    const declared_layout *declared = (const declared_layout *)layout;
    return declared->verbatim || (!declared->irregular && declared->alignment >= 4);
}

bool cadre_layout_is_canonical(const cadre_layout *layout, const void *records, uint32_t count,
                               cadre_simd simd) {
    const declared_layout *declared = (const declared_layout *)layout;
    size_t words = declared->verbatim ? 0 : (size_t)count * layout->size / 4;
    return cadre_layout_may_be_canonical(layout) &&
           (simd == CADRE_SIMD_AVX2 ? masks_change_nothing_wide(declared, records, words)
                                    : masks_change_nothing(declared, records, words));
}

static void clear_unused(const cadre_layout *layout, char *record) {
    for (uint32_t j = 0; j < layout->field_count; j++) {
        const cadre_field *field = &layout->fields[j];
        uint32_t length = cadre_field_length(field, record);
        if (field->items_offset) {
            cadre_field_set_length(field, record, length);
            memset(record + cadre_field_offset(field, length), 0,
                   (size_t)(field->capacity - length) * field->element_size);
        }
        bool nested = field->layout && ((const declared_layout *)field->layout)->irregular;
        bool visited = nested || field->kind == CADRE_KIND_TEXT || field->kind == CADRE_KIND_F64;
        for (uint32_t i = 0; visited && i < length; i++) {
            char *element = record + cadre_field_offset(field, i);
            if (nested) {
                clear_unused(field->layout, element);
            } else if (field->kind == CADRE_KIND_TEXT) {
                size_t used = strnlen(element, field->element_size - 1);
                memset(element + used, 0, field->element_size - used);
            } else if (isnan(cadre_number_get(CADRE_KIND_F64, element))) {
                memcpy(element, &(uint64_t){0x7ff8000000000000}, sizeof(uint64_t));
            }
        }
    }
}

void cadre_layout_canonicalise(const cadre_layout *layout, const void *records, void *canonical,
                               uint32_t count) {
    const declared_layout *declared = (const declared_layout *)layout;
    size_t size = (size_t)count * layout->size;
    for (size_t at = 0; at < size; at += declared->tile_size) {
        apply_masks(declared, (const uint8_t *)records + at, (uint8_t *)canonical + at,
                    size - at < declared->tile_size ? size - at : declared->tile_size);
    }
    for (size_t at = 0; declared->irregular && at < size; at += layout->size) {
        clear_unused(layout, (char *)canonical + at);
    }
}
