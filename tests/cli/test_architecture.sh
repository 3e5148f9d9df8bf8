#!/usr/bin/env bash
# The tree has the shape that docs/architecture.md shows, and that page's snippets work.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

page=$project/docs/architecture.md

# Writes the Python blocks to 1.py, 2.py and so on.
write_snippets() {
    awk '/^```$/ { file = "" } file { print >file } /^```python$/ { file = ++count ".py" }' "$page"
}

test_the_tree_keeps_its_shape() {
    exits 0 python3 "$project/tests/layout/check.py" "$project"
}

test_each_way_to_spoil_the_shape_is_found() {
    mkdir -p interp/{a,b,stdlib} src/check/lib
    echo '#include "interp/b/b.h"' >interp/a/a.h
    printf '%s\n' '#include "interp/a/a.h"' '// Paddle' 'char *name = "Paddle";' >interp/b/b.h
    echo 'import _check' >interp/stdlib/low.py
    touch src/check/lib/_check.py
    exits 1 python3 "$project/tests/layout/check.py" .
    is stdout "interp/b/b.h:3: this layer may not name a framework
interp/stdlib/low.py:1: interp may not use src/check
interp/a/a.h:1: interp/a and interp/b include each other
interp/b/b.h:1: interp/b and interp/a include each other"
}

test_the_snippets_for_paddle_run() {
    write_snippets
    exits 0 sotto check 1.py
    exits 0 sotto run 2.py
}

test_the_rows_that_it_quotes_are_in_the_source() {
    local row count=0
    while IFS= read -r row; do
        grep -rqF -- "$row" "$project/interp"
        ((++count))
    done < <(grep -oP '\x60\K(X|RULE)\([^\x60]*|^\{"sum".*' "$page")
    ((count == 4))
}

test_the_toy_framework_is_captured_and_checked() {
    write_snippets
    exits 0 "$build/sotto-toy" check 4.py
    has stdout "$(sed -n 's/^print.*# //p' 4.py)"
    has stdout "passed: 0 errors; 1 translation"
}

test_the_shared_cores_work_in_another_dialect() {
    exits 0 "$build/sotto-toy" run "$project/tests/docs/shared_cores.py"
}

test_numpy_works_without_paddle() {
    exits 0 "$build/sotto-toy" run -c 'import numpy; print(numpy.eye(2, dtype=int) @ [0.5, 2])'
    is stdout "[0.5 2. ]"
    exits 0 "$build/sotto-toy" run -c 'import _sotto; print(*_sotto.frameworks)'
    is stdout "numpy toy"
}

run_tests
