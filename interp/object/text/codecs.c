// Between str and bytes: UTF-8, ASCII and Latin-1.
#include <utf8proc.h>

#include "interp/object/interpreter.h"
#include "interp/object/text/text.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, REPLACEMENT_CHARACTER = 0xFFFD };

// "surrogateescape" stands for an ill-formed byte by adding this to it.
enum { ESCAPED_BYTES = 0xDC00 };

typedef struct {
    const char *name;
    const char *aliases; // in lower case without punctuation, each between spaces
    int32_t highest;     // beyond MAX_BYTE, the codec is UTF-8
    bool has_mark;
} Codec;

static const Codec codecs[] = {
    {"utf-8", " utf8 utf u8 ", MAX_CODE_POINT},
    {"utf-8", " utf8sig ", MAX_CODE_POINT, .has_mark = true},
    {"ascii", " ascii usascii ", MAX_ASCII},
    {"latin-1", " latin1 latin l1 iso88591 ", MAX_BYTE},
};

typedef enum {
    STRICT,
    IGNORE,
    REPLACE,
    SURROGATE_ESCAPE,
    SURROGATE_PASS,
    BACKSLASH_REPLACE,
    UNKNOWN_HANDLER,
} Handler;

static const char *const handler_names[] = {
    "strict", "ignore", "replace", "surrogateescape", "surrogatepass", "backslashreplace",
};

typedef struct {
    const Codec *codec;
    Handler handler;
    Value source, errors; // borrowed, for messages
    Buffer out;
} Coder;

static const Codec *find_codec(const char *name) {
    Buffer key = {0};
    buffer_add_char(&key, ' ');
    for (const char *c = name; *c; c++)
        if (!strchr("-_ ", *c))
            buffer_add_char(&key, *c >= 'A' && *c <= 'Z' ? (char)(*c - 'A' + 'a') : *c);
    buffer_add_char(&key, ' ');
    const Codec *found = NULL;
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (strstr(codecs[i].aliases, buffer_text(&key)))
            found = &codecs[i];
    vec_free(&key);
    return found;
}

bool has_codec(const char *name) {
    return find_codec(name);
}

static bool check_name(Value name, const char *parameter) {
    return is_null(name) || is_str(name) ||
           fail(&TypeError, "argument '%s' must be str, not %s", parameter, type_name(name));
}

static Value code_in_host(const char *verb, Value source, Value encoding, Value errors) {
    return call_library(
        "_outside", "recode",
        ARGS(str_intern(verb), source, encoding, is_null(errors) ? NAME("strict") : errors));
}

// Fails with no exception pending for a codec that is not one of Sotto's.
static bool coder_open(Coder *coder, Value source, Value encoding, Value errors) {
    *coder = (Coder){.codec = codecs, .source = source, .errors = errors};
    if (!check_name(encoding, "encoding") || !check_name(errors, "errors"))
        return false;
    while (!is_null(errors) && coder->handler < UNKNOWN_HANDLER &&
           strcmp(str_text(errors), handler_names[coder->handler]) != 0)
        coder->handler++;
    if (!is_null(encoding))
        coder->codec = find_codec(str_text(encoding));
    return coder->codec;
}

// Gives up on the items of the source from `start` to `end`, the first of which is `c`. As in
// Python, the name of a handler is not checked until it is needed.
static bool refuse(const Coder *coder, size_t start, size_t end, int32_t c, const char *reason) {
    if (coder->handler == UNKNOWN_HANDLER) {
        raise_unsupported(&LookupError, "unknown error handler name '%s'", str_text(coder->errors));
        return false;
    }
    bool encoding = is_str(coder->source);
    Buffer what = {0};
    if (end - start > 1) {
        buffer_printf(&what, "%s in position %zu-%zu", encoding ? "characters" : "bytes", start,
                      end - 1);
    } else if (encoding) {
        buffer_add_text(&what, "character '");
        buffer_add_escape(&what, c);
        buffer_printf(&what, "' in position %zu", start);
    } else {
        buffer_printf(&what, "byte 0x%02x in position %zu", c, start);
    }
    fail(encoding ? &UnicodeEncodeError : &UnicodeDecodeError, "'%s' codec can't %s %s: %s",
         coder->codec->name, encoding ? "encode" : "decode", buffer_text(&what), reason);
    vec_free(&what);

    Value error = error_take();
    OWNED Value name = str_from_text(coder->codec->name), why = str_from_text(reason);
    if (set_attr(error, NAME("encoding"), name) && set_attr(error, NAME("reason"), why) &&
        set_attr(error, NAME("object"), coder->source) &&
        set_attr(error, NAME("start"), int_of((int64_t)start)) &&
        set_attr(error, NAME("end"), int_of((int64_t)end)))
        error_restore(error);
    else
        release(error);
    return false;
}

static const char *range_reason(const Codec *codec) {
    return codec->highest == MAX_ASCII  ? "ordinal not in range(128)"
           : codec->highest == MAX_BYTE ? "ordinal not in range(256)"
                                        : "surrogates not allowed";
}

// Encoding.

static bool can_encode(const Coder *coder, int32_t c) {
    bool surrogate = c >= FIRST_SURROGATE && c <= LAST_SURROGATE;
    return c <= coder->codec->highest && (!surrogate || coder->handler == SURROGATE_PASS);
}

