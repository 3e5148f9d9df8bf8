#include "capture/explain.h"

#include <ctype.h>

#include "interp/object/builtin_types.h"
#include "interp/object/dict.h"
#include "interp/object/frameworks.h"
#include "interp/object/function.h"
#include "interp/object/list.h"
#include "interp/object/module.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"

enum { LONGEST_VALUE = 80, MOST_ITEMS_SHOWN = 8, DEEPEST_EXPRESSION = 12 };

// How each instruction reads. In `source`, `$a` and `$b` stand for its operands and `$n` for its
// axis, operator or function. A guard with no verb is a claim as it stands. Where `was` and `now`
// are left out, they depend on the instruction and on the value that it met.
static const struct {
    const char *source, *verb;
    MissKind kind;
    const char *was, *now;
} wordings[TAPE_OP_COUNT] = {
    [TAPE_KEY] = {.was = "among plain keys", .now = "among keys with their own __eq__"},
    [TAPE_ITEM] = {"$a[$b]", NULL, MISS_STRUCTURE, "present", "missing"},
    [TAPE_LENGTH] = {"len($a)"},
    [TAPE_DIM] = {"$a.shape[$n]"},
    [TAPE_STRIDE] = {"$a.strides[$n]"},
    [TAPE_GRAD] = {"$a.grad"},
    [TAPE_MEASURE] = {"<measurement $n>"},
    [TAPE_BINARY] = {"$a $n $b", .now = "something else"},
    [TAPE_APPLY] = {"$n($a)", .now = "something else"},
    [TAPE_GUARD_TYPE] = {"type($a)", "is", MISS_TYPE},
    [TAPE_GUARD_VALUE] = {"$a", "==", MISS_VALUE},
    [TAPE_GUARD_IDENTITY] = {"$a", "is", MISS_IDENTITY},
    [TAPE_GUARD_CONTENTS] = {"$a", "==", MISS_VALUE},
    [TAPE_GUARD_ARITY] = {"len($a)", "==", MISS_STRUCTURE},
    [TAPE_GUARD_KEYS] = {"$a.keys()", "==", MISS_STRUCTURE},
    [TAPE_GUARD_TENSOR] = {"$a", "is", MISS_TENSOR},
    [TAPE_GUARD_SHAPE] = {"$a.shape", "==", MISS_SIZE},
    [TAPE_GUARD_COMPARE] = {"$a $n $b", NULL, MISS_COMPARISON},
    [TAPE_GUARD_ALIAS] = {"$a is $b", NULL, MISS_ALIAS},
    [TAPE_GUARD_APART] = {"$a", "is", MISS_ALIAS, "separate", "aliased"},
};

// Values

void describe_repr(Value v, size_t longest, const char *mark, Buffer *out) {
    v.ref = 0; // an observer may ask in the middle of a trace
    OWNED Value text = to_repr(v);
    release(error_take());
    const char *bytes = is_null(text) ? type_name(v) : str_text(text);
    size_t size = strnlen(bytes, longest);
    while ((bytes[size] & 0xC0) == 0x80)
        size--;
    buffer_printf(out, "%.*s%s", (int)size, bytes, bytes[size] ? mark : "");
}

const char *own_name(Value v) {
    if (is_exactly(v, &method_type))
        v = ((const Method *)as_object(v))->function;
    Value name = is_function(v)                ? ((const Function *)as_object(v))->qualified_name
                 : is_exactly(v, &module_type) ? dict_get(module_dict(v), NAME("__name__"))
                                               : NULL_VALUE;
    return is_str(name)    ? ((const Str *)as_object(name))->bytes
           : native_def(v) ? native_def(v)->name
           : is_type(v)    ? ((const Type *)as_object(v))->name
                           : NULL;
}

// Whether its `repr` might run the program's code, read what no guard covers, or show an address.
static bool is_opaque(Value v) {
    const Type *type = type_of(v);
    return is_object(v) && type != &str_type &&
           (is_open(type) || type->guard == GUARD_TYPE || type->next || !type->repr ||
            type->repr == object_type.repr);
}

static void describe_value(Value v, Buffer *out, int depth);

