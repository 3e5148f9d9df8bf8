// The module `time`.
#include <errno.h>
#include <math.h>
#include <time.h>

#include "interp/modules/modules.h"
#include "interp/modules/record.h"
#include "interp/object/protocol.h"
#include "interp/object/str.h"

enum { NANOSECONDS = 1000000000 };

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOSECONDS + now.tv_nsec;
}

#define CLOCKS(X)                             \
    X(time, CLOCK_REALTIME)                   \
    X(monotonic, CLOCK_MONOTONIC)             \
    X(perf_counter, CLOCK_MONOTONIC)          \
    X(process_time, CLOCK_PROCESS_CPUTIME_ID) \
    X(thread_time, CLOCK_THREAD_CPUTIME_ID)

#define X(name, clock)                                            \
    static Value time_##name(const Value *args) {                 \
        return float_of((double)read_clock(clock) / NANOSECONDS); \
    }                                                             \
    static Value time_##name##_ns(const Value *args) {            \
        return int_of(read_clock(clock));                         \
    }
CLOCKS(X)
#undef X

static bool read_seconds(Value v, struct timespec *span) {
    double seconds;
    if (!to_double(v, &seconds))
        return false;
    if (isnan(seconds))
        return fail(&ValueError, "Invalid value NaN (not a number)");
    if (fabs(seconds) >= 0x1p62)
        return fail(&OverflowError, "timestamp out of range for platform time_t");
    span->tv_sec = (time_t)floor(seconds);
    span->tv_nsec = (long)fmin((seconds - floor(seconds)) * NANOSECONDS, NANOSECONDS - 1);
    return true;
}

static Value time_sleep(const Value *args) {
    struct timespec rest = {0};
    if (!read_seconds(args[0], &rest))
        return NULL_VALUE;
    if (rest.tv_sec < 0)
        return raise_error(&ValueError, "sleep length must be non-negative");
    while (nanosleep(&rest, &rest) != 0 && errno == EINTR)
        if (!check_interrupt())
            return NULL_VALUE;
    return NONE;
}

static const PropertyDef date_fields[] = {
    RECORD_FIELD("tm_year", 0),  RECORD_FIELD("tm_mon", 1),
    RECORD_FIELD("tm_mday", 2),  RECORD_FIELD("tm_hour", 3),
    RECORD_FIELD("tm_min", 4),   RECORD_FIELD("tm_sec", 5),
    RECORD_FIELD("tm_wday", 6),  RECORD_FIELD("tm_yday", 7),
    RECORD_FIELD("tm_isdst", 8), {0},
};

static Type struct_time_type = RECORD_TYPE("time", "struct_time", date_fields);

typedef struct tm *Calendar(const time_t *, struct tm *);

// `seconds` may be omitted, for now.
static bool break_down(Calendar *calendar, Value seconds, struct tm *date) {
    struct timespec moment = {.tv_sec = read_clock(CLOCK_REALTIME) / NANOSECONDS};
    if (is_given(seconds) && !read_seconds(seconds, &moment))
        return false;
    return calendar(&moment.tv_sec, date) || !is_null(raise_from_errno(NULL));
}

// Python counts months and days of the year from 1, and weeks from Monday.
static Value date_by(Calendar *calendar, Value seconds) {
    struct tm d;
    if (!break_down(calendar, seconds, &d))
        return NULL_VALUE;
    return record_new(&struct_time_type,
                      (const Value[]){int_of(d.tm_year + 1900L), int_of(d.tm_mon + 1),
                                      int_of(d.tm_mday), int_of(d.tm_hour), int_of(d.tm_min),
                                      int_of(d.tm_sec), int_of((d.tm_wday + 6) % 7),
                                      int_of(d.tm_yday + 1), int_of(d.tm_isdst)});
}

