#include "interp/compile/scope.h"

enum {
    USE_READ = 1 << 0,
    USE_BOUND = 1 << 1,
    USE_PARAMETER = 1 << 2,
    USE_ANNOTATED = 1 << 3,
    USE_GLOBAL = 1 << 4,
    USE_NONLOCAL = 1 << 5,
    USE_ITERATION = 1 << 6, // a comprehension's loop variable
    USE_CAPTURED = 1 << 7,  // this scope owns it, and an inner one uses it
    USE_FREE = 1 << 8,      // an outer scope owns it, and this or an inner one uses it
    USE_IMPORTED = 1 << 9,  // bound, though a declaration may still follow
};

typedef struct {
    Arena *arena;
    Diagnostic *diagnostic;
    Scope *scope, *newest;
    int iterable_depth; // how many comprehensions' iterables the walk is inside
    bool in_loop_target;
    VEC(struct Declaration {
        const Scope *scope;
        const Node *name;
    })
    nonlocals;
} Analysis;

#define fail(analysis, node, ...) syntax_error((analysis)->diagnostic, (node)->span, __VA_ARGS__)

static void visit(Analysis *analysis, Node *list);

static const char *concatenate(Arena *arena, const char *a, const char *b, const char *c) {
    char *text = arena_alloc(arena, strlen(a) + strlen(b) + strlen(c) + 1);
    stpcpy(stpcpy(stpcpy(text, a), b), c);
    return text;
}

const char *scope_mangle(Arena *arena, const Scope *scope, const char *name) {
    if (!scope->class_name || strncmp(name, "__", 2) != 0 ||
        strcmp(name + strlen(name) - 2, "__") == 0 || strchr(name, '.'))
        return name;
    const char *class_name = scope->class_name + strspn(scope->class_name, "_");
    return *class_name ? concatenate(arena, "_", class_name, name) : name;
}

const Symbol *scope_symbol(const Scope *scope, const char *name) {
    return table_find(&scope->symbols, name)->value;
}

static bool owns_class_cell(const Scope *scope, const char *name) {
    return scope->node->kind == NODE_CLASS && strcmp(name, "__class__") == 0;
}

uint32_t scope_closure_slot(const Scope *scope, const char *name) {
    return owns_class_cell(scope, name) ? 0 : scope_symbol(scope, name)->slot;
}

static Symbol *enter_symbol(Arena *arena, Scope *scope, const char *name) {
    TableEntry *entry = table_enter(arena, &scope->symbols, name);
    if (!entry->value)
        entry->value = arena_alloc(arena, sizeof(Symbol));
    return entry->value;
}

// Adds `uses` to a name as the current scope spells it, and returns the uses that it had before.
static uint32_t use_in(Analysis *analysis, Scope *scope, const char *name, uint32_t uses) {
    name = scope_mangle(analysis->arena, analysis->scope, name);
    Symbol *symbol = enter_symbol(analysis->arena, scope, name);
    uint32_t before = symbol->uses;
    symbol->uses |= uses;
    return before;
}

static uint32_t use(Analysis *analysis, const char *name, uint32_t uses) {
    return use_in(analysis, analysis->scope, name, uses);
}

static uint32_t uses_of(const Scope *scope, const char *name) {
    const TableEntry *entry = table_find(&scope->symbols, name);
    return entry ? ((const Symbol *)entry->value)->uses : 0;
}

// The first pass

static const char *qualify(Analysis *analysis, const Node *node) {
    const Scope *parent = analysis->scope;
    if (!parent || !parent->parent ||
        uses_of(parent, scope_mangle(analysis->arena, parent, node->name)) & USE_GLOBAL)
        return node->name;
    bool has_locals = parent->node->kind == NODE_FUNCTION || parent->node->kind == NODE_LAMBDA;
    return concatenate(analysis->arena, parent->qualified_name, has_locals ? ".<locals>." : ".",
                       node->name);
}

static void open_scope(Analysis *analysis, Node *node) {
    Scope *scope = arena_alloc(analysis->arena, sizeof *scope);
    *scope = (Scope){node, analysis->scope, .qualified_name = qualify(analysis, node),
                     .is_async = node->is_async};
    if (scope->parent) {
        scope->class_name = node->kind == NODE_CLASS ? node->name : scope->parent->class_name;
        analysis->newest->next = scope;
    }
    analysis->scope = analysis->newest = node->scope = scope;
}

