// Reads lib/paddle_rules.txt, whose preamble tells its format, when a rule is first needed.
#include "src/frameworks/paddle/verdict/rules.h"

#include <uthash.h>

#include "interp/base/buffer.h"
#include "interp/object/library.h"
#include "src/frameworks/common/judging/names.h"

#define X(constant, word, reason, meaning) meaning,
const char *const paddle_outcomes[PADDLE_OUTCOME_COUNT] = {PADDLE_OUTCOMES(X)};
#undef X

enum { MOST_COLUMNS = 4 };

typedef VEC(char *) Texts;

typedef struct {
    const char *name;
    Texts members;
} Family;

typedef VEC(Family) Families;

typedef struct {
    PaddleRule rule; // without a construct
    Texts columns[MOST_COLUMNS];
} Row;

typedef struct {
    PaddleRule rule;
    UT_hash_handle hh;
} Entry;

static Entry *entries;

// Ends the text at the first separator and returns it. `*rest` is what follows, or NULL.
static char *cut(char **rest, const char *separator) {
    char *start = *rest, *end = strstr(start, separator);
    *rest = end ? end + strlen(separator) : NULL;
    if (end)
        *end = '\0';
    return start;
}

static Texts read_column(char *text, const Families *families) {
    Texts column = {0};
    while (text) {
        char *entry = cut(&text, "; ");
        size_t count = column.count;
        VEC_EACH (family, families)
            if (*entry == '@' && strcmp(family->name, entry) == 0)
                VEC_EACH (member, &family->members)
                    vec_push(&column, *member);
        if (column.count == count)
            vec_push(&column, entry);
    }
    return column;
}

static PaddleRule read_outcome(char *text) {
#define X(constant, word, reason, meaning) {word, reason, PADDLE_##constant},
    static const PaddleRule usual[] = {PADDLE_OUTCOMES(X)};
#undef X
    const char *word = cut(&text, " (");
    size_t i = 0;
    while (i + 1 < COUNT_OF(usual) && strcmp(usual[i].construct, word) != 0)
        i++;
    if (usual[i].outcome == PADDLE_PASSES)
        return (PaddleRule){.outcome = PADDLE_PASSES, .casts_doubt = text};
    return (PaddleRule){NULL, text ? cut(&text, ")") : usual[i].reason, usual[i].outcome};
}

// `start` is the construct so far, and `heading` what is left to fill in from `column` on.
static void add_rules(Buffer *start, const char *heading, const Row *row, size_t column) {
    size_t length = strcspn(heading, "$");
    buffer_add(start, heading, length);
    if (!heading[length]) {
        Entry *entry = xmalloc(sizeof *entry);
        entry->rule = row->rule;
        entry->rule.construct = xstrdup(buffer_text(start));
        HASH_ADD_KEYPTR(hh, entries, entry->rule.construct, start->count, entry);
        return;
    }
    size_t filled = start->count;
    VEC_EACH (operand, &row->columns[column]) {
        start->count = filled;
        buffer_add_text(start, *operand);
        add_rules(start, heading + length + 1, row, column + 1);
    }
}

static void read_row(char *text, const Texts *headings, Families *families) {
    char *label = cut(&text, ": ");
    if (*label == '@') {
        Family family = {label, read_column(text, families)};
        vec_push(families, family);
        return;
    }
    Row row = {read_outcome(label)};
    for (size_t i = 0; text && i < MOST_COLUMNS; i++)
        row.columns[i] = read_column(cut(&text, " | "), families);
    VEC_EACH (heading, headings) {
        Buffer construct = {0};
        add_rules(&construct, *heading, &row, 0);
        vec_free(&construct);
    }
    for (size_t i = 0; i < MOST_COLUMNS; i++)
        vec_free(&row.columns[i]);
}

static void read_table(void) {
    static Buffer joined; // with each row on one line. The reasons point into it.
    for (const char *at = library_find("paddle_rules.txt", NULL)->source; *at; at++) {
        if (strncmp(at, "\n      ", 7) == 0)
            at += 6;
        buffer_add_char(&joined, *at);
    }
    buffer_add_char(&joined, '\0');
    Texts headings = {0};
    Families families = {0};
    for (char *rest = joined.items; rest;) {
        char *line = cut(&rest, "\n");
        if (*line == ' ')
            read_row(line + strspn(line, " "), &headings, &families);
        else if (!*line)
            headings.count = 0;
        else if (*line != '#')
            vec_push(&headings, line);
    }
    VEC_EACH (family, &families)
        vec_free(&family->members);
    vec_free(&families);
    vec_free(&headings);
}

const PaddleRule *next_paddle_rule(const PaddleRule *rule) {
    if (!entries)
        read_table();
    return rule ? ((const Entry *)rule)->hh.next : &entries->rule;
}

static const PaddleRule *find(const char *construct) {
    if (!entries)
        read_table();
    Entry *entry;
    HASH_FIND_STR(entries, construct, entry);
    return entry ? &entry->rule : NULL;
}

// Paddle gives no sign of this, so no probe could.
static const PaddleRule cache_full = {CACHE_FULL, "Exceed max cache size", PADDLE_FALLS_BACK};

// To Paddle's tracer, each kernel is a builtin for which it has no handler.
static const PaddleRule any_kernel = {"paddle._C_ops.", "BuiltinFunctionBreak", PADDLE_BREAKS};

// A function that failed on all the operands that were tried has one rule, such as "print(*)".
const PaddleRule *paddle_rule(const char *construct) {
    const PaddleRule *rule = find(construct);
    if (strcmp(construct, CACHE_FULL) == 0)
        return &cache_full;
    const char *rest = strstr(construct, " throughout ");
    if (!rule && rest) { // it fails if it does in a list that has some constants too
        rule = find(phrase("varying size in %s", rest + strlen(" throughout ")));
        return rule && rule->outcome != PADDLE_PASSES ? rule : NULL;
    }
    const char *operands = strchr(construct, '(');
    if (rule || !operands)
        return rule;
    char *general = xformat("%.*s(*)", (int)(operands - construct), construct);
    rule = find(general);
    free(general);
    return !rule && starts_with(construct, any_kernel.construct) ? &any_kernel : rule;
}