static bool read_date(Value tuple, struct tm *date) {
    int64_t f[COUNT_OF(date_fields) - 1];
    if (!is_tuple(tuple) || as_tuple(tuple)->length != COUNT_OF(f))
        return fail(&TypeError, "Tuple or struct_time argument required");
    for (size_t i = 0; i < COUNT_OF(f); i++) {
        if (!to_int64(as_tuple(tuple)->items[i], &f[i]))
            return false;
        if (f[i] < INT32_MIN / 2 || f[i] > INT32_MAX / 2)
            return fail(&OverflowError, "%s out of range", date_fields[i].name);
    }
    *date = (struct tm){.tm_year = f[0] - 1900,
                        .tm_mon = f[1] - 1,
                        .tm_mday = f[2],
                        .tm_hour = f[3],
                        .tm_min = f[4],
                        .tm_sec = f[5],
                        .tm_wday = (f[6] + 1) % 7,
                        .tm_yday = f[7] - 1,
                        .tm_isdst = f[8]};
    return true;
}

static bool is_within(int field, int low, int high) {
    return field >= low && field <= high;
}

// `date` may be null, for the local time now.
static bool read_printable_date(Value date, struct tm *d) {
    if (is_null(date))
        return break_down(localtime_r, NULL_VALUE, d);
    if (!read_date(date, d))
        return false;
    // Python takes a zero for the first month or day.
    d->tm_mon += d->tm_mon == -1;
    d->tm_mday += d->tm_mday == 0;
    d->tm_yday += d->tm_yday == -1;
    return (is_within(d->tm_mon, 0, 11) && is_within(d->tm_mday, 1, 31) &&
            is_within(d->tm_hour, 0, 23) && is_within(d->tm_min, 0, 59) &&
            is_within(d->tm_sec, 0, 61) && d->tm_wday >= 0 && is_within(d->tm_yday, 0, 365)) ||
           fail(&ValueError, "a field of the date is out of range");
}

static Value format_date(const char *format, const struct tm *date) {
    enum { MOST_BYTES_PER_DIRECTIVE = 256 };
    size_t room = MOST_BYTES_PER_DIRECTIVE * (strlen(format) + 1);
    if (!check_sequence_size(room))
        return NULL_VALUE;
    char *text = xmalloc(room);
    text[strftime(text, room, format, date)] = '\0';
    Value result = str_from_system(text);
    free(text);
    return result;
}

static Value time_localtime(const Value *args) {
    return date_by(localtime_r, args[0]);
}

static Value time_gmtime(const Value *args) {
    return date_by(gmtime_r, args[0]);
}

static Value time_mktime(const Value *args) {
    struct tm date;
    return read_date(args[0], &date) ? float_of((double)mktime(&date)) : NULL_VALUE;
}

static Value time_strftime(const Value *args) {
    if (!is_str(args[0]))
        return raise_error(&TypeError, "strftime() argument 1 must be str, not %s",
                           type_name(args[0]));
    struct tm date = {0};
    return read_printable_date(args[1], &date) ? format_date(str_text(args[0]), &date) : NULL_VALUE;
}

static Value time_asctime(const Value *args) {
    return time_strftime((const Value[]){NAME("%a %b %e %H:%M:%S %Y"), args[0]});
}

static Value time_ctime(const Value *args) {
    OWNED Value date = time_localtime(args);
    return is_null(date) ? NULL_VALUE : time_asctime(&date);
}

// clang-format off
static const NativeDef functions[] = {
#define X(name, clock) {#name, time_##name, ""}, {#name "_ns", time_##name##_ns, ""},
    CLOCKS(X)
#undef X
    {"sleep", time_sleep, "seconds, /"},
    {"localtime", time_localtime, "seconds=, /"},
    {"gmtime", time_gmtime, "seconds=, /"},
    {"mktime", time_mktime, "date, /"},
    {"strftime", time_strftime, "format, date=, /"},
    {"asctime", time_asctime, "date=, /"},
    {"ctime", time_ctime, "seconds=, /"},
    {0},
};
// clang-format on

void time_module_init(Value module) {
    module_add_functions(module, functions);
    module_add_type(module, &struct_time_type);
}
