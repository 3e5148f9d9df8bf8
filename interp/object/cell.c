#include "interp/object/cell.h"

#include "interp/object/error.h"
#include "interp/object/native.h"

Value cell_new(Value contents) {
    Cell *cell = object_new(&cell_type, 0);
    cell->private_contents = retain(contents);
    return value_of(cell);
}

static Value cell_construct(const Value *args) {
    return cell_new(args[1]);
}

static Value get_contents(Value self) {
    Value contents = cell_get(as_object(self));
    return is_null(contents) ? raise_error(&ValueError, "Cell is empty") : retain(contents);
}

static bool set_contents(Value self, Value contents) {
    cell_set(as_object(self), contents);
    return true;
}

Type cell_type = {
    NATIVE_TYPE("cell", Cell),
    .guard = GUARD_TYPE,
    .field_count = 1,
    .methods = (const NativeDef[]){{"__new__", cell_construct, "cls, contents=, /", PURE}, {0}},
    .properties = (const PropertyDef[]){{"cell_contents", get_contents, set_contents}, {0}},
};
