#include "src/frameworks/common/judging/peek.h"

#include "interp/object/class.h"
#include "interp/object/error.h"
#include "interp/object/protocol.h"

Value peek_attribute(Value owner, Value name) {
    Value inherited = type_lookup(type_of(owner), name);
    if (is_given(inherited) && is_class(type_of(inherited)))
        return NULL_VALUE; // a descriptor, which would run Python code
    OWNED Value found = generic_find_attr(value_of(as_object(owner)), name);
    release(error_take());
    // What the look-up itself made, such as a bound method, has no owner to lend it.
    return is_object(found) && found.raw.object->refs == 1 ? NULL_VALUE : found;
}
