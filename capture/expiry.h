// The two things that an entry relies on without a guard, and that put it out of date for good.
//
// It does not keep alive the objects that it names, as a key or by their identity, since a program
// can tell when they die. And it takes the names and metaclasses of the classes that it met as
// fixed: any error message may quote them, and they hardly ever change.
#pragma once

#include "capture/entry.h"

// Call this once the entry's tape, effects and template have their final form.
void entry_hold_weakly(Entry *entry);

// Undoes that, before the entry is freed.
void entry_forget_weak_places(Entry *entry);

// Lends a class that has been changed in one of those ways since the entry was made, or NULL.
const Type *entry_redefined_class(const Entry *entry);

static inline bool entry_has_expired(Entry *entry) {
    if (UNLIKELY(entry->redefinitions != class_redefinitions)) {
        if (entry_redefined_class(entry))
            return true;
        entry->redefinitions = class_redefinitions;
    }
    return entry->has_lost_object;
}
