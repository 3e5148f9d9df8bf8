// Reading numbers from text. Python's grammar is checked here; GMP and libc convert.
#include <ctype.h>
#include <math.h>
#include <utf8proc.h>

#include "interp/object/bytes.h"
#include "interp/object/numbers/numbers.h"

int int_max_str_digits = 4300;

bool check_decimal_digits(size_t count) {
    if (count <= INT_DIGITS_ALWAYS_ALLOWED)
        return true;
    if (trace_breaks(BREAK_NATIVE_CALL, "sys.get_int_max_str_digits"))
        return false;
    return !int_max_str_digits || count <= (size_t)int_max_str_digits ||
           fail(&ValueError,
                "Exceeds the limit (%d digits) for integer string conversion; use "
                "sys.set_int_max_str_digits() to increase the limit",
                int_max_str_digits);
}

static bool is_decimal(int32_t code_point) {
    return utf8proc_category(code_point) == UTF8PROC_CATEGORY_ND;
}

// The ASCII for a space or a digit of any script, or else a character that no number has.
static char ascii_equivalent(int32_t code_point) {
    const utf8proc_property_t *property = utf8proc_get_property(code_point);
    if (property->category == UTF8PROC_CATEGORY_ZS ||
        property->bidi_class == UTF8PROC_BIDI_CLASS_WS ||
        property->bidi_class == UTF8PROC_BIDI_CLASS_B)
        return ' ';
    // Unicode lays decimal digits out in runs of ten, from zero.
    int run = 0;
    while (is_decimal(code_point - run))
        run++;
    return run ? (char)('0' + (run - 1) % 10) : '?';
}

// The text in lower-case ASCII, with no space around it. The caller frees it.
static char *normalize(Value text) {
    bool is_unicode = is_str(text);
    size_t size = is_unicode ? as_str(text)->size : 0;
    const char *bytes = is_unicode ? str_text(text) : bytes_contents(text, &size);
    Buffer ascii = {0};
    for (size_t i = 0; i < size;) {
        int32_t code_point = (unsigned char)bytes[i];
        ssize_t width = 1;
        char c = code_point && code_point < 0x80 ? (char)tolower(code_point) : '?';
        if (is_unicode && code_point >= 0x80) {
            width = utf8proc_iterate((const uint8_t *)bytes + i, (ssize_t)(size - i), &code_point);
            c = width > 0 ? ascii_equivalent(code_point) : '?';
        }
        if (ascii.count || !isspace(c))
            buffer_add_char(&ascii, c);
        i += width > 0 ? width : 1;
    }
    while (ascii.count && isspace(vec_last(&ascii)))
        ascii.count--;
    return buffer_take(&ascii);
}

// Copies the parts of a number that a converter needs, as they are recognised.
typedef struct {
    char *text;
    const char *next;
    Buffer accepted;
} Scanner;

static void scanner_free(Scanner *scanner) {
    free(scanner->text);
    vec_free(&scanner->accepted);
}

static bool accept(Scanner *scanner, char c) {
    if (*scanner->next != c)
        return false;
    buffer_add_char(&scanner->accepted, *scanner->next++);
    return true;
}

static void accept_sign(Scanner *scanner) {
    if (!accept(scanner, '-') && *scanner->next == '+')
        scanner->next++;
}

static Scanner scanner_past_sign(Value text) {
    Scanner scanner = {normalize(text)};
    scanner.next = scanner.text;
    accept_sign(&scanner);
    return scanner;
}

#define SCANNER __attribute__((cleanup(scanner_free))) Scanner

static bool is_digit_in(char c, int base) {
    return isdigit(c) ? c - '0' < base : islower(c) && c - 'a' + 10 < base;
}

// Returns how many there were. One underscore may stand between two digits.
static size_t accept_digits(Scanner *scanner, int base) {
    size_t count = 0;
    for (; is_digit_in(*scanner->next, base); count++) {
        accept(scanner, *scanner->next);
        if (scanner->next[0] == '_' && is_digit_in(scanner->next[1], base))
            scanner->next++;
    }
    return count;
}

// Returns the base that a prefix names, or 0.
static int base_of_prefix(const char *text) {
    if (text[0] != '0')
        return 0;
    return text[1] == 'x' ? 16 : text[1] == 'o' ? 8 : text[1] == 'b' ? 2 : 0;
}

static Value refuse(const char *problem, Value text) {
    OWNED Value shown = to_repr(text);
    return is_null(shown) ? NULL_VALUE
                          : raise_error(&ValueError, "%s: %s", problem, str_text(shown));
}

