// The tape in the user's words: the names of its loads, its guards, and why one failed.
#include <ctype.h>

#include "capture/tape.h"
#include "interp/object/dict.h"
#include "interp/object/frameworks.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tensor_object.h"
#include "interp/object/tuple.h"
#include "interp/tensor/tensor.h"

enum { LONGEST_VALUE = 80, MOST_ITEMS_SHOWN = 8, DEEPEST_EXPRESSION = 12 };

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

// Like `repr`, but short, and it runs none of the program's code.
static void describe_value(Value v, Buffer *out, int depth) {
    v.ref = 0; // an observer may ask in the middle of a trace
    const Type *type = type_of(v);
    bool is_collection = !is_open(type) && type->same && type->visit && type->iter;
    if (is_null(v)) {
        buffer_add_text(out, "missing");
    } else if (is_type(v)) {
        buffer_add_text(out, ((Type *)as_object(v))->name);
    } else if (type == &tuple_type || is_collection) {
        describe_items(v, is_collection ? "{}" : "()", out, depth);
    } else if (is_open(type) || (is_object(v) && type->guard == GUARD_TYPE && type != &str_type)) {
        buffer_printf(out, "<%s at %p>", type->name, as_object(v));
    } else {
        OWNED Value text = to_repr(v);
        release(error_take());
        const char *bytes = is_null(text) ? type->name : str_text(text);
        size_t size = strnlen(bytes, LONGEST_VALUE);
        while ((bytes[size] & 0xC0) == 0x80)
            size--;
        buffer_printf(out, "%.*s%s", (int)size, bytes, bytes[size] ? "..." : "");
    }
}

static void describe(const Tape *tape, Ref ref, Buffer *out, int depth);

static void describe_key(const Tape *tape, const TapeInstruction *load, Buffer *out, int depth) {
    KeyStyle style = is_str(load->constant) ? tape->notes.items[load->a].keys : KEYS_ARE_ITEMS;
    const TapeInstruction *dict = &tape->code.items[load->a];
    if (style != KEYS_ARE_VARIABLES)
        describe(tape, style == KEYS_ARE_ATTRIBUTES && dict->op == TAPE_FIELD ? dict->a : load->a,
                 out, depth);
    if (style != KEYS_ARE_ITEMS) {
        const char *key = str_text(load->constant); // a proxy keeps its items among its attributes
        buffer_printf(out, "%s%s", style == KEYS_ARE_ATTRIBUTES && *key != '[' ? "." : "", key);
        return;
    }
    buffer_add_char(out, '[');
    describe_value(load->constant, out, 0);
    buffer_add_char(out, ']');
}

