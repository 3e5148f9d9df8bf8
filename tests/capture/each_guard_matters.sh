#!/usr/bin/env bash
# Usage: each_guard_matters.sh PROGRAM, where PROGRAM is built from without_guard.c.
# The mutation property must hold with every guard, and fail without any one kind.
set -u
program=$1
property=$(dirname "$0")/test_mutation_property.py

holds_without() {
    (SOTTO_WITHOUT_GUARD=$1 timeout 120 "$program" test "$property"; exit $?) >/dev/null 2>&1
}

kinds=$("$program") && [ -n "$kinds" ] || exit 1
holds_without nothing || { echo "the property fails even with every guard"; exit 1; }
status=0
for kind in $kinds; do
    if holds_without "$kind"; then
        echo "nothing fails without the '$kind' guard"
        status=1
    fi
done
exit $status
