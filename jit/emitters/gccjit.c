// The libgccjit emitter. GCC writes assembly, runs `as` and `ld` on it, and loads the result.
#include "jit/emitters/gccjit.h"

#include <errno.h>
#include <setjmp.h>
#include <sys/mman.h>
#include <unistd.h>

// With these, GCC's arithmetic and memory are the loop IR's. -fno-trapping-math must not join them:
// GCC would then turn a cast to an integer and back into `trunc`, which keeps the sign of a zero.
static const char *const OPTIONS[] = {
    "-ffp-contract=off",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-asynchronous-unwind-tables",
    "-mtune=skylake", // the generic tuning splits unaligned vector loads in two
};

static gcc_jit_context *context_for(const Unit *unit) {
    gcc_jit_context *context = gcc_jit_context_acquire();
    gcc_jit_context_set_bool_print_errors_to_stderr(context, false);
    gcc_jit_context_set_int_option(context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 1);
    for (size_t i = 0; i < COUNT_OF(OPTIONS); i++)
        gcc_jit_context_add_command_line_option(context, OPTIONS[i]);
    // The vectors stop at AVX2's, as explained below, so the instructions do too.
    char *level = xformat("-march=%s", unit->level > CPU_V3 ? "x86-64-v3" : unit->level_name);
    gcc_jit_context_add_command_line_option(context, level);
    free(level);
    // The few functions that kernels call are in the process already, and linking takes less time.
    gcc_jit_context_add_driver_option(context, "-nostdlib");
    for (size_t i = 0; i < unit->count; i++)
        gccjit_translate(context, &unit->routines[i], unit->level);
    return context;
}

static bool is_on_path(const char *program) {
    bool is_found = false;
    for (const char *next = getenv("PATH"); next && !is_found;) {
        int length = (int)strcspn(next, ":");
        char *path = xformat("%.*s%s%s", length, next, length ? "/" : "", program);
        is_found = access(path, X_OK) == 0;
        free(path);
        next = next[length] ? next + length + 1 : NULL;
    }
    return is_found;
}

// GCC calls `exit` at a fatal error, such as a full disk. The only way back is from an exit
// handler. Its lock is still held then, so libgccjit can never be used again.
static struct {
    jmp_buf way_back;
    pid_t compiling; // the process, while it is in GCC
    bool has_died;
} rescue;

static void come_back(void) {
    if (rescue.compiling == getpid())
        longjmp(rescue.way_back, 1);
}

static char *describe_failure(gcc_jit_context *context) {
    if (rescue.has_died)
        return xformat("libgccjit stopped at a fatal error; can it write files in %s?",
                       getenv("TMPDIR") ?: "/tmp");
    const char *message = gcc_jit_context_get_first_error(context);
    return xformat("libgccjit: %s", message ? message : "compilation failed");
}

// With a `listing`, it writes assembly to that path, and has no result.
static gcc_jit_result *run_gcc(gcc_jit_context *context, const char *listing) {
    static bool is_registered;
    is_registered = is_registered || atexit(come_back) == 0;
    if (rescue.has_died)
        return NULL;
    if (setjmp(rescue.way_back)) {
        rescue.compiling = 0;
        rescue.has_died = true;
        return NULL;
    }
    rescue.compiling = getpid();
    gcc_jit_result *result = NULL;
    if (listing)
        gcc_jit_context_compile_to_file(context, GCC_JIT_OUTPUT_KIND_ASSEMBLER, listing);
    else
        result = gcc_jit_context_compile(context);
    rescue.compiling = 0;
    return result;
}

static void *compile(const Unit *unit, char **error) {
    if (!is_on_path("as") || !is_on_path("ld")) {
        *error = xstrdup("the gccjit back end needs the programs `as` and `ld` on the PATH");
        return NULL;
    }
    gcc_jit_context *context = context_for(unit);
    gcc_jit_result *result = run_gcc(context, NULL);
    if (!result)
        *error = describe_failure(context);
    gcc_jit_context_release(context);
    for (size_t i = 0; result && i < unit->count; i++)
        unit->routines[i].code =
            (KernelCode)gcc_jit_result_get_code(result, unit->routines[i].name);
    return result;
}

static void release(void *result) {
    gcc_jit_result_release(result);
}

static char *read_whole(int file) {
    off_t size = lseek(file, 0, SEEK_END);
    char *text = xcalloc(size + 1, 1);
    if (pread(file, text, size, 0) == size)
        return text;
    free(text);
    return NULL;
}

// libgccjit writes listings only to a path, so it is given that of a file in memory.
static char *list(const Unit *unit, Listing listing, char **error) {
    int file = memfd_create("listing", MFD_CLOEXEC);
    if (file < 0) {
        *error = xformat("cannot make a file for the listing: %s", strerror(errno));
        return NULL;
    }
    char *path = xformat("/proc/self/fd/%d", file);
    gcc_jit_context *context = context_for(unit);
    if (listing == LISTING_IR)
        gcc_jit_context_dump_to_file(context, path, false);
    else
        run_gcc(context, path);
    char *text =
        rescue.has_died || gcc_jit_context_get_first_error(context) ? NULL : read_whole(file);
    if (!text)
        *error = describe_failure(context);
    gcc_jit_context_release(context);
    free(path);
    close(file);
    return text;
}

// The inline assembly is AVX2's, whose masks are vectors, so this stays the width under AVX-512.
const Emitter sotto_emitter = {{16, 16, 32, 32}, compile, release, list};