// Whether the load found a member of a layer, which the user knows as an attribute.
static bool is_member(const Tape *tape, Ref ref) {
    const TapeInstruction *load = &tape->code.items[ref], *table = &tape->code.items[load->a];
    bool is_absent =
        ref + 1 < tape->code.count && load[1].op == TAPE_GUARD_TYPE && load[1].number == TAG_NULL;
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

// Expands a pattern in which `a` and `b` after a dollar sign stand for the operands.
static void expand(const Tape *tape, const TapeInstruction *it, Buffer *out, int depth,
                   char *pattern) {
    for (const char *c = pattern; *c; c++) {
        if (*c == '$')
            describe(tape, *++c == 'a' ? it->a : it->b, out, depth);
        else
            buffer_add_char(out, *c);
    }
    free(pattern);
}

static char *pattern_of(const TapeInstruction *it, int depth) {
    long number = (long)it->number;
    switch (it->op) {
    case TAPE_ITEM: return xstrdup("$a[$b]");
    case TAPE_TUPLE_ITEM: return xformat("$a[%ld]", number);
    case TAPE_LENGTH:
    case TAPE_GUARD_ARITY: return xstrdup("len($a)");
    case TAPE_DIM: return xformat("$a.shape[%ld]", number);
    case TAPE_BINARY: return xformat(depth ? "($a %s $b)" : "$a %s $b", binary_symbols[number]);
    case TAPE_APPLY: return xformat("%s($a)", it->function->name);
    case TAPE_GUARD_TYPE: return xstrdup(number == TAG_NULL ? "$a" : "type($a)");
    case TAPE_GUARD_KEYS: return xstrdup("$a.keys()");
    case TAPE_GUARD_SHAPE: return xstrdup("$a.shape");
    case TAPE_GUARD_COMPARE: return xformat("$a %s $b", compare_symbols[number]);
    case TAPE_GUARD_ALIAS: return xstrdup("$a is $b");
    default: return xstrdup("$a");
    }
}

static void describe(const Tape *tape, Ref ref, Buffer *out, int depth) {
    const TapeInstruction *it = &tape->code.items[ref];
    const TapeNote *note = &tape->notes.items[ref];
    if (note->name)
        buffer_add_text(out, note->name);
    else if (depth == DEEPEST_EXPRESSION)
        buffer_add_text(out, "...");
    else if (it->op == TAPE_CONSTANT)
        describe_value(it->constant, out, 0);
    else if (it->op == TAPE_KEY && is_member(tape, ref))
        describe_key(
            tape, &(TapeInstruction){TAPE_KEY, tape->code.items[it->a].a, .constant = it->constant},
            out, depth + 1);
    else if (it->op == TAPE_KEY && precedes_member(tape, ref))
        expand(tape, it, out, depth + 1, xformat("$a['%s']", str_text(it->constant)));
    else if (it->op == TAPE_KEY)
        describe_key(tape, it, out, depth + 1);
    else
        expand(tape, it, out, depth + 1, pattern_of(it, depth));
    if (!note->name && note->attribute)
        buffer_printf(out, ".%s", note->attribute);
}

void tape_describe(const Tape *tape, Ref ref, Buffer *out) {
    describe(tape, ref, out, 0);
}

void tape_describe_key(const Tape *tape, Ref dict, Value key, Buffer *out) {
    describe_key(tape, &(TapeInstruction){TAPE_KEY, dict, .constant = key}, out, 1);
}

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

static const char *expected_type_name(const TapeInstruction *guard) {
    bool is_big = guard->number == TAG_OBJECT && as_object(guard->constant) == &int_type;
    return guard->number == TAG_NULL ? "missing"
           : is_big                  ? "big int"
                                     : ((Type *)as_object(guard->constant))->name;
}

void tape_describe_expected(const TapeInstruction *guard, Buffer *out) {
    switch (guard->op) {
    case TAPE_GUARD_TYPE: buffer_add_text(out, expected_type_name(guard)); break;
    case TAPE_GUARD_ARITY: buffer_printf(out, "%ld", (long)guard->number); break;
    case TAPE_GUARD_SHAPE: describe_shape(guard->details, out); break;
    case TAPE_GUARD_COMPARE:
    case TAPE_GUARD_ALIAS: describe_value(bool_of(guard->outcome), out, 0); break;
    case TAPE_GUARD_APART: buffer_add_text(out, "separate"); break;
    case TAPE_GUARD_IDENTITY:
        if (is_null(guard->constant))
            buffer_add_text(out, "the first instance called");
        else
            describe_value(guard->constant, out, 0);
        break;
    case TAPE_GUARD_TENSOR: {
        char *text = input_spec_describe(guard->details);
        buffer_add_text(out, text);
        free(text);
        break;
    }
    case TAPE_KEY: buffer_add_text(out, "among plain keys"); break;
    case TAPE_ITEM: buffer_add_text(out, "present"); break;
    case TAPE_BINARY:
    case TAPE_APPLY:
        buffer_add_text(out, guard->outcome ? "a finite float" : "a 64-bit int");
        break;
    default: describe_value(guard->constant, out, 0);
    }
}

static void describe_actual(const TapeInstruction *guard, Value a, Buffer *out) {
    switch (guard->op) {
    case TAPE_GUARD_TYPE:
        if (is_null(a) || guard->number == TAG_NULL)
            describe_value(a, out, 0);
        else
            buffer_add_text(out, is_exactly(a, &int_type) ? "big int" : type_name(a));
        break;
    case TAPE_GUARD_ARITY: buffer_printf(out, "%zu", as_tuple(a)->length); break;
    case TAPE_GUARD_KEYS: {
        OWNED Value keys = list_new(NULL, 0);
        Value key;
        for (size_t at = 0; dict_next(as_object(a), &at, &key, NULL);)
            list_append(as_object(keys), key);
        describe_items(keys, "()", out, 0);
        break;
    }
    case TAPE_GUARD_COMPARE:
    case TAPE_GUARD_ALIAS: describe_value(bool_of(!guard->outcome), out, 0); break;
    case TAPE_GUARD_APART: buffer_add_text(out, "aliased"); break;
    case TAPE_KEY: buffer_add_text(out, "among keys with their own __eq__"); break;
    case TAPE_ITEM: buffer_add_text(out, "missing"); break;
    case TAPE_BINARY:
    case TAPE_APPLY: buffer_add_text(out, "something else"); break;
    default: describe_value(a, out, 0);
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

static MissKind kind_of_miss(const Tape *tape, const TapeInstruction *guard) {
    switch (guard->op) {
    case TAPE_GUARD_VALUE: break;
    case TAPE_GUARD_SHAPE: return MISS_SIZE;
    case TAPE_GUARD_TYPE: return MISS_TYPE;
    case TAPE_GUARD_TENSOR: return MISS_TENSOR;
    case TAPE_GUARD_COMPARE: return MISS_COMPARISON;
    case TAPE_GUARD_IDENTITY: return MISS_IDENTITY;
    case TAPE_GUARD_ALIAS:
    case TAPE_GUARD_APART: return MISS_ALIAS;
    case TAPE_GUARD_ARITY:
    case TAPE_GUARD_KEYS:
    case TAPE_ITEM: return MISS_STRUCTURE;
    default: return MISS_VALUE;
    }
    TapeOp source = tape->code.items[guard->a].op;
    return source == TAPE_DIM           ? MISS_SIZE
           : source == TAPE_LENGTH      ? MISS_STRUCTURE
           : is_bool(guard->constant)   ? MISS_FLAG
           : is_number(guard->constant) ? MISS_NUMBER
                                        : MISS_VALUE;
}

Miss tape_explain(const Tape *tape, Ref failed, const Value *registers) {
    const TapeInstruction *guard = &tape->code.items[failed];
    Miss miss;
    if (guard->op == TAPE_GUARD_TENSOR || guard->op == TAPE_GUARD_SHAPE) {
        miss = explain_tensor(tape, guard, as_tensor(registers[guard->a]));
    } else {
        Buffer source = {0}, was = {0}, now = {0};
        tape_describe(tape, failed, &source);
        tape_describe_expected(guard, &was);
        describe_actual(guard, registers[guard->a], &now);
        miss = (Miss){buffer_take(&source), buffer_take(&was), buffer_take(&now)};
    }
    miss.position = tape->notes.items[failed].position;
    miss.kind = kind_of_miss(tape, guard);
    return miss;
}

void tape_print(const Tape *tape, FILE *out) {
    for (Ref ref = 1; ref < tape->code.count; ref++) {
        const TapeInstruction *it = &tape->code.items[ref];
        if (it->op < TAPE_GUARD_TYPE)
            continue;
        Buffer line = {0};
        tape_describe(tape, ref, &line);
        buffer_add_text(&line, ": ");
        tape_describe_expected(it, &line);
        fprintf(out, "  line %-4u %-9s %s\n", tape->notes.items[ref].position.span.line,
                tape_op_names[it->op], buffer_text(&line));
        vec_free(&line);
    }
}
