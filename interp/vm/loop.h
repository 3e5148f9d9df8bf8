// The instructions. dispatch.c includes this twice, naming the function LOOP and setting WATCHED.
//
// Each instruction is a label, and ends by jumping straight to the label of the next. It leaves its
// operands on the stack until it has succeeded, so that failure is always just a jump to the
// unwinder. `frame->pc` is always up to date, and `frame->top` only after SUSPEND.

#define PEEK(depth) (sp[-(ptrdiff_t)(depth)])
#define PUSH(value) (*sp++ = (value))
#define PUSH_COPY(place) copy_retaining(sp++, (place))
#define POP() (*--sp)
#define DROP(count)                                \
    for (uint32_t left_ = (count); left_; left_--) \
    release(POP())
#define ARGUMENT ((size_t)ip->argument)
#define VARIABLE (frame->slots[FIRST_VARIABLE + ARGUMENT])
#define CONSTANT (frame->code->constants[ARGUMENT])
#define THE_NAME (frame->code->names[ARGUMENT])
#define ITS_CACHE (&frame->code->name_caches[ARGUMENT])
#define IS(name) (ip->opcode == OPCODE_##name)
#define SUSPEND() (frame->top = (uint32_t)(sp - frame->slots))
#define RESUME_IN(next) \
    (frame = (next), ip = frame->code->instructions + frame->pc, sp = frame->slots + frame->top)

#define ADVANCE(count) (ip += (count), frame->pc = ip->pc)
#define SKIP(count)                 \
    {                               \
        ADVANCE(count);             \
        if (WATCHED)                \
            goto report;            \
        goto *labels[ip->shortcut]; \
    }
#define NEXT() SKIP(1)
#define JUMP() SKIP((ptrdiff_t)ARGUMENT - ip->pc)

// A test and a direct jump are better predicted than an indirect jump.
#define NEXT_OFTEN(name)                                   \
    {                                                      \
        if (!WATCHED && ip[1].shortcut == OPCODE_##name) { \
            ADVANCE(1);                                    \
            goto name;                                     \
        }                                                  \
        NEXT();                                            \
    }

// The two ways in which most instructions end: `count` operands give way to a value, or to nothing.
#define PRODUCE(count, expression)    \
    {                                 \
        value = (expression);         \
        if (UNLIKELY(is_null(value))) \
            goto failed;              \
        DROP(count);                  \
        PUSH(value);                  \
        NEXT();                       \
    }
#define CONSUME(count, succeeded)   \
    {                               \
        if (UNLIKELY(!(succeeded))) \
            goto failed;            \
        DROP(count);                \
        NEXT();                     \
    }

#define BRANCH_IF(outcome)                     \
    {                                          \
        if ((answer = condition(PEEK(1))) < 0) \
            goto failed;                       \
        DROP(1);                               \
        if (answer == (outcome))               \
            JUMP();                            \
        NEXT();                                \
    }

#define DECLINE() goto *labels[ip->opcode]

// Defines the three labels of a shortcut that has two operands. `attempt` sees them as `left` and
// `right`, and `taker` is the instruction that would take them. The right one must be a number.
#define TRY_ON(operand, loads, attempt, finish)                          \
    {                                                                    \
        Value *left = &PEEK(2 - (loads));                                \
        const Value *right = &(operand);                                 \
        __attribute__((unused)) const Instruction *taker = ip + (loads); \
        if (UNLIKELY(!(attempt)))                                        \
            DECLINE();                                                   \
        sp = left + 1;                                                   \
        ip = taker;                                                      \
        finish;                                                          \
    }
// clang-format off
#define ON_EACH_OPERAND(name, attempt, finish)                \
    name: TRY_ON(PEEK(1), 0, attempt, finish)                 \
    name##_VARIABLE: TRY_ON(VARIABLE, 1, attempt, finish)     \
    name##_CONSTANT: TRY_ON(CONSTANT, 1, attempt, finish)
// clang-format on

#define BRANCH_ON_ANSWER()              \
    sp--;                               \
    ip++;                               \
    if (answer == IS(POP_JUMP_IF_TRUE)) \
        JUMP();                         \
    NEXT()

