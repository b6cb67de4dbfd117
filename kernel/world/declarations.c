// The steps that taking in a type, a shared field and a table have in common.
#include "world_private.h"

const cadre_module *next_plugin(const cadre_world *world, uint32_t *index) {
    const cadre_module *module;
    do {
        module = cadre_registry_module(world->registry, (*index)++);
    } while (module && !module->open);
    return module;
}

bool cadre_column_declare(cadre_world *world, cadre_column *column, const cadre_layout *layout,
                          bool sparse, cadre_error *error) {
    column->layout = sparse
                         ? layout_declare_sparse(&world->memory, layout, error)
                         : layout_declare(&world->memory, layout, world->controller_layout, error);
    if (!column->layout) {
        return false;
    }
    void *initial = arena_allocate(&world->memory, layout->size);
    column->initial = initial;
    return initial ? cadre_layout_initialise(world->host, column->layout, initial, error)
                   : cadre_fail(error, "out of memory");
}

bool declare_handlers(cadre_world *world, callee *called, const cadre_handler *declared,
                      cadre_error *error) {
    uint32_t count = 0;
    while (declared && declared[count].message) {
        count++;
    }
    called->handlers = arena_allocate(&world->memory, (count + 1) * sizeof(handler));
    if (!called->handlers) {
        return cadre_fail(error, "out of memory");
    }
    for (uint32_t i = 0; i < count; i++) {
        handler *copy = &called->handlers[i];
        *copy = (handler){cadre_name_of(declared[i].message->name),
                          .as_declared = declared[i].message, .handle = declared[i].handle};
        bool sound = cadre_column_declare(world, &copy->record, copy->as_declared, false, error);
        if (!sound || !copy->handle) {
            return cadre_fail(error, "handler %u: %s", i,
                              sound ? "it has no function" : error->message);
        }
        if (copy->as_declared->size > world->message_size) {
            world->message_size = copy->as_declared->size;
        }
    }
    return true;
}
