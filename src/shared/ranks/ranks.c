#include "src/shared/ranks/ranks.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "interp/base/buffer.h"
#include "interp/base/plugin.h"
#include "interp/tensor/exchange.h"
#include "interp/tensor/kernels/kernels.h"
#include "src/shared/formats/terminal.h"
#include "src/shared/program.h"
#include "src/shared/ranks/meeting.h"
#include "src/shared/report.h"

// Where the launcher wants the exit code: `mpirun` has codes of its own, which must not pass for
// a verdict.
#define CODE_FILE "SOTTO_CODE_FILE"
// Set by a rank, since the programs that it starts inherit all else that tells it that it is one.
#define IN_RANK "SOTTO_IN_RANK"

static const Post *post;
static bool has_gathered;

// Launching

// The user's own settings come first. These keep the job on this machine's shared memory and
// loopback, and let it run where CI does: as root, in a container, on few cores.
static const char *const settings[][2] = {
    {"OMPI_MCA_plm", "isolated"},
    {"OMPI_MCA_pml", "ob1"},
    {"OMPI_MCA_btl", "self,vader"},
    {"OMPI_MCA_btl_vader_single_copy_mechanism", "none"},
    {"OMPI_MCA_oob_tcp_if_include", "lo"},
    {"OMPI_ALLOW_RUN_AS_ROOT", "1"},
    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
};

static void become_mpirun(const Options *options, char **argv, int code_file) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        setenv(settings[i][0], settings[i][1], false);
    if (wants_colour(stdout))
        setenv("SOTTO_HAS_TERMINAL", "1", true);
    unsetenv(IN_RANK);
    setenv(CODE_FILE, xformat("/proc/%d/fd/%d", (int)getppid(), code_file), true);
    const char *start[] = {"mpirun",
                           "--oversubscribe",
                           "--bind-to",
                           "none",
                           "-n",
                           xformat("%ld", (long)options->ranks),
                           realpath("/proc/self/exe", NULL)};
    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(start); i++)
        vec_push(&words, start[i]);
    while (*argv++)
        vec_push(&words, *argv);
    execvp(start[0], (char *const *)words.items);
    complain("cannot run mpirun: %s; on Debian, it is in openmpi-bin", strerror(errno));
    _exit(EXIT_NO_VERDICT);
}

static volatile sig_atomic_t mpirun, was_interrupted;

static void pass_on_interrupt(int number) {
    was_interrupted = true;
    kill(mpirun, SIGTERM);
}

int ranks_launch(const Options *options, char **argv) {
    int code_file = memfd_create("code", MFD_CLOEXEC);
    mpirun = code_file < 0 ? -1 : fork();
    if (mpirun == 0) {
        signal(SIGINT, SIG_IGN);
        become_mpirun(options, argv, code_file);
    }
    if (mpirun < 0) {
        complain("cannot start the ranks: %s", strerror(errno));
        return EXIT_NO_VERDICT;
    }
    signal(SIGINT, pass_on_interrupt);
    int status = -1;
    unsigned char code;
    waitpid(mpirun, &status, 0);
    if (!was_interrupted && pread(code_file, &code, 1, 0) == 1 && (code || !status))
        return code;
    complain(was_interrupted ? "interrupted" : "no verdict: a rank died, or could not be started");
    return was_interrupted ? EXIT_INTERRUPTED : EXIT_NO_VERDICT;
}

// Taking part

static long number_in(const char *variable) {
    return strtol(getenv(variable) ?: "0", NULL, 10);
}

bool is_one_of_ranks(void) {
    return number_in("OMPI_COMM_WORLD_SIZE") > 1 && !getenv(IN_RANK);
}

static void share_cores(void) {
    cpu_set_t cores;
    long neighbours = number_in("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (neighbours > 0 && sched_getaffinity(0, sizeof cores, &cores) == 0)
        kernel_set_threads((int)(CPU_COUNT(&cores) / neighbours) ?: 1);
}

static void disown_in_child(void) {
    post = NULL;
    world.failure = "a forked process, such as a worker, cannot take part in a collective";
}

bool ranks_join(const Options *options) {
    long count = is_one_of_ranks() ? number_in("OMPI_COMM_WORLD_SIZE") : 1;
    if ((count > 1 || options->ranks > 1) && !options->command->takes_ranks)
        return complain("only run and check work with several ranks");
    if (options->ranks && options->ranks != count)
        return complain("--ranks is %ld, but mpirun has started %ld", (long)options->ranks, count);
    if (count == 1)
        return true;
    if (count > LIMIT_RANKS)
        return complain("%ld ranks are more than the limit of %d", count, LIMIT_RANKS);
    char *error = NULL;
    post = plugin_load("mpi", "sotto_post", &error);
    if (!post) {
        complain("cannot load the plug-in for MPI: %s", error);
        free(error);
        return false;
    }
    setenv(IN_RANK, "1", true);
    // Whatever `mpirun` itself writes to, it gives each rank a terminal.
    colour_is_refused = !getenv("SOTTO_HAS_TERMINAL");
    meetings_start(post);
    pthread_atfork(NULL, NULL, disown_in_child);
    if (!options->threads)
        share_cores();
    return true;
}

// Returns whether there is a launcher, and it has been told.
static bool tell_launcher(int code) {
    const char *path = getenv(CODE_FILE);
    int file = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    bool is_told = file >= 0 && write(file, &(unsigned char){(unsigned char)code}, 1) == 1;
    if (file >= 0)
        close(file);
    return is_told;
}

json_t *ranks_gather(json_t *own, int code) {
    has_gathered = true;
    fflush(stdout);
    json_t *all = meet_at_end(own, code != EXIT_PASSED);
    if (all)
        return all;
    complain("rank %d has failed and others go on, so the job is ended", world.rank);
    tell_launcher(code);
    post->abort(code);
    _exit(code);
}

int ranks_conclude(int code) {
    if (!post)
        return code;
    if (!has_gathered) // as the others may have
        json_decref(ranks_gather(json_object(), code));
    json_t *own = json_pack("{si so}", "code", code, "report", report_of_rank()), *row;
    json_t *all = ranks_gather(own, code);
    size_t rank;
    json_array_foreach (all, rank, row) {
        int theirs = (int)json_integer_value(json_object_get(row, "code"));
        code = theirs > code ? theirs : code;
    }
    report_merge(all);
    json_decref(all);
    return code;
}

int ranks_leave(int code) {
    if (!post)
        return code;
    post->stop();
    return world.rank != 0 || tell_launcher(code) ? EXIT_PASSED : code;
}

char *describe_ranks(const json_t *ranks) {
    Buffer text = {0};
    buffer_add_text(&text, json_array_size(ranks) == 1 ? "rank" : "ranks");
    for (size_t i = 0; i < json_array_size(ranks); i++)
        buffer_printf(&text, "%s %d", i ? "," : "",
                      (int)json_integer_value(json_array_get(ranks, i)));
    return buffer_take(&text);
}
