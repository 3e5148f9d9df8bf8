#include "src/check/coverage.h"

#include <uthash.h>

#include "capture/observer.h"
#include "interp/compile/flow.h"
#include "interp/object/excerpt.h"
#include "src/shared/findings/lessons.h"
#include "src/shared/formats/places.h"

typedef struct {
    Code *code; // kept by `places_remember`
    bool *is_traced;
    UT_hash_handle hh;
} Coverage;

static Coverage *coverages;

static Coverage *coverage_of(Code *code) {
    Coverage *coverage = NULL;
    HASH_FIND_PTR(coverages, &code, coverage);
    if (!coverage) {
        coverage = xcalloc(1, sizeof *coverage);
        coverage->code = code;
        coverage->is_traced = xcalloc(code->bytecode->instruction_count, sizeof(bool));
        HASH_ADD_PTR(coverages, code, coverage);
        places_remember(code);
    }
    return coverage;
}

static void note_instruction(const Frame *frame) {
    if (!is_library(frame->code))
        coverage_of(frame->code)->is_traced[frame->pc] = true;
}

static void note_wrapping(Code *code) {
    if (!is_library(code) && !(code->bytecode->flags & CODE_GENERATOR))
        coverage_of(code);
}

void coverage_start(void) {
    static Observer observer = {.tracing = note_instruction, .wrapped = note_wrapping};
    observe(&observer);
}

bool coverage_includes(const Code *code) {
    const Coverage *coverage = NULL;
    HASH_FIND_PTR(coverages, &code, coverage);
    return coverage && memchr(coverage->is_traced, true, code->bytecode->instruction_count);
}

// Whatever the user wrote begins by loading something. The other instructions may be the compiler's
// own, as is the None of a function that runs off its end.
static bool is_users_work(const Bytecode *code, uint32_t pc) {
    Instruction it = code->instructions[pc];
    return it.opcode == OPCODE_LOAD_CONST
               ? code->constants[it.argument].kind != CONSTANT_NONE
               : it.opcode == OPCODE_LOAD_FAST || it.opcode == OPCODE_LOAD_DEREF ||
                     it.opcode == OPCODE_LOAD_GLOBAL;
}

static int order_spans(const void *a, const void *b) {
    return compare_spans(*(const Span *)a, *(const Span *)b);
}

typedef enum { MARK_OTHER, MARK_TRACED, MARK_UNTRACED } Mark;

// The compiler copies `finally` blocks and the tests of loops. One traced copy stands for them all.
// The message of an `assert` is no branch worth naming.
static Mark *mark_instructions(const Coverage *coverage) {
    const Bytecode *code = coverage->code->bytecode;
    Span *traced = xcalloc(code->instruction_count, sizeof *traced);
    size_t count = 0;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++)
        if (coverage->is_traced[pc] && is_users_work(code, pc))
            traced[count++] = code->spans[pc];
    qsort(traced, count, sizeof *traced, order_spans);

    Mark *marks = xcalloc(code->instruction_count, sizeof *marks);
    bool is_in_message = false;
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        Opcode opcode = code->instructions[pc].opcode;
        is_in_message = opcode == OPCODE_LOAD_ASSERTION_ERROR ||
                        (is_in_message && opcode != OPCODE_RAISE_VARARGS);
        if (!is_in_message && is_users_work(code, pc))
            marks[pc] = bsearch(&code->spans[pc], traced, count, sizeof *traced, order_spans)
                            ? MARK_TRACED
                            : MARK_UNTRACED;
    }
    free(traced);
    return marks;
}

// Where traced code might have gone next: the targets of its jumps, and its handlers.
static bool *find_forks(const Coverage *coverage) {
    const Bytecode *code = coverage->code->bytecode;
    bool *is_fork = xcalloc(code->instruction_count, sizeof(bool));
    for (uint32_t pc = 0; pc < code->instruction_count; pc++) {
        const Handler *handler = coverage->is_traced[pc] ? bytecode_handler(code, pc) : NULL;
        if (handler)
            is_fork[handler->target] = true;
        if (coverage->is_traced[pc] && opcode_jumps(code->instructions[pc].opcode))
            is_fork[code->instructions[pc].argument] = true;
    }
    return is_fork;
}

// What to quote of a branch that begins at `pc`: its first line, or its part of that line.
static Span span_of_branch(const Coverage *coverage, uint32_t pc) {
    const Bytecode *code = coverage->code->bytecode;
    Span part = code->spans[pc];
    bool is_shared = false;
    for (uint32_t i = 0; i < code->instruction_count; i++)
        is_shared |=
            coverage->is_traced[i] && code->spans[i].line == part.line && is_users_work(code, i);
    if (!is_shared || part.end_line > part.line)
        return (Span){part.line, 0, part.line, UINT32_MAX};
    for (; pc < code->instruction_count && !coverage->is_traced[pc]; pc++) {
        Span span = code->spans[pc];
        Opcode opcode = code->instructions[pc].opcode;
        if (span.line != part.line || span.end_line != part.line || opcode_jumps(opcode) ||
            !opcode_falls_through(opcode))
            break;
        part.column = span.column < part.column ? span.column : part.column;
        part.end_column = span.end_column > part.end_column ? span.end_column : part.end_column;
    }
    return part;
}

static void add_branch(Findings *findings, const Coverage *coverage, uint32_t pc) {
    const Code *code = coverage->code;
    Position at = code_position(code, pc);
    VEC_EACH (known, findings)
        if (known->code == lesson_of(CHECK_UNTRACED).code && known->position.file == at.file &&
            known->position.span.line == at.span.line)
            return;
    Buffer line = {0};
    source_add_span(code->source, span_of_branch(coverage, pc), &line);
    vec_push(findings, lesson_finding(lesson_of(CHECK_UNTRACED), SEVERITY_NOTE, at,
                                      xformat("no trace reached `%s`", buffer_text(&line))));
    vec_free(&line);
}

static void add_branches(Findings *findings, const Coverage *coverage) {
    Mark *marks = mark_instructions(coverage);
    bool *is_fork = find_forks(coverage), is_in_branch = false;
    for (uint32_t pc = 0; pc < coverage->code->bytecode->instruction_count; pc++) {
        is_in_branch &= !is_fork[pc] && marks[pc] != MARK_TRACED;
        if (marks[pc] == MARK_UNTRACED && !is_in_branch)
            add_branch(findings, coverage, pc);
        is_in_branch |= marks[pc] == MARK_UNTRACED;
    }
    free(marks);
    free(is_fork);
}

void coverage_add_findings(Findings *findings) {
    for (const Coverage *coverage = coverages; coverage; coverage = coverage->hh.next) {
        const Code *code = coverage->code;
        if (coverage_includes(code))
            add_branches(findings, coverage);
        else
            vec_push(findings, lesson_finding(
                                   lesson_of(CHECK_UNTRACED), SEVERITY_NOTE, code_position(code, 0),
                                   xformat("`%s` is wrapped for capture, but was never called",
                                           code->bytecode->qualified_name)));
    }
}
