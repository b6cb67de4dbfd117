// A treasure is an entity while it lies about, and a row of a table once a hero carries it. A hero
// owns those rows, so they go with him from floor to floor, and he has room for any number.
#include "dungeon.h"

static const char *const makes[] = {"Jade", "Amber", "Iron", "Bone", "Glass", "Silver", "Cursed"};
static const char *const forms[] = {"crown", "idol", "chalice", "mask", "ring", "horn", "key"};

static const cadre_field stack_fields[] = {CADRE_FIELD(stack, count)};
const cadre_table_desc bag_table = {CADRE_TABLE("bag", stack, stack_fields),
                                    .doc = "What each hero carries, by its kind"};

void name_thing(uint64_t kind, char *text, size_t size) {
    if (kind < RELIC) {
        snprintf(text, size, "%s", kind == COINS ? "Coins" : "Potion");
        return;
    }
    snprintf(text, size, "%s %s", makes[kind / CADRE_COUNT(forms) % CADRE_COUNT(makes)],
             forms[kind % CADRE_COUNT(forms)]);
}

bool use_thing(const cadre_tick *tick, cadre_entity owner, uint64_t kind) {
    const cadre_tables *tables = &((const dungeon *)tick->self)->tables;
    if (!tables->find(tick, &bag_table, owner, kind)) {
        return false;
    }
    stack *held = tables->put(tick, &bag_table, owner, kind);
    if (--held->count == 0) {
        tables->remove(tick, &bag_table, owner, kind);
    }
    return true;
}

typedef struct treasure {
    uint8_t kind;
    uint32_t amount;
} treasure;

static const cadre_field fields[] = {
    CADRE_FIELD(treasure, kind,
                .enumerators = CADRE_ENUM({"coins", COINS}, {"potion", POTION}, {"relic", RELIC})),
    CADRE_FIELD(treasure, amount, .initial = "1", .min = 1, .max = 1e6),
};

static void give(const cadre_tick *tick, cadre_entity id, const treasure *self,
                 cadre_entity taker) {
    const dungeon *game = tick->self;
    cadre_random random = cadre_random_for(tick, id);
    uint64_t kind = self->kind;
    if (kind == RELIC) {
        kind += cadre_random_below(&random, CADRE_COUNT(makes) * CADRE_COUNT(forms));
    }
    stack *held = game->tables.put(tick, &bag_table, taker, kind);
    held->count += self->amount;
    cadre_emit(tick, id, "taken");
    cadre_destroy(tick, id);
}

static void update(const cadre_tick *tick, const cadre_batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        cadre_query near = {
            .type = cadre_name_of("hero"), .centre = batch->positions[i], .radius = 0.9f};
        cadre_entity taker;
        if (cadre_search(tick, near, &taker, 1)) {
            give(tick, batch->ids[i], (const treasure *)batch->states + i, taker);
        }
    }
}

const cadre_entity_vtable treasure_type = {
    CADRE_ENTITY_TYPE(treasure, fields),
    .doc = "Goes into the bag of a hero who comes near",
    .update = update,
};
