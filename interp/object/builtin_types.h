// Types that C code needs to name, but not to look into.
#pragma once

#include "interp/object/type.h"

extern Type property_type, classmethod_type, staticmethod_type, super_type;
extern Type range_type, mappingproxy_type, weakref_type;
extern Type enumerate_type, filter_type, map_type, reversed_type, zip_type;

// A read-only view of a mapping.
Value mappingproxy_new(Value mapping);

// Iterates by calling `sequence[0]`, `sequence[1]`, ... until IndexError.
Value sequence_iterator_new(Value sequence);

// Iterates by calling `callable()` until it returns `sentinel`.
Value callable_iterator_new(Value callable, Value sentinel);
