// Reads a field's `initial`: a word, a [list] or a {name: value} struct.
#include "declared.h"

#include <locale.h>
#include <stdlib.h>

typedef struct reader {
    const char *at;
    const cadre_host *host;
    cadre_error *error;
} reader;

static bool read_field(reader *in, const cadre_field *field, char *record);

static bool take(reader *in, char wanted) {
    in->at += strspn(in->at, " ");
    bool found = *in->at == wanted;
    in->at += found;
    return found;
}

static bool expect(reader *in, char wanted) {
    return take(in, wanted) || cadre_fail(in->error, "expected '%c' at \"%s\"", wanted, in->at);
}

// Inside brackets a word ends at punctuation; outside them it is the whole text.
static bool read_word(reader *in, bool whole, char *word, size_t size) {
    in->at += whole ? 0 : strspn(in->at, " ");
    size_t length = whole ? strlen(in->at) : strcspn(in->at, ",:]}");
    snprintf(word, size, "%.*s", (int)length, in->at);
    in->at += length;
    for (size_t end = strlen(word); !whole && end && word[end - 1] == ' '; end--) {
        word[end - 1] = 0;
    }
    return length < size || cadre_fail(in->error, "longer than %zu bytes", size - 1);
}

static bool parse_number(const cadre_field *field, const char *word, long double *value) {
    for (const cadre_enumerator *named = field->enumerators; named && named->name; named++) {
        if (strcmp(named->name, word) == 0) {
            *value = (long double)named->value;
            return true;
        }
    }
    if (strcmp(word, "true") == 0 || strcmp(word, "false") == 0) {
        *value = *word == 't';
        return field->kind == CADRE_KIND_BOOL;
    }
    // The host's locale may use a decimal comma. Floats go through double, because the width of
    // long double, and so its rounding, differs between machines.
    locale_t plain = newlocale(LC_NUMERIC_MASK, "C", NULL);
    char *end = NULL;
    if (plain) {
        *value = field->kind < CADRE_KIND_F32 ? strtold_l(word, &end, plain)
                                              : strtod_l(word, &end, plain);
        freelocale(plain);
    }
    return end && end != word && !*end;
}

static bool read_scalar(reader *in, const cadre_field *field, bool whole, char *element) {
    char word[1024];
    long double value = 0;
    if (field->kind == CADRE_KIND_TEXT) {
        return read_word(in, whole, element, field->element_size);
    }
    if (!read_word(in, whole, word, sizeof word)) {
        return false;
    }
    if (field->kind == CADRE_KIND_NAME || field->kind == CADRE_KIND_ASSET) {
        cadre_name name = in->host->intern(in->host, word);
        memcpy(element, &name, sizeof name);
        return true;
    }
    return (parse_number(field, word, &value) && cadre_number_set(field->kind, element, value)) ||
           cadre_fail(in->error, "\"%s\" is no %s", word,
                      field->enumerators ? "enumerator" : cadre_kind_name(field->kind));
}

static bool read_struct(reader *in, const cadre_layout *layout, char *record) {
    bool more = expect(in, '{');
    if (more && take(in, '}')) {
        return true;
    }
    for (char name[256]; more && read_word(in, false, name, sizeof name);) {
        const cadre_field *member = cadre_layout_field(layout, name);
        if (!member) {
            return cadre_fail(in->error, "%s has no field \"%s\"", layout->name, name);
        }
        more = expect(in, ':') && read_field(in, member, record);
        if (more && !take(in, ',')) {
            return expect(in, '}');
        }
    }
    return false;
}

static bool read_element(reader *in, const cadre_field *field, char *element) {
    uint32_t components = cadre_kind_components(field->kind);
    if (!components) {
        return field->layout ? read_struct(in, field->layout, element)
                             : read_scalar(in, field, false, element);
    }
    const cadre_field component = {.kind = CADRE_KIND_F32};
    for (size_t i = 0; i < components; i++) {
        if (!expect(in, i ? ',' : '[') || !read_scalar(in, &component, false, element + 4 * i)) {
            return false;
        }
    }
    return expect(in, ']');
}

static bool read_field(reader *in, const cadre_field *field, char *record) {
    if (!field->capacity) {
        return read_element(in, field, record + field->offset);
    }
    uint32_t length = 0;
    for (; !length || !take(in, ']'); length++) {
        if (!expect(in, length ? ',' : '[')) {
            return false;
        }
        if (!length && take(in, ']')) {
            break;
        }
        if (length == field->capacity) {
            return cadre_fail(in->error, "more than %u elements", field->capacity);
        }
        if (!read_element(in, field, record + cadre_field_offset(field, length))) {
            return false;
        }
    }
    cadre_field_set_length(field, record, length);
    return true;
}

static bool initialise_field(reader *in, const cadre_field *field, char *record) {
    bool preset = field->layout || field->kind == CADRE_KIND_QUAT;
    for (uint32_t i = 0; preset && (i == 0 || i < field->capacity); i++) {
        char *element = record + cadre_field_offset(field, i);
        if (!field->layout) {
            memcpy(element, &(cadre_quat){0, 0, 0, 1}, sizeof(cadre_quat));
        } else if (!cadre_layout_initialise(in->host, field->layout, element, in->error)) {
            return false;
        }
    }
    if (!in->at) {
        return true;
    }
    bool bracketed = field->capacity || field->layout || cadre_kind_components(field->kind);
    bool read = bracketed ? read_field(in, field, record)
                          : read_scalar(in, field, true, record + field->offset);
    return read && (take(in, 0) || cadre_fail(in->error, "\"%s\" is left over", in->at));
}

bool cadre_layout_initialise(const cadre_host *host, const cadre_layout *layout, void *record,
                             cadre_error *error) {
    memset(record, 0, layout->size);
    for (uint32_t i = 0; i < layout->field_count; i++) {
        const cadre_field *field = &layout->fields[i];
        if (!initialise_field(&(reader){field->initial, host, error}, field, record)) {
            return cadre_fail(error, "field %s: initial value: %s", field->name, error->message);
        }
    }
    return true;
}
