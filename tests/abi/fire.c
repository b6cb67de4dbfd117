// Faults of tables and shared fields. Whatever has the field burns, and leaves ashes in a table.
#include "fault.h"

#include <cadre/shared.h>
#include <cadre/tables.h>

typedef struct {
    cadre_tables tables;
    float total;
} context;

typedef struct {
    float heat;
} burning;

static cadre_field burning_fields[] = {CADRE_FIELD(burning, heat, .min = 0, .max = 100)};
static const cadre_layout burning_layout = CADRE_LAYOUT("burning", burning, burning_fields);

typedef struct {
    float ashes;
} heap;

static cadre_field heap_fields[] = {CADRE_FIELD(heap, ashes)};
static const cadre_table_desc heaps = {CADRE_TABLE("heaps", heap, heap_fields)};

static void leave_ashes(const cadre_tick *tick, cadre_entity owner, float amount) {
    const cadre_tables *tables = &((context *)tick->self)->tables;
    heap *found = (heap *)tables->find(tick, &heaps, owner, 0);
    heap *own =
        found && has_fault("writes_found_row") ? found : tables->put(tick, &heaps, owner, 0);
    own->ashes += amount;
    ((heap *)tables->put(tick, &heaps, CADRE_NO_OWNER, 0))->ashes += amount;
    if (has_fault("keeps_row")) {
        own->ashes++;
    }
}

static void burn(const cadre_tick *tick, const cadre_shared_batch *const *batches, uint32_t count) {
    context *own = tick->self;
    for (const cadre_shared_batch *const *batch = batches; batch < batches + count; batch++) {
        for (uint32_t i = 0; i < (*batch)->entities->count; i++) {
            burning *fire = has_fault("ignores_stride") ? (burning *)(*batch)->fields + i
                                                        : cadre_shared_at(*batch, i);
            fire->heat = has_fault("divides_by_heat") ? 1 / fire->heat : fire->heat / 2 + 1;
            if (tick->number > 600 && has_fault("goes_out_late")) {
                fire->heat = sqrtf(-fire->heat);
            }
            own->total += has_fault("totals_in_context");
            leave_ashes(tick, (*batch)->entities->ids[i], 1 + own->total);
        }
    }
}

static void douse(const cadre_tick *tick, const cadre_message *message) {
    (void)tick;
    if (has_fault("cannot_be_doused")) {
        abort();
    }
    *(burning *)message->state = (burning){0};
}

static const cadre_layout water = {"water", NULL, 0, 0};

static const cadre_shared_vtable publisher = {.size = sizeof publisher,
                                              .field = &burning_layout,
                                              .step = burn,
                                              .handlers = CADRE_HANDLERS({&water, douse})};

CADRE_PLUGIN("fire", "1.0.0", .context_size = sizeof(context),
             .needs = CADRE_NEEDS(CADRE_NEED(context, tables, CADRE_TABLES)),
             .provides = CADRE_PROVIDES({"test.burning/1", &publisher}),
             .tables = CADRE_LIST(&heaps))

WHEN_LOADED spoil_tables(void) {
    if (has_fault("empty_row_range")) {
        heap_fields[0].min = 1;
    }
    if (has_fault("empty_shared_range")) {
        burning_fields[0].min = 200;
    }
}
