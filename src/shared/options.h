// The command line. Each command is a table of its own options, from which come the parser and the
// help.
#pragma once

#include "interp/base/exit_code.h"
#include "interp/base/memory.h"

typedef struct {
    const char *name, *meaning;
} Choice;

typedef VEC(const char *) Words;

// Exactly one of the places is set. It keeps its initial value unless the option is given.
typedef struct {
    const char *name;
    const char *value; // what the help calls its value; NULL for a flag
    const char *meaning;
    bool replaces_file;              // with it, the command needs no operand
    const struct OutputKind *writes; // if `text` names a file that the command replaces
    bool *flag;
    const char **text;
    Words *texts; // for an option that may be repeated
    int64_t *count, least, most;
    int *choice;           // an index into `choices`,
    const Choice *choices; // which end with a row that has no name
} Option;

typedef struct Options Options;

typedef struct {
    const char *name;
    const char *operands; // as the help shows them; one is needed unless they begin with "["
    const char *summary;
    int (*run)(const Options *options); // returns an ExitCode, or the program's own
    const Option *options;              // NULL, or ending with a row that has no name
    const char *notes;                  // NULL, or lines that end the command's help
    bool runs_program;                  // its FILE may be replaced by one of `program_options`
    bool takes_ranks;
} Command;

// What every command is given.
struct Options {
    const Command *command;
    const char *backend; // NULL unless the user chose one
    const char *python;  // likewise
    const char *report;
    int64_t threads, forced_break;
    int64_t ranks;             // 0 unless the user chose
    const char *module, *code; // of -m and -c; with either, every operand is the program's own
    char **operands;
    int operand_count;
};

// Returns NULL if there is nothing to run, having printed the help, the version or a complaint.
const Options *options_parse(int argc, char **argv, ExitCode *code);

// Each ends with a null row.
extern const Command *const commands[];
extern const Option common_options[], program_options[];

// What is typed before its name: one dash if that is a letter, and otherwise two.
const char *option_dashes(const Option *option);
