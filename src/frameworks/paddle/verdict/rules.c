#include "src/frameworks/paddle/verdict/rules.h"

#include "interp/base/buffer.h"

#define X(constant, meaning) meaning,
const char *const paddle_outcomes[PADDLE_OUTCOME_COUNT] = {PADDLE_OUTCOMES(X)};
#undef X

// Sorted by construct.
static const PaddleRule rules[] = {
#define PASS(construct) {construct, PADDLE_PASSES},
#define FAIL(construct, outcome, reason) {construct, PADDLE_##outcome, reason},
#include "src/frameworks/paddle/verdict/rules.def"
};

static int compare_with_rule(const void *construct, const void *rule) {
    return strcmp(construct, ((const PaddleRule *)rule)->construct);
}

static const PaddleRule *find(const char *construct) {
    return bsearch(construct, rules, COUNT_OF(rules), sizeof *rules, compare_with_rule);
}

// A function that failed on all the operands that were tried has one rule, such as "print(*)".
const PaddleRule *paddle_rule(const char *construct) {
    const PaddleRule *rule = find(construct);
    const char *operands = strchr(construct, '(');
    if (rule || !operands)
        return rule;
    char *general = xformat("%.*s(*)", (int)(operands - construct), construct);
    rule = find(general);
    free(general);
    return rule;
}
