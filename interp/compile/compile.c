// The compiler's entry point, and the code for everything that opens a scope.
#include "interp/compile/compile.h"

#include "interp/compile/unit.h"

// Bodies

// Loops over `clause` and those after it, `depth` iterators deep, and adds or yields each element.
static void compile_clauses(Unit *unit, const Node *node, const Node *clause, uint32_t depth) {
    const Node *element = node->body;
    Label top = new_label(unit), rejected = new_label(unit), exhausted = new_label(unit);
    if (clause == node->items) {
        emit(unit, clause->value, OPCODE_LOAD_FAST, 0);
    } else {
        compile_expression(unit, clause->value);
        emit(unit, clause->value, OPCODE_GET_ITER, 0);
    }
    place(unit, top);
    emit(unit, clause->value, OPCODE_FOR_ITER, exhausted);
    compile_target(unit, clause->target, ACCESS_STORE);
    NODE_EACH (condition, clause->items)
        compile_branch(unit, condition, false, rejected);

    if (clause->next) {
        compile_clauses(unit, node, clause->next, depth + 1);
    } else if (node->collection == NODE_DICT) {
        compile_expression(unit, element->value);
        compile_expression(unit, element->operand);
        emit(unit, element, OPCODE_MAP_ADD, depth + 1);
    } else if (node->collection == NODE_YIELD) {
        compile_expression(unit, element);
        emit(unit, element, OPCODE_YIELD_VALUE, 0);
        emit(unit, element, OPCODE_POP_TOP, 0);
    } else {
        compile_expression(unit, element);
        emit(unit, element, node->collection == NODE_SET ? OPCODE_SET_ADD : OPCODE_LIST_APPEND,
             depth + 1);
    }
    place(unit, rejected);
    emit_jump(unit, node, top);
    place(unit, exhausted);
}

static void compile_comprehension_body(Unit *unit, const Node *node) {
    NodeKind kind = node->collection;
    if (kind == NODE_DICT)
        emit(unit, node, OPCODE_BUILD_MAP, 0);
    else if (kind != NODE_YIELD)
        compile_collection(unit, node, kind, NULL, 0);
    compile_clauses(unit, node, node->items, 1);
    if (kind == NODE_YIELD)
        emit_none(unit, node);
    emit(unit, node, OPCODE_RETURN_VALUE, 0);
}

static void prepare_namespace(Unit *unit, const Node *node) {
    if (node->kind == NODE_CLASS) {
        emit_named(unit, node, OPCODE_LOAD_NAME, "__name__");
        emit_named(unit, node, OPCODE_STORE_NAME, "__module__");
        emit_string(unit, node, unit->scope->qualified_name);
        emit_named(unit, node, OPCODE_STORE_NAME, "__qualname__");
    }
    if (unit->scope->has_annotations)
        emit(unit, node, OPCODE_SETUP_ANNOTATIONS, 0);
    const Constant *docstring = node_docstring(node->body);
    if (docstring) {
        emit_constant(unit, node->body, *docstring);
        emit_named(unit, node->body, OPCODE_STORE_NAME, "__doc__");
    }
}

static void compile_block_body(Unit *unit, const Node *node) {
    if (!scope_is_function(unit->scope))
        prepare_namespace(unit, node);
    compile_statements(unit, node->body);
    const Node *last = node->body ? node->body : node;
    while (last != node && last->next)
        last = last->next;
    if (unit->scope->has_class_cell) {
        emit(unit, node, OPCODE_LOAD_CLOSURE, 0);
        emit(unit, node, OPCODE_COPY, 1);
        emit_named(unit, node, OPCODE_STORE_NAME, "__classcell__");
    } else {
        emit_none(unit, last);
    }
    emit(unit, last, OPCODE_RETURN_VALUE, 0);
}

// Code objects

static const char *keep_text(const Unit *unit, const char *text) {
    return arena_text(unit->result, text, strlen(text));
}

static CodeFlags suspension_flag(const Scope *scope) {
    if (scope->is_async)
        return scope->is_generator ? CODE_ASYNC_GENERATOR : CODE_COROUTINE;
    return scope->is_generator ? CODE_GENERATOR : 0;
}

