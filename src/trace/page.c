// The story as a page: page.html, with its style, its scripts and the story as JSON put in place.
//
// Sources, code, values and kernels are each given once, and referred to by index or name. page.js
// puts what it reads there into the page only as text.
#include "capture/capture.h"
#include "src/shared/formats/json.h"
#include "src/trace/story.h"

#define EMBED(name, file)                                                                      \
    extern const char name[];                                                                  \
    __asm__(".pushsection .rodata; " #name ": .incbin \"" PAGE_FOLDER "/" file "\"; .byte 0; " \
            ".popsection")

EMBED(page_html, "page.html");
EMBED(page_css, "page.css");
EMBED(page_panes_js, "panes.js");
EMBED(page_graph_js, "graph.js");
EMBED(page_js, "page.js");

static VEC(const Source *) sources;

static json_t *optional_text(const char *text) {
    return text ? json_text(text) : json_null();
}

static json_t *source_index(const Source *source) {
    size_t index = 0;
    while (index < sources.count && sources.items[index] != source)
        index++;
    if (index == sources.count)
        vec_push(&sources, source);
    return json_count(index);
}

static json_t *code_index(const Code *code) {
    for (size_t index = 0; index < story.codes.count; index++)
        if (story.codes.items[index] == code)
            return json_count(index);
    return json_null();
}

static json_t *translation_index(const Translation *translation) {
    return translation && translation->is_in_focus ? json_count(translation->index) : json_null();
}

// As [source, line, column, end line, end column].
static json_t *place_json(Place place) {
    Span span = place.span;
    return place.source ? json_pack("[oiiii]", source_index(place.source), (int)span.line,
                                    (int)span.column, (int)span.end_line, (int)span.end_column)
                        : json_null();
}

