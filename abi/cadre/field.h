// Field tables: the one declaration of a struct from which the engine derives game-file properties,
// hashes, saves, replays, reloading and replication.
//
//     typedef struct { float health; uint8_t stance; CADRE_LIST_OF(cadre_vec3, 8) path; } guard;
//     static const cadre_field fields[] = {
//         CADRE_FIELD(guard, health, .initial = "100", .doc = "Hit points"),
//         CADRE_FIELD(guard, stance, .enumerators = CADRE_ENUM({"standing", 0}, {"prone", 1})),
//         CADRE_LIST_FIELD(guard, path),
//     };
//
// Every member is declared, and none is a pointer.
#pragma once

#include <cadre/controller.h>
#include <cadre/pose.h>
#include <cadre/shape.h>

/// What one element of a field is.
typedef enum cadre_kind {
    CADRE_KIND_BOOL = 1,
    CADRE_KIND_I8,
    CADRE_KIND_U8,
    CADRE_KIND_I16,
    CADRE_KIND_U16,
    CADRE_KIND_I32,
    CADRE_KIND_U32,
    CADRE_KIND_I64,
    CADRE_KIND_U64,
    CADRE_KIND_F32,
    CADRE_KIND_F64,
    CADRE_KIND_VEC2,
    CADRE_KIND_VEC3,
    CADRE_KIND_VEC4,
    CADRE_KIND_QUAT, ///< Starts as the identity.
    CADRE_KIND_ENTITY,
    CADRE_KIND_NAME,
    CADRE_KIND_ASSET,
    CADRE_KIND_TEXT,   ///< A char array. Only what precedes the terminator counts.
    CADRE_KIND_STRUCT, ///< Described by `layout`.
    // The ABI's own structs, whose layouts the kernel supplies.
    CADRE_KIND_CONTROLLER,
    CADRE_KIND_SHAPE,
    CADRE_KIND_TRACK,
} cadre_kind;

/// What a name field must name, so that a misspelling in a game file is caught.
typedef enum cadre_referent {
    CADRE_REFERS_TO_ANYTHING,
    CADRE_REFERS_TO_CLIP,         ///< Of the entity's model.
    CADRE_REFERS_TO_JOINT,        ///< Of the entity's model.
    CADRE_REFERS_TO_PARENT_JOINT, ///< Of the model of the entity that it is attached to.
    CADRE_REFERS_TO_PREFAB,
} cadre_referent;

/// Saves follow an enumerator by name. To rename one, list the old name after the new, with the
/// same value.
typedef struct cadre_enumerator {
    const char *name;
    int64_t value;
} cadre_enumerator;

typedef struct cadre_layout cadre_layout;

typedef struct cadre_field {
    uint32_t size; ///< Also the stride of the table.
    uint32_t kind; ///< A cadre_kind.
    const char *name;
    uint32_t offset;
    uint32_t element_size;
    uint32_t capacity;     ///< Elements in an array or list; 0 for a single value.
    uint32_t items_offset; ///< Not 0 for a list: its items follow its uint32_t count, here.
    const cadre_layout *layout;
    /// Makes an integer an enum. Ends with a null name.
    const cadre_enumerator *enumerators;
    /// The value at spawn: "40", "true", "[0, 1, 0]", an enumerator, a name, a path or a text.
    /// For a struct, "{radius: 2, solid: true}".
    const char *initial;
    const char *doc;
    const char *renamed_from; ///< Its name in older saves and builds.
    double min, max;          ///< Bounds on a number in a file or command; none when equal.
    uint32_t refers_to;       ///< A cadre_referent.
    /// Makes it a shared field: the interface whose provider works on it. See <cadre/shared.h>.
    const char *shared;
    /// Of a member with _Alignas, up to 64. The macros set it in C; in C++, set it yourself.
    uint32_t alignment;
} cadre_field;

/// A named struct: an entity's state, a nested struct, or the payload of a message or event.
struct cadre_layout {
    const char *name;
    const cadre_field *fields;
    uint32_t field_count;
    uint32_t size; ///< Of the struct that it describes.
};

// clang-format off
#define CADRE_LAYOUT(name, type, fields) {name, fields, CADRE_COUNT(fields), sizeof(type)}

/// Takes {"name", value} pairs.
#define CADRE_ENUM(...) ((const cadre_enumerator[]){__VA_ARGS__, {NULL, 0}})

/// The type of a bounded list. Only its first `count` items count.
#define CADRE_LIST_OF(type, capacity) struct { uint32_t count; type items[capacity]; }