static void visit_name(Analysis *analysis, const Node *node) {
    if (node->access == ACCESS_LOAD) {
        use(analysis, node->name, USE_READ);
        if (scope_is_function(analysis->scope) && strcmp(node->name, "super") == 0)
            use(analysis, "__class__", USE_READ);
    } else if (!analysis->in_loop_target) {
        use(analysis, node->name, USE_BOUND);
    } else if (use(analysis, node->name, USE_BOUND | USE_ITERATION) & (USE_GLOBAL | USE_NONLOCAL)) {
        fail(analysis, node,
             "comprehension inner loop cannot rebind assignment expression target '%s'",
             node->name);
    }
}

static void visit_declaration(Analysis *analysis, const Node *node, bool is_global) {
    const char *word = is_global ? "global" : "nonlocal";
    if (!is_global && !analysis->scope->parent)
        fail(analysis, node, "nonlocal declaration not allowed at module level");
    NODE_EACH (name, node->items) {
        uint32_t before = use(analysis, name->name, is_global ? USE_GLOBAL : USE_NONLOCAL);
        if (before & USE_PARAMETER)
            fail(analysis, name, "name '%s' is parameter and %s", name->name, word);
        else if (before & USE_READ)
            fail(analysis, name, "name '%s' is used prior to %s declaration", name->name, word);
        else if (before & USE_ANNOTATED)
            fail(analysis, name, "annotated name '%s' can't be %s", name->name, word);
        else if (before & USE_BOUND)
            fail(analysis, name, "name '%s' is assigned to before %s declaration", name->name,
                 word);
        else if (before & (is_global ? USE_NONLOCAL : USE_GLOBAL))
            fail(analysis, name, "name '%s' is nonlocal and global", name->name);

        // The module must agree on where a global lives, even if `exec` gave it separate locals.
        Scope *module = analysis->scope;
        while (module->parent)
            module = module->parent;
        if (is_global)
            use_in(analysis, module, name->name, USE_GLOBAL);
        else
            vec_push(&analysis->nonlocals, (struct Declaration){analysis->scope, name});
    }
}

static void visit_annotated(Analysis *analysis, Node *node) {
    Node *target = node->target;
    analysis->scope->has_annotations = true;
    if (target->kind == NODE_NAME && !target->is_parenthesized) {
        uint32_t before = use(analysis, target->name, USE_BOUND | USE_ANNOTATED);
        if (before & (USE_GLOBAL | USE_NONLOCAL) && analysis->scope->parent)
            fail(analysis, node, "annotated name '%s' can't be %s", target->name,
                 before & USE_GLOBAL ? "global" : "nonlocal");
    } else if (target->kind != NODE_NAME || node->value) {
        visit(analysis, target);
    }
    visit(analysis, node->operand);
    visit(analysis, node->value);
}

// In a comprehension, `:=` binds in the nearest scope that is no comprehension.
static void visit_walrus(Analysis *analysis, Node *node) {
    const char *name = node->target->name;
    if (analysis->iterable_depth > 0)
        fail(analysis, node,
             "assignment expression cannot be used in a comprehension iterable expression");
    visit(analysis, node->value);
    Scope *owner = analysis->scope;
    for (; owner->parent && owner->node->kind == NODE_COMPREHENSION; owner = owner->parent)
        if (uses_of(owner, scope_mangle(analysis->arena, owner, name)) & USE_ITERATION)
            fail(analysis, node,
                 "assignment expression cannot rebind comprehension iteration variable '%s'", name);
    uint32_t before = use_in(analysis, owner, name, USE_BOUND);
    if (owner == analysis->scope)
        return;
    if (owner->node->kind == NODE_CLASS)
        fail(analysis, node,
             "assignment expression within a comprehension cannot be used in a class body");
    use(analysis, name, !owner->parent || before & USE_GLOBAL ? USE_GLOBAL : USE_NONLOCAL);
}

static void note_awaiting(Analysis *analysis, const Node *node, const char *what) {
    if (analysis->scope->node->kind == NODE_COMPREHENSION)
        analysis->scope->is_async = true;
    else if (!analysis->scope->is_async)
        fail(analysis, node, "%s outside async function", what);
}