static uint32_t future_flags(const Scope *scope) {
    while (scope->parent)
        scope = scope->parent;
    return scope->node->postpones_annotations ? CODE_POSTPONED_ANNOTATIONS : 0;
}

static void describe_signature(const Unit *unit, Bytecode *code) {
    const Scope *scope = unit->scope;
    const Node *node = scope->node;
    const uint32_t *counts = scope->parameter_counts;
    bool is_decorated = node->value != NULL;
    code->name = keep_text(unit, node->name);
    code->qualified_name = keep_text(unit, scope->qualified_name);
    code->first_line = (is_decorated ? node->value : node)->span.line;
    code->flags = (scope_is_function(scope) ? CODE_FUNCTION : 0) | suspension_flag(scope) |
                  (counts[PARAMETER_VARARGS] ? CODE_VARARGS : 0) |
                  (counts[PARAMETER_VARKEYWORDS] ? CODE_VARKEYWORDS : 0) | future_flags(scope);
    code->positional_only_count = counts[PARAMETER_POSITIONAL_ONLY];
    code->positional_count = code->positional_only_count + counts[PARAMETER_POSITIONAL];
    code->keyword_only_count = counts[PARAMETER_KEYWORD_ONLY];
    if (node->kind == NODE_FUNCTION && node_docstring(node->body)) {
        Constant docstring = keep_constant(unit, *node_docstring(node->body));
        code->docstring = arena_copy(unit->result, &docstring, sizeof docstring);
    }
}

static void keep_tables(const Unit *unit, Bytecode *code) {
    const Scope *scope = unit->scope;
    Variable *variables = arena_alloc(unit->result, scope->variable_count * sizeof *variables);
    for (uint32_t i = 0; i < scope->variable_count; i++)
        variables[i] =
            (Variable){keep_text(unit, scope->variables[i].name), scope->variables[i].kind};
    code->variables = variables;
    code->variable_count = scope->variable_count;

    const char **names = arena_alloc(unit->result, unit->names.count * sizeof *names);
    for (const TableEntry *entry = unit->names.first; entry; entry = entry->next)
        names[entry->index] = keep_text(unit, entry->key);
    code->names = names;
    code->name_count = unit->names.count;

    code->constant_count = unit->constants.count;
    code->constants =
        arena_copy(unit->result, unit->constants.items, code->constant_count * sizeof(Constant));
}

// Only the arenas and the diagnostic of `outer` are used.
static const Bytecode *compile_scope(const Unit *outer, const Scope *scope) {
    const Block outside = {0};
    const Node *node = scope->node;
    Unit unit = {outer->result, outer->scratch, outer->diagnostic, scope, &outside};
    new_label(&unit); // uses up zero, which means no label

    emit(&unit, node, OPCODE_RESUME, 0);
    if (scope->free_count > 0)
        emit(&unit, node, OPCODE_COPY_FREE_VARS, scope->free_count);
    for (uint32_t slot = 0; slot < scope->variable_count; slot++)
        if (scope->variables[slot].kind == VARIABLE_CELL)
            emit(&unit, node, OPCODE_MAKE_CELL, slot);
    if (scope->is_async)
        emit_refusal(&unit, node, node->is_async ? "'async def'" : "an asynchronous comprehension");
    else if (node->kind == NODE_COMPREHENSION)
        compile_comprehension_body(&unit, node);
    else
        compile_block_body(&unit, node);

    Bytecode *code = arena_alloc(unit.result, sizeof *code);
    if (!diagnosed(unit.diagnostic)) {
        describe_signature(&unit, code);
        keep_tables(&unit, code);
        assemble(&unit, code);
    }
    vec_free(&unit.code);
    vec_free(&unit.labels);
    vec_free(&unit.constants);
    vec_free(&unit.waiting);
    return code;
}

const Bytecode *compile_source(Arena *arena, const char *source, size_t size, CompileMode mode,
                               Diagnostic *diagnostic) {
    *diagnostic = (Diagnostic){0};
    Arena scratch = {0};
    const Bytecode *code = NULL;
    Node *module = parse_source(&scratch, source, size, mode, diagnostic);
    if (module && analyse_scopes(&scratch, module, diagnostic))
        code = compile_scope(&(Unit){arena, &scratch, diagnostic}, module->scope);
    arena_free(&scratch);
    return diagnosed(diagnostic) ? NULL : code;
}

