// Whether running an entry would end the life of an object whose death runs Python code.
//
// An entry lets go of what it displaces only when it has finished, which is too late for `__del__`,
// a weak reference's callback or the `finally` of a suspended generator. No guard can tell, for it
// depends on who else holds the object, and a trace need not even have looked at it. So each run
// tries its effects on the reference counts alone, and puts them back.
#pragma once

#include "capture/entry.h"

// `registers` are those of a run of the tape that held on the innermost frame.
bool entry_would_finalize(const Entry *entry, const Value *registers);
