#include "src/frameworks/common/judging/shadow.h"

#include "capture/expiry.h"

static VEC(ShadowFunction *) functions;
static ShadowLine *lines;
static Miss unshared; // the latest miss, until it turns out whether Sotto has one too

ShadowFunction *shadow_function(const Frame *frame) {
    VEC_EACH (function, &functions)
        if (as_object((*function)->code) == frame->code)
            return *function;
    ShadowFunction function = {retain(value_of(frame->code))};
    vec_push(&functions, xmemdup(&function, sizeof function));
    return vec_last(&functions);
}

size_t shadow_translations(const Code *captured) {
    size_t count = 0;
    VEC_EACH (it, &functions)
        count += !captured || as_object((*it)->code) == captured ? (*it)->translations : 0;
    return count;
}

// Lines

static void forget_unshared(void) {
    free(unshared.source);
    free(unshared.was);
    free(unshared.now);
    unshared = (Miss){0};
}

ShadowLine *shadow_line(const Frame *frame) {
    const Instruction *start = &frame->code->instructions[frame->pc];
    ShadowLine *line;
    forget_unshared();
    HASH_FIND_PTR(lines, &start, line);
    if (line)
        return line;
    line = xmalloc(sizeof *line);
    *line = (ShadowLine){start, retain(value_of(frame->code)), xcalloc(1, sizeof(CacheLine))};
    HASH_ADD_PTR(lines, start, line);
    return line;
}

static bool fits(Entry *entry, const Frame *frame) {
    static Values registers;
    while (registers.count < entry->tape.code.count)
        vec_push(&registers, NULL_VALUE);
    return !entry_has_expired(entry) && !tape_run(&entry->tape, frame, registers.items);
}

Entry *shadow_find(const ShadowLine *line, const Frame *frame, uint64_t family) {
    for (size_t i = line->kept->entries.count; i-- > 0;) {
        Entry *entry = line->kept->entries.items[i];
        if (entry->family == family && fits(entry, frame))
            return entry;
    }
    return NULL;
}

const Miss *shadow_miss(ShadowLine *line) {
    forget_unshared();
    unshared = cache_explain_miss(line->kept);
    line->latest_miss = unshared.position;
    return &unshared;
}

void shadow_keep(ShadowLine *line, Entry *entry) {
    entry_hold_weakly(entry);
    vec_push(&line->kept->entries, entry);
}

void shadow_clear(void) {
    ShadowLine *line = lines;
    HASH_CLEAR(hh, lines);
    for (ShadowLine *next; line; line = next) {
        next = line->hh.next;
        cache_free_line(line->kept);
        vec_free(&line->specialised);
        release(line->code);
        free(line);
    }
}

// Retranslations

static void note_unshared(ShadowFunction *function) {
    VEC_EACH (known, &function->misses) {
        if (strcmp(known->first.source, unshared.source) == 0) {
            vec_push(&known->values, xstrdup(unshared.now));
            return;
        }
    }
    ShadowMisses misses = {unshared};
    vec_push(&misses.values, unshared.was);
    vec_push(&misses.values, unshared.now);
    vec_push(&function->misses, misses);
    unshared = (Miss){0};
}

void shadow_settle(ShadowFunction *function, bool is_hit) {
    if (is_hit && unshared.source)
        note_unshared(function);
    forget_unshared();
}

static Finding retranslation(const ShadowMisses *misses, Lesson lesson, const char *const *hints) {
    const Miss *first = &misses->first;
    lesson.fix = hints[first->kind] ?: lesson_of_miss(first->kind, false).fix;
    size_t count = misses->values.count - 1;
    Finding finding =
        lesson_finding(lesson, SEVERITY_WARNING, first->position,
                       describe_changes(count, first->source, misses->values.items, count + 1));
    finding.count = count;
    finding.subject = xstrdup(first->source);
    return finding;
}

void shadow_add_retranslations(Findings *findings, CheckReason reason, const char *const *hints) {
    VEC_EACH (function, &functions)
        VEC_EACH (misses, &(*function)->misses)
            if (!(*function)->is_broken)
                vec_push(findings, retranslation(misses, lesson_of(reason), hints));
}
