// The values of number and string tokens. The lexer has checked the form of a number, but of a
// string it has only found the end: escapes and the fields of f-strings are read here.
#include <errno.h>

#include "interp/base/buffer.h"
#include "interp/syntax/parser.h"

enum { LAST_CODE_POINT = 0x10FFFF, DEEPEST_FORMAT_SPEC = 1 };

Node *parse_number(Parser *parser) {
    const Token *token = advance(parser);
    int base = token->length > 2 && token->text[0] == '0' ? base_of_prefix(token->text[1]) : 10;
    char *digits = arena_alloc(parser->arena, token->length + 1);
    size_t size = 0;
    for (size_t i = base == 10 ? 0 : 2; i < token->length; i++)
        if (token->text[i] != '_')
            digits[size++] = token->text[i];

    if (base == 10 && strpbrk(digits, ".eEjJ")) {
        ConstantKind kind = strpbrk(digits, "jJ") ? CONSTANT_IMAGINARY : CONSTANT_FLOAT;
        return new_constant(parser, token->span, (Constant){kind, .real = strtod(digits, NULL)});
    }
    errno = 0;
    Constant constant = {CONSTANT_INT, .integer = strtoll(digits, NULL, base)};
    if (errno == ERANGE)
        constant = (Constant){CONSTANT_BIG_INT, .text = {digits, size, base}};
    return new_constant(parser, token->span, constant);
}

// Adjacent string tokens, which make one value.
typedef struct {
    Parser *parser;
    Cursor cursor; // over the inside of the current token
    bool is_raw, is_bytes, is_formatted;
    Buffer text;    // read since the last field
    NodeList parts; // of an f-string, or of the format spec being read
} StringReader;

static unsigned char peek(const StringReader *reader, size_t ahead) {
    return diagnosed(reader->parser->diagnostic) ? '\0' : cursor_peek(&reader->cursor, ahead);
}

#define fail_here(reader, ...) \
    fail_at((reader)->parser, cursor_span(&(reader)->cursor), __VA_ARGS__)

static void open_token(StringReader *reader, const Token *token) {
    Cursor cursor = {token->text, token->text + token->length, token->span.line,
                     token->span.column};
    size_t prefix = strcspn(token->text, "'\"");
    reader->is_raw = strcspn(token->text, "rR'\"") < prefix;
    reader->is_bytes = strcspn(token->text, "bB'\"") < prefix;
    reader->is_formatted = strcspn(token->text, "fF'\"") < prefix;
    bool is_triple = token->length > prefix + 2 && token->text[prefix] == token->text[prefix + 1];
    size_t quotes = is_triple ? 3 : 1;
    cursor_skip(&cursor, prefix + quotes);
    cursor.end -= quotes;
    reader->cursor = cursor;
}

static Node *take_text(StringReader *reader, Span span) {
    Constant constant = {reader->is_bytes ? CONSTANT_BYTES : CONSTANT_STR,
                         .text.size = reader->text.count};
    constant.text.bytes = arena_text(reader->parser->arena, reader->text.items, reader->text.count);
    reader->text.count = 0;
    return new_constant(reader->parser, span, constant);
}

static void end_text_part(StringReader *reader) {
    if (reader->text.count > 0)
        append(&reader->parts, take_text(reader, reader->parser->previous));
}

// Escapes

// Reads a character given by `least` to `most` digits.
static void read_numeric_escape(StringReader *reader, int base, int least, int most) {
    uint32_t value = 0;
    int count = 0;
    for (; count < most && digit_value(peek(reader, 0)) < base; count++) {
        value = value * base + digit_value(peek(reader, 0));
        cursor_skip(&reader->cursor, 1);
    }
    if (count < least)
        fail_here(reader, "truncated escape: expected %d hexadecimal digits", least);
    else if (value > LAST_CODE_POINT)
        fail_here(reader, "illegal Unicode character in escape");
    else if (reader->is_bytes)
        buffer_add_char(&reader->text, (char)value);
    else
        buffer_add_code_point(&reader->text, value);
}

// Sotto has no table of names, so the character is a part that is looked up when it is evaluated.
static void read_named_escape(StringReader *reader) {
    Cursor *cursor = &reader->cursor, start = *cursor;
    const char *end = memchr(cursor->at, '}', cursor->end - cursor->at);
    if (peek(reader, 1) != '{' || !end || end == cursor->at + 2) {
        fail_here(reader, "malformed \\N character escape");
        return;
    }
    end_text_part(reader);
    Node *character = new_node(reader->parser, NODE_CHARACTER, reader->parser->previous);
    character->name = arena_text(reader->parser->arena, start.at + 2, end - start.at - 2);
    cursor_skip(cursor, end + 1 - start.at);
    character->span = span_between(&start, cursor);
    append(&reader->parts, character);
}

// Reads what follows a backslash. An unknown escape keeps its backslash.
static void read_escape(StringReader *reader) {
    static const char letters[] = "\\'\"abfnrtv", meanings[] = "\\'\"\a\b\f\n\r\t\v";
    Cursor *cursor = &reader->cursor;
    unsigned char c = peek(reader, 0);
    const char *letter = c ? strchr(letters, c) : NULL;
    if (letter) {
        buffer_add_char(&reader->text, meanings[letter - letters]);
        cursor_skip(cursor, 1);
    } else if (digit_value(c) < 8) {
        read_numeric_escape(reader, 8, 1, 3);
    } else if (c == 'x' || (!reader->is_bytes && (c == 'u' || c == 'U'))) {
        int digits = c == 'x' ? 2 : c == 'u' ? 4 : 8;
        cursor_skip(cursor, 1);
        read_numeric_escape(reader, 16, digits, digits);
    } else if (c == 'N' && !reader->is_bytes) {
        read_named_escape(reader);
    } else if (!cursor_accept(cursor, '\n')) {
        buffer_add_char(&reader->text, '\\');
    }
}

