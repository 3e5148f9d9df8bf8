// Classes of characters, and case. In bytes, only ASCII has either.
#include <ctype.h>
#include <utf8proc.h>

#include "interp/object/text/text.h"

#define CATEGORY(name) (1U << UTF8PROC_CATEGORY_##name)
#define LETTERS (CATEGORY(LU) | CATEGORY(LL) | CATEGORY(LT) | CATEGORY(LM) | CATEGORY(LO))
#define NUMBERS (CATEGORY(ND) | CATEGORY(NL) | CATEGORY(NO))

enum {
    CAPITAL_I_WITH_DOT = 0x130,
    COMBINING_DOT = 0x307,
    COMBINING_IOTA = 0x345,
    CAPITAL_SIGMA = 0x3A3,
    SMALL_IOTA = 0x3B9,
    FINAL_SIGMA = 0x3C2,
    CAPITAL_SHARP_S = 0x1E9E,
    LONGEST_FOLDING = 3,
};

static bool in_categories(int32_t c, unsigned categories) {
    return categories >> utf8proc_category(c) & 1;
}

static bool is_among(int32_t c, const char *characters) {
    Text text = {characters, strlen(characters), TEXT_STR, .wide = true};
    for (size_t offset = 0; offset < text.size;)
        if (text_next(text, &offset) == c)
            return true;
    return false;
}

static bool has_properties(TextKind kind, int32_t c) {
    return kind == TEXT_STR || c <= MAX_ASCII;
}

bool is_space_character(TextKind kind, int32_t c) {
    if (c == ' ' || (c >= '\t' && c <= '\r'))
        return true;
    if (kind != TEXT_STR)
        return false;
    if (c <= MAX_ASCII)
        return c >= 0x1C && c <= 0x1F;
    return c == 0x85 || in_categories(c, CATEGORY(ZS) | CATEGORY(ZL) | CATEGORY(ZP));
}

bool is_printable_character(int32_t c) {
    if (c <= MAX_ASCII)
        return c >= ' ' && c <= '~';
    return !in_categories(c, CATEGORY(CC) | CATEGORY(CF) | CATEGORY(CS) | CATEGORY(CO) |
                                 CATEGORY(CN) | CATEGORY(ZS) | CATEGORY(ZL) | CATEGORY(ZP));
}

static bool is_letter(int32_t c) {
    return c <= MAX_ASCII ? isalpha(c) : in_categories(c, LETTERS);
}

static bool is_alphanumeric(int32_t c) {
    return c <= MAX_ASCII ? isalnum(c) : in_categories(c, LETTERS | NUMBERS);
}

static bool is_decimal(int32_t c) {
    return c <= MAX_ASCII ? isdigit(c) : in_categories(c, CATEGORY(ND));
}

// utf8proc has no numeric types, so the digits that are not decimal (raised, circled and so on) and
// the ideographs that are numerals are listed here.
static bool is_digit(int32_t c) {
    static const int32_t ranges[][2] = {
        {0xB2, 0xB3},       {0xB9, 0xB9},       {0x1369, 0x1371},   {0x19DA, 0x19DA},
        {0x2070, 0x2070},   {0x2074, 0x2079},   {0x2080, 0x2089},   {0x2460, 0x2468},
        {0x2474, 0x247C},   {0x2488, 0x2490},   {0x24EA, 0x24EA},   {0x24F5, 0x24FD},
        {0x24FF, 0x24FF},   {0x2776, 0x277E},   {0x2780, 0x2788},   {0x278A, 0x2792},
        {0x10A40, 0x10A43}, {0x10E60, 0x10E68}, {0x11052, 0x1105A}, {0x1F100, 0x1F10A},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && ranges[i][0] <= c; i++)
        if (c <= ranges[i][1])
            return true;
    return is_decimal(c);
}

static bool is_numeric(int32_t c) {
    static const char numerals[] =
        "㐅㒃㠪㭍一七万三九二五亖亿什仟仨伍佰億兆兩八六十千卄卅卌叁参參叄四壱壹幺廾廿弌弍弎弐"
        "拾捌柒漆玖百肆萬貮貳贰阡陆陌陸零𠀁𠁤𠃢𠄡𠤪𠦃𠦌𠦜𠫪𠫽𠬙𢎐𢦘𣬛𦉭"
        "\uF96B\uF973\uF978\uF9B2\uF9D1\uF9D3\uF9FD\U0002F890";
    return in_categories(c, NUMBERS) || (in_categories(c, CATEGORY(LO)) && is_among(c, numerals));
}

