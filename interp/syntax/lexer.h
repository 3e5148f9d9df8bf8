// Source text to tokens.
//
// The whole text is split before parsing starts, so the parser may look as far ahead as it likes.
// In the result brackets balance, as do INDENT and DEDENT, and the last token is END.
#pragma once

#include "interp/syntax/source.h"

// clang-format off
#define KEYWORDS(X)                                                                            \
    X(FALSE, "False") X(NONE, "None") X(TRUE, "True") X(AND, "and") X(AS, "as")                \
    X(ASSERT, "assert") X(ASYNC, "async") X(AWAIT, "await") X(BREAK, "break")                  \
    X(CLASS, "class") X(CONTINUE, "continue") X(DEF, "def") X(DEL, "del") X(ELIF, "elif")      \
    X(ELSE, "else") X(EXCEPT, "except") X(FINALLY, "finally") X(FOR, "for") X(FROM, "from")    \
    X(GLOBAL, "global") X(IF, "if") X(IMPORT, "import") X(IN, "in") X(IS, "is")                \
    X(LAMBDA, "lambda") X(NONLOCAL, "nonlocal") X(NOT, "not") X(OR, "or") X(PASS, "pass")      \
    X(RAISE, "raise") X(RETURN, "return") X(TRY, "try") X(WHILE, "while") X(WITH, "with")      \
    X(YIELD, "yield")

// A symbol comes before any that is a prefix of it. Those from DOUBLE_STAR on are the binary
// operators, which "=" may follow to make an AUGMENTED token.
#define SYMBOLS(X)                                                                             \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]")          \
    X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(ELLIPSIS, "...") X(DOT, ".")        \
    X(WALRUS, ":=") X(COLON, ":") X(EQUAL, "==") X(ASSIGN, "=") X(NOT_EQUAL, "!=")             \
    X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(ARROW, "->") X(SEMICOLON, ";") X(TILDE, "~")  \
    X(DOUBLE_STAR, "**") X(STAR, "*") X(DOUBLE_SLASH, "//") X(SLASH, "/") X(PERCENT, "%")      \
    X(AT, "@") X(PLUS, "+") X(MINUS, "-") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>")             \
    X(AMPERSAND, "&") X(CARET, "^") X(BAR, "|") X(LESS, "<") X(GREATER, ">")

typedef enum {
    TOKEN_END, TOKEN_NEWLINE, TOKEN_INDENT, TOKEN_DEDENT,
    TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_AUGMENTED,
#define X(name, spelling) TOKEN_##name,
    KEYWORDS(X) SYMBOLS(X)
#undef X
    TOKEN_KIND_COUNT
} TokenKind;
// clang-format on

typedef struct {
    uint8_t kind;      // a TokenKind
    uint8_t augmented; // of an AUGMENTED token, the kind of its operator
    uint32_t length;
    const char *text; // in the source, so not terminated
    Span span;
} Token;

typedef VEC(Token) Tokens;

// NULL for the kinds that have no one spelling.
extern const char *const token_spellings[TOKEN_KIND_COUNT];

// Appends to `tokens`, which the caller frees even on failure. `bracketed` text, such as a field of
// an f-string, is read as if it stood in parentheses: its line breaks and indentation mean nothing.
bool tokenize(Cursor text, bool bracketed, Tokens *tokens, Diagnostic *diagnostic);

// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
int bracket_step(TokenKind kind);

// The value of a digit in any base up to 16, and otherwise 16.
int digit_value(unsigned char c);

// The base that `letter` selects after a leading zero, or else 10.
int base_of_prefix(unsigned char letter);
