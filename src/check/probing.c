#include "src/check/probing.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interp/host/host.h"
#include "interp/modules/stream.h"
#include "interp/object/interrupt.h"
#include "src/check/judges.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/launch.h"
#include "src/shared/program.h"

enum { EXEC_FAILED = 127, POLL_MILLISECONDS = 10 };
// Ctrl-C from a terminal has reached the child too, so it is first left to end by itself.
enum { POLLS_BEFORE_INTERRUPT = 50, POLLS_BEFORE_KILL = 300 };

// It reads the request, and serves the modules in it. Any Python can parse it.
static const char bootstrap[] =
    "import sys\n"
    "if sys.version_info < (3, 10): sys.exit('sotto: --confirm needs Python 3.10 or later')\n"
    "if sys.path[0] == '': del sys.path[0]\n"
    "import importlib.util, json\n"
    "with open(int(sys.argv[1]), 'rb') as file: request = json.load(file)\n"
    "def path_of(name):\n"
    "    paths = [name.replace('.', '/') + end for end in ('.py', '/__init__.py')]\n"
    "    return next((path for path in paths if path in request['sources']), None)\n"
    "class Finder:\n"
    "    def find_spec(self, name, path=None, target=None):\n"
    "        path = path_of(name)\n"
    "        return path and importlib.util.spec_from_loader(\n"
    "            name, self, is_package=path.endswith('/__init__.py'))\n"
    "    def create_module(self, spec): pass\n"
    "    def exec_module(self, module):\n"
    "        path = path_of(module.__name__)\n"
    "        exec(compile(request['sources'][path], '<sotto %s>' % path, 'exec'), vars(module))\n"
    "finder = Finder()\n"
    "sys.meta_path.insert(0, finder)\n"
    "import _confirm.main\n"
    "bootstrap = sys.modules['__main__']\n"
    "_confirm.main.main(request)\n";

static int input_copy = -1, saved_streams[3];

static void add_source(json_t *sources, const char *path, const LibraryFile *file) {
    if (file)
        json_object_set_new(sources, path, json_stringn(file->source, file->size));
}

static void add_sources(json_t *sources, const LibraryFile *files) {
    for (; files->path; files++)
        add_source(sources, files->path, files);
}

static void add_judge(json_t *request, const Judge *judge) {
    json_t *sources = json_object_get(request, "sources");
    char *traits = xformat("%s/_traits.py", judge->package),
         *renamed = xformat("_traits_of_%s.py", judge->package);
    add_source(sources, renamed, library_find(traits, NULL));
    add_sources(sources, judge->probe);
    json_object_set_new(json_object_get(request, "judges"), judge->package,
                        json_pack("{ss ss ss}", "name", judge->name, "title", judge->title,
                                  "version", judge->version));
    free(traits);
    free(renamed);
}

static json_t *text_or_null(const char *text) {
    return text ? json_text(text) : json_null();
}

static json_t *list_of(const Words *words) {
    json_t *list = json_array();
    VEC_EACH (word, words)
        json_array_append_new(list, json_text(*word));
    return list;
}

static json_t *request_for(const Options *options, Captures captures, int record) {
    extern const LibraryFile check_library[];
    char *main = options->module ? xstrdup(options->module) : module_name_of(program_name(options));
    json_t *request =
        json_pack("{s{} s{} si si sb so so so so so so}", "sources", "judges", "record", record,
                  "input_copy", input_copy, "is_file", program_is_file(options), "module",
                  text_or_null(options->module), "code", text_or_null(options->code), "main_name",
                  json_text(main), "model", text_or_null(captures.model), "inputs",
                  list_of(captures.inputs), "captures", list_of(captures.captures));
    free(main);
    json_t *sources = json_object_get(request, "sources");
    add_sources(sources, check_library);
    add_source(sources, "sotto.py", library_find("sotto.py", NULL));
    for (Judge *const *judge = judges; *judge; judge++)
        if ((*judge)->probe)
            add_judge(request, *judge);
    return request;
}