// Fields

static void read_body(StringReader *reader, int spec_depth);

// Moves to the "!", ":", "=" or "}" that ends a field's expression.
static void skip_field_expression(StringReader *reader) {
    const char *quote = NULL; // the opening of the string that the cursor is in
    size_t quote_length = 0;
    for (int depth = 0; peek(reader, 0);) {
        unsigned char c = peek(reader, 0);
        size_t run = peek(reader, 1) == c && peek(reader, 2) == c ? 3 : 1;
        size_t step = 1;
        if (c == '\\') {
            fail_here(reader, "f-string expression part cannot include a backslash");
        } else if (quote) {
            if (c == (unsigned char)*quote && run >= quote_length) {
                step = quote_length;
                quote = NULL;
            }
        } else if (c == '\'' || c == '"') {
            quote = reader->cursor.at;
            step = quote_length = run;
        } else if (c == '#') {
            fail_here(reader, "f-string expression part cannot include '#'");
        } else if (strchr("!=<>", c) && peek(reader, 1) == '=') {
            step = 2;
        } else if (depth <= 0 && strchr("!:=}", c)) {
            return;
        } else {
            depth += (strchr("([{", c) != NULL) - (strchr(")]}", c) != NULL);
        }
        cursor_skip(&reader->cursor, step);
    }
    if (quote)
        fail_here(reader, "f-string: unterminated string");
}

static Node *parse_field_expression(Parser *parser) {
    if (at(parser, TOKEN_END))
        fail(parser, "f-string: empty expression not allowed");
    return parse_group(parser);
}

static Node *read_format_spec(StringReader *reader, int spec_depth) {
    NodeList outer_parts = reader->parts;
    reader->parts = (NodeList){0};
    read_body(reader, spec_depth);
    end_text_part(reader);
    Node *spec = new_node(reader->parser, NODE_FSTRING, reader->parser->previous);
    spec->items = reader->parts.first;
    reader->parts = outer_parts;
    return spec;
}

// field = "{" expression "="? ("!" conversion)? (":" spec)? "}"
static void read_field(StringReader *reader, int spec_depth) {
    Cursor *cursor = &reader->cursor;
    Cursor start = *cursor;
    if (spec_depth > DEEPEST_FORMAT_SPEC)
        fail_here(reader, "f-string: expressions nested too deeply");
    cursor_skip(cursor, 1);
    Cursor expression = *cursor;
    skip_field_expression(reader);
    expression.end = cursor->at;
    if (!peek(reader, 0))
        fail_here(reader, "f-string: expecting '}'");
    Node *field = new_node(reader->parser, NODE_FIELD, reader->parser->previous);
    field->value = parse_text(reader->parser, expression, true, parse_field_expression);

    if (cursor_accept(cursor, '=')) {
        cursor_skip(cursor, strspn(cursor->at, " \t\n\f\v"));
        buffer_add(&reader->text, expression.at, cursor->at - expression.at);
        field->conversion = peek(reader, 0) == ':' ? '\0' : 'r';
    }
    end_text_part(reader);
    if (cursor_accept(cursor, '!')) {
        field->conversion = peek(reader, 0);
        if (!field->conversion || !strchr("sra", field->conversion))
            fail_here(reader, "f-string: invalid conversion character: expected 's', 'r', or 'a'");
        cursor_skip(cursor, 1);
    }
    if (cursor_accept(cursor, ':'))
        field->operand = read_format_spec(reader, spec_depth + 1);
    if (!cursor_accept(cursor, '}'))
        fail_here(reader, "f-string: expecting '}'");
    field->span = span_between(&start, cursor);
    append(&reader->parts, field);
}

// Reads to the end of the token, or in a format spec, to the brace that closes it.
static void read_body(StringReader *reader, int spec_depth) {
    for (unsigned char c; (c = peek(reader, 0));) {
        bool is_brace = reader->is_formatted && (c == '{' || c == '}');
        if (is_brace && spec_depth == 0 && peek(reader, 1) == c) {
            buffer_add_char(&reader->text, c);
            cursor_skip(&reader->cursor, 2);
        } else if (is_brace && c == '{') {
            read_field(reader, spec_depth);
        } else if (is_brace) {
            if (spec_depth == 0)
                fail_here(reader, "f-string: single '}' is not allowed");
            return;
        } else if (reader->is_bytes && c >= 0x80) {
            fail_here(reader, "bytes can only contain ASCII literal characters");
        } else {
            cursor_skip(&reader->cursor, 1);
            if (c == '\\' && !reader->is_raw)
                read_escape(reader);
            else
                buffer_add_char(&reader->text, c);
        }
    }
}

Node *parse_strings(Parser *parser) {
    Span start = parser->token->span;
    StringReader reader = {.parser = parser};
    bool any_formatted = false;
    for (bool is_first = true; at(parser, TOKEN_STRING); is_first = false) {
        bool was_bytes = reader.is_bytes;
        open_token(&reader, advance(parser));
        if (!is_first && reader.is_bytes != was_bytes)
            fail_at(parser, parser->previous, "cannot mix bytes and nonbytes literals");
        read_body(&reader, 0);
        any_formatted |= reader.is_formatted || reader.parts.first;
    }
    Node *node = any_formatted ? new_node(parser, NODE_FSTRING, start) : take_text(&reader, start);
    end_text_part(&reader);
    node->items = reader.parts.first;
    vec_free(&reader.text);
    return node;
}
