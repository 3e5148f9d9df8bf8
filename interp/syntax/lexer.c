#include "interp/syntax/lexer.h"

#include <strings.h>
#include <utf8proc.h>

#include "interp/base/limits.h"

#define X(name, spelling) [TOKEN_##name] = (spelling),
const char *const token_spellings[TOKEN_KIND_COUNT] = {KEYWORDS(X) SYMBOLS(X)};
#undef X

enum { TAB_WIDTH = 8 };

// Indentation is measured twice, so that a file whose meaning depends on the tab width is refused.
typedef struct {
    size_t wide_tabs, narrow_tabs;
} Indent;

typedef struct {
    Cursor cursor, start; // `start` is where the current token began
    Tokens *tokens;
    Diagnostic *diagnostic;
    VEC(Indent) indents;
    VEC(Token) brackets; // those still open
} Lexer;

static unsigned char peek(const Lexer *lexer, size_t ahead) {
    return cursor_peek(&lexer->cursor, ahead);
}

static Span token_span(const Lexer *lexer) {
    return span_between(&lexer->start, &lexer->cursor);
}

#define fail(lexer, ...) syntax_error((lexer)->diagnostic, token_span(lexer), __VA_ARGS__)

static Token *add_token(Lexer *lexer, TokenKind kind) {
    vec_push(lexer->tokens, (Token){.kind = kind,
                                    .length = lexer->cursor.at - lexer->start.at,
                                    .text = lexer->start.at,
                                    .span = token_span(lexer)});
    return &vec_last(lexer->tokens);
}

// Adds a token that has no text of its own. At the end of the file it sits on the last line.
static void add_layout(Lexer *lexer, TokenKind kind) {
    Span span = cursor_span(&lexer->cursor);
    if (!peek(lexer, 0) && lexer->tokens->count > 0) {
        Span last = vec_last(lexer->tokens).span;
        span = (Span){last.end_line, last.end_column - 1, last.end_line, last.end_column};
    }
    vec_push(lexer->tokens, (Token){.kind = kind, .text = lexer->cursor.at, .span = span});
}

static bool comes_next(const Lexer *lexer, const char *text) {
    size_t i = 0;
    while (text[i] && peek(lexer, i) == (unsigned char)text[i])
        i++;
    return !text[i];
}

// Characters

