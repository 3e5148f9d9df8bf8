#include "interp/modules/stream.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "interp/base/limits.h"
#include "interp/host/host.h"
#include "interp/object/bytes.h"
#include "interp/object/list.h"
#include "interp/object/native.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"
#include "interp/vm/vm.h"

typedef enum { IDLE, READING, WRITING } Direction;

typedef struct {
    Object head;
    Value name, mode;
    Value buffer, encoding, errors; // null in a binary stream
    FILE *file;                     // NULL once closed
    int shared_descriptor;          // or 0
    StreamAccess access;
    Direction direction;
    bool flushes_lines, flushes_all;
} Stream;

static bool is_text(const Stream *stream) {
    return !is_null(stream->buffer);
}

static Value raise_unsupported_operation(const char *what) {
    OWNED Value type = import_attribute("io", "UnsupportedOperation");
    if (is_null(type))
        return NULL_VALUE;
    OWNED Value message = str_from_text(what);
    OWNED Value error = call(type, ARGS(message));
    return is_null(error) ? NULL_VALUE : raise_exception(error);
}

// The stream's FILE, made ready to go in `direction`.
static FILE *ready_file(Value self, Direction direction) {
    Stream *stream = as_object(self);
    if (!stream->file) {
        raise_error(&ValueError, "I/O operation on closed file.");
        return NULL;
    }
    if (direction == IDLE)
        return stream->file;
    if (!(direction == READING ? stream->access.readable : stream->access.writable)) {
        raise_unsupported_operation(direction == READING ? "not readable" : "not writable");
        return NULL;
    }
    // C asks for a seek between reading and writing.
    if (stream->direction != IDLE && stream->direction != direction)
        fseeko(stream->file, 0, SEEK_CUR);
    stream->direction = direction;
    clearerr(stream->file);
    return stream->file;
}

static Value none_or_errno(bool ok) {
    return ok ? NONE : raise_from_errno(NULL);
}

// Moves in a block of bytes, as large as what has been read so far. Returns how many there were.
static size_t read_block(Buffer *data, FILE *file, uint64_t limit) {
    enum { LEAST = 1 << 18 };
    size_t wanted = data->count > LEAST ? data->count : LEAST;
    size_t room = LIMIT_SEQUENCE_ITEMS - data->count;
    wanted = wanted < room ? wanted : room;
    wanted = wanted < limit ? wanted : limit;
    vec_reserve(data, data->count + wanted);
    size_t count = fread(data->items + data->count, 1, wanted, file);
    data->count += count;
    return count;
}

// Reads `limit` characters of a text stream or bytes of a binary one, unless the end comes first.
static bool read_into(Buffer *data, const Stream *stream, uint64_t limit, bool one_line) {
    int owed = 0; // bytes that the last UTF-8 sequence still needs
    while (limit || owed) {
        int c = getc_unlocked(stream->file);
        if (c == EOF && !ferror(stream->file))
            break;
        if (c == EOF) {
            if (errno != EINTR)
                return !is_null(raise_from_errno(NULL));
            clearerr(stream->file);
            if (!check_interrupt())
                return false;
            continue;
        }
        if (data->count >= LIMIT_SEQUENCE_ITEMS)
            return check_sequence_size(data->count + 1);
        vec_push(data, (char)c);
        if (owed) {
            owed--;
        } else {
            limit--;
            owed = is_text(stream) ? (c >= 0xC0) + (c >= 0xE0) + (c >= 0xF0) : 0;
        }
        if (one_line && c == '\n')
            break;
        if (limit && !one_line && !is_text(stream))
            limit -= read_block(data, stream->file, limit);
    }
    return true;
}

static Value read_some(Value self, Value size, bool one_line) {
    const Stream *stream = as_object(self);
    int64_t limit = -1;
    if ((is_given(size) && !to_int64(size, &limit)) || !ready_file(self, READING))
        return NULL_VALUE;
    Buffer data = {0};
    if (!read_into(&data, stream, limit < 0 ? UINT64_MAX : (uint64_t)limit, one_line)) {
        vec_free(&data);
        return NULL_VALUE;
    }
    OWNED Value bytes = bytes_from_buffer(&data);
    return is_text(stream)
               ? call_method(bytes, NAME("decode"), ARGS(stream->encoding, stream->errors))
               : take(&bytes);
}

