// `re.Pattern`: compiling, and each way of going through a text's matches.
#include "interp/modules/regex.h"

#include "interp/modules/modules.h"
#include "interp/object/builtin_types.h"
#include "interp/object/interpreter.h"
#include "interp/object/list.h"

enum {
    MATCH_STEPS = 500000000, // from one starting place
    NESTED_GROUPS = 1000,
};

// A search in progress, which is also the iterator of `finditer`.
typedef struct {
    Object head;
    Value pattern, string;
    int64_t pos, endpos;
    Place at;       // where the next match may start
    size_t end;     // an offset
    size_t options; // PCRE2's, for the next match
} Scan;

static Type scan_type;

static Value refuse(int error) {
    PCRE2_UCHAR reason[128];
    pcre2_get_error_message(error, reason, sizeof reason);
    if (error == PCRE2_ERROR_NOMEMORY)
        return raise_with(&MemoryError, NULL_VALUE);
    return raise_unsupported(&NotImplementedError,
                             "a regular expression that is past PCRE2's limits (%s)", reason);
}

// Searching.

// What the latest search found. It is copied out before any Python code runs.
static struct {
    pcre2_match_context *context;
    pcre2_match_data *data;
    size_t last_group;
} latest;

// A pattern with several groups ends with a callout, since only that is told which closed last.
static int note_last_group(pcre2_callout_block *block, void *unused) {
    (void)unused;
    latest.last_group = block->capture_last;
    return 0;
}

static Place place_of(Value string, int64_t index) {
    int64_t length = (int64_t)text_length(string);
    index = index < 0 ? 0 : index > length ? length : index;
    return (Place){is_str(string) ? str_offset(as_str(string), (size_t)index) : (size_t)index,
                   index};
}

// Counts from a known place nearby, so that a whole scan takes linear time.
static Place place_near(Text text, Place known, size_t offset) {
    if (offset >= known.offset)
        known.index += (int64_t)text_count_characters(text_between(text, known.offset, offset));
    else
        known.index -= (int64_t)text_count_characters(text_between(text, offset, known.offset));
    return (Place){offset, known.index};
}

// `args` are the pattern, the string, and `pos` and `endpos`, which may be null. Retains nothing.
static bool scan_start(Scan *scan, const Value *args) {
    const Pattern *pattern = as_object(args[0]);
    Value string = args[1];
    int64_t pos = 0, endpos = INT64_MAX;
    if (!optional_int(args[2], &pos) || !optional_int(args[3], &endpos))
        return false;
    bool is_text = is_str(string) || is_bytes_like(string);
    if (!is_text && is_proxy(string)) {
        raise_unsupported(&TypeError, "a regular expression over the host's %s", type_name(string));
        return false;
    }
    if (!is_text)
        return fail(&TypeError, "expected string or bytes-like object, got '%s'",
                    type_name(string));
    if (is_str(string) != is_str(pattern->source))
        return fail(&TypeError, is_str(string)
                                    ? "cannot use a bytes pattern on a string-like object"
                                    : "cannot use a string pattern on a bytes-like object");
    if (pattern->folds_references && text_of(string).wide) {
        raise_unsupported(&NotImplementedError,
                          "a back reference that ignores case, in text that is not ASCII");
        return false;
    }
    Place start = place_of(string, pos), end = place_of(string, endpos);
    *scan = (Scan){scan->head, pinned(args[0]), string, start.index, end.index, start, end.offset};
    return true;
}

static int run_pcre2(const Pattern *pattern, Text text, size_t start, uint32_t options) {
    if (pcre2_get_ovector_count(latest.data) < group_count(pattern)) {
        pcre2_match_data_free(latest.data);
        latest.data = pcre2_match_data_create((uint32_t)group_count(pattern), NULL);
    }
    return pcre2_match(pattern->code, (PCRE2_SPTR)text.bytes, text.size, start,
                       options | PCRE2_NO_UTF_CHECK, latest.data, latest.context);
}