int digit_value(unsigned char c) {
    if (c >= '0' && c <= '9')
        return c - '0';
    c |= 'a' - 'A';
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

static bool is_digit(unsigned char c) {
    return digit_value(c) < 10;
}

static bool is_word_byte(unsigned char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || is_digit(c) || c >= 0x80;
}

// Unicode's ID_Start and ID_Continue: some categories, and a few characters kept for stability.
static bool is_identifier_character(int32_t c, bool first) {
    switch (utf8proc_category(c)) {
    case UTF8PROC_CATEGORY_LU:
    case UTF8PROC_CATEGORY_LL:
    case UTF8PROC_CATEGORY_LT:
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL: return true;
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ND:
    case UTF8PROC_CATEGORY_PC: return !first;
    default:
        return c == 0x2118 || c == 0x212E ||
               (!first && (c == 0xB7 || c == 0x387 || c == 0x19DA || (c >= 0x1369 && c <= 0x1371)));
    }
}

// Returns the length in bytes of the character under the cursor.
static int decode(const Lexer *lexer, int32_t *code_point) {
    return utf8proc_iterate((const uint8_t *)lexer->cursor.at, lexer->cursor.end - lexer->cursor.at,
                            code_point);
}

static void refuse_character(Lexer *lexer) {
    int32_t c;
    int length = decode(lexer, &c);
    Span span = cursor_span(&lexer->cursor);
    // The separators and the control characters are the last of the categories.
    if (utf8proc_category(c) >= UTF8PROC_CATEGORY_ZS)
        syntax_error(lexer->diagnostic, span, "invalid non-printable character U+%04X", c);
    else if (c < 0x80)
        syntax_error(lexer->diagnostic, span, "invalid syntax");
    else
        syntax_error(lexer->diagnostic, span, "invalid character '%.*s' (U+%04X)", length,
                     lexer->cursor.at, c);
}

// Strings and words

// Only finds the end. The parser decodes what is inside.
static void read_string(Lexer *lexer) {
    bool single = peek(lexer, 0) == '\'';
    const char *triple = single ? "'''" : "\"\"\"";
    bool is_triple = comes_next(lexer, triple);
    const char *quote = is_triple ? triple : triple + 2;
    cursor_skip(&lexer->cursor, strlen(quote));
    while (!comes_next(lexer, quote)) {
        unsigned char c = peek(lexer, 0);
        if (!c || (c == '\n' && !is_triple)) {
            syntax_error(lexer->diagnostic, cursor_span(&lexer->start),
                         "unterminated %sstring literal (detected at line %u)",
                         is_triple ? "triple-quoted " : "",
                         lexer->cursor.line - (lexer->cursor.column == 0 && !c));
            return;
        }
        cursor_skip(&lexer->cursor, c == '\\' ? 2 : 1);
    }
    cursor_skip(&lexer->cursor, strlen(quote));
    add_token(lexer, TOKEN_STRING);
}

static bool is_string_prefix(const char *word, size_t length) {
    static const char *const prefixes[] = {"r", "u", "b", "f", "br", "rb", "fr", "rf"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strlen(prefixes[i]) == length && strncasecmp(word, prefixes[i], length) == 0)
            return true;
    return false;
}

static TokenKind kind_of_word(const char *word, size_t length) {
#define X(name, spelling)                                                      \
    if (length == sizeof(spelling) - 1 && memcmp(word, spelling, length) == 0) \
        return TOKEN_##name;
    KEYWORDS(X)
#undef X
    return TOKEN_NAME;
}

static void read_word(Lexer *lexer) {
    const char *word = lexer->start.at;
    while (is_word_byte(peek(lexer, 0))) {
        int32_t c = peek(lexer, 0);
        int length = c < 0x80 ? 1 : decode(lexer, &c);
        if (c >= 0x80 && !is_identifier_character(c, lexer->cursor.at == word)) {
            refuse_character(lexer);
            return;
        }
        cursor_skip(&lexer->cursor, length);
    }
    size_t length = lexer->cursor.at - word;
    if ((peek(lexer, 0) == '"' || peek(lexer, 0) == '\'') && is_string_prefix(word, length))
        read_string(lexer);
    else
        add_token(lexer, kind_of_word(word, length));
}

// Numbers

int base_of_prefix(unsigned char letter) {
    switch (letter | ('a' - 'A')) {
    case 'x': return 16;
    case 'o': return 8;
    case 'b': return 2;
    default: return 10;
    }
}

// Skips digits, each of which may have one underscore before it. Returns whether there were any.
static bool skip_digits(Lexer *lexer, int base) {
    const char *first = lexer->cursor.at;
    while (digit_value(peek(lexer, peek(lexer, 0) == '_')) < base)
        cursor_skip(&lexer->cursor, 1);
    return lexer->cursor.at > first;
}

// Returns whether there was a fraction or an exponent.
static bool skip_float_part(Lexer *lexer) {
    const char *first = lexer->cursor.at;
    if (cursor_accept(&lexer->cursor, '.') && is_digit(peek(lexer, 0)))
        skip_digits(lexer, 10);
    size_t sign = peek(lexer, 1) == '+' || peek(lexer, 1) == '-';
    if ((peek(lexer, 0) == 'e' || peek(lexer, 0) == 'E') && is_digit(peek(lexer, 1 + sign))) {
        cursor_skip(&lexer->cursor, 1 + sign);
        skip_digits(lexer, 10);
    }
    return lexer->cursor.at > first;
}

// A word may not touch a number, except for a few keywords, as in `1if x else 2`.
static bool number_ends_here(const Lexer *lexer) {
    size_t length = 0;
    while (is_word_byte(peek(lexer, length)))
        length++;
    TokenKind kind = kind_of_word(lexer->cursor.at, length);
    return length == 0 || kind == TOKEN_AND || kind == TOKEN_OR || kind == TOKEN_NOT ||
           kind == TOKEN_IF || kind == TOKEN_ELSE || kind == TOKEN_FOR || kind == TOKEN_IN ||
           kind == TOKEN_IS;
}

static void read_number(Lexer *lexer) {
    static const char *const base_names[] = {
        [2] = "binary", [8] = "octal", [10] = "decimal", [16] = "hexadecimal"};
    const char *text = lexer->start.at;
    int base = text[0] == '0' ? base_of_prefix(peek(lexer, 1)) : 10;
    cursor_skip(&lexer->cursor, base == 10 ? 0 : 2);
    bool has_digits = skip_digits(lexer, base);
    bool is_float = base == 10 && skip_float_part(lexer);
    if (base == 10 && (cursor_accept(&lexer->cursor, 'j') || cursor_accept(&lexer->cursor, 'J')))
        is_float = true;

    if (is_digit(peek(lexer, 0)))
        fail(lexer, "invalid digit '%c' in %s literal", peek(lexer, 0), base_names[base]);
    else if (!(has_digits || is_float) || !number_ends_here(lexer))
        fail(lexer, "invalid %s literal", base_names[base]);
    else if (base == 10 && !is_float && text[0] == '0' &&
             text + strspn(text, "0_") < lexer->cursor.at)
        fail(lexer, "leading zeros in decimal integer literals are not permitted; "
                    "use an 0o prefix for octal integers");
    add_token(lexer, TOKEN_NUMBER);
}

// Symbols

int bracket_step(TokenKind kind) {
    if (kind < TOKEN_OPEN_PAREN || kind > TOKEN_CLOSE_BRACE)
        return 0;
    return (kind - TOKEN_OPEN_PAREN) % 2 == 0 ? 1 : -1;
}

static void close_bracket(Lexer *lexer, const Token *closer) {
    if (lexer->brackets.count == 0) {
        fail(lexer, "unmatched '%c'", *closer->text);
        return;
    }
    Token opener = lexer->brackets.items[--lexer->brackets.count];
    if (opener.kind + 1 != closer->kind)
        fail(lexer, "closing parenthesis '%c' does not match opening parenthesis '%c' on line %u",
             *closer->text, *opener.text, opener.span.line);
}

static void read_symbol(Lexer *lexer) {
    TokenKind kind = TOKEN_OPEN_PAREN;
    while (kind < TOKEN_KIND_COUNT && !comes_next(lexer, token_spellings[kind]))
        kind++;
    if (kind == TOKEN_KIND_COUNT) {
        refuse_character(lexer);
        return;
    }
    cursor_skip(&lexer->cursor, strlen(token_spellings[kind]));
    if (kind >= TOKEN_DOUBLE_STAR && cursor_accept(&lexer->cursor, '=')) {
        add_token(lexer, TOKEN_AUGMENTED)->augmented = kind;
        return;
    }
    const Token *token = add_token(lexer, kind);
    if (bracket_step(kind) < 0)
        close_bracket(lexer, token);
    else if (bracket_step(kind) > 0)
        vec_push(&lexer->brackets, *token);
    if (lexer->brackets.count > LIMIT_SYNTAX_DEPTH)
        fail(lexer, "too many nested parentheses (the limit is %d)", LIMIT_SYNTAX_DEPTH);
}

// Lines

static Indent measure_indent(Lexer *lexer) {
    for (Indent indent = {0};;) {
        if (cursor_accept(&lexer->cursor, ' '))
            indent = (Indent){indent.wide_tabs + 1, indent.narrow_tabs + 1};
        else if (cursor_accept(&lexer->cursor, '\t'))
            indent =
                (Indent){(indent.wide_tabs / TAB_WIDTH + 1) * TAB_WIDTH, indent.narrow_tabs + 1};
        else if (cursor_accept(&lexer->cursor, '\f'))
            indent = (Indent){0};
        else
            return indent;
    }
}

static void change_indent(Lexer *lexer, Indent indent) {
    Indent outer = vec_last(&lexer->indents);
    bool consistent = indent.narrow_tabs > outer.narrow_tabs;
    if (indent.wide_tabs > outer.wide_tabs) {
        vec_push(&lexer->indents, indent);
        add_layout(lexer, TOKEN_INDENT);
    } else {
        for (; indent.wide_tabs < vec_last(&lexer->indents).wide_tabs; lexer->indents.count--)
            add_layout(lexer, TOKEN_DEDENT);
        outer = vec_last(&lexer->indents);
        if (indent.wide_tabs != outer.wide_tabs)
            diagnose(lexer->diagnostic, DIAGNOSTIC_INDENTATION, cursor_span(&lexer->cursor),
                     "unindent does not match any outer indentation level");
        consistent = indent.narrow_tabs == outer.narrow_tabs;
    }
    if (!consistent)
        diagnose(lexer->diagnostic, DIAGNOSTIC_TAB, cursor_span(&lexer->cursor),
                 "inconsistent use of tabs and spaces in indentation");
}

// Skips blanks, a comment and escaped line breaks, and where `bracketed`, any line break.
static void skip_space(Lexer *lexer, bool bracketed) {
    for (;;) {
        unsigned char c = peek(lexer, 0);
        if (c == ' ' || c == '\t' || c == '\f' || (c == '\n' && bracketed)) {
            cursor_skip(&lexer->cursor, 1);
        } else if (c == '#') {
            while (peek(lexer, 0) && peek(lexer, 0) != '\n')
                cursor_skip(&lexer->cursor, 1);
        } else if (c == '\\' && peek(lexer, 1) == '\n' && peek(lexer, 2)) {
            cursor_skip(&lexer->cursor, 2);
        } else {
            return;
        }
    }
}

// Reads tokens up to the line break that ends a statement, or to the end of the text.
static void read_tokens(Lexer *lexer, bool bracketed) {
    while (!diagnosed(lexer->diagnostic)) {
        skip_space(lexer, bracketed || lexer->brackets.count > 0);
        lexer->start = lexer->cursor;
        unsigned char c = peek(lexer, 0);
        if (!c || c == '\n')
            return;
        if (is_digit(c) || (c == '.' && is_digit(peek(lexer, 1))))
            read_number(lexer);
        else if (is_word_byte(c))
            read_word(lexer);
        else if (c == '"' || c == '\'')
            read_string(lexer);
        else if (c != '\\')
            read_symbol(lexer);
        else if (peek(lexer, 1) == '\n')
            fail(lexer, "unexpected EOF while parsing");
        else
            fail(lexer, "unexpected character after line continuation character");
    }
}

static void read_lines(Lexer *lexer) {
    vec_push(&lexer->indents, (Indent){0});
    while (peek(lexer, 0) && !diagnosed(lexer->diagnostic)) {
        Indent indent = measure_indent(lexer);
        skip_space(lexer, false);
        if (cursor_accept(&lexer->cursor, '\n'))
            continue;
        change_indent(lexer, indent);
        read_tokens(lexer, false);
        add_layout(lexer, TOKEN_NEWLINE);
        cursor_skip(&lexer->cursor, 1);
    }
    change_indent(lexer, (Indent){0});
}

bool tokenize(Cursor text, bool bracketed, Tokens *tokens, Diagnostic *diagnostic) {
    Lexer lexer = {.cursor = text, .tokens = tokens, .diagnostic = diagnostic};
    if (bracketed)
        read_tokens(&lexer, true);
    else
        read_lines(&lexer);
    if (lexer.brackets.count > 0)
        syntax_error(diagnostic, vec_last(&lexer.brackets).span, "'%c' was never closed",
                     *vec_last(&lexer.brackets).text);
    add_layout(&lexer, TOKEN_END);
    vec_free(&lexer.indents);
    vec_free(&lexer.brackets);
    return !diagnosed(diagnostic);
}
