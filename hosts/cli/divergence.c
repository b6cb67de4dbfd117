// Prints a divergence, as lines or as JSON.
#include "divergence.h"

#include "output.h"

#include "text/json_values.h"

#include <inttypes.h>

static json_t *difference_json(const cadre_difference *difference) {
    cadre_entity id = difference->entity;
    json_t *values = cadre_json_append(json_array(), cadre_json_text(difference->values[0].text));
    values = cadre_json_append(values, cadre_json_text(difference->values[1].text));
    json_t *object = json_object();
    object = cadre_json_set(object, "entity", cadre_json_text(difference->owner.text));
    object = cadre_json_set(object, "id",
                            cadre_entity_is_null(id) ? json_null()
                                                     : json_pack("[II]", (json_int_t)id.index,
                                                                 (json_int_t)id.generation));
    object = cadre_json_set(object, "field", cadre_json_text(difference->field.text));
    return cadre_json_set(object, "values", values);
}

static json_t *divergence_json(const cadre_divergence *divergence) {
    json_t *object = cadre_json_set(json_object(), "differ", json_boolean(divergence->found));
    if (!divergence->found) {
        return object;
    }
    const cadre_comparison *comparison = &divergence->comparison;
    json_t *differences = json_array();
    for (uint32_t i = 0; i < comparison->count; i++) {
        differences = cadre_json_append(differences, difference_json(&comparison->items[i]));
    }
    const char *cause = divergence->cause.message;
    object = cadre_json_set(object, "earliest_tick",
                            json_integer((json_int_t)divergence->earliest_tick));
    object = cadre_json_set(object, "tick", json_integer((json_int_t)divergence->tick));
    object = cadre_json_set(object, "cause", cadre_json_text(*cause ? cause : NULL));
    object = cadre_json_set(object, "compared_tick",
                            comparison->count ? json_integer((json_int_t)divergence->compared_tick)
                                              : json_null());
    object = cadre_json_set(object, "differences", differences);
    return cadre_json_set(object, "more", json_boolean(comparison->more));
}

static void print_lines(const cadre_divergence *divergence, const char *sides) {
    const cadre_comparison *comparison = &divergence->comparison;
    if (divergence->earliest_tick == divergence->tick) {
        cli_print("%s differ at tick %" PRIu64, sides, divergence->tick);
    } else {
        cli_print("%s first differ somewhere from tick %" PRIu64 " to tick %" PRIu64, sides,
                  divergence->earliest_tick, divergence->tick);
    }
    if (*divergence->cause.message) {
        cli_print("%s", divergence->cause.message);
    }
    if (comparison->count > 0 && divergence->compared_tick != divergence->tick) {
        cli_print("no state was recorded there, as --record-states would have; by tick %" PRIu64
                  ":",
                  divergence->compared_tick);
    }
    for (uint32_t i = 0; i < comparison->count; i++) {
        cli_print("  %s", cadre_difference_describe(&comparison->items[i]).text);
    }
    if (comparison->more) {
        cli_print("  and more");
    }
}

cli_status cli_print_divergence(const cadre_divergence *divergence, const char *sides, bool as_json,
                                cadre_error *error) {
    if (as_json) {
        if (cli_print_json(divergence_json(divergence), error) != CLI_DONE) {
            return CLI_REFUSED;
        }
    } else if (divergence->found) {
        print_lines(divergence, sides);
    } else {
        cli_print("%s agree", sides);
    }
    return divergence->found ? CLI_CHECK_FAILED : CLI_DONE;
}