// The operands go on the command line, where they need not be UTF-8.
static pid_t spawn(const char *python, const Options *options, int request, int record) {
    char number[16];
    snprintf(number, sizeof number, "%d", request);
    Words words = {0};
    const char *start[] = {python, "-c", bootstrap, number};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vec_push(&words, start[i]);
    for (int i = 0; i <= options->operand_count; i++)
        vec_push(&words, i < options->operand_count ? options->operands[i] : NULL);
    fflush(stdout);
    pid_t pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        const int shared[] = {request, record, input_copy};
        for (size_t i = 0; i < COUNT_OF(shared); i++)
            fcntl(shared[i], F_SETFD, 0);
        execv(python, (char *const *)words.items);
        _exit(EXEC_FAILED);
    }
    vec_free(&words);
    return pid;
}

// How it ended. The caller frees that.
static char *await(pid_t pid) {
    int status = 0;
    for (int polls = 0; waitpid(pid, &status, WNOHANG) == 0; poll(NULL, 0, POLL_MILLISECONDS)) {
        polls += keyboard_is_pending();
        if (polls == POLLS_BEFORE_INTERRUPT || polls == POLLS_BEFORE_KILL)
            kill(pid, polls == POLLS_BEFORE_KILL ? SIGKILL : SIGINT);
    }
    return WIFSIGNALED(status) ? xformat("was killed by SIG%s (%s)", sigabbrev_np(WTERMSIG(status)),
                                         strsignal(WTERMSIG(status)))
                               : xformat("exited with code %d", WEXITSTATUS(status));
}

// Consumes `record`.
static json_t *accept_record(json_t *record, const char *python, const char *ending, int *code) {
    bool has_ended = json_is_true(json_object_get(record, "has_ended"));
    if (keyboard_is_pending() || json_is_true(json_object_get(record, "is_interrupted"))) {
        complain("interrupted");
        *code = EXIT_INTERRUPTED;
    } else if (*row_text(record, "refusal")) {
        complain("cannot confirm: %s", row_text(record, "refusal"));
    } else if (*row_text(record, "version")) {
        if (!has_ended)
            json_object_set_new(record, "death", json_text(ending));
        return record;
    } else if (!has_ended) {
        complain("cannot confirm: %s %s before a framework had been loaded", python, ending);
    } else {
        complain("cannot confirm: the program %s a framework that can be asked",
                 json_is_true(json_object_get(record, "has_failed")) ? "failed before it imported"
                                                                     : "does not import");
    }
    json_decref(record);
    return NULL;
}

json_t *probe_program(const Options *options, Captures captures, int *code) {
    *code = EXIT_NO_VERDICT;
    const char *python = host_python();
    if (!python || access(python, X_OK) != 0) {
        complain("cannot confirm: %s%s; see --python", python ?: "no Python was found",
                 python ? " cannot be run" : "");
        return NULL;
    }
    int asking = memfd_create("request", MFD_CLOEXEC), answer = memfd_create("record", MFD_CLOEXEC);
    input_copy = memfd_create("input", MFD_CLOEXEC);
    json_t *request = request_for(options, captures, answer), *record = NULL;
    bool is_ready = answer >= 0 && input_copy >= 0 && json_dumpfd(request, asking, 0) == 0 &&
                    lseek(asking, 0, SEEK_SET) == 0;
    pid_t pid = is_ready ? spawn(python, options, asking, answer) : -1;
    if (pid < 0) {
        complain("cannot confirm: %s cannot be started: %s", python, strerror(errno));
    } else {
        char *ending = await(pid);
        FILE *file = fdopen(dup(answer), "r");
        record = accept_record(json_loadf(file, JSON_ALLOW_NUL, NULL), python, ending, code);
        fclose(file);
        free(ending);
    }
    json_decref(request);
    close(asking);
    close(answer);
    return record;
}

void probing_begin_repeat(void) {
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    lseek(input_copy, 0, SEEK_SET);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        saved_streams[stream] = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
        dup2(stream == STDIN_FILENO ? input_copy : nowhere, stream);
    }
    close(nowhere);
    close(input_copy);
}

void probing_end_repeat(void) {
    fflush(stdout);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        dup2(saved_streams[stream], stream);
        close(saved_streams[stream]);
    }
    last_output_byte = '\n'; // whatever the probed run printed
}