// Returns false if neither the codec nor the handler has a way to write `c`.
static bool encode_character(Coder *coder, int32_t c) {
    if (can_encode(coder, c))
        buffer_add_character(&coder->out, coder->codec->highest > MAX_BYTE ? TEXT_STR : TEXT_BYTES,
                             c);
    else if (coder->handler == REPLACE)
        buffer_add_char(&coder->out, '?');
    else if (coder->handler == BACKSLASH_REPLACE)
        buffer_add_escape(&coder->out, c);
    else if (coder->handler == SURROGATE_ESCAPE && c > ESCAPED_BYTES + MAX_ASCII &&
             c <= ESCAPED_BYTES + MAX_BYTE)
        buffer_add_char(&coder->out, (char)(c - ESCAPED_BYTES));
    else
        return coder->handler == IGNORE;
    return true;
}

Value text_encode(Value str, Value encoding, Value errors) {
    Coder coder;
    if (!coder_open(&coder, str, encoding, errors))
        return error_pending() ? NULL_VALUE : code_in_host("encode", str, encoding, errors);
    if (coder.codec->has_mark)
        buffer_add_text(&coder.out, BYTE_ORDER_MARK);
    Text text = text_of(str);
    bool ok = true;
    for (size_t offset = 0, index = 0; ok && offset < text.size; index++) {
        int32_t c = text_next(text, &offset);
        if (encode_character(&coder, c))
            continue;
        size_t end = index + 1;
        while (offset < text.size && !can_encode(&coder, text_next(text, &offset)))
            end++;
        ok = refuse(&coder, index, end, c, range_reason(coder.codec));
    }
    return text_finish(TEXT_BYTES, &coder.out, ok);
}

// Decoding.

// Measures the UTF-8 sequence that opens `text`. If that is ill formed, sets `*fault` and measures
// as much as could have begun a character.
static size_t measure_sequence(Text text, bool allow_surrogates, const char **fault) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4) {
        *fault = "invalid start byte";
        return 1;
    }
    // The second byte rules out overlong forms, surrogates and what lies past the last code point.
    uint8_t low = bytes[0] == 0xE0 ? 0xA0 : bytes[0] == 0xF0 ? 0x90 : 0x80;
    uint8_t high = bytes[0] == 0xED && !allow_surrogates ? 0x9F : bytes[0] == 0xF4 ? 0x8F : 0xBF;
    size_t size = (size_t)utf8proc_utf8class[bytes[0]];
    for (size_t i = 1; i < size; i++, low = 0x80, high = 0xBF) {
        if (i == text.size || bytes[i] < low || bytes[i] > high) {
            *fault = i == text.size ? "unexpected end of data" : "invalid continuation byte";
            return i;
        }
    }
    return size;
}

// Returns false if the handler has no way to read these ill-formed bytes.
static bool repair(Coder *coder, Text faulty) {
    if (coder->handler == REPLACE)
        buffer_add_code_point(&coder->out, REPLACEMENT_CHARACTER);
    else if (coder->handler == SURROGATE_ESCAPE)
        for (size_t i = 0; i < faulty.size;)
            buffer_add_code_point(&coder->out, ESCAPED_BYTES + text_next(faulty, &i));
    else if (coder->handler == BACKSLASH_REPLACE)
        for (size_t i = 0; i < faulty.size;)
            buffer_add_escape(&coder->out, text_next(faulty, &i));
    else
        return coder->handler == IGNORE;
    return true;
}

static bool decode(Coder *coder, Text text, bool allow_surrogates) {
    for (size_t offset = 0, size = 1; offset < text.size; offset += size, size = 1) {
        int32_t byte = (uint8_t)text.bytes[offset];
        const char *fault = NULL;
        if (byte > coder->codec->highest) {
            fault = range_reason(coder->codec);
        } else if (byte <= MAX_ASCII) {
            while (offset + size < text.size && (uint8_t)text.bytes[offset + size] <= MAX_ASCII)
                size++;
            buffer_add(&coder->out, text.bytes + offset, size);
        } else if (coder->codec->highest == MAX_BYTE) {
            buffer_add_character(&coder->out, TEXT_STR, byte);
        } else {
            size =
                measure_sequence(text_between(text, offset, text.size), allow_surrogates, &fault);
            if (!fault)
                buffer_add(&coder->out, text.bytes + offset, size);
        }
        if (fault && !repair(coder, text_between(text, offset, offset + size)))
            return refuse(coder, offset, offset + size, byte, fault);
    }
    return true;
}

Value text_decode(Value bytes, Value encoding, Value errors) {
    Coder coder;
    if (!coder_open(&coder, bytes, encoding, errors))
        return error_pending() ? NULL_VALUE : code_in_host("decode", bytes, encoding, errors);
    Text text = text_of(bytes);
    if (coder.codec->has_mark && strncmp(text.bytes, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text = text_between(text, strlen(BYTE_ORDER_MARK), text.size);
    return text_finish(TEXT_STR, &coder.out, decode(&coder, text, coder.handler == SURROGATE_PASS));
}

// An encoded surrogate passes as it is, so that a message keeps those of the strings it quotes.
Value str_from_system(const char *text) {
    Coder coder = {.codec = codecs, .handler = SURROGATE_ESCAPE};
    decode(&coder, (Text){text, strlen(text), TEXT_BYTES}, true);
    return str_from_buffer(&coder.out);
}
