"""The bridge between Sotto and its host, the project's own CPython, which is a child process.

Both interpreters run these same files, so whatever can cross one way can cross the other. Only one
of the two runs at a time, while the other waits in `link`.

    link       requests and replies, which nest as calls do
    values     how each value crosses: as a copy, as a twin or as a proxy
    twins      lists, dicts and sets, of which each side has a real one, kept equal
    mirrors    the classes of proxies
    loggers    the two trees of loggers, and `generators` the two of each random generator
    filters    the two lists of warning filters
    errors     exceptions, with their tracebacks
    reads      what a trace may read from a proxy without breaking

The folders `in_sotto` and `in_host` hold what differs. `side` is the one for this interpreter.
"""

import sys

IN_SOTTO = sys.implementation.name == "sotto"
