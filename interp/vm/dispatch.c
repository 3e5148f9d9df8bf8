// The dispatch loop. It is compiled twice from this one source: plain, and watched, which reports
// each instruction and takes no short cut past an accessor. Tracing is the watched loop with the
// barriers switched on.
//
// An instruction leaves its operands on the stack until it has succeeded, so that failure is always
// just a jump to the unwinder.
#include "interp/object/cell.h"
#include "interp/object/heap.h"
#include "interp/object/interrupt.h"
#include "interp/object/list.h"
#include "interp/object/protocol.h"
#include "interp/object/set.h"
#include "interp/object/slice.h"
#include "interp/object/str.h"
#include "interp/object/tuple.h"
#include "interp/vm/generator.h"
#include "interp/vm/steps.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

Watcher *nested_watcher;

// Loops and calls pass through here, so no program can run for long without it.
ALWAYS_INLINE bool housekeeping(void) {
    if (UNLIKELY(is_collection_due()) && !is_tracing())
        collect_cycles();
    return LIKELY(!interrupt_requested) || check_interrupt();
}

ALWAYS_INLINE Value arithmetic(BinaryOp op, bool in_place, Value a, Value b, bool watched) {
    int64_t small;
    if (!watched && a.tag == TAG_INT && b.tag == TAG_INT &&
        ((op == BINARY_ADD && !__builtin_add_overflow(a.raw.i, b.raw.i, &small)) ||
         (op == BINARY_SUBTRACT && !__builtin_sub_overflow(a.raw.i, b.raw.i, &small))))
        return int_of(small);
    if (!watched && a.tag == TAG_FLOAT && b.tag == TAG_FLOAT && op <= BINARY_MULTIPLY)
        return float_of(op == BINARY_ADD        ? a.raw.f + b.raw.f
                        : op == BINARY_SUBTRACT ? a.raw.f - b.raw.f
                                                : a.raw.f * b.raw.f);
    Number result;
    if (is_number(a) && is_number(b) && !is_bool(a) &&
        number_binary(op, as_number(a), as_number(b), &result))
        return value_of_number(result);
    return in_place ? inplace_op(op, a, b) : binary_op(op, a, b);
}

ALWAYS_INLINE Value comparison(CompareOp op, Value a, Value b, bool watched) {
    if (!watched && a.tag == TAG_INT && b.tag == TAG_INT)
        return bool_of(order_satisfies(op, (a.raw.i > b.raw.i) - (a.raw.i < b.raw.i)));
    return compare_op(op, a, b);
}

ALWAYS_INLINE int condition(Value v) {
    return is_bool(v) ? bool_value(v) : truth(v);
}

static Value inverted_if(bool invert, int answer) {
    return answer < 0 ? NULL_VALUE : bool_of(answer != invert);
}

// `operands` are the callable's two slots, the arguments, and with `names` the keywords' names.
ALWAYS_INLINE Value enter_call(const Value *operands, uint32_t count, Value names,
                               Frame **entered) {
    bool has_self = !is_null(operands[0]);
    size_t keywords = is_null(names) ? 0 : as_tuple(names)->length;
    return call_enter(operands[!has_self],
                      (Args){operands + 2 - has_self, count + has_self - keywords, names}, entered);
}

static Value enter_spread_call(const Value *operands, bool has_keywords, Frame **entered) {
    if (!is_iterable(operands[1]))
        return raise_error(&TypeError, "argument after * must be an iterable, not %s",
                           type_name(operands[1]));
    OWNED Value positional = tuple_from_iterable(operands[1]);
    if (is_null(positional))
        return NULL_VALUE;
    return call_enter_unpacked(operands[0], positional, has_keywords ? operands[2] : NULL_VALUE,
                               entered);
}

// What the caller of a frame gets when the frame returns `returned`, which this consumes.
ALWAYS_INLINE Value result_of_call(Frame *frame, Value returned) {
    if (is_null(frame->slots[SLOT_CONSTRUCTED]))
        return returned;
    OWNED Value unwanted = returned;
    if (!is_none(unwanted))
        return raise_error(&TypeError, "__init__() should return None, not '%s'",
                           type_name(unwanted));
    return take(&frame->slots[SLOT_CONSTRUCTED]);
}

