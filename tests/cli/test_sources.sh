#!/usr/bin/env bash
# Finding modules, and reading source files as people save them.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

test_packages_and_relative_imports_work_from_any_folder() {
    write app/main.py <<<'import models.vision.net as net; print(net.__name__, net.WIDTH, net.DEPTH)'
    write app/models/__init__.py <<<'DEPTH = 3'
    write app/models/vision/__init__.py </dev/null
    write app/models/vision/sizes.py <<<'WIDTH = 64'
    write app/models/vision/net.py <<<$'from .sizes import WIDTH\nfrom .. import DEPTH'
    exits 0 sotto run app/main.py
    is stdout "models.vision.net 64 3"
}

test_a_script_has_no_package_to_import_from() {
    write a.py <<<'from . import sibling'
    exits 1 sotto run a.py
    has stderr "ImportError: attempted relative import with no known parent package"
}

test_pythonpath_is_searched_in_order_after_the_scripts_folder() {
    write app/main.py <<<'import a, b, c; print(a.HOME, b.HOME, c.HOME)'
    for file in app/a first/a first/b "sécond one/b" "sécond one/c"; do
        write "$file.py" <<<"HOME = '${file%/*}'"
    done
    PYTHONPATH="absent:first:$PWD/sécond one" exits 0 sotto run app/main.py
    is stdout "app first sécond one"
    exits 1 sotto run app/main.py
    has stderr "No module named 'b'"
}

test_pythonpath_is_relative_to_where_the_program_starts() {
    write app/main.py <<<'import os; os.chdir("app"); import here, there; print("found")'
    write lib/there.py </dev/null
    touch here.py
    PYTHONPATH=:lib exits 0 sotto run app/main.py
    is stdout found
}

test_each_test_file_imports_its_own_neighbours() {
    for folder in a b; do
        write $folder/helper.py <<<"HOME = '$folder'"
        write $folder/test_it.py <<END
import unittest, helper
class Case(unittest.TestCase):
    def test_it(self): self.assertEqual(helper.HOME, "$folder")
END
    done
    exits 0 sotto test a b
    has stdout "2 passed"
}

test_line_ends_a_bom_and_tabs_change_nothing() {
    write plain.py <<'END'
def größe(数):
    # a comment
    if 数:

        return 数 + \
            1, """two
lines"""
print(größe(1))
END
    sed 's/$/\r/' plain.py >crlf.py
    tr '\n' '\r' <plain.py >cr.py
    sed '2~2s/$/\r/' plain.py >mixed.py
    sed '1s/^/\xef\xbb\xbf/' crlf.py >bom.py
    sed 's/    /\t/g' plain.py >tabs.py
    head -c -1 plain.py >unended.py
    cp plain.py "名前 with spaces.PY"
    for file in *; do
        exits 0 sotto run "$file"
        is stdout "(2, 'two\\nlines')"
    done
}

test_a_name_is_the_same_however_its_accents_are_composed() {
    printf 'caf\xc3\xa9 = 1\nprint(cafe\xcc\x81)\n' >a.py
    exits 0 sotto run a.py
    is stdout 1
}

test_the_caret_sits_under_the_fault_after_wide_characters() {
    printf '\xef\xbb\xbfif 1:\r\n\té = "日本" + nope\r\n' >a.py
    exits 1 sotto run a.py
    has stderr '"a.py", line 2' '
    é = "日本" + nope
                 ^^^^
'
}

test_what_python_cannot_read_is_refused_with_its_cause() {
    refused() {
        printf '%b' "$1" >a.py
        exits 1 sotto run a.py
        has stderr "${@:2}"
    }
    refused '\nx = "\xe9"\n' "line 2" "not valid UTF-8 (byte 0xe9)"
    refused '\xff\xfex\0\n\0' UTF-16
    refused 'x =\xc2\xa01\n' U+00A0
    refused 'x = 1\0\n' "null bytes"
    refused 'if 1:\n\tx = 1\n        y = 2\n' "line 3" TabError
}

run_tests