static Value stream_read(const Value *args) {
    return read_some(args[0], args[1], false);
}

static Value stream_readline(const Value *args) {
    return read_some(args[0], args[1], true);
}

static Value stream_next(Value self) {
    if (trace_breaks(BREAK_NATIVE_CALL, "readline"))
        return NULL_VALUE;
    OWNED Value line = read_some(self, NULL_VALUE, true);
    return is_null(line) || truth(line) <= 0 ? NULL_VALUE : take(&line);
}

static Value stream_readlines(const Value *args) {
    int64_t hint = 0;
    if (is_given(args[1]) && !to_int64(args[1], &hint))
        return NULL_VALUE;
    OWNED Value lines = list_new(NULL, 0);
    size_t total = 0, length = 0;
    FOR_EACH (line, args[0]) {
        list_append(as_object(lines), line);
        if (hint > 0 && (!length_of(line, &length) || (total += length) > (uint64_t)hint))
            break;
    }
    return error_pending() ? NULL_VALUE : take(&lines);
}

char last_output_byte;

static bool write_bytes(Value self, const char *bytes, size_t size) {
    FILE *file = ready_file(self, WRITING);
    if (file == stdout && size)
        last_output_byte = bytes[size - 1];
    return file && !is_null(none_or_errno(fwrite(bytes, 1, size, file) == size));
}

static Value write_text(Value self, Value text) {
    enum { SURROGATE_LEAD_BYTE = 0xED };
    const Stream *stream = as_object(self);
    if (!is_str(text))
        return raise_error(&TypeError, "write() argument must be str, not %s", type_name(text));
    const Str *str = as_str(text);
    const char *bytes = str->bytes;
    size_t size = str->size;
    OWNED Value encoded = NULL_VALUE;
    if (memchr(bytes, SURROGATE_LEAD_BYTE, size)) {
        encoded = call_method(value_of(&str_type), NAME("encode"),
                              ARGS(text, stream->encoding, stream->errors));
        if (is_null(encoded))
            return NULL_VALUE;
        bytes = bytes_contents(encoded, &size);
    }
    if (!write_bytes(self, bytes, size))
        return NULL_VALUE;
    bool flushes = stream->flushes_all || (stream->flushes_lines && memchr(bytes, '\n', size));
    return flushes && fflush(stream->file) ? raise_from_errno(NULL) : int_of((int64_t)str->length);
}

static Value stream_write(const Value *args) {
    if (is_text(as_object(args[0])))
        return write_text(args[0], args[1]);
    if (!is_bytes_like(args[1]))
        return raise_error(&TypeError, "a bytes-like object is required, not '%s'",
                           type_name(args[1]));
    size_t size;
    const char *bytes = bytes_contents(args[1], &size);
    return write_bytes(args[0], bytes, size) ? int_of((int64_t)size) : NULL_VALUE;
}

static Value stream_writelines(const Value *args) {
    FOR_EACH (line, args[1])
        if (is_null(stream_write((const Value[]){args[0], line})))
            break;
    return none_if(!error_pending());
}

static bool flush_written(const Stream *stream) {
    return stream->direction != WRITING || fflush(stream->file) == 0;
}

static Value stream_flush(const Value *args) {
    const Stream *stream = as_object(args[0]);
    if (!ready_file(args[0], IDLE))
        return NULL_VALUE;
    return none_or_errno(!stream->access.writable || fflush(stream->file) == 0);
}

static bool close_file(Stream *stream) {
    bool ok = !stream->file ||
              (stream->access.owns_file ? fclose(stream->file) == 0 : flush_written(stream));
    if (stream->file && stream->shared_descriptor)
        host_close_descriptor(stream->shared_descriptor);
    stream->file = NULL;
    return ok;
}

