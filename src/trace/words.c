#include "src/trace/words.h"

#include <inttypes.h>
#include <uthash.h>

#include "capture/tracer/inspect.h"
#include "interp/object/builtin_types.h"
#include "interp/object/bytes.h"
#include "interp/object/cell.h"
#include "interp/object/complex.h"
#include "interp/object/function.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/dim.h"
#include "interp/tensor/tensor.h"

enum { LONGEST_TEXT = 32, MOST_ITEMS = 4, DEEPEST_VALUE = 2, DEEPEST_EXPRESSION = 4 };

typedef struct {
    Shown shown;
    UT_hash_handle hh;
} Known;

static struct {
    Known *known[SHOWN_KIND_COUNT];
    VEC(uint32_t) symbol_of; // by ref: the symbol's number plus 1
    uint32_t symbol_count;
    VEC(bool) shown_nodes;
} words;

void words_forget_symbols(void) {
    words.symbol_of.count = words.shown_nodes.count = words.symbol_count = 0;
}

void words_free(void) {
    for (int kind = 0; kind < SHOWN_KIND_COUNT; kind++)
        HASH_CLEAR(hh, words.known[kind]);
    vec_free(&words.symbol_of);
    vec_free(&words.shown_nodes);
}

// Numbers

static void add_repr(Buffer *out, Value v) {
    describe_repr(v, LONGEST_TEXT, "…", out);
}

static void add_expression(Buffer *out, const Tape *tape, Ref ref, int depth) {
    const TapeInstruction *it = &tape->code.items[ref];
    if (it->op == TAPE_CONSTANT) {
        add_repr(out, it->constant);
    } else if (depth == DEEPEST_EXPRESSION) {
        buffer_add_text(out, "…");
    } else if (it->op == TAPE_BINARY && it->number >= BINARY_MIN) {
        buffer_printf(out, "%s(", binary_symbols[it->number]);
        add_expression(out, tape, it->a, depth + 1);
        buffer_add_char(out, ',');
        add_expression(out, tape, it->b, depth + 1);
        buffer_add_char(out, ')');
    } else if (it->op == TAPE_BINARY) {
        buffer_add_text(out, depth ? "(" : "");
        add_expression(out, tape, it->a, depth + 1);
        buffer_add_text(out, binary_symbols[it->number]);
        add_expression(out, tape, it->b, depth + 1);
        buffer_add_text(out, depth ? ")" : "");
    } else if (it->op == TAPE_APPLY) {
        buffer_printf(out, "%s(", it->function->name);
        add_expression(out, tape, it->a, depth + 1);
        buffer_add_char(out, ')');
    } else {
        while (words.symbol_of.count <= ref)
            vec_push(&words.symbol_of, 0);
        if (!words.symbol_of.items[ref])
            words.symbol_of.items[ref] = ++words.symbol_count;
        buffer_printf(out, "s%" PRIu32, words.symbol_of.items[ref] - 1);
    }
}

void add_number(Buffer *out, Number number, const Tape *tape) {
    if (number.ref)
        add_expression(out, tape, number.ref, 0);
    else
        add_repr(out, value_of_number(number));
}

const char *symbol_text(const Tape *tape, Ref ref) {
    if (ref >= words.symbol_of.count || !words.symbol_of.items[ref])
        return NULL;
    Buffer text = {0};
    add_expression(&text, tape, ref, 0);
    buffer_add_text(&text, " = ");
    tape_describe(tape, ref, &text);
    return story_keep(&text);
}

// Tensors

void add_sizes(Buffer *out, const Layout *layout, const Tape *tape) {
    buffer_add_char(out, '[');
    for (int axis = 0; axis < layout->rank; axis++) {
        buffer_add_text(out, axis ? "," : "");
        add_number(out, dim_number(layout->shape[axis]), tape);
    }
    buffer_add_char(out, ']');
}

void add_tensor_type(Buffer *out, DType dtype, const Layout *layout, const Tape *tape) {
    const char *name = dtype_name(dtype), *bits = strpbrk(name, "0123456789");
    if (bits)
        buffer_printf(out, "%.*s%s", dtype == DTYPE_BFLOAT16 ? 2 : 1, name, bits);
    else
        buffer_add_text(out, name);
    add_sizes(out, layout, tape);
}