// The next match; or null, with no exception pending at the end.
static Value scan_next(Scan *scan) {
    const Pattern *pattern = as_object(scan->pattern);
    Text text = part_of(scan->string, 0, scan->end);
    if (scan->at.offset > text.size || !check_interrupt())
        return NULL_VALUE;
    int count = run_pcre2(pattern, text, scan->at.offset, (uint32_t)scan->options);
    if (count < 0) {
        scan->at.offset = SIZE_MAX;
        return count == PCRE2_ERROR_NOMATCH ? NULL_VALUE : refuse(count);
    }
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(latest.data);
    Match *match = object_new(&match_type, group_count(pattern) * sizeof *match->spans);
    match->pattern = retain(scan->pattern);
    match->string = retain(scan->string);
    match->pos = scan->pos;
    match->endpos = scan->endpos;
    match->last_group = count > 2 ? latest.last_group : (size_t)count - 1;
    for (size_t i = 0; i < 2 * group_count(pattern); i++) {
        bool is_set = i < 2 * (size_t)count && offsets[i] != PCRE2_UNSET;
        if (is_set)
            scan->at = place_near(text, scan->at, offsets[i]);
        match->spans[i / 2][i % 2] = is_set ? scan->at : (Place){0, -1};
    }
    scan->at = match->spans[0][1];
    // After an empty match, another at the same place must have some length.
    scan->options = offsets[0] == offsets[1] ? PCRE2_NOTEMPTY_ATSTART : 0;
    return value_of(match);
}

static bool scan_step(Scan *scan, Value *match) {
    replace(match, scan_next(scan));
    return !is_null(*match);
}

static Value first_match(const Value *args, uint32_t options) {
    Scan scan = {0};
    if (!scan_start(&scan, args))
        return NULL_VALUE;
    if (options == PCRE2_ANCHORED && scan.pos > scan.endpos) // CPython may match nothing there
        return raise_unsupported(&NotImplementedError, "`match` with `pos` past `endpos`");
    scan.options = options;
    Value match = scan_next(&scan);
    return is_null(match) ? none_if(!error_pending()) : match;
}

static Value pattern_search(const Value *args) {
    return first_match(args, 0);
}

static Value pattern_match(const Value *args) {
    return first_match(args, PCRE2_ANCHORED);
}

static Value pattern_fullmatch(const Value *args) {
    return first_match(args, PCRE2_ANCHORED | PCRE2_ENDANCHORED);
}

static Value pattern_finditer(const Value *args) {
    Scan *scan = object_new(&scan_type, 0);
    OWNED Value iterator = value_of(scan);
    if (!scan_start(scan, args))
        return NULL_VALUE;
    retain(scan->pattern);
    retain(scan->string);
    return take(&iterator);
}

static Value iterator_next(Value self) {
    return scan_next(as_object(self));
}

static Type scan_type = {NATIVE_TYPE("callable_iterator", Scan), .field_count = 2,
                         .next = iterator_next};

static void append_part(Value list, Value string, size_t start, size_t end) {
    OWNED Value part = text_value(part_of(string, start, end));
    list_append(as_object(list), part);
}

static Value pattern_findall(const Value *args) {
    Scan scan = {0};
    if (!scan_start(&scan, args))
        return NULL_VALUE;
    size_t groups = group_count(as_object(args[0])) - 1;
    OWNED Value found = list_new(NULL, 0), empty = text_value(part_of(args[1], 0, 0));
    for (OWNED Value match = NULL_VALUE; scan_step(&scan, &match);) {
        if (groups > 1) {
            OWNED Value texts = match_groups(match, empty);
            list_append(as_object(found), texts);
        } else {
            const Place *span = ((Match *)as_object(match))->spans[groups];
            append_part(found, args[1], span[0].offset, span[1].offset);
        }
    }
    return error_pending() ? NULL_VALUE : take(&found);
}

// Starts a scan of a whole string, for as many matches as `count` says: all of them if it is 0.
static bool scan_some(Scan *scan, Value pattern, Value string, Value count, int64_t *most) {
    *most = 0;
    if (!optional_int(count, most))
        return false;
    *most = *most ? *most : INT64_MAX;
    return scan_start(scan, (Value[]){pattern, string, NULL_VALUE, NULL_VALUE});
}

static Value pattern_split(const Value *args) {
    Scan scan = {0};
    int64_t most;
    if (!scan_some(&scan, args[0], args[1], args[2], &most))
        return NULL_VALUE;
    OWNED Value parts = list_new(NULL, 0);
    size_t done = 0;
    for (OWNED Value match = NULL_VALUE; most > 0 && scan_step(&scan, &match); most--) {
        const Match *found = as_object(match);
        append_part(parts, args[1], done, found->spans[0][0].offset);
        for (size_t i = 1; i < group_count(as_object(args[0])); i++)
            if (found->spans[i][0].index < 0)
                list_append(as_object(parts), NONE);
            else
                append_part(parts, args[1], found->spans[i][0].offset, found->spans[i][1].offset);
        done = scan.at.offset;
    }
    append_part(parts, args[1], done, scan.end);
    return error_pending() ? NULL_VALUE : take(&parts);
}

