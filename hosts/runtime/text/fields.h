// Any struct to and from JSON, through its field table.
//
// | kind                  | JSON                                                            |
// | bool, numbers         | themselves; an integer above 2^63 is its digits in quotes       |
// | enum                  | the enumerator's name, or its value                             |
// | vector, quaternion    | an array of numbers                                             |
// | name, asset           | its text, or null; "#" and 16 hex digits if the text is unknown |
// | entity                | [index, generation], or null                                    |
// | struct                | an object; a field that it leaves out keeps its value           |
// | array, list           | an array                                                        |
#pragma once

#include "spelling.h"
#include <kernel/layout.h>

#include <jansson.h>

/// All but `host` is optional.
typedef struct cadre_field_reader {
    const cadre_host *host;
    bool integer_booleans; ///< Takes 0 and 1 for false and true, as Blender writes them.
    void *user;
    /// Turns a path into an asset. Without it, the path is taken to be the asset's name.
    bool (*asset)(void *user, const char *path, cadre_asset *asset, cadre_error *error);
    /// With it, entities are written by name instead of by id.
    bool (*entity)(void *user, const char *name, cadre_entity *entity, cadre_error *error);
} cadre_field_reader;

/// Checks a value and stores it in its record, which a failure may leave half changed. The message
/// begins with the place: "path[2].radius: cause".
bool cadre_field_read(const cadre_field_reader *reader, const cadre_field *field,
                      const json_t *value, void *record, cadre_error *error);

/// The same, for every key of an object.
bool cadre_record_read(const cadre_field_reader *reader, const cadre_layout *layout,
                       const json_t *object, void *record, cadre_error *error);

/// Fails for the key `spelling->given`, which a layout lacks, suggesting its nearest field or any
/// nearer word that the spelling has already seen.
bool cadre_layout_refuse_key(const cadre_layout *layout, cadre_spelling *spelling,
                             cadre_error *error);

// Each returns a new reference, or null if there is no memory.

json_t *cadre_field_write(const cadre_host *host, const cadre_field *field, const void *record);
json_t *cadre_record_write(const cadre_host *host, const cadre_layout *layout, const void *record);

/// The JSON Schema of a record as game files hold it, with the values in `initial` as defaults.
json_t *cadre_record_schema(const cadre_host *host, const cadre_layout *layout,
                            const void *initial);

/// Sees one element that is not a struct. `offset` is its place in the outermost record.
typedef bool cadre_element_visitor(void *user, const cadre_field *field, size_t offset,
                                   cadre_error *error);

/// Visits the elements that count, at any depth, until one fails; its place then begins the
/// message.
bool cadre_record_visit(const cadre_layout *layout, const void *record,
                        cadre_element_visitor *visitor, void *user, cadre_error *error);

/// Puts an element's place before a message. `inner` means that the message already begins with a
/// place inside that element.
static inline bool cadre_fail_at(const cadre_field *field, uint32_t index, bool inner,
                                 cadre_error *error) {
    const char *separator = inner ? "." : ": ";
    if (field->capacity) {
        return cadre_fail(error, "%s[%u]%s%s", field->name, index, separator, error->message);
    }
    return cadre_fail(error, "%s%s%s", field->name, separator, error->message);
}
