#include "src/shared/formats/junit.h"

#include <time.h>
#include <utf8proc.h>

// XML has no way at all to write most control characters, so they are spelled as Python would.
static void print_escaped(FILE *out, const char *text, bool is_attribute) {
    while (*text) {
        utf8proc_int32_t c;
        utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)text, -1, &c);
        if (size < 0 || c == 0xFFFE || c == 0xFFFF)
            fputs("\uFFFD", out);
        else if (c < 0x80 && strchr(is_attribute ? "<>&\r\"\n\t" : "<>&\r", c))
            fprintf(out, "&#%d;", c);
        else if (c < ' ' && c != '\n' && c != '\t')
            fprintf(out, "\\x%02x", c);
        else
            fwrite(text, 1, (size_t)size, out);
        text += size < 0 ? 1 : size;
    }
}

static void print_attribute(FILE *out, const char *name, const char *value) {
    fprintf(out, " %s=\"", name);
    print_escaped(out, value, true);
    fputc('"', out);
}

static void print_case(FILE *out, const JunitCase *it) {
    static const char *const elements[] = {
        [JUNIT_FAILURE] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    fputs("    <testcase", out);
    print_attribute(out, "classname", it->class_name);
    print_attribute(out, "name", it->name);
    fprintf(out, " time=\"%.3f\"%s>\n", it->seconds, it->result == JUNIT_PASSED ? "/" : "");
    if (it->result == JUNIT_PASSED)
        return;
    fprintf(out, "      <%s", elements[it->result]);
    if (it->result != JUNIT_SKIPPED)
        print_attribute(out, "type", it->type);
    print_attribute(out, "message", it->message);
    fputc('>', out);
    print_escaped(out, it->details, false);
    fprintf(out, "</%s>\n    </testcase>\n", elements[it->result]);
}

static void print_suite(FILE *out, const JunitSuite *suite, size_t id, const char *timestamp) {
    size_t counts[JUNIT_RESULTS] = {0};
    double seconds = 0;
    VEC_EACH (it, &suite->cases) {
        counts[it->result]++;
        seconds += it->seconds;
    }
    fputs("  <testsuite", out);
    print_attribute(out, "name", suite->name);
    fprintf(out,
            " package=\"sotto\" id=\"%zu\" hostname=\"localhost\" timestamp=\"%s\" tests=\"%zu\" "
            "failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" time=\"%.3f\">\n    <properties/>\n",
            id, timestamp, suite->cases.count, counts[JUNIT_FAILURE], counts[JUNIT_ERROR],
            counts[JUNIT_SKIPPED], seconds);
    VEC_EACH (it, &suite->cases)
        print_case(out, it);
    fputs("    <system-out>", out);
    print_escaped(out, suite->output ?: "", false);
    fputs("</system-out>\n    <system-err/>\n  </testsuite>\n", out);
}

void junit_print(FILE *out, const JunitSuite *suites, size_t count) {
    char timestamp[32];
    strftime(timestamp, sizeof timestamp, "%Y-%m-%dT%H:%M:%S", gmtime(&(time_t){time(NULL)}));
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n", out);
    for (size_t i = 0; i < count; i++)
        print_suite(out, &suites[i], i, timestamp);
    fputs("</testsuites>\n", out);
}