static bool add_result(Buffer *out, Value function, Value match, Value string) {
    OWNED Value text = call(function, ARGS(match));
    return !is_null(text) && (is_none(text) || add_replacement(out, string, text));
}

static Value substitute(const Value *args, int64_t *count) {
    Value string = args[2];
    OWNED Value parts = is_callable(args[1]) ? NONE : read_template(args[0], args[1]);
    Scan scan = {0};
    int64_t most;
    if (is_null(parts) || !scan_some(&scan, args[0], string, args[3], &most))
        return NULL_VALUE;
    Buffer out = {0};
    size_t done = 0;
    for (OWNED Value match = NULL_VALUE; *count < most && scan_step(&scan, &match); ++*count) {
        size_t start = ((Match *)as_object(match))->spans[0][0].offset;
        if (!buffer_add_view(&out, part_of(string, done, start)) ||
            !(is_none(parts) ? add_result(&out, args[1], match, string)
                             : add_expansion(&out, parts, match)))
            break;
        done = scan.at.offset;
    }
    Text rest = part_of(string, done, scan.end);
    return text_finish(rest.kind, &out, !error_pending() && buffer_add_view(&out, rest));
}

static Value pattern_sub(const Value *args) {
    int64_t count = 0;
    return substitute(args, &count);
}

static Value pattern_subn(const Value *args) {
    int64_t count = 0;
    OWNED Value text = substitute(args, &count);
    return is_null(text) ? text : TUPLE(text, int_of(count));
}

// The type.

static Value pattern_itself(const Value *args) {
    return retain(args[0]);
}

static Value pattern_reduce(const Value *args) {
    const Pattern *pattern = as_object(args[0]);
    OWNED Value maker = import_attribute("re", "compile");
    OWNED Value arguments = TUPLE(pattern->source, pattern->flags);
    return is_null(maker) ? maker : TUPLE(maker, arguments);
}

static Value pattern_repr(Value self) {
    return call_library("re", "_describe", ARGS(self));
}

static bool pattern_hash(Value self, int64_t *hash) {
    return hash_value(((Pattern *)as_object(self))->source, hash);
}

static Value pattern_compare(CompareOp op, Value self, Value other) {
    if ((op != COMPARE_EQ && op != COMPARE_NE) || !is_exactly(other, &pattern_type))
        return retain(NOT_IMPLEMENTED);
    const Pattern *a = as_object(self), *b = as_object(other);
    return bool_of((value_same(a->flags, b->flags) && value_same(a->source, b->source)) ==
                   (op == COMPARE_EQ));
}

static void pattern_destroy(Object *self) {
    pcre2_code_free(((Pattern *)self)->code);
}

static void pattern_copy(Object *copy) {
    Pattern *pattern = (Pattern *)copy;
    pattern->code = pcre2_code_copy(pattern->code);
}

static Value get_source(Value self) {
    return retain(((Pattern *)as_object(self))->source);
}

static Value get_flags(Value self) {
    return ((Pattern *)as_object(self))->flags;
}

static Value get_groups(Value self) {
    return int_of((int64_t)group_count(as_object(self)) - 1);
}

static Value get_groupindex(Value self) {
    const Tuple *names = as_tuple(((Pattern *)as_object(self))->names);
    OWNED Value numbers = dict_new();
    for (size_t i = 1; i < names->length; i++)
        if (is_str(names->items[i]) &&
            !dict_set(as_object(numbers), names->items[i], int_of((int64_t)i)))
            return NULL_VALUE;
    return dict_length(as_object(numbers)) ? mappingproxy_new(numbers) : take(&numbers);
}