static void describe_items(Value iterable, const char *brackets, Buffer *out, int depth) {
    size_t shown = 0;
    buffer_add_char(out, brackets[0]);
    FOR_EACH (item, iterable) {
        buffer_add_text(out, shown ? ", " : "");
        if (depth > 2 || shown++ == MOST_ITEMS_SHOWN) {
            buffer_add_text(out, "...");
            break;
        }
        describe_value(item, out, depth + 1);
    }
    buffer_add_char(out, brackets[1]);
}

// Like `repr`, but short.
static void describe_value(Value v, Buffer *out, int depth) {
    v.ref = 0;
    const Type *type = type_of(v);
    bool is_collection = !is_open(type) && type->same && type->visit && type->iter;
    if (is_null(v))
        buffer_add_text(out, "missing");
    else if (is_type(v))
        buffer_add_text(out, own_name(v));
    else if (type == &tuple_type || is_collection)
        describe_items(v, is_collection ? "{}" : "()", out, depth);
    else if (is_opaque(v))
        buffer_printf(out, "<%s>", type->name);
    else
        describe_repr(v, LONGEST_VALUE, "...", out);
}

// Loads

static bool is_numeral(Value v) {
    const char *text = is_str(v) ? str_text(v) : "";
    return *text && !text[strspn(text, "0123456789")];
}

static bool is_absence(const TapeInstruction *it) {
    return it->op == TAPE_GUARD_TYPE && it->number == TAG_NULL;
}

// Whether the load found a member of a layer, which the user knows as an attribute.
static bool is_member(const Tape *tape, Ref ref) {
    const TapeInstruction *load = &tape->code.items[ref], *table = &tape->code.items[load->a];
    bool is_absent = ref + 1 < tape->code.count && is_absence(load + 1);
    return table->op == TAPE_KEY && is_member_table(table->constant) && !is_absent &&
           tape->code.items[table->a].op == TAPE_FIELD && is_str(load->constant) &&
           !isdigit((unsigned char)*str_text(load->constant));
}

// Whether the load looked for such a member among the layer's own attributes first, in vain.
static bool precedes_member(const Tape *tape, Ref ref) {
    enum { FARTHEST = 64 }; // the loads of the tables and of the hook come between
    const TapeInstruction *code = tape->code.items;
    for (Ref later = ref + 1; later <= ref + FARTHEST && later < tape->code.count; later++)
        if (code[later].op == TAPE_KEY && is_member(tape, later) &&
            code[code[later].a].a == code[ref].a &&
            value_same(code[later].constant, code[ref].constant))
            return true;
    return false;
}

static Access access_of_key(const Tape *tape, Ref dict, Value key) {
    const TapeInstruction *load = &tape->code.items[dict];
    KeyStyle style = is_str(key) ? tape->notes.items[dict].keys : KEYS_ARE_ITEMS;
    if (style == KEYS_ARE_VARIABLES)
        return (Access){.name = str_text(key)};
    if (style == KEYS_ARE_ATTRIBUTES)
        return (Access){load->op == TAPE_FIELD ? load->a : dict, str_text(key)};
    if (is_numeral(key) && load->op == TAPE_KEY && is_sublayer_table(load->constant)) {
        Access table = tape_access(tape, dict);
        if (table.owner && table.name)
            return (Access){table.owner, .key = key, .is_sublayer = true};
    }
    return (Access){dict, .key = key};
}

Access tape_access(const Tape *tape, Ref ref) {
    const TapeInstruction *code = tape->code.items, *it = &code[ref];
    const TapeNote *note = &tape->notes.items[ref];
    if (note->name)
        return (Access){.name = note->name};
    if (it->op == TAPE_KEY)
        return is_member(tape, ref)         ? access_of_key(tape, code[it->a].a, it->constant)
               : precedes_member(tape, ref) ? (Access){it->a, .key = it->constant}
                                            : access_of_key(tape, it->a, it->constant);
    if (it->op == TAPE_TUPLE_ITEM)
        return (Access){it->a, .key = int_of(it->number)};
    if (it->op == TAPE_ITEM && code[it->b].op == TAPE_CONSTANT)
        return (Access){it->a, .key = code[it->b].constant};
    return (Access){it->a, note->attribute};
}