bool was_node_shown(NodeId node) {
    return node < words.shown_nodes.count && words.shown_nodes.items[node];
}

static void add_node_name(Buffer *out, NodeId node) {
    while (words.shown_nodes.count <= node)
        vec_push(&words.shown_nodes, false);
    words.shown_nodes.items[node] = true;
    buffer_printf(out, "%%%" PRIu32, node);
}

// Values. `tape` is that of the trace in progress, or NULL if there is none.

static ShownKind add_any(Buffer *out, Value v, const Tape *tape, int depth);

static Ref ref_of(Value v, const Tape *tape) {
    return !tape ? 0 : v.ref || !is_object(v) ? v.ref : traced_ref(as_object(v));
}

// Within a container, its name is enough.
static void add_tensor(Buffer *out, Value v, const Tape *tape, int depth) {
    const Tensor *tensor =
        tape ? traced_tensor(as_object(v)) : ((TensorObject *)as_object(v))->private_tensor;
    Ref ref = ref_of(v, tape);
    bool is_named = ref || (tape && tensor && !tensor->storage->data);
    if (ref)
        tape_describe(tape, ref, out);
    else if (is_named)
        add_node_name(out, tensor->storage->node);
    if (!tensor || (is_named && depth))
        return;
    Layout layout = tensor->layout;
    for (int axis = 0; axis < layout.rank; axis++)
        layout.shape[axis].ref = tape ? traced_symbol(layout.shape[axis].ref) : 0;
    buffer_add_text(out, is_named ? ":" : "");
    add_tensor_type(out, tensor->dtype, &layout, tape);
}

// Returns whether there is room for the next item.
static bool begin_item(Buffer *out, size_t index, int depth) {
    bool fits = index < MOST_ITEMS && depth < DEEPEST_VALUE;
    buffer_printf(out, "%s%s", index ? ", " : "", fits ? "" : "…");
    return fits;
}

static void add_items(Buffer *out, const char *brackets, const Value *items, size_t count,
                      const Tape *tape, int depth) {
    buffer_add_char(out, brackets[0]);
    for (size_t i = 0; i < count && begin_item(out, i, depth); i++)
        add_any(out, items[i], tape, depth + 1);
    buffer_printf(out, "%s%c", count == 1 && brackets[0] == '(' ? "," : "", brackets[1]);
}

static void add_dict(Buffer *out, Dict *dict, const Tape *tape, int depth) {
    Value key, value;
    buffer_add_char(out, '{');
    for (size_t i = 0, at = 0; dict_next(dict, &at, &key, &value) && begin_item(out, i, depth);
         i++) {
        add_any(out, key, tape, depth + 1);
        buffer_add_text(out, ": ");
        add_any(out, value, tape, depth + 1);
    }
    buffer_add_char(out, '}');
}

static bool has_plain_repr(Value v) {
    const Type *type = type_of(v);
    return !is_object(v) || type == &str_type || type == &int_type || type == &bytes_type ||
           type == &complex_type || type == &range_type || as_object(v) == &ellipsis ||
           as_object(v) == &not_implemented ||
           (!is_class(type) && strcmp(type->name, "dtype") == 0);
}

static void add_contents(Buffer *out, Value v, const Tape *tape, int depth) {
    if (is_exactly(v, &tuple_type)) {
        const Tuple *tuple = as_object(v);
        add_items(out, "()", tuple->items, tuple->length, tape, depth);
    } else if (is_native_list(v)) {
        const Values *items = &((const List *)as_object(v))->private_items;
        add_items(out, "[]", items->items, items->count, tape, depth);
    } else if (is_exactly(v, &dict_type)) {
        add_dict(out, as_object(v), tape, depth);
    } else if (is_slice(v)) {
        const Slice *slice = as_object(v);
        buffer_add_text(out, "slice");
        add_items(out, "()", (Value[]){slice->start, slice->stop, slice->step},
                  is_none(slice->step) ? 2 : 3, tape, depth);
    } else if (is_exactly(v, &code_type)) {
        buffer_printf(out, "<code %s>", ((const Code *)as_object(v))->bytecode->name);
    } else if (has_plain_repr(v)) {
        add_repr(out, v);
    } else {
        buffer_printf(out, "<%s>", type_name(v));
    }
}

