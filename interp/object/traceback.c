// Tracebacks, and showing an exception to the user.
#include <utf8proc.h>

#include "interp/object/exception.h"
#include "interp/object/hooks.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"

enum { MOST_REPEATS_SHOWN = 3, LONGEST_CHAIN_SHOWN = 50 };

Traceback *exception_add_frame(Value exception, Code *code, uint32_t pc) {
    Traceback *entry = object_new(&traceback_type, 0);
    OWNED Value traceback = value_of(entry);
    entry->code = retain(value_of(code));
    entry->next = retain(EXCEPTION_FIELD(exception, traceback));
    entry->pc = pc;
    SET_EXCEPTION_FIELD(exception, traceback, traceback);
    return entry;
}

static Position position_of(const Traceback *entry) {
    return code_position(as_object(entry->code), entry->pc);
}

static const Source *source_of(const Traceback *entry) {
    return ((const Code *)as_object(entry->code))->source;
}

static const Traceback *traceback_in(Value v) {
    return is_given(v) ? as_object(v) : NULL;
}

static Value get_line(Value self) {
    return int_of(position_of(as_object(self)).span.line);
}

Type traceback_type = {
    NATIVE_TYPE("traceback", Traceback),
    .flags = TYPE_PARTIAL,
    .field_count = 3,
    .properties =
        (const PropertyDef[]){
            {FIELD_PROPERTY("tb_next", Traceback, next)},
            {FIELD_PROPERTY("tb_code", Traceback, code)},
            {"tb_lineno", get_line},
            {"tb_frame", traceback_frame},
            {0},
        },
};

Position exception_position(Value exception) {
    Position position = {0};
    for (const Traceback *entry = traceback_in(EXCEPTION_FIELD(exception, traceback)); entry;
         entry = traceback_in(entry->next))
        if (source_of(entry)->role == ROLE_USER)
            position = position_of(entry);
    return position;
}

// The carets line up on a terminal: a wide character counts twice, and a tab is shown as a space.
static void format_line(Buffer *out, const char *line, size_t size, uint32_t first, uint32_t last,
                        const char *indent) {
    Buffer carets = {0};
    bool started = false;
    buffer_add_text(out, indent);
    for (uint32_t column = 0; size; column++) {
        utf8proc_int32_t c;
        utf8proc_ssize_t used = utf8proc_iterate((const uint8_t *)line, (utf8proc_ssize_t)size, &c);
        if (used < 0) {
            used = 1;
            c = 0xFFFD;
        }
        line += used;
        size -= (size_t)used;
        c = c < ' ' ? ' ' : c;
        started |= c != ' ' && c != 0xFEFF;
        if (!started)
            continue;
        buffer_add_code_point(out, c);
        if (column < last)
            buffer_repeat(&carets, column < first ? ' ' : '^', (size_t)utf8proc_charwidth(c));
    }
    if (!carets.count || vec_last(&carets) != '^')
        buffer_add_char(&carets, '^');
    buffer_printf(out, "\n%s%s\n", indent, buffer_text(&carets));
    vec_free(&carets);
}

void format_excerpt(Buffer *out, const Source *source, Span span, const char *indent) {
    size_t size;
    const char *line = source_line(source, span.line, &size);
    if (size)
        format_line(out, line, size, span.column,
                    span.end_line > span.line ? UINT32_MAX : span.end_column, indent);
}

Value raise_diagnostic(const Diagnostic *diagnostic, const Source *source) {
    static Type *const types[] = {[DIAGNOSTIC_SYNTAX] = &SyntaxError,
                                  [DIAGNOSTIC_INDENTATION] = &IndentationError,
                                  [DIAGNOSTIC_TAB] = &TabError};
    Span span = diagnostic->span;
    size_t size;
    const char *line = source_line(source, span.line, &size);
    OWNED Value text = str_printf("%.*s", (int)size, line);
    OWNED Value file = str_from_system(source->path);
    OWNED Value message = str_from_system(diagnostic->message);
    OWNED Value details = TUPLE(file, int_of(span.line), int_of(span.column + 1), text,
                                int_of(span.end_line), int_of(span.end_column + 1));
    OWNED Value args = TUPLE(message, details);
    OWNED Value exception = exception_new(types[diagnostic->kind], args);
    return raise_exception(exception);
}

static void format_repeats(Buffer *out, unsigned repeats) {
    if (repeats >= MOST_REPEATS_SHOWN)
        buffer_printf(out, "  [Previous line repeated %u more times]\n",
                      repeats - MOST_REPEATS_SHOWN + 1);
}