#define CADRE_KINDS_(X) \
    X(bool, BOOL) X(int8_t, I8) X(uint8_t, U8) X(int16_t, I16) X(uint16_t, U16) X(int32_t, I32) \
    X(uint32_t, U32) X(int64_t, I64) X(uint64_t, U64) X(float, F32) X(double, F64) \
    X(cadre_vec2, VEC2) X(cadre_vec3, VEC3) X(cadre_vec4, VEC4) X(cadre_quat, QUAT) \
    X(cadre_entity, ENTITY) X(cadre_name, NAME) X(cadre_asset, ASSET) \
    X(cadre_controller, CONTROLLER) X(cadre_shape, SHAPE) X(cadre_track, TRACK)

// NOLINTBEGIN(bugprone-macro-parentheses): a type takes no parentheses.
#ifdef __cplusplus
#include <type_traits>
#define CADRE_KIND_CASE_(type, kind) std::is_same_v<T, type> ? CADRE_KIND_##kind :
template <class T> static constexpr cadre_kind cadre_kind_of_() {
    if constexpr (std::is_enum_v<T>) {
        return cadre_kind_of_<std::underlying_type_t<T>>();
    }
    return CADRE_KINDS_(CADRE_KIND_CASE_) CADRE_KIND_STRUCT;
}
#define CADRE_KIND_OF(value) cadre_kind_of_<std::decay_t<decltype(value)>>()
#else
#define CADRE_KIND_CASE_(type, kind) type: CADRE_KIND_##kind,
#define CADRE_KIND_OF(value) _Generic((value), CADRE_KINDS_(CADRE_KIND_CASE_) default: CADRE_KIND_STRUCT)
#endif
// NOLINTEND(bugprone-macro-parentheses)

/// Each takes the struct, the member, and then any of cadre_field's members from `layout` on.
#define CADRE_FIELD(type, ...) \
    {CADRE_FIELD_(type, CADRE_FIRST_(__VA_ARGS__, )) CADRE_REST_(type, __VA_ARGS__)}
#define CADRE_ARRAY_FIELD(type, ...) \
    {CADRE_ARRAY_FIELD_(type, CADRE_FIRST_(__VA_ARGS__, )) CADRE_REST_(type, __VA_ARGS__)}
#define CADRE_LIST_FIELD(type, ...) \
    {CADRE_LIST_FIELD_(type, CADRE_FIRST_(__VA_ARGS__, )) CADRE_REST_(type, __VA_ARGS__)}
#define CADRE_TEXT_FIELD(type, ...) \
    {CADRE_TEXT_FIELD_(type, CADRE_FIRST_(__VA_ARGS__, )) CADRE_REST_(type, __VA_ARGS__)}

// NOLINTBEGIN(bugprone-macro-parentheses): a member designator takes no parentheses.
// The arguments come last and unchanged, so that they may end with a comma or not. The first of
// them, the member, is used up by adding nothing to the number before it.
#define CADRE_REST_(type, ...) + 0 * sizeof ((type *)0)->__VA_ARGS__
#define CADRE_FIRST_(first, ...) first
#define CADRE_QUOTE_(member) #member
#define CADRE_MEMBER_(type, member) (((type *)0)->member)
#if defined(__GNUC__) && !defined(__cplusplus)
#define CADRE_ALIGNMENT_(type, member) .alignment = __extension__ __alignof__(((type *)0)->member),
#else
#define CADRE_ALIGNMENT_(type, member)
#endif
#define CADRE_FIELD_HEAD_(type, member, element, element_kind) CADRE_ALIGNMENT_(type, member) \
    .size = sizeof(cadre_field), .kind = (element_kind), .name = CADRE_QUOTE_(member), \
    .offset = offsetof(type, member), .element_size = sizeof(CADRE_MEMBER_(type, element))
#define CADRE_FIELD_OF_(type, member, element) \
    CADRE_FIELD_HEAD_(type, member, element, CADRE_KIND_OF(CADRE_MEMBER_(type, element)))
#define CADRE_FIELD_(type, member) CADRE_FIELD_OF_(type, member, member)
#define CADRE_TEXT_FIELD_(type, member) CADRE_FIELD_HEAD_(type, member, member, CADRE_KIND_TEXT)
#define CADRE_ARRAY_FIELD_(type, member) CADRE_FIELD_OF_(type, member, member[0]), \
    .capacity = CADRE_COUNT(CADRE_MEMBER_(type, member))
#define CADRE_LIST_FIELD_(type, member) CADRE_FIELD_OF_(type, member, member.items[0]), \
    .capacity = CADRE_COUNT(CADRE_MEMBER_(type, member.items)), \
    .items_offset = offsetof(type, member.items) - offsetof(type, member)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
