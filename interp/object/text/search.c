// Finding one text in another, and replacing it.
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

static bool has_affix(Text text, Text affix, bool at_end) {
    return affix.size <= text.size &&
           memcmp(text.bytes + (at_end ? text.size - affix.size : 0), affix.bytes, affix.size) == 0;
}

size_t text_search(Text haystack, Text needle, bool from_right) {
    if (needle.size > haystack.size)
        return NOT_FOUND;
    if (needle.size == 0)
        return from_right ? haystack.size : 0;
    if (!from_right) {
        const char *found = memmem(haystack.bytes, haystack.size, needle.bytes, needle.size);
        return found ? (size_t)(found - haystack.bytes) : NOT_FOUND;
    }
    size_t candidates = haystack.size - needle.size + 1;
    for (const char *found; (found = memrchr(haystack.bytes, *needle.bytes, candidates));) {
        candidates = (size_t)(found - haystack.bytes);
        if (memcmp(found, needle.bytes, needle.size) == 0)
            return candidates;
    }
    return NOT_FOUND;
}

// The part of a text that a method's `start` and `end` select.
typedef struct {
    Text text;
    size_t first_index;
    bool inverted; // it ends before it starts, so not even the empty text is in it
} Window;

// As a slice does, this takes an int of any size.
static bool read_bound(Value v, int64_t *bound) {
    if (!is_given(v))
        return true;
    OWNED Value index = to_index(v);
    if (is_null(index))
        return false;
    if (to_int64(index, bound))
        return true;
    if (!error_catch(&OverflowError))
        return false;
    *bound = compare_bool(COMPARE_LT, index, int_of(0)) ? INT64_MIN : INT64_MAX;
    return true;
}

// `args` are those of `find`: self, anything, start, end.
static bool open_window(const Value *args, Window *window) {
    int64_t start = 0, end = INT64_MAX;
    if (!read_bound(args[2], &start) || !read_bound(args[3], &end))
        return false;
    int64_t length = (int64_t)text_length(args[0]);
    start = start >= 0 ? start : start < -length ? 0 : start + length;
    end = end > length ? length : end >= 0 ? end : end < -length ? 0 : end + length;
    *window = (Window){text_of(args[0]), (size_t)start, start > end};
    size_t from = window->inverted ? 0 : (size_t)start, to = (size_t)end;
    if (window->text.wide) {
        from = str_offset(as_str(args[0]), from);
        to = str_offset(as_str(args[0]), to);
    }
    window->text = text_between(window->text, from, to);
    return true;
}

// Bytes can be searched for an int, which this turns into a bytes. Anything else stays as it is.
static Value needle_for(Value self, Value sought) {
    if (is_str(self) || !acts_as_int(sought))
        return retain(sought);
    char byte;
    return to_byte(sought, &byte) ? bytes_new(&byte, 1) : NULL_VALUE;
}

int text_contains(Value self, Value item) {
    if (is_str(self) && !is_str(item)) {
        fail(&TypeError, "'in <string>' requires string as left operand, not %s", type_name(item));
        return -1;
    }
    OWNED Value sought = needle_for(self, item);
    Text needle;
    if (is_null(sought) || !text_argument(self, sought, &needle))
        return -1;
    return text_search(text_of(self), needle, false) != NOT_FOUND;
}

// Counts matches that do not overlap, up to `limit`.
static size_t count_matches(Text text, Text needle, size_t limit) {
    if (needle.size == 0) {
        size_t gaps = text_count_characters(text) + 1;
        return gaps < limit ? gaps : limit;
    }
    size_t count = 0;
    for (size_t at; count < limit && (at = text_search(text, needle, false)) != NOT_FOUND; count++)
        text = text_between(text, at + needle.size, text.size);
    return count;
}

typedef enum { FROM_RIGHT = 1, MUST_FIND = 2, COUNT_ALL = 4 } SearchFlags;

static Value search(const Value *args, unsigned flags) {
    OWNED Value sought = needle_for(args[0], args[1]);
    Window window;
    Text needle;
    if (is_null(sought) || !open_window(args, &window) || !text_argument(args[0], sought, &needle))
        return NULL_VALUE;
    if (flags & COUNT_ALL)
        return int_of(window.inverted ? 0 : (int64_t)count_matches(window.text, needle, SIZE_MAX));
    size_t at = window.inverted ? NOT_FOUND : text_search(window.text, needle, flags & FROM_RIGHT);
    if (at != NOT_FOUND) {
        size_t skipped = text_count_characters(text_between(window.text, 0, at));
        return int_of((int64_t)(window.first_index + skipped));
    }
    if (flags & MUST_FIND)
        return raise_error(&ValueError, "%s not found",
                           is_str(args[0]) ? "substring" : "subsection");
    return int_of(-1);
}

Value text_find(const Value *args) {
    return search(args, 0);
}

Value text_rfind(const Value *args) {
    return search(args, FROM_RIGHT);
}

Value text_index(const Value *args) {
    return search(args, MUST_FIND);
}

Value text_rindex(const Value *args) {
    return search(args, FROM_RIGHT | MUST_FIND);
}

Value text_count(const Value *args) {
    return search(args, COUNT_ALL);
}

static Value has_any_affix(const Value *args, bool at_end) {
    Window window;
    if (!open_window(args, &window))
        return NULL_VALUE;
    const Tuple *choices = is_tuple(args[1]) ? as_tuple(args[1]) : NULL;
    for (size_t i = 0; i < (choices ? choices->length : 1); i++) {
        Text affix;
        if (!text_argument(args[0], choices ? choices->items[i] : args[1], &affix))
            return NULL_VALUE;
        if (!window.inverted && has_affix(window.text, affix, at_end))
            return bool_of(true);
    }
    return bool_of(false);
}

Value text_startswith(const Value *args) {
    return has_any_affix(args, false);
}

Value text_endswith(const Value *args) {
    return has_any_affix(args, true);
}

static Value remove_affix(const Value *args, bool at_end) {
    Text text = text_of(args[0]), affix;
    if (!text_argument(args[0], args[1], &affix))
        return NULL_VALUE;
    size_t cut = has_affix(text, affix, at_end) ? affix.size : 0;
    return text_value(text_between(text, at_end ? 0 : cut, at_end ? text.size - cut : text.size));
}

Value text_removeprefix(const Value *args) {
    return remove_affix(args, false);
}

Value text_removesuffix(const Value *args) {
    return remove_affix(args, true);
}

Value text_replace(const Value *args) {
    int64_t limit = -1;
    Text old, new;
    if (!optional_int(args[3], &limit) || !text_argument(args[0], args[1], &old) ||
        !text_argument(args[0], args[2], &new))
        return NULL_VALUE;
    Text rest = text_of(args[0]);
    size_t count = count_matches(rest, old, (size_t)limit);
    if (!check_room_for(rest.size - count * old.size + count * new.size, 2))
        return NULL_VALUE;
    Buffer out = {0};
    for (size_t i = 0; i < count; i++) {
        // After its first match, the empty text matches one character on.
        size_t at =
            old.size || i == 0 ? text_search(rest, old, false) : text_truncate(rest, 1).size;
        buffer_add(&out, rest.bytes, at);
        buffer_add(&out, new.bytes, new.size);
        rest = text_between(rest, at + old.size, rest.size);
    }
    buffer_add(&out, rest.bytes, rest.size);
    return text_from_buffer(rest.kind, &out);
}