// Unicode's rule for identifiers goes by category, but for a few characters either way.
static bool is_identifier_letter(int32_t c) {
    static const char barred[] = "\u037A\u2E2F\uFC5E\uFC5F\uFC60\uFC61\uFC62\uFC63\uFDFA\uFDFB"
                                 "\uFE70\uFE72\uFE74\uFE76\uFE78\uFE7A\uFE7C\uFE7E";
    if (c <= MAX_ASCII)
        return c == '_' || is_letter(c);
    return in_categories(c, LETTERS | CATEGORY(NL)) ? !is_among(c, barred)
                                                    : is_among(c, "\u1885\u1886℘℮");
}

static bool starts_identifier(int32_t c) {
    return is_identifier_letter(c) && !is_among(c, "\u0E33\u0EB3\uFF9E\uFF9F");
}

static bool continues_identifier(int32_t c) {
    return in_categories(c, CATEGORY(MN) | CATEGORY(MC) | CATEGORY(ND) | CATEGORY(PC)) ||
           is_identifier_letter(c) || is_among(c, "\u00B7\u0387፩፪፫፬፭፮፯፰፱᧚");
}

static bool is_ascii(int32_t c) {
    return c <= MAX_ASCII;
}

static bool all_are(Text text, bool (*test)(int32_t c)) {
    for (size_t offset = 0; offset < text.size;) {
        int32_t c = text_next(text, &offset);
        if (!has_properties(text.kind, c) || !test(c))
            return false;
    }
    return true;
}

static Value consists_of(Value self, bool (*test)(int32_t c)) {
    Text text = text_of(self);
    return bool_of(text.size && all_are(text, test));
}

Value text_isalnum(const Value *args) {
    return consists_of(args[0], is_alphanumeric);
}

Value text_isalpha(const Value *args) {
    return consists_of(args[0], is_letter);
}

Value text_isdigit(const Value *args) {
    return consists_of(args[0], is_digit);
}

Value str_isdecimal(const Value *args) {
    return consists_of(args[0], is_decimal);
}

Value str_isnumeric(const Value *args) {
    return consists_of(args[0], is_numeric);
}

Value text_isascii(const Value *args) {
    return bool_of(all_are(text_of(args[0]), is_ascii));
}

Value str_isprintable(const Value *args) {
    return bool_of(all_are(text_of(args[0]), is_printable_character));
}

Value str_isidentifier(const Value *args) {
    Text text = text_of(args[0]);
    return bool_of(text.size && starts_identifier(text_next(text, &(size_t){0})) &&
                   all_are(text, continues_identifier));
}

Value text_isspace(const Value *args) {
    Text text = text_of(args[0]);
    for (size_t offset = 0; offset < text.size;)
        if (!is_space_character(text.kind, text_next(text, &offset)))
            return bool_of(false);
    return bool_of(text.size);
}

// Case.

typedef enum { UNCASED, LOWER, UPPER, TITLE, FOLDED } Case;

static Case case_of(TextKind kind, int32_t c) {
    if (!has_properties(kind, c))
        return UNCASED;
    if (c <= MAX_ASCII)
        return islower(c) ? LOWER : isupper(c) ? UPPER : UNCASED;
    if (in_categories(c, CATEGORY(LT)))
        return TITLE;
    return utf8proc_islower(c) ? LOWER : utf8proc_isupper(c) ? UPPER : UNCASED;
}

// Whether there is a cased character, and each has the case wanted. A title wants a capital at the
// start of each word, and only there.
static Value is_in_case(Value self, Case wanted) {
    Text text = text_of(self);
    bool any = false, in_word = false;
    for (size_t offset = 0; offset < text.size;) {
        Case found = case_of(text.kind, text_next(text, &offset));
        if (found != UNCASED && (wanted == TITLE ? (found == LOWER) != in_word : found != wanted))
            return bool_of(false);
        in_word = found != UNCASED;
        any |= in_word;
    }
    return bool_of(any);
}

Value text_islower(const Value *args) {
    return is_in_case(args[0], LOWER);
}

Value text_isupper(const Value *args) {
    return is_in_case(args[0], UPPER);
}

Value text_istitle(const Value *args) {
    return is_in_case(args[0], TITLE);
}

// Whether the nearest character on one side of `offset` is cased, not counting marks and the
// punctuation that can stand inside a word.
static bool touches_cased(Text text, size_t offset, bool forward) {
    unsigned marks = CATEGORY(MN) | CATEGORY(ME) | CATEGORY(CF) | CATEGORY(LM) | CATEGORY(SK);
    while (forward ? offset < text.size : offset > 0) {
        int32_t c = forward ? text_next(text, &offset) : text_previous(text, &offset);
        if (!in_categories(c, marks) && !is_among(c, "'.:\u00B7\u0387\u2018\u2019\u2024\u2027"))
            return case_of(TEXT_STR, c) != UNCASED;
    }
    return false;
}

