#include "interp/object/code.h"

#include "interp/base/file.h"
#include "interp/compile/image.h"
#include "interp/object/bytes.h"
#include "interp/object/complex.h"
#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/lookup.h"
#include "interp/object/native.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/syntax/coding.h"

static void source_destroy(Object *self) {
    arena_free(&((Source *)self)->arena);
}

static Type source_type = {NATIVE_TYPE("source", Source), .destroy = source_destroy};

const char *source_line(const Source *source, uint32_t number, size_t *size) {
    const char *line = source->text, *end = line + source->size;
    for (uint32_t at = 1; at < number && line < end; line++)
        at += *line == '\n' || (*line == '\r' && line[1] != '\n');
    *size = number ? strcspn(line, "\r\n") : 0;
    return line;
}

static Value code_new(Source *source, const Bytecode *bytecode);

static Value value_of_constant(Source *source, const Constant *constant);

static Value tuple_of_constants(Source *source, const Constant *constants, size_t count) {
    Tuple *tuple = tuple_blank(count);
    for (size_t i = 0; i < count; i++)
        tuple->items[i] = value_of_constant(source, &constants[i]);
    return value_of(tuple);
}

// Short strings are often attribute names or keys, which are quicker to find when interned.
static Value string_constant(const char *bytes, size_t size) {
    enum { LONGEST_INTERNED = 40 };
    bool is_name = size <= LONGEST_INTERNED && strlen(bytes) == size && !strchr(bytes, ' ');
    return is_name ? retain(str_intern(bytes)) : str_new(bytes, size);
}

static Value value_of_constant(Source *source, const Constant *constant) {
    switch (constant->kind) {
    case CONSTANT_NONE: return NONE;
    case CONSTANT_TRUE: return bool_of(true);
    case CONSTANT_FALSE: return bool_of(false);
    case CONSTANT_ELLIPSIS: return retain(ELLIPSIS);
    case CONSTANT_INT: return int_of(constant->integer);
    case CONSTANT_BIG_INT: return int_from_digits(constant->text.bytes, constant->text.base);
    case CONSTANT_FLOAT: return float_of(constant->real);
    case CONSTANT_IMAGINARY: return complex_new((Complex){0, constant->real});
    case CONSTANT_STR: return string_constant(constant->text.bytes, constant->text.size);
    case CONSTANT_BYTES: return bytes_new(constant->text.bytes, constant->text.size);
    case CONSTANT_TUPLE:
        return tuple_of_constants(source, constant->tuple.items, constant->tuple.count);
    default: return code_new(source, constant->code);
    }
}

static Value code_new(Source *source, const Bytecode *bytecode) {
    Code *code = object_new(&code_type, 0);
    code->head.flags |= OBJECT_FROZEN;
    code->source_object = retain(value_of(source));
    code->source = source;
    code->bytecode = bytecode;
    code->instructions = bytecode->instructions;
    code->variable_count = bytecode->variable_count;
    code->value_count = bytecode->variable_count + bytecode->stack_size;
    code->simple_call_arity = NO_SIMPLE_CALL;
    code->name = retain(str_intern(bytecode->name));
    code->qualified_name = retain(str_intern(bytecode->qualified_name));
    code->docstring = bytecode->docstring ? value_of_constant(source, bytecode->docstring) : NONE;

    code->constants_tuple =
        tuple_of_constants(source, bytecode->constants, bytecode->constant_count);
    code->constants = as_tuple(code->constants_tuple)->items;

    Tuple *names = tuple_blank(bytecode->name_count);
    for (size_t i = 0; i < bytecode->name_count; i++)
        names->items[i] = retain(str_intern(bytecode->names[i]));
    code->names_tuple = value_of(names);
    code->names = names->items;

    Tuple *variables = tuple_blank(bytecode->variable_count);
    for (size_t i = 0; i < bytecode->variable_count; i++)
        variables->items[i] = retain(str_intern(bytecode->variables[i].name));
    code->variables_tuple = value_of(variables);

    int next = (int)(bytecode->positional_count + bytecode->keyword_only_count);
    code->parameters = (Parameters){
        .function = str_text(code->qualified_name),
        .names = variables->items,
        .positional_only = bytecode->positional_only_count,
        .positional = bytecode->positional_count,
        .keyword_only_from = bytecode->positional_count,
        .keyword_only = bytecode->keyword_only_count,
    };
    code->parameters.varargs = bytecode->flags & CODE_VARARGS ? next++ : NO_PARAMETER;
    code->parameters.varkeywords = bytecode->flags & CODE_VARKEYWORDS ? next : NO_PARAMETER;
    return value_of(code);
}