static void visit_iterable(Analysis *analysis, Node *iterable) {
    analysis->iterable_depth++;
    visit(analysis, iterable);
    analysis->iterable_depth--;
}

// The first iterable is evaluated outside, and comes in as the parameter `.0`.
static void visit_comprehension(Analysis *analysis, Node *node) {
    bool was_in_loop_target = analysis->in_loop_target;
    visit_iterable(analysis, node->items->value);
    open_scope(analysis, node);
    node->scope->is_generator = node->collection == NODE_YIELD;
    node->scope->parameter_counts[PARAMETER_POSITIONAL] = 1;
    use(analysis, ".0", USE_BOUND | USE_PARAMETER);
    NODE_EACH (clause, node->items) {
        node->scope->is_async |= clause->is_async;
        analysis->in_loop_target = true;
        visit(analysis, clause->target);
        analysis->in_loop_target = false;
        if (clause != node->items)
            visit_iterable(analysis, clause->value);
        visit(analysis, clause->items);
    }
    visit(analysis, node->body);
    analysis->scope = node->scope->parent;
    analysis->in_loop_target = was_in_loop_target;
    if (node->scope->is_async && node->collection != NODE_YIELD)
        note_awaiting(analysis, node, "asynchronous comprehension");
}

static void declare_parameters(Analysis *analysis, const Node *parameters) {
    for (ParameterKind kind = 0; kind < PARAMETER_KIND_COUNT; kind++) {
        NODE_EACH (parameter, parameters) {
            if (parameter->parameter != kind)
                continue;
            analysis->scope->parameter_counts[kind]++;
            if (use(analysis, parameter->name, USE_BOUND | USE_PARAMETER))
                fail(analysis, parameter, "duplicate argument '%s' in function definition",
                     parameter->name);
        }
    }
}

// Of a function, a lambda or a class, only the body is evaluated in the new scope.
static void visit_definition(Analysis *analysis, Node *node) {
    Node *outside[] = {node->target, node->value, node->items, node->keywords, node->operand};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        visit(analysis, outside[i]);
    open_scope(analysis, node);
    if (node->kind != NODE_CLASS)
        declare_parameters(analysis, node->items);
    visit(analysis, node->body);
    analysis->scope = node->scope->parent;
}

static void note_yield(Analysis *analysis, const Node *node) {
    if (!scope_is_function(analysis->scope))
        fail(analysis, node, "'yield' outside function");
    else if (analysis->scope->node->kind == NODE_COMPREHENSION)
        fail(analysis, node, "'yield' inside a comprehension or generator expression");
    analysis->scope->is_generator = true;
}

// Visits all but the child that may continue a long chain, and returns that one.
static Node *visit_children(Analysis *analysis, Node *node) {
    Node *chained = node_is_link(node)      ? node->value
                    : node->kind == NODE_IF ? node->otherwise
                                            : NULL;
    if (chained && chained->next)
        chained = NULL;
    for (size_t i = 0; i < COUNT_OF(node->children); i++)
        if (node->children[i] != chained)
            visit(analysis, node->children[i]);
    return chained;
}

static void visit_one(Analysis *analysis, Node *node) {
    for (; node; node = visit_children(analysis, node)) {
        switch (node->kind) {
        case NODE_CONSTANT: return;
        case NODE_NAME: visit_name(analysis, node); return;
        case NODE_ALIAS: use(analysis, node->target->name, USE_IMPORTED); return;
        case NODE_WALRUS: visit_walrus(analysis, node); return;
        case NODE_COMPREHENSION: visit_comprehension(analysis, node); return;
        case NODE_ANNOTATED: visit_annotated(analysis, node); return;
        case NODE_GLOBAL:
        case NODE_NONLOCAL: visit_declaration(analysis, node, node->kind == NODE_GLOBAL); return;
        case NODE_LAMBDA:
        case NODE_FUNCTION:
        case NODE_CLASS: visit_definition(analysis, node); return;
        case NODE_YIELD:
        case NODE_YIELD_FROM: note_yield(analysis, node); break;
        case NODE_AWAIT: note_awaiting(analysis, node, "'await'"); break;
        case NODE_FOR:
        case NODE_WITH:
            if (node->is_async)
                note_awaiting(analysis, node,
                              node->kind == NODE_FOR ? "'async for'" : "'async with'");
            break;
        default: break;
        }
    }
}