static Value stream_close(const Value *args) {
    return none_or_errno(close_file(as_object(args[0])));
}

static void stream_destroy(Object *self) {
    close_file((Stream *)self);
}

static Value stream_enter(const Value *args) {
    return ready_file(args[0], IDLE) ? retain(args[0]) : NULL_VALUE;
}

static Value stream_tell(const Value *args) {
    FILE *file = ready_file(args[0], IDLE);
    if (!file)
        return NULL_VALUE;
    off_t position = ftello(file);
    return position < 0 ? raise_from_errno(NULL) : int_of(position);
}

static Value stream_seek(const Value *args) {
    int64_t offset, whence = SEEK_SET;
    if (!to_int64(args[1], &offset) || (!is_null(args[2]) && !to_int64(args[2], &whence)))
        return NULL_VALUE;
    if (whence < SEEK_SET || whence > SEEK_END)
        return raise_error(&ValueError, "whence value %lld unsupported", (long long)whence);
    FILE *file = ready_file(args[0], IDLE);
    if (!file)
        return NULL_VALUE;
    return fseeko(file, offset, (int)whence) == 0 ? stream_tell(args) : raise_from_errno(NULL);
}

static Value stream_truncate(const Value *args) {
    int64_t size = 0;
    if (is_given(args[1]) && !to_int64(args[1], &size))
        return NULL_VALUE;
    FILE *file = ready_file(args[0], WRITING);
    if (!file)
        return NULL_VALUE;
    if (!is_given(args[1]))
        size = ftello(file);
    return fflush(file) == 0 && ftruncate(fileno(file), size) == 0 ? int_of(size)
                                                                   : raise_from_errno(NULL);
}

static bool read_switch(Value given, bool *on) {
    int answer = is_given(given) ? truth(given) : *on;
    *on = answer > 0;
    return answer >= 0;
}

static bool is_absent_or(Value v, const char *one, const char *other) {
    return !is_given(v) ||
           (is_str(v) && (!strcasecmp(str_text(v), one) || !strcasecmp(str_text(v), other)));
}

static Value stream_reconfigure(const Value *args) {
    Stream *stream = as_object(args[0]);
    Value encoding = args[1], errors = args[2], newline = args[3];
    if (!is_text(stream) || !is_absent_or(encoding, "utf-8", "utf8") ||
        !is_absent_or(newline, "", "\n"))
        return raise_unsupported(
            &NotImplementedError,
            "reconfigure() to anything but UTF-8 text with plain newlines is not supported");
    if (is_given(errors) && !is_str(errors))
        return raise_error(&TypeError, "errors must be str, not %s", type_name(errors));
    if (is_given(errors) || is_given(encoding))
        field_set(stream, &stream->errors, is_given(errors) ? errors : NAME("strict"));
    bool ok =
        read_switch(args[4], &stream->flushes_lines) && read_switch(args[5], &stream->flushes_all);
    return ok ? stream_flush(args) : NULL_VALUE;
}

// X(name, its answer for an open `stream`)
#define STREAM_QUESTIONS(X)                                             \
    X(isatty, bool_of(isatty(fileno(stream->file))))                    \
    X(seekable, bool_of(lseek(fileno(stream->file), 0, SEEK_CUR) >= 0)) \
    X(readable, bool_of(stream->access.readable))                       \
    X(writable, bool_of(stream->access.writable))

#define X(name, answer)                                           \
    static Value stream_##name(const Value *args) {               \
        const Stream *stream = as_object(args[0]);                \
        return ready_file(args[0], IDLE) ? (answer) : NULL_VALUE; \
    }
STREAM_QUESTIONS(X)
#undef X

// The number may be passed to the host, which has the standard streams already.
static Value stream_fileno(const Value *args) {
    Stream *stream = as_object(args[0]);
    if (!ready_file(args[0], IDLE))
        return NULL_VALUE;
    int descriptor = fileno(stream->file);
    if (descriptor <= STDERR_FILENO)
        return int_of(descriptor);
    descriptor = stream->shared_descriptor ?: host_share_descriptor(descriptor);
    if (descriptor < 0)
        return raise_from_errno(NULL);
    return int_of(stream->shared_descriptor = descriptor);
}