void code_prepare(Code *code) {
    const Bytecode *bytecode = code->bytecode;
    Source *source = as_object(code->source_object);
    code->name_caches = arena_alloc(&source->arena, bytecode->name_count * sizeof(NameCache));
    if ((bytecode->flags & ~(uint32_t)CODE_POSTPONED_ANNOTATIONS) == CODE_FUNCTION &&
        !bytecode->keyword_only_count)
        code->simple_call_arity = bytecode->positional_count;
}

static Source *source_new(const char *text, size_t size, const char *path, Role role) {
    Source *source = object_new(&source_type, 0);
    source->path = str_text(str_intern(path));
    source->text = text;
    source->size = size;
    source->role = role;
    return source;
}

Value code_from_library(const LibraryFile *file, const char *path, Role role) {
    Source *source = source_new(file->source, file->size, path, role);
    OWNED Value source_object = value_of(source);
    return code_new(source, image_load(&source->arena, file->image));
}

Value code_compile(const char *text, size_t size, const char *path, CompileMode mode, Role role) {
    Source *source = source_new(NULL, size, path, role);
    OWNED Value source_object = value_of(source);
    Diagnostic diagnostic = {0};
    source->text = mode & COMPILE_DECODED
                       ? arena_text(&source->arena, text, size)
                       : decode_source(&source->arena, text, &source->size, &diagnostic);
    const Bytecode *bytecode =
        diagnosed(&diagnostic)
            ? NULL
            : compile_source(&source->arena, source->text, source->size, mode, &diagnostic);
    if (!bytecode)
        return raise_diagnostic(&diagnostic, source);
    OWNED Value code = code_new(source, bytecode);
    return error_pending() ? NULL_VALUE : take(&code);
}

Value code_elsewhere(const char *path, uint32_t line, const char *function) {
    Source *source = source_new("", 0, path, ROLE_HOSTED);
    OWNED Value source_object = value_of(source);
    Buffer text = {0};
    if (file_read(path, LIMIT_SOURCE_BYTES, &text)) {
        source->text = arena_text(&source->arena, buffer_text(&text), text.count);
        source->size = text.count;
    }
    vec_free(&text);
    Span *span = arena_alloc(&source->arena, sizeof *span);
    Bytecode *bytecode = arena_alloc(&source->arena, sizeof *bytecode);
    *span = (Span){line, 0, line, UINT32_MAX};
    const char *name = str_text(str_intern(function));
    *bytecode = (Bytecode){name, name, .first_line = line, .flags = CODE_FUNCTION, .spans = span};
    return code_new(source, bytecode);
}

Position code_position(const Code *code, uint32_t pc) {
    return (Position){code->source->path, str_text(code->name), code->bytecode->spans[pc]};
}

static const Bytecode *bytecode_of(Value code) {
    return ((const Code *)as_object(code))->bytecode;
}

static Value get_filename(Value self) {
    return str_from_system(((const Code *)as_object(self))->source->path);
}

static Value get_first_line(Value self) {
    return int_of(bytecode_of(self)->first_line);
}

static Value get_flags(Value self) {
    return int_of(bytecode_of(self)->flags);
}

static Value get_positional_count(Value self) {
    return int_of(bytecode_of(self)->positional_count);
}

static Value get_positional_only_count(Value self) {
    return int_of(bytecode_of(self)->positional_only_count);
}

static Value get_keyword_only_count(Value self) {
    return int_of(bytecode_of(self)->keyword_only_count);
}

static Value variables_that_are_free(Value self, bool free) {
    const Code *code = as_object(self);
    const Tuple *names = as_tuple(code->variables_tuple);
    size_t bound = 0;
    while (bound < names->length && code->bytecode->variables[bound].kind != VARIABLE_FREE)
        bound++;
    return free ? tuple_new(names->items + bound, names->length - bound)
                : tuple_new(names->items, bound);
}

static Value get_variable_names(Value self) {
    return variables_that_are_free(self, false);
}

static Value get_free_names(Value self) {
    return variables_that_are_free(self, true);
}

static Value code_repr(Value self) {
    const Code *code = as_object(self);
    return str_printf("<code object %s, file \"%s\", line %u>", code->bytecode->name,
                      code->source->path, code->bytecode->first_line);
}

Type code_type = {
    NATIVE_TYPE("code", Code),
    .flags = TYPE_PARTIAL | TYPE_WEAKREFABLE,
    .field_count = 7,
    .repr = code_repr,
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("co_name", Code, name)},
            {FIELD_PROPERTY("co_qualname", Code, qualified_name)},
            {FIELD_PROPERTY("co_consts", Code, constants_tuple)},
            {FIELD_PROPERTY("co_names", Code, names_tuple)},
            {"co_filename", get_filename},
            {"co_firstlineno", get_first_line},
            {"co_flags", get_flags},
            {"co_argcount", get_positional_count},
            {"co_posonlyargcount", get_positional_only_count},
            {"co_kwonlyargcount", get_keyword_only_count},
            {"co_varnames", get_variable_names},
            {"co_freevars", get_free_names},
            {0},
        },
};
