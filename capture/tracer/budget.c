#include "capture/tracer/budget.h"

#include "interp/base/limits.h"

// The functions that C code calls one after another, as `map` does, share an account.
typedef struct {
    unsigned depth;
    uint32_t pc;
    int64_t spent;
    struct {
        uint32_t start, end;
        int64_t first_turn; // 0 until some loop has gone round
    } loop;                 // the outermost that has, of those around `pc` or last before it
} Account;

static VEC(Account) accounts; // one for each of the user's frames

static void note_turn(Account *account, uint32_t start, int64_t step) {
    if (!account->loop.first_turn || start < account->loop.start || start > account->loop.end) {
        account->loop.start = start;
        account->loop.first_turn = step;
    }
    if (account->pc > account->loop.end)
        account->loop.end = account->pc;
}

bool budget_spend(const Frame *frame, int64_t step) {
    while (accounts.count && vec_last(&accounts).depth > vm.depth)
        accounts.count--;
    if (is_library(frame->code))
        return true;
    if (!accounts.count || vec_last(&accounts).depth < vm.depth)
        vec_push(&accounts, (Account){vm.depth});
    Account *account = &vec_last(&accounts);
    account->pc = frame->pc;
    account->spent++;

    // A loop under C code cannot be cut, but only run eagerly, so it is given longer.
    if (!step)
        return account->spent <= 2 * (int64_t)LIMIT_UNROLL_STEPS;
    Instruction next = current_instruction(frame);
    if (next.opcode != OPCODE_JUMP_BACKWARD)
        return true;
    note_turn(account, next.argument, step);
    return account->spent <= LIMIT_UNROLL_STEPS;
}

int64_t budget_step_to_cut(int64_t steps) {
    for (size_t i = accounts.count; i--;) {
        const Account *account = &accounts.items[i];
        bool is_running = account->loop.first_turn && account->pc <= account->loop.end;
        if (is_running &&
            (account->spent > LIMIT_UNROLL_STEPS || account->loop.first_turn <= steps / 2))
            return account->loop.first_turn;
    }
    return 0;
}

void budget_forget(void) {
    vec_free(&accounts);
}