static ShownKind add_any(Buffer *out, Value v, const Tape *tape, int depth) {
    Ref ref = ref_of(v, tape), symbol = ref && is_number(v) ? traced_symbol(ref) : 0;
    if (is_null(v)) {
        buffer_add_text(out, "null");
        return SHOWN_PLAIN;
    }
    if (is_tensor(v)) {
        add_tensor(out, v, tape, depth);
        return SHOWN_TENSOR;
    }
    if (own_name(v)) { // which is shorter than the path to it
        buffer_add_text(out, own_name(v));
        return ref ? SHOWN_OUTSIDE : SHOWN_PLAIN;
    }
    if (symbol)
        add_expression(out, tape, symbol, 1);
    else if (ref)
        tape_describe(tape, ref, out);
    if (!ref || has_plain_repr(v)) {
        buffer_add_text(out, ref ? "=" : "");
        add_contents(out, v, tape, depth);
    }
    return symbol ? SHOWN_SYMBOL : ref ? SHOWN_OUTSIDE : SHOWN_PLAIN;
}

void add_value(Buffer *out, Value v) {
    add_any(out, v, NULL, 0);
}

const Shown *show_traced(Value v) {
    Buffer text = {0};
    ShownKind kind = add_any(&text, v, traced_tape(), 0);
    Known *known;
    HASH_FIND_STR(words.known[kind], buffer_text(&text), known);
    if (!known) {
        known = arena_alloc(&story.arena, sizeof *known);
        known->shown = (Shown){story_keep(&text), kind, story.values.count};
        vec_push(&story.values, &known->shown);
        HASH_ADD_KEYPTR(hh, words.known[kind], known->shown.text, strlen(known->shown.text), known);
    }
    vec_free(&text);
    return &known->shown;
}

// Guards

// Such as `f.__globals__`, `self.__dict__` or `Tensor.__add__`.
static bool is_machinery(const Tape *tape, Ref ref) {
    Access it = tape_access(tape, ref);
    Ref other = tape->code.items[ref].b;
    return (it.name && strstr(it.name, "__")) || (it.owner && is_machinery(tape, it.owner)) ||
           (other && is_machinery(tape, other));
}

// Such as `self.training`, but not a private attribute or an item of one of the library's tables.
static bool is_public_setting(const Tape *tape, Ref ref) {
    for (Access it = tape_access(tape, ref); it.owner; it = tape_access(tape, it.owner))
        if (it.name && *it.name == '_')
            return false;
    TapeOp load = tape->code.items[tape->code.items[ref].a].op;
    return load != TAPE_ITEM && load != TAPE_TUPLE_ITEM;
}

bool is_routine_guard(const Tape *tape, Ref ref, bool is_in_library) {
    const TapeInstruction *guard = &tape->code.items[ref];
    switch (guard->op) {
    case TAPE_GUARD_TENSOR:
    case TAPE_GUARD_SHAPE:
    case TAPE_GUARD_COMPARE: return false;
    case TAPE_GUARD_APART: return true;
    case TAPE_GUARD_VALUE: return is_in_library && !is_public_setting(tape, ref);
    case TAPE_GUARD_TYPE:
        if (guard->number == TAG_NULL) {
            Ref dict = tape->code.items[guard->a].a;
            return is_in_library || !dict || tape->notes.items[dict].keys != KEYS_ARE_ITEMS;
        }
        return is_in_library || as_object(guard->constant) == &function_type ||
               as_object(guard->constant) == &cell_type || is_machinery(tape, ref);
    case TAPE_GUARD_IDENTITY:
        if (is_exactly(guard->constant, &code_type))
            return is_library(as_object(guard->constant));
        return is_in_library || is_exactly(guard->constant, &module_type) ||
               is_machinery(tape, ref) ||
               (!is_null(guard->constant) && !is_type(guard->constant) &&
                !native_def(guard->constant));
    default: return is_in_library || is_machinery(tape, ref);
    }
}
