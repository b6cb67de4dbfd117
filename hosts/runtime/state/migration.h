// Carries records from an older field table to a newer one, by name. A plan is made once for the
// two tables, which finds any change that is impossible before a record is touched.
#pragma once

#include <game/image.h>

typedef struct migration_step migration_step;

typedef struct migration {
    const cadre_layout *from, *to;
    bool verbatim;   ///< The bytes can be copied as they are.
    bool is_command; ///< The record is a cadre_command, whose payload has a table of its own.
    migration_step *steps;
    uint32_t step_count;
} migration;

/// The message is "field: cause". Free the plan even after a failure.
bool migration_plan(migration *plan, const cadre_layout *from, const cadre_layout *to,
                    cadre_error *error);
void migration_free(migration *plan);

/// Whether every value of a target comes from its source, and none is left as it was.
bool migration_fills_target(const migration *plan);

/// What the records come from and go to. With zero, the payloads of commands are only copied.
typedef struct migration_ends {
    const cadre_image *image;
    const cadre_game *game;
} migration_ends;

/// `target` holds initial values, which stay wherever the source has nothing to give. The plan
/// counts what is lost, and remembers the first `row` for each field.
void migration_apply(migration *plan, migration_ends ends, const uint8_t *source, uint8_t *target,
                     uint32_t row);

/// Names each field that is gone, and each in which values were lost.
void migration_report(const migration *plan, const cadre_table *table, const cadre_image *image,
                      cadre_report *report);

/// Lays a command's payload out as the game does. It fails if that loses anything.
/// Returns how many pieces it wrote, or 0.
uint32_t migration_convert_command(migration_ends ends, cadre_whole_command *command,
                                   cadre_command *pieces, uint32_t room, cadre_error *error);