static Value stream_closed(Value self) {
    if (trace_breaks(BREAK_NATIVE_CALL, "closed"))
        return NULL_VALUE;
    return bool_of(!((const Stream *)as_object(self))->file);
}

static Value stream_repr(Value self) {
    Stream *stream = as_object(self);
    OWNED Value name = to_repr(field_get(stream, &stream->name));
    return is_null(name) ? NULL_VALUE
                         : str_printf("<_io.%s name=%s mode='%s'>", type_name(self), str_text(name),
                                      str_text(field_get(stream, &stream->mode)));
}

// clang-format off
static const NativeDef stream_methods[] = {
    {"read", stream_read, "self, size=, /"},
    {"readline", stream_readline, "self, size=, /"},
    {"readlines", stream_readlines, "self, hint=, /"},
    {"write", stream_write, "self, data, /"},
    {"writelines", stream_writelines, "self, lines, /"},
    {"flush", stream_flush, "self, /"},
    {"close", stream_close, "self, /"},
    {"tell", stream_tell, "self, /"},
    {"seek", stream_seek, "self, offset, whence=, /"},
    {"truncate", stream_truncate, "self, size=, /"},
    {"reconfigure", stream_reconfigure,
     "self, /, *, encoding=, errors=, newline=, line_buffering=, write_through="},
    {"fileno", stream_fileno, "self, /"},
    {"__enter__", stream_enter, "self, /"},
    {"__exit__", stream_close, "self, /, *exception"},
#define X(name, answer) {#name, stream_##name, "self, /"},
    STREAM_QUESTIONS(X)
#undef X
    {0},
};
// clang-format on

// A binary stream has the last three.
static const PropertyDef stream_properties[] = {
    {FIELD_PROPERTY("buffer", Stream, buffer)},
    {FIELD_PROPERTY("encoding", Stream, encoding)},
    {FIELD_PROPERTY("errors", Stream, errors)},
    {FIELD_PROPERTY("name", Stream, name)},
    {FIELD_PROPERTY("mode", Stream, mode)},
    {"closed", stream_closed},
    {0},
};

#define STREAM_SLOTS                                                             \
    .module = "_io", .flags = TYPE_WEAKREFABLE | TYPE_PARTIAL, .field_count = 5, \
    .destroy = stream_destroy, .repr = stream_repr, .next = stream_next, .methods = stream_methods

Type binary_stream_type = {
    NATIVE_TYPE("BinaryStream", Stream),
    STREAM_SLOTS,
    .properties = stream_properties + 3,
};

Type standard_stream_type = {
    NATIVE_TYPE("StandardStream", Stream),
    STREAM_SLOTS,
    .properties = stream_properties,
};

static Stream *stream_new(Type *type, FILE *file, StreamAccess access, Value name, Value mode) {
    Stream *stream = object_new(type, 0);
    stream->name = retain(name);
    stream->mode = retain(mode);
    stream->file = file;
    stream->access = access;
    return stream;
}

Value binary_stream_new(FILE *file, StreamAccess access, Value name, Value mode) {
    return value_of(stream_new(&binary_stream_type, file, access, name, mode));
}

Value standard_stream_new(FILE *file, const char *name) {
    bool reads = file == stdin;
    StreamAccess access = {.readable = reads, .writable = !reads};
    Stream *stream = stream_new(&standard_stream_type, file, access, str_intern(name),
                                reads ? NAME("r") : NAME("w"));
    stream->buffer = binary_stream_new(file, access, stream->name, reads ? NAME("rb") : NAME("wb"));
    stream->encoding = retain(NAME("utf-8"));
    stream->errors = retain(file == stderr ? NAME("backslashreplace") : NAME("surrogateescape"));
    return value_of(stream);
}
