// The program's exit codes. Users' scripts depend on them.
#pragma once

typedef enum {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,      // a test or guarantee failed, or an exception went uncaught
    EXIT_NO_VERDICT = 2,  // bad usage, or an unreadable file
    EXIT_UNSUPPORTED = 3, // the program needs a module, API or syntax that Sotto lacks
    EXIT_MISMATCH = 4,    // captured and eager results differ
} ExitCode;