#define PEEK(depth) (sp[-(ptrdiff_t)(depth)])
#define PUSH(value) (*sp++ = (value))
#define POP() (*--sp)
#define DROP(count)                                \
    for (uint32_t left_ = (count); left_; left_--) \
    release(POP())
#define VARIABLE (frame->slots[FIRST_VARIABLE + argument])
#define THE_NAME (frame->code->names[argument])
#define SUSPEND() (frame->top = (uint32_t)(sp - frame->slots))
#define JUMP()                \
    {                         \
        frame->pc = argument; \
        continue;             \
    }

// The two ways in which most instructions end: `count` operands give way to a value, or to nothing.
#define PRODUCE(count, expression) \
    {                              \
        consumed = (count);        \
        value = (expression);      \
        goto produce;              \
    }
#define CONSUME(count, succeeded) \
    {                             \
        if (!(succeeded))         \
            goto failed;          \
        DROP(count);              \
        break;                    \
    }

// NOLINTNEXTLINE(readability-function-size)
ALWAYS_INLINE RunStatus dispatch(Frame *base, Value *result, Watcher *watcher, const bool watched) {
    Frame *frame, *entered = NULL;
    const Instruction *instructions;
    Value *sp, value;
    uint32_t consumed;
    int answer;

    if (error_pending() && !unwind(base, false))
        return RUN_FAILED;
switch_frame:
    frame = vm.frame;
    instructions = frame->code->bytecode->instructions;
    sp = frame->slots + frame->top;
    for (;;) {
        if (watched) {
            SUSPEND();
            if (!error_is_abort() && !watcher->proceed(watcher, frame))
                return RUN_PAUSED;
            if (error_is_abort())
                goto failed;
        }
        const Opcode opcode = instructions[frame->pc].opcode;
        const uint32_t argument = instructions[frame->pc].argument;
        switch (opcode) {
        case OPCODE_RESUME: CONSUME(0, housekeeping());
        case OPCODE_POP_TOP: CONSUME(1, true);
        case OPCODE_PUSH_NULL: PUSH(NULL_VALUE); break;
        case OPCODE_LOAD_CONST: PUSH(retain(frame->code->constants[argument])); break;
        case OPCODE_COPY:
            value = retain(PEEK(argument));
            PUSH(value);
            break;
        case OPCODE_SWAP:
            value = PEEK(argument);
            PEEK(argument) = PEEK(1);
            PEEK(1) = value;
            break;

        case OPCODE_LOAD_FAST:
        case OPCODE_LOAD_CLOSURE:
            value = watched ? frame_slot(frame, FIRST_VARIABLE + argument) : VARIABLE;
            if (UNLIKELY(is_null(value)))
                PRODUCE(0, raise_unbound(frame, argument));
            PUSH(retain(value));
            break;
        case OPCODE_STORE_FAST: replace(&VARIABLE, POP()); break;
        case OPCODE_DELETE_FAST:
            if (is_null(frame_slot(frame, FIRST_VARIABLE + argument)))
                PRODUCE(0, raise_unbound(frame, argument));
            replace(&VARIABLE, NULL_VALUE);
            break;
        case OPCODE_MAKE_CELL:
            value = cell_new(frame_slot(frame, FIRST_VARIABLE + argument));
            replace(&VARIABLE, value);
            break;
        case OPCODE_COPY_FREE_VARS: copy_free_variables(frame, argument); break;
        case OPCODE_LOAD_DEREF: PRODUCE(0, load_cell(frame, argument));
        case OPCODE_LOAD_CLASSDEREF: PRODUCE(0, load_class_cell(frame, argument));
        case OPCODE_STORE_DEREF: CONSUME(1, store_cell(frame, argument, PEEK(1)));
        case OPCODE_DELETE_DEREF: CONSUME(0, store_cell(frame, argument, NULL_VALUE));
        case OPCODE_LOAD_GLOBAL: PRODUCE(0, load_global(frame, THE_NAME));
        case OPCODE_STORE_GLOBAL: CONSUME(1, store_global(frame, THE_NAME, PEEK(1)));
        case OPCODE_DELETE_GLOBAL: CONSUME(0, store_global(frame, THE_NAME, NULL_VALUE));
        case OPCODE_LOAD_NAME: PRODUCE(0, load_name(frame, THE_NAME));
        case OPCODE_STORE_NAME: CONSUME(1, store_name(frame, THE_NAME, PEEK(1)));
        case OPCODE_DELETE_NAME: CONSUME(0, store_name(frame, THE_NAME, NULL_VALUE));
        case OPCODE_SETUP_ANNOTATIONS: CONSUME(0, set_up_annotations(frame));

        case OPCODE_LOAD_ATTR: PRODUCE(1, get_attr(PEEK(1), THE_NAME));
        case OPCODE_STORE_ATTR: CONSUME(2, set_attr(PEEK(1), THE_NAME, PEEK(2)));
        case OPCODE_DELETE_ATTR: CONSUME(1, set_attr(PEEK(1), THE_NAME, NULL_VALUE));
        case OPCODE_LOAD_METHOD: {
            bool needs_self;
            value = get_method(PEEK(1), THE_NAME, &needs_self);
            if (is_null(value))
                goto failed;
            Value owner = POP();
            PUSH(needs_self ? value : NULL_VALUE);
            PUSH(needs_self ? owner : value);
            if (!needs_self)
                release(owner);
            break;
        }
        case OPCODE_BINARY_SUBSCR: PRODUCE(2, get_item(PEEK(2), PEEK(1)));
        case OPCODE_STORE_SUBSCR: CONSUME(3, set_item(PEEK(2), PEEK(1), PEEK(3)));
        case OPCODE_DELETE_SUBSCR: CONSUME(2, set_item(PEEK(2), PEEK(1), NULL_VALUE));

        case OPCODE_UNARY_NEGATIVE: PRODUCE(1, unary_op(UNARY_NEGATIVE, PEEK(1)));
        case OPCODE_UNARY_POSITIVE: PRODUCE(1, unary_op(UNARY_POSITIVE, PEEK(1)));
        case OPCODE_UNARY_INVERT: PRODUCE(1, unary_op(UNARY_INVERT, PEEK(1)));
        case OPCODE_UNARY_NOT: PRODUCE(1, inverted_if(true, condition(PEEK(1))));
        case OPCODE_BINARY_OP:
        case OPCODE_INPLACE_OP:
            PRODUCE(2,
                    arithmetic(argument, opcode == OPCODE_INPLACE_OP, PEEK(2), PEEK(1), watched));
        case OPCODE_COMPARE_OP: PRODUCE(2, comparison(argument, PEEK(2), PEEK(1), watched));
        case OPCODE_IS_OP: PRODUCE(2, inverted_if(argument, identical(PEEK(2), PEEK(1))));
        case OPCODE_CONTAINS_OP: PRODUCE(2, inverted_if(argument, contains(PEEK(1), PEEK(2))));

        case OPCODE_BUILD_TUPLE: PRODUCE(argument, tuple_new(sp - argument, argument));
        case OPCODE_BUILD_LIST: PRODUCE(argument, list_new(sp - argument, argument));
        case OPCODE_BUILD_SET: PRODUCE(argument, build_set(sp - argument, argument));
        case OPCODE_BUILD_MAP: PRODUCE(2 * argument, build_map(sp - argument - argument, argument));
        case OPCODE_BUILD_STRING: PRODUCE(argument, str_concat(sp - argument, argument));
        case OPCODE_BUILD_SLICE:
            PRODUCE(argument,
                    slice_new(PEEK(argument), PEEK(argument - 1), argument == 3 ? PEEK(1) : NONE));
        case OPCODE_FORMAT_VALUE:
            PRODUCE(argument & FORMAT_HAS_SPEC ? 2 : 1, format_field(sp - consumed, argument));
        case OPCODE_MAKE_FUNCTION:
            PRODUCE(1 + __builtin_popcount(argument),
                    build_function(frame, sp - consumed, argument));
        case OPCODE_LIST_APPEND:
            list_append(as_object(PEEK(argument + 1)), PEEK(1));
            CONSUME(1, true);
        case OPCODE_LIST_EXTEND: CONSUME(1, extend_list(PEEK(argument + 1), PEEK(1)));
        case OPCODE_LIST_TO_TUPLE: PRODUCE(1, tuple_from_iterable(PEEK(1)));
        case OPCODE_SET_ADD: CONSUME(1, set_add(PEEK(argument + 1), PEEK(1)));
        case OPCODE_SET_UPDATE: CONSUME(1, set_update(PEEK(argument + 1), PEEK(1)));
        case OPCODE_MAP_ADD: CONSUME(2, dict_set(as_object(PEEK(argument + 2)), PEEK(2), PEEK(1)));
        case OPCODE_DICT_UPDATE:
        case OPCODE_DICT_MERGE:
            CONSUME(1, update_dict(PEEK(argument + 1), PEEK(1), opcode == OPCODE_DICT_MERGE));
        case OPCODE_UNPACK_SEQUENCE:
        case OPCODE_UNPACK_EX: {
            bool starred = opcode == OPCODE_UNPACK_EX;
            uint32_t before = starred ? argument % UNPACK_AFTER_UNIT : argument;
            uint32_t after = starred ? argument / UNPACK_AFTER_UNIT : 0;
            value = PEEK(1);
            if (!unpack(value, before, starred, after, sp - 1))
                goto failed;
            sp += (ptrdiff_t)(before + starred + after) - 1;
            release(value);
            break;
        }

        case OPCODE_JUMP_FORWARD: JUMP();
        case OPCODE_JUMP_BACKWARD:
            if (!housekeeping())
                goto failed;
            JUMP();
        case OPCODE_POP_JUMP_IF_FALSE:
        case OPCODE_POP_JUMP_IF_TRUE:
            if ((answer = condition(PEEK(1))) < 0)
                goto failed;
            DROP(1);
            if (answer == (opcode == OPCODE_POP_JUMP_IF_TRUE))
                JUMP();
            break;
        case OPCODE_JUMP_IF_FALSE_OR_POP:
        case OPCODE_JUMP_IF_TRUE_OR_POP:
            answer = condition(PEEK(1));
            if (answer == (opcode == OPCODE_JUMP_IF_TRUE_OR_POP))
                JUMP();
            CONSUME(1, answer >= 0);
        case OPCODE_GET_ITER: PRODUCE(1, get_iter(PEEK(1)));
        case OPCODE_FOR_ITER:
            value = iter_next(PEEK(1));
            if (!is_null(value) || error_pending())
                PRODUCE(0, value);
            DROP(1);
            JUMP();

        case OPCODE_CALL:
            consumed = argument + 2;
            value = enter_call(sp - consumed, argument, NULL_VALUE, &entered);
            goto called;
        case OPCODE_CALL_KW:
            consumed = argument + 3;
            value = enter_call(sp - consumed, argument, PEEK(1), &entered);
            goto called;
        case OPCODE_CALL_FUNCTION_EX:
            consumed = 2 + argument;
            value = enter_spread_call(sp - consumed, argument, &entered);
        called:
            if (!entered)
                goto produce;
            DROP(consumed);
            SUSPEND();
            answer = frame_push(entered);
            if (!answer)
                frame_free(entered);
            entered = NULL;
            if (!answer)
                goto failed;
            goto switch_frame;
        case OPCODE_RETURN_VALUE:
            value = result_of_call(frame, POP());
            SUSPEND();
            frame_pop();
            if (frame == base) {
                *result = value;
                return is_null(value) ? RUN_FAILED : RUN_RETURNED;
            }
            frame_free(frame);
            frame = vm.frame;
            instructions = frame->code->bytecode->instructions;
            sp = frame->slots + frame->top;
            PRODUCE(0, value);
        case OPCODE_YIELD_FROM: {
            Value item;
            if (delegate_send(PEEK(2), PEEK(1), &item) != RUN_YIELDED)
                PRODUCE(2, item);
            replace(&PEEK(1), item);
        }
            __attribute__((fallthrough));
        case OPCODE_YIELD_VALUE:
            *result = POP();
            SUSPEND();
            frame_pop();
            return RUN_YIELDED;

        case OPCODE_LOAD_BUILD_CLASS: PRODUCE(0, load_global(frame, NAME("__build_class__")));
        case OPCODE_IMPORT_NAME:
            PRODUCE(2, import_name(THE_NAME, frame_globals(frame), PEEK(1), pinned(PEEK(2)).raw.i));
        case OPCODE_IMPORT_FROM: PRODUCE(0, import_from(PEEK(1), THE_NAME));
        case OPCODE_IMPORT_STAR: CONSUME(1, import_star(frame, PEEK(1)));

        case OPCODE_LOAD_ASSERTION_ERROR: PUSH(retain(value_of(&AssertionError))); break;
        case OPCODE_RAISE_VARARGS: raise_statement(sp - argument, argument); goto failed;
        case OPCODE_RERAISE: error_restore(POP()); goto failed;
        case OPCODE_PUSH_EXC_INFO:
            value = PEEK(1);
            frame_slot(frame, SLOT_HANDLED);
            PEEK(1) = frame->slots[SLOT_HANDLED];
            frame->slots[SLOT_HANDLED] = retain(value);
            PUSH(value);
            break;
        case OPCODE_POP_EXCEPT: replace(&frame->slots[SLOT_HANDLED], POP()); break;
        case OPCODE_CHECK_EXC_MATCH:
            PRODUCE(1, bool_from_answer(exception_matches(PEEK(2), PEEK(1))));
        case OPCODE_BEFORE_WITH: {
            Value exit, target;
            if (!enter_context(PEEK(1), &exit, &target))
                goto failed;
            replace(&PEEK(1), exit);
            PRODUCE(0, target);
        }
        case OPCODE_WITH_EXCEPT_START: PRODUCE(0, exit_context(PEEK(3), PEEK(1)));

        case OPCODE_GET_LEN: PRODUCE(0, length_value(PEEK(1)));
        case OPCODE_MATCH_SEQUENCE: PRODUCE(0, bool_of(is_matched_as(PEEK(1), TYPE_SEQUENCE)));
        case OPCODE_MATCH_MAPPING: PRODUCE(0, bool_of(is_matched_as(PEEK(1), TYPE_MAPPING)));
        case OPCODE_MATCH_KEYS: PRODUCE(0, match_keys(PEEK(2), PEEK(1)));
        case OPCODE_MATCH_CLASS: PRODUCE(3, match_class(PEEK(3), PEEK(2), PEEK(1), argument));
        default:
            __builtin_unreachable();

        produce:
            if (UNLIKELY(is_null(value)))
                goto failed;
            DROP(consumed);
            PUSH(value);
        }
        frame->pc++;
    }

failed:
    SUSPEND();
    // Passing on the exception that is being handled adds nothing to its traceback.
    Instruction last = current_instruction(frame);
    bool is_reraise =
        last.opcode == OPCODE_RERAISE ||
        (last.opcode == OPCODE_RAISE_VARARGS && !last.argument && is_given(handled_exception()));
    if (unwind(base, is_reraise))
        goto switch_frame;
    return RUN_FAILED;
}

RunStatus frame_run_watched(Frame *base, Value *result, Watcher *watcher) {
    return dispatch(base, result, watcher, true);
}

RunStatus frame_run(Frame *base, Value *result) {
    return is_tracing() ? frame_run_watched(base, result, nested_watcher)
                        : dispatch(base, result, NULL, false);
}
