// Reads lib/paddle_fixes.txt, whose preamble tells its format, when a fix is first needed.
#include "src/frameworks/paddle/verdict/fixes.h"

#include <string.h>

#include "interp/base/memory.h"
#include "interp/object/library.h"
#include "src/frameworks/paddle/verdict/rules.h"

typedef struct {
    const char *pattern, *fix;
} Row;

static VEC(Row) rows;

static void read_table(void) {
    static char *text; // which the rows point into
    text = xstrdup(library_find("paddle_fixes.txt", NULL)->source);
    size_t fixed = 0;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
        if (strncmp(line, "= ", 2) == 0)
            vec_push(&rows, (Row){line + 2});
        while (strncmp(line, "> ", 2) == 0 && fixed < rows.count)
            rows.items[fixed++].fix = line + 2;
    }
}

static bool fits(const char *pattern, const char *text) {
    for (; *pattern != '$'; pattern++, text++)
        if (*pattern != *text || !*text)
            return *pattern == *text;
    return fits(pattern + 1, text) || (*text && fits(pattern, text + 1));
}

const char *paddle_fix(const char *construct) {
#define X(constant, word, reason, meaning) "(" word ")",
    static const char *const outcomes[] = {PADDLE_OUTCOMES(X)};
#undef X
    if (!rows.count)
        read_table();
    const PaddleRule *rule = paddle_rule(construct);
    VEC_EACH (row, &rows)
        if (fits(row->pattern, construct) ||
            (rule && strcmp(row->pattern, outcomes[rule->outcome]) == 0))
            return row->fix;
    return NULL;
}
