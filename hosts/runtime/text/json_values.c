// Plain C values as JSON, including those that Jansson would refuse.
#include "json_values.h"

#include <cadre/utf8.h>

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

uint32_t cadre_utf8_length(const char *text) {
    return cadre_utf8_read(text, &(uint32_t){0});
}

const char *cadre_utf8_end(const char *text) {
    while (*text && cadre_utf8_length(text)) {
        text += cadre_utf8_length(text);
    }
    return text;
}

json_t *cadre_json_text(const char *text) {
    if (!text) {
        return json_null();
    }
    json_t *value = json_string(text);
    char *mended = value ? NULL : malloc(3 * strlen(text) + 1);
    if (mended) {
        char *end = mended;
        while (*text) {
            uint32_t length = cadre_utf8_length(text);
            end = length ? mempcpy(end, text, length) : stpcpy(end, "\xef\xbf\xbd");
            text += length ? length : 1;
        }
        value = json_stringn(mended, (size_t)(end - mended));
        free(mended);
    }
    return value;
}

json_t *cadre_json_number(double value) {
    if (isfinite(value)) {
        return json_real(value);
    }
    return json_string(isnan(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
}

json_t *cadre_json_float(float value) {
    for (int digits = FLT_DIG; isfinite(value) && digits <= FLT_DECIMAL_DIG; digits++) {
        char text[32];
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        double shorter = strtod(text, NULL);
        if (fabs(shorter) <= FLT_MAX && (float)shorter == value) {
            return json_real(shorter);
        }
    }
    return cadre_json_number(value);
}

json_t *cadre_json_floats(const float *values, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++) {
        array = cadre_json_append(array, cadre_json_float(values[i]));
    }
    return array;
}

json_t *cadre_json_append(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) != 0) {
        json_decref(array);
        return NULL;
    }
    return array;
}

json_t *cadre_json_set(json_t *object, const char *key, json_t *value) {
    json_t *mended = *cadre_utf8_end(key) ? cadre_json_text(key) : NULL;
    if (json_object_set_new(object, mended ? json_string_value(mended) : key, value) != 0) {
        json_decref(object);
        object = NULL;
    }
    json_decref(mended);
    return object;
}

static char *shortest_real(json_t *value) {
    for (int digits = DBL_DIG;; digits++) {
        char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(digits));
        if (!text || digits == DBL_DECIMAL_DIG || strtod(text, NULL) == json_real_value(value)) {
            return text;
        }
        free(text);
    }
}

static bool write_exactly(FILE *stream, json_t *value);

static bool write_members(FILE *stream, json_t *container) {
    bool written = fputs(json_is_array(container) ? "[" : "{", stream) >= 0;
    size_t index = 0;
    const char *key;
    json_t *member;
    json_object_foreach (container, key, member) {
        json_t *name = json_string(key);
        written = written && fputs(index++ ? ", " : "", stream) >= 0 &&
                  write_exactly(stream, name) && fputs(": ", stream) >= 0 &&
                  write_exactly(stream, member);
        json_decref(name);
    }
    json_array_foreach (container, index, member) {
        written = written && fputs(index ? ", " : "", stream) >= 0 && write_exactly(stream, member);
    }
    return written && fputs(json_is_array(container) ? "]" : "}", stream) >= 0;
}

// Jansson has one precision for all the numbers in a value, which is too much for 0.1 or too little
// for its neighbour.
static bool write_exactly(FILE *stream, json_t *value) {
    if (json_is_array(value) || json_is_object(value)) {
        return write_members(stream, value);
    }
    char *text = json_is_real(value) ? shortest_real(value) : json_dumps(value, JSON_ENCODE_ANY);
    bool written = text && fputs(text, stream) >= 0;
    free(text);
    return written;
}

char *cadre_json_exact_text(json_t *value) {
    char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    bool written = stream && write_exactly(stream, value);
    if ((stream && fclose(stream) != 0) || !written) {
        free(text);
        return NULL;
    }
    return text;
}
