#include "src/shared/missing.h"

#include "interp/object/exception.h"
#include "interp/object/int.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/vm.h"
#include "src/shared/formats/json.h"
#include "src/shared/formats/places.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/report.h"

// The fields of a row from `_names/survey.py`.
enum { ROW_NAME, ROW_FILE, ROW_FUNCTION, ROW_LINE, ROW_COLUMN, ROW_COUNT, ROW_STOPPED };

static Position place_of(const Value *row) {
    return (Position){str_text(row[ROW_FILE]),
                      str_text(row[ROW_FUNCTION]),
                      {(uint32_t)int_value(row[ROW_LINE]), (uint32_t)int_value(row[ROW_COLUMN])}};
}

static void print_row(const Value *row) {
    Position at = place_of(row);
    fprintf(stderr, "  %s:%u:%u: %s", shown_path(at.file), at.span.line, at.span.column + 1,
            str_text(row[ROW_NAME]));
    if (int_value(row[ROW_COUNT]) > 1)
        fprintf(stderr, ", in %zu places", (size_t)int_value(row[ROW_COUNT]));
    fputs(truth(row[ROW_STOPPED]) ? "  <- stopped the run\n" : "\n", stderr);
}

static json_t *json_row(const Value *row) {
    json_t *fields = json_pack("{so so sb}", "name", json_text(str_text(row[ROW_NAME])), "count",
                               json_count((size_t)int_value(row[ROW_COUNT])), "stopped",
                               truth(row[ROW_STOPPED]));
    return json_with_position(fields, place_of(row));
}

// Lends the exception, or the one that a handler turned into it. A handler of a failed import is
// doing its job.
static Value gap_behind(Value exception) {
    enum { LONGEST_CHAIN = 100 }; // a program can make a cycle
    for (int i = 0; i < LONGEST_CHAIN && is_given(exception); i++) {
        if (exception_is_unsupported(exception) && (i == 0 || !is_a(exception, &ImportError)))
            return exception;
        exception = EXCEPTION_FIELD(exception, context);
    }
    return NULL_VALUE;
}

void list_missing_names(Value exception) {
    OWNED Value gap = retain(gap_behind(exception));
    Position at = is_null(gap) ? (Position){0} : exception_position(gap);
    if (!at.file)
        return;
    OWNED Value file = str_from_system(at.file), function = str_from_system(at.function);
    OWNED Value place = TUPLE(file, function, int_of(at.span.line), int_of(at.span.column));
    OWNED Value rows = call_library("_names.survey", "missing", ARGS(exception, gap, place));
    if (is_null(rows)) {
        report_ignored_error("the search for missing names");
        return;
    }
    const Tuple *all = as_tuple(rows);
    json_t *listed = json_array();
    bool is_shown = all->length > 1; // the traceback has named the first
    if (is_shown)
        complain("the files that were loaded name these, which Sotto lacks:");
    for (size_t i = 0; i < all->length; i++) {
        const Value *row = as_tuple(all->items[i])->items;
        if (is_shown)
            print_row(row);
        json_array_append_new(listed, json_row(row));
    }
    report_add("missing", listed);
}