// Whether it takes a numbered item of something that is, or lies within, an attribute. A name may
// quote the source, as `self.blocks` or `self.split(x)` do; the second is a result, not a member.
static bool has_siblings(const Tape *tape, Access it) {
    if (!is_numeral(it.key) && !(it.key.tag == TAG_INT && it.key.raw.i >= 0))
        return false;
    for (; it.owner; it = tape_access(tape, it.owner))
        if (it.name || it.is_sublayer)
            return true;
    return it.name && strchr(strrchr(it.name, ')') ?: it.name, '.');
}

typedef struct {
    const Tape *tape;
    Buffer *out;
    bool names_families;
} Writer;

static void write_ref(const Writer *w, Ref ref, int depth);

static void write_access(const Writer *w, Access it, int depth) {
    if (it.owner)
        write_ref(w, it.owner, depth + 1 + it.is_sublayer);
    if (it.name) { // a proxy keeps its items among its attributes
        buffer_printf(w->out, "%s%s", it.owner && *it.name != '[' ? "." : "", it.name);
    } else if (w->names_families && has_siblings(w->tape, it)) {
        buffer_add_text(w->out, "[*]");
    } else if (it.is_sublayer) {
        buffer_printf(w->out, "[%s]", str_text(it.key));
    } else {
        buffer_add_char(w->out, '[');
        describe_value(it.key, w->out, 0);
        buffer_add_char(w->out, ']');
    }
}

static void write_source(const Writer *w, const TapeInstruction *it, int depth) {
    bool is_call = it->op == TAPE_BINARY && it->number >= BINARY_MIN;
    const char *source = is_call ? "$n($a, $b)" : is_absence(it) ? "$a" : wordings[it->op].source ?: "$a";
    bool is_nested = depth && it->op == TAPE_BINARY && !is_call;
    buffer_add_text(w->out, is_nested ? "(" : "");
    for (const char *c = source; *c; c++) {
        if (*c != '$')
            buffer_add_char(w->out, *c);
        else if (*++c != 'n')
            write_ref(w, *c == 'a' ? it->a : it->b, depth + 1);
        else if (it->op == TAPE_DIM || it->op == TAPE_STRIDE || it->op == TAPE_MEASURE)
            buffer_printf(w->out, "%ld", (long)it->number);
        else
            buffer_add_text(w->out, it->op == TAPE_APPLY    ? it->function->name
                                    : it->op == TAPE_BINARY ? binary_symbols[it->number]
                                                            : compare_symbols[it->number]);
    }
    buffer_add_text(w->out, is_nested ? ")" : "");
}

static void write_ref(const Writer *w, Ref ref, int depth) {
    const TapeInstruction *it = &w->tape->code.items[ref];
    const TapeNote *note = &w->tape->notes.items[ref];
    Access access = tape_access(w->tape, ref);
    if (depth >= DEEPEST_EXPRESSION && !note->name)
        buffer_printf(w->out, "...%s%s", note->attribute ? "." : "", note->attribute ?: "");
    else if (access.name || !is_null(access.key))
        write_access(w, access, depth);
    else if (it->op == TAPE_CONSTANT)
        describe_value(it->constant, w->out, 0);
    else
        write_source(w, it, depth);
}

void tape_describe(const Tape *tape, Ref ref, Buffer *out) {
    write_ref(&(Writer){tape, out}, ref, 0);
}

void tape_describe_family(const Tape *tape, Ref ref, Buffer *out) {
    write_ref(&(Writer){tape, out, .names_families = true}, ref, 0);
}

void tape_describe_key(const Tape *tape, Ref dict, Value key, Buffer *out) {
    write_access(&(Writer){tape, out}, access_of_key(tape, dict, key), 0);
}

// Guards

static void describe_shape(const ExpectedShape *shape, Buffer *out) {
    buffer_add_char(out, '[');
    for (int axis = 0; axis < shape->rank; axis++) {
        buffer_add_text(out, axis ? ", " : "");
        if (shape->sizes[axis] == ANY_SIZE)
            buffer_add_char(out, '?');
        else
            buffer_printf(out, "%ld", (long)shape->sizes[axis]);
    }
    buffer_add_char(out, ']');
}