Value int_parse(Value text, int base) {
    SCANNER scanner = scanner_past_sign(text);
    int named = base_of_prefix(scanner.next);
    int radix = base ? base : named ? named : 10;
    if (named == radix)
        scanner.next += scanner.next[2] == '_' ? 3 : 2;
    // As in a literal, only zero itself may start with a zero.
    bool only_zeroes = !base && !named && *scanner.next == '0';
    size_t count = accept_digits(&scanner, only_zeroes ? 1 : radix);
    if (!count || *scanner.next) {
        OWNED Value problem = str_printf("invalid literal for int() with base %d", base);
        return refuse(str_text(problem), text);
    }
    if ((radix & (radix - 1)) && !check_decimal_digits(count))
        return NULL_VALUE;
    return int_from_digits(buffer_text(&scanner.accepted), radix);
}

static bool is_named_float(const char *text) {
    return !strcmp(text, "inf") || !strcmp(text, "infinity") || !strcmp(text, "nan");
}

// Whether what comes next is digits with an optional point and exponent.
static bool accept_float(Scanner *scanner, int base, char exponent_mark) {
    size_t count = accept_digits(scanner, base);
    if (accept(scanner, '.'))
        count += accept_digits(scanner, base);
    if (count && accept(scanner, exponent_mark)) {
        accept_sign(scanner);
        count = accept_digits(scanner, 10);
    }
    return count;
}

Value float_parse(Value text) {
    SCANNER scanner = scanner_past_sign(text);
    if (is_named_float(scanner.next))
        return float_of(strtod(scanner.text, NULL));
    if (!accept_float(&scanner, 10, 'e') || *scanner.next)
        return refuse("could not convert string to float", text);
    return float_of(strtod(buffer_text(&scanner.accepted), NULL));
}

Value float_parse_hex(Value text) {
    bool is_ascii = as_str(text)->length == as_str(text)->size;
    SCANNER scanner = scanner_past_sign(text);
    if (is_ascii && is_named_float(scanner.next))
        return float_of(strtod(scanner.text, NULL));
    if (base_of_prefix(scanner.next) == 16)
        scanner.next += 2;
    buffer_add_text(&scanner.accepted, "0x");
    if (!is_ascii || strchr(scanner.text, '_') || !accept_float(&scanner, 16, 'p') || *scanner.next)
        return raise_error(&ValueError, "invalid hexadecimal floating-point string");
    double f = strtod(buffer_text(&scanner.accepted), NULL);
    if (isinf(f))
        return raise_error(&OverflowError, "hexadecimal value too large to represent as a float");
    return float_of(f);
}

// Reads a signed float. Before a `j`, the digits of 1 may be left out.
static bool read_part(Scanner *scanner, double *part) {
    scanner->accepted.count = 0;
    accept_sign(scanner);
    if (*scanner->next == 'j') {
        buffer_add_char(&scanner->accepted, '1');
    } else if (isalpha(*scanner->next)) {
        while (isalpha(*scanner->next) && *scanner->next != 'j')
            accept(scanner, *scanner->next);
        const char *name = buffer_text(&scanner->accepted);
        if (!is_named_float(name + (*name == '-')))
            return false;
    } else if (!accept_float(scanner, 10, 'e')) {
        return false;
    }
    *part = strtod(buffer_text(&scanner->accepted), NULL);
    return true;
}

// complex = part "j"? | part signed_part "j"
static bool read_complex(Scanner *scanner, Complex *z) {
    *z = (Complex){0};
    if (!read_part(scanner, &z->real))
        return false;
    if (*scanner->next == '+' || *scanner->next == '-')
        return read_part(scanner, &z->imag) && accept(scanner, 'j');
    if (accept(scanner, 'j'))
        *z = (Complex){0, z->real};
    return true;
}

static void skip_space(Scanner *scanner) {
    while (isspace(*scanner->next))
        scanner->next++;
}

bool complex_parse(Value text, Complex *out) {
    SCANNER scanner = {normalize(text)};
    scanner.next = scanner.text;
    bool is_parenthesized = accept(&scanner, '(');
    skip_space(&scanner);
    bool is_number = read_complex(&scanner, out);
    skip_space(&scanner);
    return (is_number && strcmp(scanner.next, is_parenthesized ? ")" : "") == 0) ||
           fail(&ValueError, "complex() arg is a malformed string");
}