static void format_frames(Buffer *out, const Traceback *entry) {
    const Traceback *previous = NULL;
    unsigned repeats = 0;
    for (; entry; entry = traceback_in(entry->next)) {
        if (source_of(entry)->role >= ROLE_STANDARD && !getenv("SOTTO_LIBRARY_FRAMES"))
            continue;
        if (!previous)
            buffer_add_text(out, "Traceback (most recent call last):\n");
        if (previous && value_same(previous->code, entry->code) && previous->pc == entry->pc) {
            repeats++;
        } else {
            format_repeats(out, repeats);
            repeats = 0;
        }
        previous = entry;
        if (repeats >= MOST_REPEATS_SHOWN)
            continue;
        Position at = position_of(entry);
        buffer_printf(out, "  File \"%s\", line %u, in %s\n", at.file, at.span.line, at.function);
        format_excerpt(out, source_of(entry), at.span, "    ");
    }
    format_repeats(out, repeats);
}

// Returns the error's own message, having shown where it is, or null if it does not say where.
static Value format_syntax_error(Buffer *out, Value exception) {
    const Tuple *args = as_tuple(EXCEPTION_FIELD(exception, args));
    if (!is_a(exception, &SyntaxError) || args->length != 2 || !is_tuple(args->items[1]))
        return NULL_VALUE;
    const Tuple *details = as_tuple(args->items[1]);
    const Value *at = details->items;
    if (details->length != 6 || !is_str(at[0]) || !is_str(at[3]) || at[1].tag != TAG_INT ||
        at[2].tag != TAG_INT || at[4].tag != TAG_INT || at[5].tag != TAG_INT)
        return NULL_VALUE;
    buffer_printf(out, "  File \"%s\", line %ld\n", str_text(at[0]), (long)at[1].raw.i);
    uint32_t last = at[4].raw.i > at[1].raw.i ? UINT32_MAX : (uint32_t)at[5].raw.i - 1;
    if (as_str(at[3])->size)
        format_line(out, str_text(at[3]), as_str(at[3])->size, (uint32_t)at[2].raw.i - 1, last,
                    "    ");
    return to_str(args->items[0]);
}

static void format_summary(Buffer *out, Value exception) {
    OWNED Value message = format_syntax_error(out, exception);
    if (is_null(message))
        message = to_str(exception);
    release(error_take());
    const char *text = is_null(message) ? "<exception str() failed>" : str_text(message);
    buffer_printf(out, "%s%s%s\n", type_name(exception), *text ? ": " : "", text);

    OWNED Value notes = find_attr(exception, NAME("__notes__"));
    for (size_t i = 0; is_list(notes) && i < list_length(as_object(notes)); i++)
        if (is_str(list_item(as_object(notes), i)))
            buffer_printf(out, "%s\n", str_text(list_item(as_object(notes), i)));
    release(error_take());
}

static void format_chain(Buffer *out, Value exception, int room) {
    OWNED Value cause = retain(EXCEPTION_FIELD(exception, cause));
    OWNED Value context = retain(EXCEPTION_FIELD(exception, context));
    Value suppress = EXCEPTION_FIELD(exception, suppress_context);
    if (room && is_given(cause)) {
        format_chain(out, cause, room - 1);
        buffer_add_text(out, "\nThe above exception was the direct cause of the following "
                             "exception:\n\n");
    } else if (room && is_given(context) && !(is_bool(suppress) && bool_value(suppress))) {
        format_chain(out, context, room - 1);
        buffer_add_text(out, "\nDuring handling of the above exception, another exception "
                             "occurred:\n\n");
    }
    format_frames(out, traceback_in(EXCEPTION_FIELD(exception, traceback)));
    format_summary(out, exception);
}

void exception_format(Buffer *out, Value exception) {
    format_chain(out, exception, LONGEST_CHAIN_SHOWN);
}

void report_ignored_error(const char *where) {
    OWNED Value exception = error_take();
    if (is_null(exception) || trace_breaks(BREAK_FINALIZER, NULL))
        return;
    if (is_a(exception, &KeyboardInterrupt)) { // it goes on to the program
        interrupt_requested |= INTERRUPT_KEYBOARD;
        return;
    }
    if (program_hooks.catching)
        program_hooks.catching(exception);
    Buffer text = {0};
    exception_format(&text, exception);
    fflush(stdout);
    fprintf(stderr, "Exception ignored in %s:\n%s", where, buffer_text(&text));
    vec_free(&text);
}
