// A table of handles, whose free slots form a list.
#include <cadre/handles.h>

uint32_t cadre_handles_add(cadre_handles *table, const cadre_host *host, void *object,
                           cadre_error *error) {
    if (!table->first_free) {
        if (table->count == CADRE_MAX_HANDLES) {
            return cadre_fail(error, "a renderer holds at most %d objects of one kind",
                              CADRE_MAX_HANDLES);
        }
        if (!cadre_reserve(host, &table->slots, &table->capacity, table->count + 1,
                           sizeof *table->slots)) {
            return cadre_fail(error, "out of memory for a renderer's handles");
        }
        table->slots[table->count] = (cadre_handle_slot){NULL, table->count, 0};
        table->first_free = ++table->count;
    }
    cadre_handle_slot *slot = &table->slots[table->first_free - 1];
    table->first_free = slot->next_free;
    slot->object = object;
    slot->id += CADRE_MAX_HANDLES;
    return slot->id;
}

void *cadre_handles_find(const cadre_handles *table, uint32_t id) {
    uint32_t index = id % CADRE_MAX_HANDLES;
    if (index >= table->count || table->slots[index].id != id) {
        return NULL;
    }
    return table->slots[index].object;
}

void *cadre_handles_remove(cadre_handles *table, uint32_t id) {
    void *object = cadre_handles_find(table, id);
    if (object) {
        uint32_t index = id % CADRE_MAX_HANDLES;
        table->slots[index].object = NULL;
        // A slot that has used up its generations is never used again.
        if (id <= UINT32_MAX - CADRE_MAX_HANDLES) {
            table->slots[index].next_free = table->first_free;
            table->first_free = index + 1;
        }
    }
    return object;
}