// utf8proc maps one character to one, except when it folds. But a letter whose capital is several
// letters, such as "ß" or "ﬁ", also folds to several, so its capitals follow from those.
static void add_from_folding(Buffer *out, int32_t c, Case wanted) {
    int32_t parts[LONGEST_FOLDING];
    ptrdiff_t count = utf8proc_decompose_char(c, parts, LONGEST_FOLDING, UTF8PROC_CASEFOLD, NULL);
    int32_t single = wanted == UPPER ? utf8proc_toupper(c) : utf8proc_totitle(c);
    if (wanted != FOLDED && (count == 1 || c == CAPITAL_I_WITH_DOT || c == CAPITAL_SHARP_S ||
                             (wanted == TITLE && case_of(TEXT_STR, single) == TITLE))) {
        buffer_add_code_point(out, single);
        return;
    }
    bool in_word = false;
    for (ptrdiff_t i = 0; i < count; i++) {
        int32_t part = parts[i];
        if (wanted == UPPER || (wanted == TITLE && !in_word))
            part = utf8proc_toupper(part);
        else if (wanted == TITLE && part == SMALL_IOTA)
            part = COMBINING_IOTA;
        buffer_add_code_point(out, part);
        in_word |= case_of(TEXT_STR, part) != UNCASED;
    }
}

// Adds the character `c`, which lies between two offsets of `text`, in another case.
static void add_in_case(Buffer *out, Text text, size_t start, size_t end, int32_t c, Case wanted) {
    if (c <= MAX_ASCII) {
        bool capital = wanted == UPPER || wanted == TITLE;
        buffer_add_char(out, (char)(capital ? utf8proc_toupper(c) : utf8proc_tolower(c)));
    } else if (text.kind != TEXT_STR || wanted == UNCASED) {
        buffer_add_character(out, text.kind, c);
    } else if (wanted != LOWER) {
        add_from_folding(out, c, wanted);
    } else if (c == CAPITAL_SIGMA && touches_cased(text, start, false) &&
               !touches_cased(text, end, true)) {
        buffer_add_code_point(out, FINAL_SIGMA);
    } else {
        buffer_add_code_point(out, utf8proc_tolower(c));
        if (c == CAPITAL_I_WITH_DOT)
            buffer_add_code_point(out, COMBINING_DOT);
    }
}

typedef enum { ALL_LOWER, ALL_UPPER, ALL_FOLDED, SWAPPED, CAPITALIZED, TITLED } Casing;

static Value recase(Value self, Casing casing) {
    Text text = text_of(self);
    Buffer out = {0};
    if (!text.wide && casing <= ALL_FOLDED) { // each byte stands alone
        buffer_add(&out, text.bytes, text.size);
        unsigned first = casing == ALL_UPPER ? 'a' : 'A';
        VEC_EACH (c, &out)
            *c ^= (uint8_t)*c - first <= 'z' - 'a' ? 'a' - 'A' : 0;
        return text_from_buffer(text.kind, &out);
    }
    Case previous = UNCASED;
    for (size_t start = 0, end = 0; start < text.size; start = end) {
        int32_t c = text_next(text, &end);
        Case own = case_of(text.kind, c);
        const Case wanted[] = {
            [ALL_LOWER] = LOWER,
            [ALL_UPPER] = UPPER,
            [ALL_FOLDED] = FOLDED,
            [SWAPPED] = own == LOWER   ? UPPER
                        : own == UPPER ? LOWER
                                       : UNCASED,
            [CAPITALIZED] = start == 0 ? TITLE : LOWER,
            [TITLED] = previous == UNCASED ? TITLE : LOWER,
        };
        add_in_case(&out, text, start, end, c, wanted[casing]);
        previous = own;
    }
    return text_from_buffer(text.kind, &out);
}

Value text_lower(const Value *args) {
    return recase(args[0], ALL_LOWER);
}

Value text_upper(const Value *args) {
    return recase(args[0], ALL_UPPER);
}

Value str_casefold(const Value *args) {
    return recase(args[0], ALL_FOLDED);
}

Value text_swapcase(const Value *args) {
    return recase(args[0], SWAPPED);
}

Value text_capitalize(const Value *args) {
    return recase(args[0], CAPITALIZED);
}

Value text_title(const Value *args) {
    return recase(args[0], TITLED);
}