static void describe_expected(const TapeInstruction *guard, Buffer *out) {
    TapeOp op = guard->op;
    if (wordings[op].was)
        buffer_add_text(out, wordings[op].was);
    else if (op == TAPE_GUARD_TYPE && guard->number == TAG_OBJECT &&
             as_object(guard->constant) == &int_type)
        buffer_add_text(out, "big int");
    else if (op == TAPE_GUARD_IDENTITY && is_null(guard->constant))
        buffer_add_text(out, "the first instance called");
    else if (op == TAPE_BINARY || op == TAPE_APPLY)
        buffer_add_text(out, guard->outcome ? "a finite float" : "a 64-bit int");
    else if (op == TAPE_GUARD_SHAPE)
        describe_shape(guard->details, out);
    else if (op == TAPE_GUARD_TENSOR)
        input_spec_describe(guard->details, out);
    else
        describe_value(is_absence(guard)        ? NULL_VALUE
                       : op == TAPE_GUARD_ARITY ? int_of(guard->number)
                       : wordings[op].verb      ? guard->constant
                                                : bool_of(guard->outcome),
                       out, 0);
}

static const char *kind_of_named(Value v) {
    return is_type(v)                    ? "class"
           : is_exactly(v, &module_type) ? "module"
           : native_def(v)               ? "builtin"
                                         : "function";
}

void tape_describe_guard(const Tape *tape, Ref ref, Buffer *out) {
    const TapeInstruction *guard = &tape->code.items[ref];
    const char *verb = wordings[guard->op].verb;
    buffer_add_text(out, verb || guard->outcome ? "" : "not ");
    tape_describe(tape, ref, out);
    if (!verb)
        return;
    buffer_printf(out, " %s ", verb);
    Value object = guard->op == TAPE_GUARD_IDENTITY ? guard->constant : NULL_VALUE;
    if (is_exactly(object, &code_type))
        buffer_printf(out, "<code %s>", ((const Code *)as_object(object))->bytecode->name);
    else if (own_name(object))
        buffer_printf(out, "<%s %s>", kind_of_named(object), own_name(object));
    else
        describe_expected(guard, out);
}

// Misses

static void describe_actual(const TapeInstruction *guard, Value a, Buffer *out) {
    TapeOp op = guard->op;
    if (wordings[op].now) {
        buffer_add_text(out, wordings[op].now);
    } else if (op == TAPE_GUARD_TYPE && !is_null(a) && !is_absence(guard)) {
        buffer_add_text(out, is_exactly(a, &int_type) ? "big int" : type_name(a));
    } else if (op == TAPE_GUARD_KEYS) {
        OWNED Value keys = list_new(NULL, 0);
        Value key;
        for (size_t at = 0; dict_next(as_object(a), &at, &key, NULL);)
            list_append(as_object(keys), key);
        describe_items(keys, "()", out, 0);
    } else if (op == TAPE_GUARD_ARITY) {
        buffer_printf(out, "%zu", as_tuple(a)->length);
    } else {
        describe_value(wordings[op].verb ? a : bool_of(!guard->outcome), out, 0);
    }
}

static Miss explain_tensor(const Tape *tape, const TapeInstruction *guard, const Tensor *tensor) {
    Miss miss = {0};
    Buffer source = {0};
    tape_describe(tape, guard->a, &source);
    if (guard->op == TAPE_GUARD_TENSOR) {
        buffer_printf(&source, ".%s",
                      input_spec_difference(guard->details, tensor, &miss.was, &miss.now));
    } else {
        const int64_t *sizes = ((const ExpectedShape *)guard->details)->sizes;
        int axis = 0;
        while (sizes[axis] == ANY_SIZE || sizes[axis] == tensor->layout.shape[axis].unguarded)
            axis++;
        buffer_printf(&source, ".shape[%d]", axis);
        miss.was = xformat("%ld", (long)sizes[axis]);
        miss.now = xformat("%ld", (long)tensor->layout.shape[axis].unguarded);
    }
    miss.source = buffer_take(&source);
    return miss;
}

