// Types: how objects are laid out, and what they can do.
//
// A native type is a static Type that fills in the slots it supports; slots are not inherited, and
// an empty one means the behaviour of `object`. Its dict is built on first use, with a special
// method for each slot. A class made by a program has no slots of its own: protocol.h looks its
// special methods up by name, and so finds either Python code or a native base's slot.
//
// An object's references are all Values: the `field_count` that follow its header, plus any that
// `visit` reports. Releasing, cycle collection and cloning are written once, on top of that.
// The `__dict__` and `__slots__` that a class adds lie before the header, so every native layout,
// flexible array and all, can be subclassed as it is.
#pragma once

#include "interp/object/value.h"

typedef struct NativeDef NativeDef;
typedef struct PropertyDef PropertyDef;

typedef void Visit(Value *reference, void *context);

// What a trace guards when it loads an object from outside.
typedef enum {
    // That it is this very object. Sound if the object never changes, or breaks the trace when
    // used.
    GUARD_IDENTITY,
    // Only its type. Everything in it is then read through a barrier. Iterators get this unasked,
    // because `iter_next` never advances one from outside.
    GUARD_TYPE,
    // That `same` holds between it and a copy taken now. Its contents are then read freely.
    GUARD_CONTENTS,
} GuardPolicy;

typedef enum {
    TYPE_CLASS = 1 << 0, // made by a program
    TYPE_SUBCLASSABLE = 1 << 1,
    TYPE_SHARED = 1 << 2, // instances are immutable and hold no Values, so need no cloning
    TYPE_UNHASHABLE = 1 << 3,
    TYPE_HAS_DICT = 1 << 4, // instances take any attribute
    TYPE_WEAKREFABLE = 1 << 5,
    TYPE_EXTENSIBLE = 1 << 6, // a native type whose attributes a program may set
    TYPE_PARTIAL = 1 << 7,    // Sotto has part of this API, so a missing attribute is unsupported
    TYPE_SEQUENCE = 1 << 8,   // for `match`
    TYPE_MAPPING = 1 << 9,
    TYPE_MATCHES_SELF = 1 << 10,   // `case int(x)` binds the subject itself
    TYPE_GENERIC = 1 << 11,        // `list[int]` works
    TYPE_LISTED = 1 << 12,         // it is, or derives from, a class of a framework (frameworks.h)
    TYPE_COMPLEX_TENSOR = 1 << 13, // a class of tensors whose last axis holds the two parts
    TYPE_PROXY = 1 << 14,          // its instances stand for objects of the host
    TYPE_NATIVE_LIST = 1 << 15,    // `list`, or a native subtype that reads its items the same way
} TypeFlags;

#define OP_BIT(op) (1U << (op))

struct Type {
    Object head;
    Value dict, bases, mro, qualified_name, subclasses;

    const char *name, *module; // `module` is NULL for builtins
    Type *base;                // NULL means `object`
    Type *native;              // of a class: the native type whose layout it extends
    unsigned flags;
    GuardPolicy guard;
    uint64_t redefined_at; // `class_redefinitions` just after the latest one of this class

    size_t size;          // of the struct, without a flexible array
    unsigned field_count; // Values that directly follow the header; any may be null
    unsigned slot_count;  // Values that `__slots__` add
    void (*visit)(Object *self, Visit *visit, void *context); // references besides the fields
    void (*destroy)(Object *self); // frees what is not a Value, once the Values are null
    void (*copy)(Object *copy);    // given a bytewise copy, duplicates what `destroy` frees
    void (*finalize)(Value self);  // runs once, before the object is torn down
    bool (*needs_finalizing)(const Object *self);   // whether `finalize` has anything to do
    bool (*same)(const Object *a, const Object *b); // no program could tell their contents apart

