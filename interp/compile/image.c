// Saving and loading are one walk, so they cannot disagree. Each step takes a part of the bytecode,
// which is blank when loading, and returns what that part should be.
#include "interp/compile/image.h"

typedef struct {
    Arena *arena;
    Buffer *out;    // NULL when loading
    const char *in; // what is left of the image
} Walk;

static size_t padding_after(size_t size) {
    return -size % IMAGE_ALIGNMENT;
}

static const void *walk_bytes(Walk *walk, const void *bytes, size_t size) {
    if (walk->out) {
        buffer_add(walk->out, bytes, size);
        buffer_repeat(walk->out, 0, padding_after(size));
        return bytes;
    }
    bytes = walk->in;
    walk->in += size + padding_after(size);
    return bytes;
}

#define WALK_FIELD(field) \
    memmove(&(field), walk_bytes(walk, &(field), sizeof(field)), sizeof(field))
#define WALK_ARRAY(array, count) ((array) = walk_bytes(walk, (array), (count) * sizeof *(array)))

static const char *walk_name(Walk *walk, const char *name) {
    return walk_bytes(walk, name, strlen(walk->out ? name : walk->in) + 1);
}

// A copy that the walk may write to.
static void *open_part(Walk *walk, const void *part, size_t size) {
    return walk->out ? arena_copy(walk->arena, part, size) : arena_alloc(walk->arena, size);
}

static const Bytecode *walk_code(Walk *walk, const Bytecode *given);

static const Constant *walk_constants(Walk *walk, const Constant *given, size_t count) {
    Constant *constants = open_part(walk, given, count * sizeof *given);
    for (Constant *it = constants; it < constants + count; it++) {
        WALK_FIELD(it->kind);
        if (constant_has_text(*it)) {
            WALK_FIELD(it->text.base);
            WALK_FIELD(it->text.size);
            WALK_ARRAY(it->text.bytes, it->text.size + 1);
        } else if (it->kind == CONSTANT_TUPLE) {
            WALK_FIELD(it->tuple.count);
            it->tuple.items = walk_constants(walk, it->tuple.items, it->tuple.count);
        } else if (it->kind == CONSTANT_CODE) {
            it->code = walk_code(walk, it->code);
        } else if (constant_is_word(*it)) {
            WALK_FIELD(it->integer);
        }
    }
    return constants;
}

static void walk_names(Walk *walk, Bytecode *code) {
    code->name = walk_name(walk, code->name);
    code->qualified_name = walk_name(walk, code->qualified_name);

    WALK_FIELD(code->variable_count);
    Variable *variables = open_part(walk, code->variables, code->variable_count * sizeof(Variable));
    for (uint32_t i = 0; i < code->variable_count; i++) {
        variables[i].name = walk_name(walk, variables[i].name);
        WALK_FIELD(variables[i].kind);
    }
    code->variables = variables;

    WALK_FIELD(code->name_count);
    const char **names = open_part(walk, code->names, code->name_count * sizeof *names);
    for (uint32_t i = 0; i < code->name_count; i++)
        names[i] = walk_name(walk, names[i]);
    code->names = names;
}

static const Bytecode *walk_code(Walk *walk, const Bytecode *given) {
    Bytecode *code = open_part(walk, given, sizeof *given);
    walk_names(walk, code);
    WALK_FIELD(code->first_line);
    WALK_FIELD(code->flags);
    WALK_FIELD(code->positional_count);
    WALK_FIELD(code->positional_only_count);
    WALK_FIELD(code->keyword_only_count);
    WALK_FIELD(code->stack_size);

    WALK_FIELD(code->instruction_count);
    WALK_ARRAY(code->instructions, code->instruction_count);
    WALK_ARRAY(code->spans, code->instruction_count);
    WALK_FIELD(code->handler_count);
    WALK_ARRAY(code->handlers, code->handler_count);

    bool has_docstring = code->docstring;
    WALK_FIELD(has_docstring);
    code->docstring = has_docstring ? walk_constants(walk, code->docstring, 1) : NULL;
    WALK_FIELD(code->constant_count);
    code->constants = walk_constants(walk, code->constants, code->constant_count);
    return code;
}

size_t image_save(const Bytecode *code, Buffer *out) {
    buffer_repeat(out, 0, padding_after(out->count));
    size_t start = out->count;
    Arena copies = {0};
    walk_code(&(Walk){&copies, out}, code);
    arena_free(&copies);
    return start;
}

const Bytecode *image_load(Arena *arena, const char *image) {
    return walk_code(&(Walk){arena, .in = image}, NULL);
}
