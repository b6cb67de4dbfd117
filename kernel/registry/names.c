#include "names.h"

void names_init(name_table *names, const cadre_host *host) {
    *names = (name_table){.texts.host = host};
}

void names_free(name_table *names) {
    cadre_free(names->texts.host, names->entries);
    arena_free(&names->texts);
}

static spelling *place_of(spelling *entries, uint32_t capacity, uint64_t hash) {
    uint32_t index = (uint32_t)(hash ^ hash >> 32) & (capacity - 1);
    while (entries[index].text && entries[index].hash != hash) {
        index = (index + 1) & (capacity - 1);
    }
    return &entries[index];
}

static bool grow(name_table *names) {
    uint32_t capacity = names->capacity ? names->capacity * 2 : 256;
    spelling *entries = cadre_allocate(names->texts.host, capacity, sizeof *entries);
    if (!entries) {
        return false;
    }
    for (uint32_t i = 0; i < names->capacity; i++) {
        if (names->entries[i].text) {
            *place_of(entries, capacity, names->entries[i].hash) = names->entries[i];
        }
    }
    cadre_free(names->texts.host, names->entries);
    names->entries = entries;
    names->capacity = capacity;
    return true;
}

cadre_name names_intern(name_table *names, const char *text) {
    cadre_name name = cadre_name_of(text);
    cadre_lock_take(&names->lock);
    if (name.hash && (names->count * 2 < names->capacity || grow(names))) {
        spelling *entry = place_of(names->entries, names->capacity, name.hash);
        if (!entry->text) {
            *entry = (spelling){name.hash, arena_copy_text(&names->texts, text)};
            names->count++;
        }
    }
    cadre_lock_release(&names->lock);
    return name;
}

const char *names_spell(name_table *names, cadre_name name) {
    cadre_lock_take(&names->lock);
    const char *text =
        names->count ? place_of(names->entries, names->capacity, name.hash)->text : NULL;
    cadre_lock_release(&names->lock);
    return text;
}