    Value (*repr)(Value self);
    Value (*str)(Value self);
    bool (*hash)(Value self, int64_t *hash);
    int (*truth)(Value self);
    // These return NOT_IMPLEMENTED to decline. `binary` gets its operands in source order, and
    // either may be the instance. The masks say which operators they take, as OP_BITs.
    Value (*compare)(CompareOp op, Value self, Value other);
    Value (*binary)(BinaryOp op, Value left, Value right);
    Value (*inplace)(BinaryOp op, Value self, Value other);
    Value (*unary)(UnaryOp op, Value self);
    unsigned binary_ops, inplace_ops, unary_ops;

    Value (*length)(Value self); // an int, symbolic if it can be
    Value (*get_item)(Value self, Value key);
    bool (*set_item)(Value self, Value key, Value value); // a null value deletes
    int (*contains)(Value self, Value item);
    Value (*iter)(Value self); // a type with `next` is its own iterator
    Value (*next)(Value self); // null with no exception at the end

    Value (*call)(Value self, Args args);
    Value (*callee)(Value self); // lends what a call may go straight to, or returns null
    Value (*get_attr)(Value self, Value name);
    bool (*set_attr)(Value self, Value name, Value value); // a null value deletes
    Value (*get)(Value self, Value instance, Value owner); // `instance` is null for the class
    bool (*set)(Value self, Value instance, Value value);  // a null value deletes

    // Each ends with an all-zero row. A type is callable if it has a `__new__` here.
    const NativeDef *methods;
    const PropertyDef *properties;
};

// Opens the initialiser of a native type.
#define NATIVE_TYPE(its_name, Struct) \
    .head = IMMORTAL(&type_type), .name = (its_name), .size = sizeof(Struct)

extern Type type_type, object_type, none_type, bool_type, int_type, float_type;

// How often any class has been given another name or metaclass, which are read without a barrier.
extern uint64_t class_redefinitions;

static inline void note_redefinition(Type *type) {
    type->redefined_at = ++class_redefinitions;
}

// Types are always guarded, so this needs no barrier.
static inline Type *type_of(Value v) {
    static Type *const immediate[] = {
        [TAG_NONE] = &none_type,   [TAG_BOOL] = &bool_type,   [TAG_INT] = &int_type,
        [TAG_FLOAT] = &float_type, [TAG_HOLE] = &object_type, [TAG_NULL] = &object_type,
    };
    return is_object(v) ? v.raw.object->type : immediate[v.tag];
}

static inline const char *type_name(Value v) {
    return type_of(v)->name;
}

static inline bool is_class(const Type *type) {
    return type->flags & TYPE_CLASS;
}

static inline bool is_proxy(Value v) {
    return type_of(v)->flags & TYPE_PROXY;
}

// Whether a program can give the type special methods, so that its slots are not the whole truth.
static inline bool is_open(const Type *type) {
    return type->flags & (TYPE_CLASS | TYPE_EXTENSIBLE);
}

// The native type that lays out instances of `type`.
static inline Type *native_of(Type *type) {
    return is_class(type) ? type->native : type;
}

bool is_subtype(const Type *type, const Type *ancestor);

static inline bool is_exactly(Value v, const Type *type) {
    return is_object(v) && v.raw.object->type == type;
}

// By inheritance alone; `isinstance` also asks the metaclass.
static inline bool is_a(Value v, const Type *type) {
    const Type *actual = type_of(v);
    return actual == type || is_subtype(actual, type);
}

static inline bool is_type(Value v) {
    return is_a(v, &type_type);
}

// Lends the attribute that `type` defines or inherits, or returns null. Never fails.
Value type_lookup(Type *type, Value name);

// What `type(v)` gives. An array that stays in the host is of the host's `ndarray`, which the
// program knows by its `__counterpart__` in Sotto's framework.
Value apparent_type(Value v, bool is_for_program);

// Lends the type's own dict, and its tuple of ancestors, itself first.
Value type_dict(Type *type);
Value type_mro(Type *type);

// A zeroed instance of `type`, which may be a subclass, with `extra` bytes for a flexible array.
// The caller owns it.
void *object_new(Type *type, size_t extra) __attribute__((returns_nonnull));