static Miss explain_value(const Tape *tape, Ref failed, Value a) {
    const TapeInstruction *guard = &tape->code.items[failed];
    Buffer source = {0}, was = {0}, now = {0};
    tape_describe(tape, failed, &source);
    describe_expected(guard, &was);
    describe_actual(guard, a, &now);
    bool look_alike = strcmp(buffer_text(&was), buffer_text(&now)) == 0;
    Miss miss = {buffer_take(&source), buffer_take(&was),
                 xformat("%s%s", look_alike ? "another " : "", buffer_text(&now))};
    if ((guard->op == TAPE_GUARD_IDENTITY || is_absence(guard)) && is_opaque(a))
        miss.object = as_object(a);
    vec_free(&now);
    return miss;
}

static MissKind kind_of_miss(const Tape *tape, const TapeInstruction *guard) {
    if (guard->op != TAPE_GUARD_VALUE)
        return wordings[guard->op].kind;
    TapeOp source = tape->code.items[guard->a].op;
    return source == TAPE_DIM           ? MISS_SIZE
           : source == TAPE_LENGTH      ? MISS_STRUCTURE
           : is_bool(guard->constant)   ? MISS_FLAG
           : is_number(guard->constant) ? MISS_NUMBER
                                        : MISS_VALUE;
}

static bool is_arithmetic(const TapeInstruction *it) {
    return it->op == TAPE_BINARY || it->op == TAPE_APPLY || it->op == TAPE_GUARD_COMPARE;
}

// Whether the user would know the expression for their own. `*room` counts down its operators.
static bool is_quotable(const Tape *tape, Ref ref, int *room) {
    const TapeInstruction *it = &tape->code.items[ref];
    return !is_arithmetic(it) || (tape->notes.items[ref].is_written_out && --*room >= 0 &&
                                  is_quotable(tape, it->a, room) && is_quotable(tape, it->b, room));
}

// The first number that goes into the arithmetic at `top`, and is not what it was in the trace.
static Ref changed_operand(const Tape *tape, Ref top, const Value *registers) {
    bool *is_used = xcalloc(top + 1, sizeof *is_used);
    is_used[top] = true;
    Ref first = 0;
    for (Ref ref = top; ref; ref--) {
        const TapeInstruction *it = &tape->code.items[ref];
        if (is_used[ref] && is_arithmetic(it))
            is_used[it->a] = is_used[it->b] = true;
        else if (is_used[ref] && !value_same(tape->notes.items[ref].traced, registers[ref]))
            first = ref;
    }
    free(is_used);
    return first;
}

// What a library or a shape rule has worked out means nothing to the user, but its inputs do.
static Ref cause_within(const Tape *tape, Ref failed, const Value *registers) {
    enum { MOST_OPERATORS = 6 };
    const TapeInstruction *guard = &tape->code.items[failed];
    Ref top = guard->op == TAPE_GUARD_VALUE ? guard->a : failed;
    return is_quotable(tape, top, &(int){MOST_OPERATORS}) ? 0
                                                          : changed_operand(tape, top, registers);
}

static Miss explain_change(const Tape *tape, Ref load, Value value) {
    Buffer source = {0}, was = {0}, now = {0};
    tape_describe(tape, load, &source);
    describe_value(tape->notes.items[load].traced, &was, 0);
    describe_value(value, &now, 0);
    return (Miss){buffer_take(&source), buffer_take(&was), buffer_take(&now)};
}

Miss tape_explain(const Tape *tape, Ref failed, const Value *registers) {
    const TapeInstruction *guard = &tape->code.items[failed];
    Ref cause = cause_within(tape, failed, registers);
    Miss miss = cause ? explain_change(tape, cause, registers[cause])
                : guard->op == TAPE_GUARD_TENSOR || guard->op == TAPE_GUARD_SHAPE
                    ? explain_tensor(tape, guard, as_tensor(registers[guard->a]))
                    : explain_value(tape, failed, registers[guard->a]);
    miss.position = tape->notes.items[failed].position;
    bool is_scalars = guard->op == TAPE_GUARD_TENSOR &&
                      input_spec_differs_in_value(guard->details, as_tensor(registers[guard->a]));
    miss.kind = is_scalars ? MISS_VALUE : kind_of_miss(tape, guard);
    return miss;
}
