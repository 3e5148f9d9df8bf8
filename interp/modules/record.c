#include "interp/modules/record.h"

#include "interp/object/protocol.h"
#include "interp/object/str.h"

static Value record_repr(Value self) {
    const Type *type = type_of(self);
    const Tuple *tuple = as_tuple(self);
    Buffer text = {0};
    buffer_printf(&text, "%s.%s(", type->module, type->name);
    for (size_t i = 0; i < tuple->length; i++) {
        buffer_printf(&text, "%s%s=", i ? ", " : "", type->properties[i].name);
        if (!buffer_add_repr(&text, tuple->items[i])) {
            vec_free(&text);
            return NULL_VALUE;
        }
    }
    buffer_add_char(&text, ')');
    return str_from_buffer(&text);
}

static void complete(Type *type) {
    type->flags |= TYPE_SEQUENCE;
    type->repr = record_repr;
    type->guard = tuple_type.guard;
    type->visit = tuple_type.visit;
    type->same = tuple_type.same;
    type->hash = tuple_type.hash;
    type->truth = tuple_type.truth;
    type->compare = tuple_type.compare;
    type->binary = tuple_type.binary;
    type->binary_ops = tuple_type.binary_ops;
    type->length = tuple_type.length;
    type->get_item = tuple_type.get_item;
    type->contains = tuple_type.contains;
    type->iter = tuple_type.iter;
}

Value record_new(Type *type, const Value *items) {
    if (!type->repr)
        complete(type);
    size_t length = 0;
    while (type->properties[length].name)
        length++;
    size_t count =
        (type->properties[length - 1].offset - offsetof(Tuple, items)) / sizeof(Value) + 1;
    Tuple *record = object_new(type, count * sizeof(Value));
    record->length = length;
    for (size_t i = 0; i < count; i++)
        record->items[i] = retain(items[i]);
    return value_of(record);
}