// An array of `expression` for each `item` of a VEC.
#define JSON_EACH(item, vec, expression)                     \
    __extension__({                                          \
        json_t *item##_array = json_array();                 \
        VEC_EACH (item, vec)                                 \
            json_array_append_new(item##_array, expression); \
        item##_array;                                        \
    })

static json_t *values_json(const ShownList *list) {
    return JSON_EACH(value, list, *value ? json_count((*value)->index) : json_null());
}

static json_t *step_json(const TraceStep *step) {
    static const char *const kinds[] = {
        [STEP_RUNS] = "runs",     [STEP_ENTERS] = "enters",       [STEP_CONTINUES] = "continues",
        [STEP_LEAVES] = "leaves", [STEP_ABANDONED] = "abandoned", [STEP_FOLDED] = "folded"};
    return json_pack("{ss so si si so so so so so}", "kind", kinds[step->kind], "code",
                     code_index(step->code), "pc", (int)step->pc, "depth", (int)step->depth,
                     "stack", values_json(&step->stack), "variables", values_json(&step->variables),
                     "firstNote", json_count(step->first_note), "endNote",
                     json_count(step->end_note), "text", optional_text(step->text));
}

static json_t *note_json(const Note *note) {
    return json_pack("{ss si sb so so}", "kind", note_labels[note->kind], "id", (int)note->id,
                     "routine", note->is_routine, "text", json_text(note->text), "place",
                     place_json(note->place));
}

static json_t *node_json(const ShownNode *node) {
    json_t *operands = json_array();
    for (int i = 0; i < node->operand_count; i++)
        json_array_append_new(operands, json_count(node->operands[i]));
    return json_pack("{so so so sb sb}", "op", json_text(node->op), "type", json_text(node->type),
                     "operands", operands, "input", node->is_input, "output", node->is_output);
}

static json_t *part_json(const ShownPart *part) {
    return json_pack("{so so}", "nodes", JSON_EACH(node, &part->nodes, json_count(*node)), "kernel",
                     optional_text(part->kernel));
}

static json_t *miss_json(const ShownMiss *miss) {
    return !miss->text ? json_null()
                       : json_pack("{so so so si}", "text", json_text(miss->text), "place",
                                   place_json(miss->place), "closest",
                                   translation_index(miss->closest), "guard", (int)miss->guard);
}

static json_t *translation_json(const Translation *it) {
    static const char *const endings[] = {[ENDS_IN_RETURN] = "return",
                                          [ENDS_IN_LOOP] = "loop",
                                          [ENDS_IN_BREAK] = "break",
                                          [ENDS_IN_EXCEPTION] = "exception"};
    if (!it->is_in_focus)
        return json_null();
    return json_pack("{so sb so si so so so so so s{ss so so si}}", "number",
                     json_count(it->number), "variant", it->is_variant, "code",
                     code_index(it->code), "pc", (int)it->pc, "miss", miss_json(&it->miss), "steps",
                     JSON_EACH(step, &it->steps, step_json(step)), "notes",
                     JSON_EACH(note, &it->notes, note_json(note)), "nodes",
                     JSON_EACH(node, &it->nodes, node_json(node)), "parts",
                     JSON_EACH(part, &it->parts, part_json(part)), "ending", "kind",
                     endings[it->ending], "text", optional_text(it->ending_text), "code",
                     code_index(it->ending_code), "pc", (int)it->ending_pc);
}

static json_t *event_json(const Event *event) {
    static const char *const kinds[EVENT_KIND_COUNT] = {[EVENT_CALL] = "call",
                                                        [EVENT_TRANSLATED] = "translated",
                                                        [EVENT_HIT] = "hit",
                                                        [EVENT_INTERPRETED] = "interpreted",
                                                        [EVENT_FELL_BACK] = "fallback",
                                                        [EVENT_BACKWARD] = "backward",
                                                        [EVENT_QUIET] = "quiet"};
    return json_pack("{ss so so so so so si so so so}", "kind", kinds[event->kind], "call",
                     json_count(event->call), "translation", translation_index(event->translation),
                     "text", optional_text(event->text), "place", place_json(event->place), "code",
                     code_index(event->code), "pc", (int)event->pc, "count",
                     json_count(event->count), "lastCall", json_count(event->last_call),
                     "fallbacks", json_count(event->fallbacks));
}

static json_t *code_json(const Code *code) {
    const Bytecode *bytecode = code->bytecode;
    json_t *instructions = json_array(), *variables = json_array();
    for (uint32_t pc = 0; pc < bytecode->instruction_count; pc++)
        json_array_append_new(instructions,
                              json_pack("[oo]", json_text(instruction_text(code, pc)),
                                        place_json((Place){code->source, bytecode->spans[pc]})));
    for (uint32_t i = 0; i < bytecode->variable_count; i++)
        json_array_append_new(variables, json_text(bytecode->variables[i].name));
    return json_pack("{so so so}", "name", json_text(bytecode->qualified_name), "instructions",
                     instructions, "variables", variables);
}

static json_t *value_json(const Shown *value) {
    static const char *const kinds[SHOWN_KIND_COUNT] = {[SHOWN_PLAIN] = "plain",
                                                        [SHOWN_OUTSIDE] = "outside",
                                                        [SHOWN_SYMBOL] = "symbol",
                                                        [SHOWN_TENSOR] = "tensor"};
    return json_pack("[os]", json_text(value->text), kinds[value->kind]);
}

static json_t *kernel_json(const ShownKernel *kernel) {
    return json_pack("{ss so so}", "name", kernel->name, "loops", json_text(kernel->loops),
                     "assembly", json_text(kernel->assembly));
}

static json_t *opcodes_json(void) {
    json_t *effects = json_object();
#define X(name, argument, effect) json_object_set_new(effects, #name, json_string(effect));
    OPCODES(X)
#undef X
    return effects;
}

static json_t *story_json(const char *title) {
    json_t *json = json_pack(
        "{si so ss sb so so so so so so}", "version", 1, "title", json_text(title), "backend",
        capture_options.backend->name, "showsAll", story.options.shows_all, "opcodes",
        opcodes_json(), "values", JSON_EACH(value, &story.values, value_json(*value)), "kernels",
        JSON_EACH(kernel, &story.kernels, kernel_json(kernel)), "codes",
        JSON_EACH(code, &story.codes, code_json(*code)), "events",
        JSON_EACH(event, &story.events, event_json(event)), "translations",
        JSON_EACH(translation, &story.translations, translation_json(*translation)));
    json_object_set_new(json, "sources",
                        JSON_EACH(source, &sources,
                                  json_pack("{so so}", "path", json_text((*source)->path), "text",
                                            json_text((*source)->text))));
    vec_free(&sources);
    return json;
}

// JSON has "<" only within strings. Without it, nothing can end the script element.
static void add_story(Buffer *page, const char *title) {
    json_t *json = story_json(title);
    char *text = json_dumps(json, JSON_COMPACT);
    for (const char *c = text; *c; c++)
        *c == '<' ? buffer_add_text(page, "\\u003c") : buffer_add_char(page, *c);
    free(text);
    json_decref(json);
}

char *story_page(const char *title) {
    // In the order that page.html has them.
    static const struct {
        const char *mark, *text;
    } parts[] = {{"/* page.css */", page_css},
                 {"/* the story */", NULL},
                 {"/* panes.js */", page_panes_js},
                 {"/* graph.js */", page_graph_js},
                 {"/* page.js */", page_js}};
    Buffer page = {0};
    const char *rest = page_html;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const char *mark = strstr(rest, parts[i].mark);
        buffer_add(&page, rest, (size_t)(mark - rest));
        parts[i].text ? buffer_add_text(&page, parts[i].text) : add_story(&page, title);
        rest = mark + strlen(parts[i].mark);
    }
    buffer_add_text(&page, rest);
    return buffer_take(&page);
}