// NOLINTNEXTLINE(readability-function-size)
static RunStatus LOOP(Frame *base, Value *result, Watcher *watcher) {
    static const void *const labels[] = {
#define X(name, argument, effect) &&name,
        OPCODES(X)
#undef X
#if !WATCHED
#define X(name) &&name,
            SHORTCUTS(X)
#undef X
#endif
    };
    Frame *frame, *callee, *entered = NULL;
    const Instruction *ip;
    Value *sp, *place, value, outputs[2];
    bool needs_self;
    size_t consumed;
    int answer;

    if (error_pending() && !unwind(base, false))
        return RUN_FAILED;
switch_frame:
    RESUME_IN(vm.frame);
report:
    if (WATCHED) {
        SUSPEND();
        if (!error_is_abort() && !watcher->proceed(watcher, frame))
            return RUN_PAUSED;
        if (error_is_abort())
            goto failed;
    }
    if (!WATCHED && IS(POP_TOP)) // as after most `yield`s
        goto POP_TOP;
    goto *labels[WATCHED ? ip->opcode : ip->shortcut];

RESUME:
    CONSUME(0, housekeeping());
POP_TOP:
    CONSUME(1, true);
PUSH_NULL:
    PUSH(NULL_VALUE);
    NEXT();
LOAD_CONST:
    PUSH_COPY(&CONSTANT);
    NEXT();
COPY:
    copy_retaining(sp, &PEEK(ARGUMENT));
    sp++;
    NEXT();
SWAP:
    copy(outputs, &PEEK(ARGUMENT));
    copy(&PEEK(ARGUMENT), &PEEK(1));
    copy(&PEEK(1), outputs);
    NEXT();

LOAD_FAST:
LOAD_CLOSURE:
    if (UNLIKELY(is_null(WATCHED ? frame_slot(frame, FIRST_VARIABLE + ARGUMENT) : VARIABLE)))
        PRODUCE(0, raise_unbound(frame, ARGUMENT));
    PUSH_COPY(&VARIABLE);
    NEXT();
STORE_FAST:
    move(&VARIABLE, --sp);
    NEXT_OFTEN(LOAD_FAST);
DELETE_FAST:
    if (is_null(frame_slot(frame, FIRST_VARIABLE + ARGUMENT)))
        PRODUCE(0, raise_unbound(frame, ARGUMENT));
    replace(&VARIABLE, NULL_VALUE);
    NEXT();
MAKE_CELL:
    value = cell_new(frame_slot(frame, FIRST_VARIABLE + ARGUMENT));
    replace(&VARIABLE, value);
    NEXT();
COPY_FREE_VARS:
    copy_free_variables(frame, ARGUMENT);
    NEXT();
LOAD_DEREF:
    PRODUCE(0, load_cell(frame, ARGUMENT));
LOAD_CLASSDEREF:
    PRODUCE(0, load_class_cell(frame, ARGUMENT));
STORE_DEREF:
    CONSUME(1, store_cell(frame, ARGUMENT, PEEK(1)));
DELETE_DEREF:
    CONSUME(0, store_cell(frame, ARGUMENT, NULL_VALUE));
LOAD_GLOBAL:
    PRODUCE(0, load_global(frame, THE_NAME, ITS_CACHE));
STORE_GLOBAL:
    CONSUME(1, store_global(frame, THE_NAME, PEEK(1), ITS_CACHE));
DELETE_GLOBAL:
    CONSUME(0, store_global(frame, THE_NAME, NULL_VALUE, ITS_CACHE));
LOAD_NAME:
    PRODUCE(0, load_name(frame, THE_NAME, ITS_CACHE));
STORE_NAME:
    CONSUME(1, store_name(frame, THE_NAME, PEEK(1), ITS_CACHE));
DELETE_NAME:
    CONSUME(0, store_name(frame, THE_NAME, NULL_VALUE, ITS_CACHE));
SETUP_ANNOTATIONS:
    CONSUME(0, set_up_annotations(frame));

LOAD_ATTR:
    PRODUCE(1,
            WATCHED ? get_attr(PEEK(1), THE_NAME) : get_attr_cached(PEEK(1), THE_NAME, ITS_CACHE));
STORE_ATTR:
    CONSUME(2, WATCHED ? set_attr(PEEK(1), THE_NAME, PEEK(2))
                       : set_attr_cached(PEEK(1), THE_NAME, PEEK(2), ITS_CACHE));
DELETE_ATTR:
    CONSUME(1, set_attr(PEEK(1), THE_NAME, NULL_VALUE));
LOAD_METHOD:
    value = WATCHED ? get_method(PEEK(1), THE_NAME, &needs_self)
                    : get_method_cached(PEEK(1), THE_NAME, ITS_CACHE, &needs_self);
    if (is_null(value))
        goto failed;
    if (needs_self) {
        copy(sp, &PEEK(1));
        PEEK(1) = value;
    } else {
        *sp = value;
        release(take(&PEEK(1)));
    }
    sp++;
    NEXT();
BINARY_SUBSCR:
    PRODUCE(2, get_item(PEEK(2), PEEK(1)));
STORE_SUBSCR:
    CONSUME(3, set_item(PEEK(2), PEEK(1), PEEK(3)));
DELETE_SUBSCR:
    CONSUME(2, set_item(PEEK(2), PEEK(1), NULL_VALUE));

UNARY_NEGATIVE:
    PRODUCE(1, unary_op(UNARY_NEGATIVE, PEEK(1)));
UNARY_POSITIVE:
    PRODUCE(1, unary_op(UNARY_POSITIVE, PEEK(1)));
UNARY_INVERT:
    PRODUCE(1, unary_op(UNARY_INVERT, PEEK(1)));
UNARY_NOT:
    PRODUCE(1, inverted_if(true, condition(PEEK(1))));
BINARY_OP:
    PRODUCE(2, binary_op(ARGUMENT, PEEK(2), PEEK(1)));
INPLACE_OP:
    PRODUCE(2, inplace_op(ARGUMENT, PEEK(2), PEEK(1)));
COMPARE_OP:
    PRODUCE(2, compare_op(ARGUMENT, PEEK(2), PEEK(1)));
IS_OP:
    PRODUCE(2, bool_of((is_none(PEEK(1)) ? is_none(PEEK(2)) : identical(PEEK(2), PEEK(1))) !=
                       ARGUMENT));
CONTAINS_OP:
    PRODUCE(2, inverted_if(ARGUMENT, contains(PEEK(1), PEEK(2))));

BUILD_TUPLE:
    PRODUCE(ARGUMENT, tuple_new(sp - ARGUMENT, ARGUMENT));
BUILD_LIST:
    PRODUCE(ARGUMENT, list_new(sp - ARGUMENT, ARGUMENT));
BUILD_SET:
    PRODUCE(ARGUMENT, build_set(sp - ARGUMENT, ARGUMENT));
BUILD_MAP:
    PRODUCE(2 * ARGUMENT, build_map(sp - ARGUMENT - ARGUMENT, ARGUMENT));
BUILD_STRING:
    PRODUCE(ARGUMENT, str_concat(sp - ARGUMENT, ARGUMENT));
BUILD_SLICE:
    PRODUCE(ARGUMENT,
            slice_new(PEEK(ARGUMENT), PEEK(ARGUMENT - 1), ARGUMENT == 3 ? PEEK(1) : NONE));
FORMAT_VALUE:
    consumed = ARGUMENT & FORMAT_HAS_SPEC ? 2 : 1;
    PRODUCE(consumed, format_field(sp - consumed, ARGUMENT));
MAKE_FUNCTION:
    consumed = 1 + __builtin_popcount(ARGUMENT);
    PRODUCE(consumed, build_function(frame, sp - consumed, ARGUMENT));
LIST_APPEND:
    list_append(as_object(PEEK(ARGUMENT + 1)), PEEK(1));
    CONSUME(1, true);
LIST_EXTEND:
    CONSUME(1, extend_list(PEEK(ARGUMENT + 1), PEEK(1)));
LIST_TO_TUPLE:
    PRODUCE(1, tuple_from_iterable(PEEK(1)));
SET_ADD:
    CONSUME(1, set_add(PEEK(ARGUMENT + 1), PEEK(1)));
SET_UPDATE:
    CONSUME(1, set_update(PEEK(ARGUMENT + 1), PEEK(1)));
MAP_ADD:
    CONSUME(2, dict_set(as_object(PEEK(ARGUMENT + 2)), PEEK(2), PEEK(1)));
DICT_UPDATE:
DICT_MERGE:
    CONSUME(1, update_dict(PEEK(ARGUMENT + 1), PEEK(1), IS(DICT_MERGE)));
UNPACK_SEQUENCE:
UNPACK_EX:
    value = PEEK(1);
    if (!(place = unpack(value, IS(UNPACK_EX), ARGUMENT, sp - 1)))
        goto failed;
    sp = place;
    release(value);
    NEXT();

JUMP_FORWARD:
    JUMP();
JUMP_BACKWARD:
    if (UNLIKELY(!housekeeping()))
        goto failed;
    JUMP();
POP_JUMP_IF_FALSE:
    BRANCH_IF(false);
POP_JUMP_IF_TRUE:
    BRANCH_IF(true);
JUMP_IF_FALSE_OR_POP:
JUMP_IF_TRUE_OR_POP:
    answer = condition(PEEK(1));
    if (answer == (IS(JUMP_IF_TRUE_OR_POP)))
        JUMP();
    CONSUME(1, answer >= 0);
GET_ITER:
    PRODUCE(1, get_iter(PEEK(1)));
FOR_ITER:
    value = iter_next(PEEK(1));
    if (!is_null(value)) {
        PUSH(value);
        NEXT_OFTEN(STORE_FAST);
    }
    if (error_pending())
        goto failed;
    DROP(1);
    JUMP();

CALL:
    consumed = ARGUMENT + 2;
    value = enter_call(sp - consumed, ARGUMENT, NULL_VALUE, &entered);
    goto called;
CALL_KW:
    consumed = ARGUMENT + 3;
    value = enter_call(sp - consumed, ARGUMENT, PEEK(1), &entered);
    goto called;
CALL_FUNCTION_EX:
    consumed = 2 + ARGUMENT;
    value = enter_spread_call(sp - consumed, ARGUMENT, &entered);
called:
    if (!entered)
        PRODUCE(consumed, value);
    callee = entered;
    entered = NULL;
    DROP(consumed);
enter:
    __attribute__((unused));
    SUSPEND();
    if (UNLIKELY(!frame_push(callee))) {
        frame_free(callee);
        goto failed;
    }
    frame = callee;
    ip = frame->code->instructions;
    sp = frame->slots + frame->top;
    if (WATCHED)
        goto report;
    goto RESUME;
RETURN_VALUE:
    value = result_of_call(frame, POP());
    SUSPEND();
    frame_pop();
    if (UNLIKELY(frame == base)) {
        *result = value;
        return is_null(value) ? RUN_FAILED : RUN_RETURNED;
    }
    frame_free(frame);
    RESUME_IN(vm.frame);
    PRODUCE(0, value);
YIELD_FROM:
    if (delegate_send(PEEK(2), PEEK(1), &outputs[0]) != RUN_YIELDED)
        PRODUCE(2, outputs[0]);
    replace(&PEEK(1), outputs[0]);
YIELD_VALUE:
    *result = POP();
    SUSPEND();
    frame_pop();
    return RUN_YIELDED;

LOAD_BUILD_CLASS:
    PRODUCE(0, load_build_class(frame));
IMPORT_NAME:
    PRODUCE(2, import_statement(frame, THE_NAME, PEEK(1), pinned(PEEK(2)).raw.i));
IMPORT_FROM:
    PRODUCE(0, import_from(PEEK(1), THE_NAME));
IMPORT_STAR:
    CONSUME(1, import_star(frame, PEEK(1)));

LOAD_ASSERTION_ERROR:
    PUSH(retain(value_of(&AssertionError)));
    NEXT();
RAISE_VARARGS:
    raise_statement(sp - ARGUMENT, ARGUMENT);
    goto failed;
RERAISE:
    error_restore(POP());
    goto failed;
PUSH_EXC_INFO:
    value = PEEK(1);
    frame_slot(frame, SLOT_HANDLED);
    PEEK(1) = frame->slots[SLOT_HANDLED];
    frame->slots[SLOT_HANDLED] = retain(value);
    PUSH(value);
    NEXT();
POP_EXCEPT:
    replace(&frame->slots[SLOT_HANDLED], POP());
    NEXT();
CHECK_EXC_MATCH:
    PRODUCE(1, bool_from_answer(exception_matches(PEEK(2), PEEK(1))));
BEFORE_WITH:
    if (!enter_context(PEEK(1), &outputs[0], &outputs[1]))
        goto failed;
    replace(&PEEK(1), outputs[0]);
    PRODUCE(0, outputs[1]);
WITH_EXCEPT_START:
    PRODUCE(0, exit_context(PEEK(3), PEEK(1)));

GET_LEN:
    PRODUCE(0, length_value(PEEK(1)));
MATCH_SEQUENCE:
    PRODUCE(0, bool_of(is_matched_as(PEEK(1), TYPE_SEQUENCE)));
MATCH_MAPPING:
    PRODUCE(0, bool_of(is_matched_as(PEEK(1), TYPE_MAPPING)));
MATCH_KEYS:
    PRODUCE(0, match_keys(PEEK(2), PEEK(1)));
MATCH_CLASS:
    PRODUCE(3, match_class(PEEK(3), PEEK(2), PEEK(1), ARGUMENT));

#if !WATCHED
    // The shortcuts (compile/shortcuts.h). Each either does all that its instructions would, or
    // changes nothing and leaves the first of them to its opcode.
    ON_EACH_OPERAND(ADD, compute_in_place(BINARY_ADD, left, right), NEXT());
    ON_EACH_OPERAND(SUBTRACT, compute_in_place(BINARY_SUBTRACT, left, right), NEXT());
    ON_EACH_OPERAND(MULTIPLY, compute_in_place(BINARY_MULTIPLY, left, right), NEXT());
    ON_EACH_OPERAND(REMAINDER, compute_in_place(BINARY_REMAINDER, left, right), NEXT());
    ON_EACH_OPERAND(COMPUTE, compute_in_place(taker->argument, left, right), NEXT());
    ON_EACH_OPERAND(COMPARE_AND_BRANCH, compare_like_numbers(taker->argument, left, right, &answer),
                    BRANCH_ON_ANSWER());
    ON_EACH_OPERAND(GET_ITEM, index_in_place(left, right), NEXT());

SET_ITEM:
    if (!(place = item_place(&PEEK(2), &PEEK(1), true)))
        goto STORE_SUBSCR;
    sp -= 3;
    move(place, sp);
    release(sp[1]);
    NEXT();
ITERATE:
    if (UNLIKELY(!iterate_directly(PEEK(1), sp)))
        goto FOR_ITER;
    sp++;
    NEXT_OFTEN(STORE_FAST);
UNPACK:
    value = PEEK(1);
    if (!unpack_directly(&PEEK(1), ARGUMENT, sp - 1))
        goto UNPACK_SEQUENCE;
    sp += (ptrdiff_t)ARGUMENT - 1;
    release(value);
    NEXT_OFTEN(STORE_FAST);
SIMPLE_CALL:
    place = sp - ARGUMENT - 2;
    const PositionalCall it = positional_call(place, ARGUMENT);
    if ((callee = frame_taking_over(it))) {
        sp = place;
        goto enter;
    }
    if (!is_native(*it.callable))
        goto CALL;
    PRODUCE(ARGUMENT + 2, native_call_untraced(*it.callable, it.arguments, it.count));
TWO_VARIABLES:
    if (UNLIKELY(is_null(VARIABLE)))
        goto LOAD_FAST;
    PUSH_COPY(&VARIABLE);
    ADVANCE(1);
    goto LOAD_FAST;
ATTRIBUTE_OF_VARIABLE:
    place = own_attribute_place(VARIABLE, &frame->code->name_caches[ip[1].argument]);
    if (UNLIKELY(!place))
        goto LOAD_FAST;
    PUSH_COPY(place);
    SKIP(2);
GLOBAL_TO_CALL:
    PUSH(NULL_VALUE);
    ADVANCE(1);
    goto LOAD_GLOBAL;
#endif

failed:
    SUSPEND();
    // Passing on the exception that is being handled adds nothing to its traceback.
    bool is_reraise =
        IS(RERAISE) || (IS(RAISE_VARARGS) && !ARGUMENT && is_given(handled_exception()));
    if (unwind(base, is_reraise))
        goto switch_frame;
    return RUN_FAILED;
}

#undef LOOP
#undef WATCHED
