// What `_names` needs in order to be quick, and to leave no mark on a trace.
#include <sys/param.h>

#include "interp/compile/flow.h"
#include "interp/modules/modules.h"
#include "interp/object/code.h"
#include "interp/object/heap.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

// The caller promises that the result depends on the arguments alone, and that the function changes
// nothing that a trace may have read. To a trace, the result is then a constant.
static Value untraced(const Value *args) {
    const Tuple *given = as_tuple(args[1]);
    Value *values = xcalloc(given->length + 1, sizeof *values);
    for (size_t i = 0; i < given->length; i++)
        values[i] = pinned(given->items[i]);
    Value function = pinned(args[0]);

    TracePause pause = trace_pause();
    void (*hook)(BreakReason, const char *) = eager_break_hook;
    bool collects = collector_enabled;
    eager_break_hook = NULL;
    collector_enabled = false; // a finalizer might change anything
    Value result = call(function, (Args){values, given->length});
    collector_enabled = collects;
    eager_break_hook = hook;
    trace_continue(pause);
    free(values);
    // An exception cannot be a constant, so the trace makes its own.
    if (is_null(result) && is_tracing() && error_catch(&Exception))
        return call(args[0], (Args){given->items, given->length});
    return result;
}

static bool check_texts(const Value *args, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_str(args[i]))
            return fail(&TypeError, "expected a str, not %s", type_name(args[i]));
    return true;
}

static Value is_in_library(const Value *args) {
    return check_texts(args, 1) ? bool_of(library_find(str_text(args[0]), NULL)) : NULL_VALUE;
}

static const char *next_heading(const char *at) {
    do
        at = strchr(at, '\n') + 1;
    while (*at == ' ');
    return at;
}

static Value library_text(const Value *args) {
    if (!check_texts(args, 1))
        return NULL_VALUE;
    const LibraryFile *file = library_find(str_text(args[0]), NULL);
    return file ? str_new(file->source, file->size) : NONE;
}

// The indented lines under a heading, or None. Headings are in order, so this reads few pages.
static Value section(const Value *args) {
    if (!check_texts(args, 2))
        return NULL_VALUE;
    const LibraryFile *file = library_find(str_text(args[0]), NULL);
    const char *wanted = str_text(args[1]);
    const char *low = file ? file->source : NULL, *high = file ? low + file->size : NULL;
    while (low < high) {
        const char *at = low + (high - low) / 2;
        while (at > low && (at[-1] != '\n' || *at == ' '))
            at--;
        size_t length = strcspn(at, "\n");
        int order = strncmp(wanted, at, length) ?: wanted[length] != '\0';
        if (order == 0)
            return str_new(at + length + 1, (size_t)(next_heading(at) - at) - length - 1);
        if (order < 0)
            high = at;
        else
            low = next_heading(at);
    }
    return NONE;
}

enum { LONGEST_WORD = 48 };

// Two for each letter that is added, dropped, changed or swapped with the next; one for its case.
static size_t edit_cost(const char *a, size_t m, const char *b, size_t n) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= m; i++) {
        for (size_t j = 0; j <= n; j++) {
            size_t least = 2 * (i + j);
            if (i && j) {
                size_t change = (a[i - 1] != b[j - 1]) + ((a[i - 1] | ' ') != (b[j - 1] | ' '));
                least = MIN(cost[i - 1][j - 1] + change, MIN(cost[i - 1][j], cost[i][j - 1]) + 2);
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 2);
            cost[i][j] = least;
        }
    }
    return cost[m][n];
}

// The other word that is most like this one, or None if it would take changing over a third of it.
static Value closest(const Value *args) {
    if (!check_texts(args, 1))
        return NULL_VALUE;
    size_t m = as_str(args[0])->size, least = 2 * (m + 1) / 3 + 1;
    OWNED Value best = NONE;
    FOR_EACH (word, args[1]) {
        size_t n = is_str(word) ? as_str(word)->size : SIZE_MAX;
        if (MAX(m, n) > LONGEST_WORD || 2 * (MAX(m, n) - MIN(m, n)) >= least)
            continue;
        size_t cost = edit_cost(str_text(args[0]), m, str_text(word), n);
        if (cost && cost < least) {
            least = cost;
            replace(&best, retain(word));
        }
    }
    return error_pending() ? NULL_VALUE : take(&best);
}

// An empty module, about whose attributes the interpreter asks its keeper.
static Value library_module(const Value *args) {
    if (!check_texts(args, 1))
        return NULL_VALUE;
    Value module = module_new(args[0]);
    ((Module *)as_object(module))->is_library = true;
    return module;
}

static Value operand_of(const Code *code, Instruction at) {
    switch (opcode_arguments[at.opcode]) {
    case ARG_NAME: return retain(code->names[at.argument]);
    case ARG_CONST: return retain(code->constants[at.argument]);
    case ARG_SLOT: return str_from_text(code->bytecode->variables[at.argument].name);
    default: return NONE;
    }
}

// For each instruction: its opcode, its name or constant, and the line and column where it begins.
static Value instructions(const Value *args) {
    if (!is_a(args[0], &code_type))
        return raise_error(&TypeError, "expected code, not %s", type_name(args[0]));
    const Code *code = as_object(args[0]);
    Value rows = list_new(NULL, 0);
    for (uint32_t pc = 0; pc < code->bytecode->instruction_count; pc++) {
        Instruction at = code->bytecode->instructions[pc];
        Span span = code->bytecode->spans[pc];
        OWNED Value operand = operand_of(code, at);
        OWNED Value row = TUPLE(str_intern(opcode_names[at.opcode]), operand, int_of(span.line),
                                int_of(span.column));
        list_append(as_object(rows), row);
    }
    return rows;
}

const NativeDef table_functions[] = {
    {"untraced", untraced, "function, /, *args", PURE},
    {"is_in_library", is_in_library, "path, /", PURE},
    {"library_text", library_text, "path, /", PURE},
    {"section", section, "path, heading, /", PURE},
    {"closest", closest, "word, words, /", PURE},
    {"library_module", library_module, "name, /", PURE},
    {"instructions", instructions, "code, /", BREAKS},
    {0},
};