static const NativeDef pattern_methods[] = {
    {"search", pattern_search, "self, /, string, pos=, endpos=", PURE},
    {"match", pattern_match, "self, /, string, pos=, endpos=", PURE},
    {"fullmatch", pattern_fullmatch, "self, /, string, pos=, endpos=", PURE},
    {"finditer", pattern_finditer, "self, /, string, pos=, endpos=", PURE},
    {"findall", pattern_findall, "self, /, string, pos=, endpos=", PURE},
    {"split", pattern_split, "self, /, string, maxsplit=", PURE},
    {"sub", pattern_sub, "self, /, repl, string, count=", PURE},
    {"subn", pattern_subn, "self, /, repl, string, count=", PURE},
    {"__copy__", pattern_itself, "self, /", PURE},
    {"__deepcopy__", pattern_itself, "self, memo, /", PURE},
    {"__reduce__", pattern_reduce, "self, /", PURE},
    {0},
};

static const PropertyDef pattern_properties[] = {
    {"pattern", get_source},
    {"flags", get_flags},
    {"groups", get_groups},
    {"groupindex", get_groupindex},
    {0},
};

Type pattern_type = {
    NATIVE_TYPE("Pattern", Pattern),
    .module = "re",
    .flags = TYPE_GENERIC | TYPE_WEAKREFABLE | TYPE_PARTIAL,
    .field_count = 3,
    .destroy = pattern_destroy,
    .copy = pattern_copy,
    .repr = pattern_repr,
    .hash = pattern_hash,
    .compare = pattern_compare,
    .methods = pattern_methods,
    .properties = pattern_properties,
};

// PCRE2's tables, but with no letter that has another case. Where it sees that a match needs a
// letter in either case, it looks for each in all the rest of the text, so that a scan is
// quadratic.
static const uint8_t *tables_without_case(void) {
    enum { OTHER_CASES = 256 }; // where that table starts
    static uint8_t *tables;
    if (!tables && (tables = (uint8_t *)pcre2_maketables(NULL)))
        for (int c = 0; c <= MAX_BYTE; c++)
            tables[OTHER_CASES + c] = (uint8_t)c;
    return tables;
}

static pcre2_code *compile(Text text, bool is_utf, const uint8_t *tables, int *error) {
    pcre2_compile_context *context = pcre2_compile_context_create(NULL);
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_set_parens_nest_limit(context, NESTED_GROUPS);
    pcre2_set_compile_extra_options(context, PCRE2_EXTRA_ALLOW_SURROGATE_ESCAPES);
    if (tables)
        pcre2_set_character_tables(context, tables);
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.bytes, text.size,
                                     PCRE2_ALT_CIRCUMFLEX | (is_utf ? PCRE2_UTF | PCRE2_UCP : 0),
                                     error, &offset, context);
    pcre2_compile_context_free(context);
    return code;
}

static Value compile_translation(const Value *args) {
    if (!is_number(args[1]) || !is_tuple(args[2]) || !as_tuple(args[2])->length || !is_str(args[3]))
        return raise_error(&TypeError, "expected what `re` makes of a pattern");
    int error;
    pcre2_code *code = NULL;
    if (!bool_value(args[4]))
        code = compile(text_of(args[3]), is_str(args[0]), tables_without_case(), &error);
    if (!code) // With case, letters take less of the 64 KiB that a compiled pattern may have.
        code = compile(text_of(args[3]), is_str(args[0]), NULL, &error);
    if (!code)
        return refuse(error);
    Pattern *pattern = object_new(&pattern_type, 0);
    pattern->source = retain(args[0]);
    pattern->flags = args[1];
    pattern->names = retain(args[2]);
    pattern->folds_references = bool_value(args[4]);
    pattern->code = code;
    return value_of(pattern);
}

static const NativeDef functions[] = {
    {"compile", compile_translation, "source, flags, names, translation, folds_references, /",
     BREAKS},
    {0},
};

void _re_module_init(Value module) {
    if (!latest.context) {
        latest.context = pcre2_match_context_create(NULL);
        latest.data = pcre2_match_data_create(1, NULL);
        pcre2_set_match_limit(latest.context, MATCH_STEPS);
        pcre2_set_depth_limit(latest.context, MATCH_STEPS);
        pcre2_set_callout(latest.context, note_last_group, NULL);
    }
    // From 10.43, PCRE2 takes marks and connectors to be parts of words.
    module_add(module, "HAS_PYTHONS_WORDS", bool_of(PCRE2_MAJOR == 10 && PCRE2_MINOR < 43));
    module_add_functions(module, functions);
    module_add_type(module, &pattern_type);
    module_add_type(module, &match_type);
}