static void visit(Analysis *analysis, Node *list) {
    NODE_EACH (node, list)
        visit_one(analysis, node);
}

// The second pass

static bool is_local(uint32_t uses) {
    return uses & (USE_BOUND | USE_IMPORTED) && !(uses & (USE_GLOBAL | USE_NONLOCAL));
}

// The scope around `scope` whose variable `name` is, or NULL if it is global. Class bodies hide
// their names from the scopes inside them.
static Scope *find_owner(const Scope *scope, const char *name) {
    for (Scope *outer = scope->parent; outer; outer = outer->parent) {
        uint32_t uses = scope_is_function(outer) ? uses_of(outer, name) : 0;
        if (uses & USE_GLOBAL)
            return NULL;
        if (is_local(uses) || owns_class_cell(outer, name))
            return outer;
    }
    return NULL;
}

static void capture_variables(Arena *arena, Scope *scope) {
    for (const TableEntry *entry = scope->symbols.first; entry; entry = entry->next) {
        const Symbol *symbol = entry->value;
        if (is_local(symbol->uses) || symbol->uses & USE_GLOBAL)
            continue;
        Scope *owner = find_owner(scope, entry->key);
        if (!owner)
            continue;
        for (Scope *inner = scope; inner != owner; inner = inner->parent)
            enter_symbol(arena, inner, entry->key)->uses |= USE_FREE;
        if (scope_is_function(owner))
            enter_symbol(arena, owner, entry->key)->uses |= USE_CAPTURED;
        else
            owner->has_class_cell = true;
    }
}

static Storage storage_of(const Scope *scope, uint32_t uses) {
    if (uses & USE_GLOBAL)
        return STORAGE_GLOBAL;
    if (uses & USE_CAPTURED || (uses & USE_FREE && !is_local(uses)))
        return STORAGE_CELL;
    if (!scope_is_function(scope))
        return STORAGE_NAMESPACE;
    return is_local(uses) ? STORAGE_FAST : STORAGE_GLOBAL;
}

static uint32_t add_variable(Scope *scope, const char *name, VariableKind kind) {
    scope->variables[scope->variable_count] = (Variable){name, kind};
    scope->free_count += kind == VARIABLE_FREE;
    return scope->variable_count++;
}

// The parameters were the first symbols entered, so they get the first slots.
static void assign_slots(Arena *arena, Scope *scope) {
    scope->variables = arena_alloc(arena, (scope->symbols.count + 1) * sizeof(Variable));
    if (scope->has_class_cell)
        add_variable(scope, "__class__", VARIABLE_CELL);
    for (const TableEntry *entry = scope->symbols.first; entry; entry = entry->next) {
        Symbol *symbol = entry->value;
        symbol->storage = storage_of(scope, symbol->uses);
        if (scope_is_function(scope) && is_local(symbol->uses))
            symbol->slot = add_variable(
                scope, entry->key, symbol->uses & USE_CAPTURED ? VARIABLE_CELL : VARIABLE_LOCAL);
    }
    for (const TableEntry *entry = scope->symbols.first; entry; entry = entry->next) {
        Symbol *symbol = entry->value;
        if (symbol->uses & USE_FREE)
            symbol->slot = add_variable(scope, entry->key, VARIABLE_FREE);
    }
}

bool analyse_scopes(Arena *arena, Node *module, Diagnostic *diagnostic) {
    Analysis analysis = {arena, diagnostic};
    open_scope(&analysis, module);
    visit(&analysis, module->body);
    VEC_EACH (declared, &analysis.nonlocals) {
        const char *name = declared->name->name;
        if (!find_owner(declared->scope, scope_mangle(arena, declared->scope, name)))
            fail(&analysis, declared->name, "no binding for nonlocal '%s' found", name);
    }
    vec_free(&analysis.nonlocals);
    for (Scope *scope = module->scope; scope; scope = scope->next)
        capture_variables(arena, scope);
    for (Scope *scope = module->scope; scope; scope = scope->next)
        assign_slots(arena, scope);
    return !diagnosed(diagnostic);
}
