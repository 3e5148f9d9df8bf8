"""The half of `sotto check --confirm` that runs in the project's Python, with the real framework.

`main` runs the program, and attaches a framework's probe once the program has imported it. The
probe tells the `record` what the tracer does, and `src/check/probing.c` reads that record.

The probe of a package is the module `_probe_PACKAGE`. It has:

    attach(record)       starts watching and returns the version, or raises if it cannot see all
    capture(function)    wraps a function for `--capture`
    in_trace()           is true for the tracer, and false when it is really called
    clear_cache()

This code must run on Python 3.10 and later. Its files have names that begin with "<sotto".
"""