// Definitions

// Makes a function of `node`'s scope, taking the operands that `flags` says are on the stack.
static void emit_function(Unit *unit, const Node *node, uint32_t flags) {
    Scope *scope = node->scope;
    if (scope->free_count > 0) {
        for (uint32_t i = scope->variable_count - scope->free_count; i < scope->variable_count; i++)
            emit(unit, node, OPCODE_LOAD_CLOSURE,
                 scope_closure_slot(unit->scope, scope->variables[i].name));
        emit(unit, node, OPCODE_BUILD_TUPLE, scope->free_count);
        flags |= FUNCTION_HAS_CLOSURE;
    }
    if (!scope->code)
        scope->code = compile_scope(unit, scope);
    emit_constant(unit, node, (Constant){CONSTANT_CODE, .code = scope->code});
    emit(unit, node, OPCODE_MAKE_FUNCTION, flags);
}

static void emit_parameter_name(Unit *unit, const Node *parameter) {
    emit_string(unit, parameter, scope_mangle(unit->scratch, unit->scope, parameter->name));
}

// Pushes the tuple of defaults or the dict of keyword-only ones, and returns whether there are any.
static bool compile_defaults(Unit *unit, const Node *node, bool keyword_only) {
    uint32_t count = 0;
    NODE_EACH (parameter, node->items) {
        if (!parameter->value || keyword_only != (parameter->parameter == PARAMETER_KEYWORD_ONLY))
            continue;
        if (keyword_only)
            emit_parameter_name(unit, parameter);
        compile_expression(unit, parameter->value);
        count++;
    }
    if (count > 0)
        emit(unit, node, keyword_only ? OPCODE_BUILD_MAP : OPCODE_BUILD_TUPLE, count);
    return count > 0;
}

static bool compile_annotations(Unit *unit, const Node *node) {
    uint32_t count = 0;
    NODE_EACH (parameter, node->items) {
        const Node *annotation = parameter->operand;
        if (!annotation)
            continue;
        emit_parameter_name(unit, parameter);
        bool is_starred = annotation->kind == NODE_STARRED; // as in `*args: *Shape`
        compile_expression(unit, is_starred ? annotation->value : annotation);
        if (is_starred)
            emit(unit, annotation, OPCODE_UNPACK_SEQUENCE, 1);
        count++;
    }
    if (node->operand) {
        emit_string(unit, node->operand, "return");
        compile_expression(unit, node->operand);
        count++;
    }
    if (count > 0)
        emit(unit, node, OPCODE_BUILD_MAP, count);
    return count > 0;
}

static void compile_function(Unit *unit, const Node *node) {
    uint32_t flags = compile_defaults(unit, node, false) ? FUNCTION_HAS_DEFAULTS : 0;
    flags |= compile_defaults(unit, node, true) ? FUNCTION_HAS_KEYWORD_DEFAULTS : 0;
    flags |= compile_annotations(unit, node) ? FUNCTION_HAS_ANNOTATIONS : 0;
    emit_function(unit, node, flags);
}

static void compile_class(Unit *unit, const Node *node) {
    if (!unpacks_arguments(node))
        emit(unit, node, OPCODE_PUSH_NULL, 0);
    emit(unit, node, OPCODE_LOAD_BUILD_CLASS, 0);
    emit_function(unit, node, 0);
    emit_string(unit, node, node->name);
    compile_arguments_and_call(unit, node, 2);
}

// Decorators are evaluated from the top down, and applied from the bottom up.
void compile_definition(Unit *unit, const Node *node) {
    size_t base = unit->waiting.count;
    NODE_EACH (decorator, node->value) {
        compile_expression(unit, decorator);
        vec_push(&unit->waiting, decorator);
    }
    if (node->kind == NODE_CLASS)
        compile_class(unit, node);
    else
        compile_function(unit, node);
    while (unit->waiting.count > base)
        emit(unit, unit->waiting.items[--unit->waiting.count], OPCODE_CALL, 0);
}

void compile_comprehension(Unit *unit, const Node *node) {
    const Node *iterable = node->items->value;
    emit_function(unit, node, 0);
    compile_expression(unit, iterable);
    emit(unit, iterable, OPCODE_GET_ITER, 0);
    emit(unit, node, OPCODE_CALL, 0);
}
