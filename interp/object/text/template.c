// `str.format` and `str.format_map`. A replacement field is
//
//     {[argument][.attribute or [key]]...[!conversion][:spec]}
#include "interp/object/text/format_spec.h"
#include "interp/object/text/text.h"
#include "interp/object/tuple.h"

// A spec may hold fields, but theirs may not.
enum { FIELD_NESTING = 2 };

typedef struct {
    const Tuple *positional; // NULL for `format_map`
    Value mapping;
    size_t automatic_count;
    bool numbered_by_hand;
} Arguments;

typedef struct {
    Text name, spec;
    int32_t conversion; // -1 if there is none
} Field;

static bool starts_with(Text text, char c) {
    return text.size && *text.bytes == c;
}

// Removes `size` bytes from the start of `*rest`, and returns them.
static Text consume(Text *rest, size_t size) {
    Text taken = text_between(*rest, 0, size);
    *rest = text_between(*rest, size, rest->size);
    return taken;
}

static Text consume_until(Text *rest, const char *stops) {
    size_t size = 0;
    while (size < rest->size && !(rest->bytes[size] && strchr(stops, rest->bytes[size])))
        size++;
    return consume(rest, size);
}

static bool accept(Text *rest, char c) {
    return starts_with(*rest, c) && consume(rest, 1).size;
}

// Reads from just after a field's opening brace to just after its closing one.
static bool read_field(Text *rest, Field *field) {
    *field = (Field){.name = *rest, .spec = text_between(*rest, 0, 0), .conversion = -1};
    for (consume_until(rest, "[{}:!"); starts_with(*rest, '['); consume_until(rest, "[{}:!"))
        consume_until(rest, "]");
    field->name.size -= rest->size;
    if (starts_with(*rest, '{'))
        return fail(&ValueError, "unexpected '{' in field name");
    if (accept(rest, '!')) {
        if (rest->size == 0)
            return fail(&ValueError, "end of string while looking for conversion specifier");
        size_t size = 0;
        field->conversion = text_next(*rest, &size);
        consume(rest, size);
        if (rest->size && !starts_with(*rest, ':') && !starts_with(*rest, '}'))
            return fail(&ValueError, "expected ':' after conversion specifier");
    }
    if (!accept(rest, ':'))
        return accept(rest, '}') || fail(&ValueError, "expected '}' before end of string");
    for (size_t size = 0, depth = 1; size < rest->size; size++) {
        depth += (size_t)((rest->bytes[size] == '{') - (rest->bytes[size] == '}'));
        if (depth == 0) {
            field->spec = consume(rest, size);
            return accept(rest, '}');
        }
    }
    return fail(&ValueError, "unmatched '{' in format spec");
}

// Sets `*index` to the number that `name` spells, or to -1. Within a field, something other than a
// digit always follows a name.
static bool read_index(Text name, int *index) {
    const char *cursor = name.bytes;
    *index = -1;
    if (!read_count(&cursor, index))
        return false;
    if (cursor != name.bytes + name.size)
        *index = -1;
    return true;
}

static Value find_argument(Arguments *arguments, Text name) {
    int given;
    if (!read_index(name, &given))
        return NULL_VALUE;
    if (name.size && given < 0) {
        OWNED Value key = text_value(name);
        return get_item(arguments->mapping, key);
    }
    if (name.size && arguments->automatic_count)
        return raise_error(&ValueError, "cannot switch from automatic field numbering to manual "
                                        "field specification");
    if (!name.size && arguments->numbered_by_hand)
        return raise_error(&ValueError, "cannot switch from manual field specification to "
                                        "automatic field numbering");
    arguments->numbered_by_hand = name.size;
    size_t index = name.size ? (size_t)given : arguments->automatic_count++;
    if (!arguments->positional)
        return raise_error(&ValueError, "Format string contains positional fields");
    if (index >= arguments->positional->length)
        return raise_error(&IndexError,
                           "Replacement index %zu out of range for positional args tuple", index);
    return retain(arguments->positional->items[index]);
}

// Applies the attribute or the key that opens `*path`.
static Value follow(Value owner, Text *path) {
    bool is_attribute = accept(path, '.');
    if (!is_attribute && !accept(path, '['))
        return raise_error(&ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    Text name = consume_until(path, is_attribute ? ".[" : "]");
    if (name.size == 0)
        return raise_error(&ValueError, "Empty attribute in format string");
    OWNED Value key = text_value(name);
    if (is_attribute)
        return get_attr(owner, key);
    accept(path, ']');
    int index;
    return read_index(name, &index) ? get_item(owner, index < 0 ? key : int_of(index)) : NULL_VALUE;
}

static Value convert(Value v, int32_t conversion) {
    if (conversion < 0)
        return retain(v);
    if (conversion == 's')
        return to_str(v);
    if (conversion != 'r' && conversion != 'a') {
        OWNED Value letter = str_from_code_point(conversion);
        return raise_error(&ValueError, "Unknown conversion specifier %s", str_text(letter));
    }
    OWNED Value repr = to_repr(v);
    return is_null(repr) || conversion == 'r' ? take(&repr) : str_escape_non_ascii(repr);
}

static Value expand(Arguments *arguments, Text template, int nesting);

static Value render(Arguments *arguments, Field field, int nesting) {
    OWNED Value v = find_argument(arguments, consume_until(&field.name, ".["));
    while (!is_null(v) && field.name.size)
        replace(&v, follow(v, &field.name));
    if (!is_null(v))
        replace(&v, convert(v, field.conversion));
    if (is_null(v))
        return NULL_VALUE;
    OWNED Value spec = memchr(field.spec.bytes, '{', field.spec.size)
                           ? expand(arguments, field.spec, nesting + 1)
                           : text_value(field.spec);
    return is_null(spec) ? NULL_VALUE : format_value(v, spec);
}

// `*rest` opens with a brace.
static bool add_braced(Buffer *out, Arguments *arguments, Text *rest, int nesting) {
    char brace = *consume(rest, 1).bytes;
    if (accept(rest, brace)) {
        buffer_add_char(out, brace);
        return true;
    }
    if (brace == '}' || rest->size == 0)
        return fail(&ValueError, "Single '%c' encountered in format string", brace);
    Field field;
    OWNED Value text = read_field(rest, &field) ? render(arguments, field, nesting) : NULL_VALUE;
    return !is_null(text) && buffer_add_view(out, text_of(text));
}

static Value expand(Arguments *arguments, Text template, int nesting) {
    if (nesting == FIELD_NESTING)
        return raise_error(&ValueError, "Max string recursion exceeded");
    Buffer out = {0};
    bool ok = true;
    while (ok && template.size) {
        ok = buffer_add_view(&out, consume_until(&template, "{}"));
        if (ok && template.size)
            ok = add_braced(&out, arguments, &template, nesting);
    }
    return text_finish(TEXT_STR, &out, ok);
}

Value str_format(const Value *args) {
    return expand(&(Arguments){as_tuple(args[1]), args[2]}, text_of(args[0]), 0);
}

Value str_format_map(const Value *args) {
    return expand(&(Arguments){.mapping = args[1]}, text_of(args[0]), 0);
}
