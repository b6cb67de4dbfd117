// Mutates an input that is JSON, with or without a zero and binary data after it. Random bytes
// seldom leave JSON whole, so half of the mutations change one of its values instead.
#include "fuzz.h"

#include <cadre/random.h>

static const char *const awkward_values[] = {
    "0",    "1",    "2",     "3",     "4",    "-1",    "255",  "256",   "65536", "4294967295",
    "0.5",  "-0.0", "1e-30", "1e6",   "1e14", "-3e38", "5120", "5121",  "5122",  "5123",
    "5125", "5126", "true",  "false", "null", "[]",    "{}",   "[0,0]", "\"\"",  "[0,0,0]",
};

typedef struct place {
    json_t *parent, *value;
    const char *key; ///< Null in an array.
    size_t index;
} place;

static size_t count_children(const json_t *value) {
    return json_array_size(value) + json_object_size(value);
}

static place pick(json_t *root, cadre_random *random) {
    place found = {.value = root};
    do {
        json_t *parent = found.value;
        size_t index = cadre_random_below(random, (uint32_t)count_children(parent));
        void *member = json_object_iter(parent);
        for (size_t i = 0; member && i < index; i++) {
            member = json_object_iter_next(parent, member);
        }
        json_t *value = member ? json_object_iter_value(member) : json_array_get(parent, index);
        found = (place){parent, value, json_object_iter_key(member), index};
    } while (count_children(found.value) && cadre_random_below(random, 6));
    return found;
}

static void change_one_value(json_t *root, cadre_random *random) {
    place target = pick(root, random), other = pick(root, random);
    uint32_t way = cadre_random_below(random, 8);
    const char *awkward = awkward_values[cadre_random_below(random, CADRE_COUNT(awkward_values))];
    json_t *value = way < 3 ? json_deep_copy(other.value)
                    : way == 3 && json_is_integer(target.value)
                        ? json_integer(json_integer_value(target.value) ^ 1)
                        : json_loads(awkward, JSON_DECODE_ANY, NULL);
    if (way == 7) {
        json_decref(value);
        (void)(target.key ? json_object_del(target.parent, target.key)
                          : json_array_remove(target.parent, target.index));
    } else if (target.key) {
        json_object_set_new(target.parent, way < 2 && other.key ? other.key : target.key, value);
    } else if (way < 2) {
        json_array_append_new(target.parent,
                              way ? json_incref(value) : json_deep_copy(target.value));
        json_decref(value);
    } else {
        json_array_set_new(target.parent, target.index, value);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    cadre_random random = {seed};
    size_t length = strnlen((const char *)data, size), tail = size - length;
    uint32_t way = cadre_random_below(&random, 4);
    if (way == 0 && tail > 1) {
        LLVMFuzzerMutate(data + length + 1, tail - 1, tail - 1);
        return size;
    }
    json_t *root = way >= 2 ? json_loadb((const char *)data, length, 0, NULL) : NULL;
    char *text = NULL;
    if (count_children(root)) {
        change_one_value(root, &random);
        text = json_dumps(root, JSON_COMPACT);
    }
    json_decref(root);
    size_t written = text ? strlen(text) : 0;
    if (!text || written + tail > capacity) {
        free(text);
        return LLVMFuzzerMutate(data, size, capacity);
    }
    memmove(data + written, data + length, tail);
    memcpy(data, text, written); // NOLINT(bugprone-not-null-terminated-result): it is bytes.
    free(text);
    return written + tail;
}
