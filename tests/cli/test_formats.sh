#!/usr/bin/env bash
# The formats that tools read stay well formed, whatever a program prints or names things.
# shellcheck disable=SC2016 # Backquotes are in the messages, and dollars in scripts for others.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

odd=$'a "b" <c>&100%,d:\né.py'

write_odd_program() {
    write "$odd" <<'END'
import paddle
@paddle.jit.to_static
def f(x, table):
    print("::error::<noise> {")
    return x * len(table['<"%s">\n'])
for text in ("a", "]]>&"):
    f(paddle.ones([3]), {'<"%s">\n': text})
raise ValueError('"quoted" <b> 50%\r\nnext\x1b\udcff')
END
}

write_odd_tests() {
    write test_a.py <<'END'
import unittest
class Case(unittest.TestCase):
    def test_passes(self): print("<noise> {")
    def test_skips(self): self.skipTest('not "now" <')
    def test_fails(self): self.fail('"quoted" <b> 50%\nnext\x1b')
    def test_lacks(self): __import__('sys').settrace(None)
END
    write test_b.py <<<'x = ('
}

# xpath_is EXPRESSION TEXT
xpath_is() {
    [[ $(xmllint --xpath "$1" ../stdout) == "$2" ]] || fail "$1 is not: $2"
}

test_json_is_the_report() {
    write_odd_program
    exits 2 sotto check --backend replay --format json --report report.json "$odd"
    has stderr "<noise>"
    cmp report.json ../stdout
    report_has '[.exit_code, .functions[0].calls, .findings[1].file]' '[2, 2, "a \"b\" <c>&100%,d:\né.py"]'
}

test_sarif_encodes_paths_and_describes_its_rules() {
    write_odd_program
    exits 2 sotto check --backend replay --format sarif "$odd"
    cp ../stdout report.json
    report_has '.runs[0] | [.results[] | [.ruleId, .level]]' \
        '[["program-failed", "error"], ["native-call", "error"], ["retranslation", "warning"]]'
    report_has '.runs[0] | [.results[].ruleId] - [.tool.driver.rules[].id]' '[]'
    report_has '.runs[0].tool.driver.rules | length == (unique_by(.id) | length)' true
    report_has '[.runs[0].tool.driver.rules[] | .shortDescription, .fullDescription, .help
                 | .text | length] | min > 0 and max <= 1024' true
    report_has '.runs[0].invocations[0].executionSuccessful' false
    report_has '.runs[0].results[1].locations[0].physicalLocation' \
        '{"artifactLocation": {"uri": "a%20%22b%22%20%3Cc%3E%26100%25%2Cd%3A%0A%C3%A9.py",
                               "uriBaseId": "%SRCROOT%"},
          "region": {"startLine": 4, "startColumn": 5, "endLine": 4, "endColumn": 32}}'
}

write_breaks() {
    write "$1" <<'END'
import paddle
@paddle.jit.to_static
def f(x):
    return float(x.sum())
f(paddle.ones([1]))
END
}

# sarif CODE ARG...
sarif() {
    exits "$1" sotto check --backend replay --format sarif "${@:2}"
    cp ../stdout report.json
}

test_each_sarif_result_has_a_region_and_a_fingerprint_that_follows_its_line() {
    write_breaks a.py
    sarif 1 --max-translations 0 a.py
    report_has '[.runs[0].results[].locations[0].physicalLocation.region | map(.)]' \
        '[[1, 1, 1, 1], [4, 12, 4, 26]]'
    local hashes='[.runs[0].results[].partialFingerprints.primaryLocationLineHash]' before
    report_has "$hashes | unique | map(test(\"^[0-9a-f]+:1$\"))" '[true, true]'
    before=$(jq "$hashes | .[1:]" report.json)
    sed -i -e '1i # Moved.' -e 's/    /\t/' -e 's/$/\r/' a.py
    sarif 1 a.py
    report_has "$hashes" "$before"
}

test_all_sarif_results_have_suppressions_or_none() {
    write_breaks a.py
    sarif 1 a.py
    report_has '.runs[0].results | map(has("suppressions"))' '[false]'
    sarif 0 --baseline b.json --update-baseline a.py
    sed -i 's/return /return int(x.sum()) + /' a.py
    sarif 1 --baseline b.json a.py
    report_has '[.runs[0].results[] | select(.ruleId == "tensor-value") | [.level, (.suppressions | length)]]' \
        '[["error", 0], ["note", 1]]'
    report_has '.runs[0].results | all(has("suppressions"))' true
}

test_sarif_messages_hold_no_placeholder_or_link() {
    sarif 2 -c 'raise ValueError("{0} a[0](1)")'
    report_has '.runs[0].results[0].message.text | split("\n")[0]' '"ValueError: {{0}} a\\[0\\](1)"'
}

# marks PATH COMMAND...: run in repo/sub, the command annotates PATH.
marks() {
    (cd repo/sub && sotto "$2" --backend replay --format github "${@:3}") >../stdout 2>../stderr || true
    has stdout "::error file=$1,line="
}

test_annotations_and_sarif_count_from_the_root_of_the_repository() {
    write_breaks repo/lib/a.py
    write repo/sub/test_b.py <<<'1 / 0'
    ln -s ../lib/a.py repo/sub/link.py
    GITHUB_WORKSPACE=$PWD/repo marks sub/test_b.py test test_b.py # an unpacked archive
    mkdir repo/.git
    marks lib/a.py check ../lib/a.py
    marks lib/a.py check link.py
    GITHUB_WORKSPACE=$PWD marks lib/a.py check "$PWD/repo/lib/a.py" # above the checkout
    (cd repo/sub && sotto check --backend replay --format sarif link.py) >report.json || true
    report_has '.runs[0] | [.originalUriBaseIds["%SRCROOT%"].uri,
                            .results[0].locations[0].physicalLocation.artifactLocation.uri]' \
        "[\"file://$(realpath repo)/\", \"lib/a.py\"]"
    touch repo/sub/.git # a submodule
    GITHUB_WORKSPACE=$PWD/repo marks sub/test_b.py test test_b.py
    marks "$(realpath repo/lib/a.py)" check link.py
}

test_junit_tells_exceptions_from_failed_assertions() {
    write test_a.py <<'END'
import unittest
class Case(unittest.TestCase):
    def test_asserts(self): assert 1 == 2
    def test_raises(self): {}["a"]
END
    exits 1 sotto test --format junit test_a.py
    xpath_is 'concat(//@failures, //failure/@type, //@errors, //error/@type)' 1AssertionError1KeyError
}

test_junit_keeps_quotes_brackets_and_newlines() {
    write_odd_program
    exits 2 sotto check --backend replay --format junit "$odd"
    xpath_is 'string(//testsuite/@name)' "$odd"
    xpath_is 'concat(//@tests, //@failures, //@errors)' 311
    xpath_is 'substring-before(//error/@message, "x1b")' $'ValueError: "quoted" <b> 50%\r\nnext\\'
    xpath_is 'contains(//system-out, "]]>&")' true
}

test_each_annotation_is_one_line() {
    write_odd_program
    exits 2 sotto check --backend replay --format github "$odd"
    matches stdout '' 4
    has stdout '::error file=a "b" <c>&100%25%2Cd%3A%0Aé.py,line=4,col=5,endColumn=31,title=native-call::' \
        '50%25%0D%0Anext' '::warning '
}

test_text_sends_the_terminal_no_control_character() {
    write_odd_program
    exits 2 sotto check --backend replay "$odd"
    has stdout '100%,d:\né.py:8:1: no verdict' 'next\x1b'
}

test_the_results_of_tests_come_in_each_format() {
    write_odd_tests
    exits 1 sotto test --format junit test_a.py test_b.py absent.py
    has stderr "<noise>" "1 passed, 3 failed, 1 skipped"
    xpath_is 'concat(count(//testsuite), count(//testcase), count(//failure), count(//error))' 3613
    xpath_is 'string(//testcase[@name="test_fails"][@classname="test_a.Case"]/failure/@message)' \
        $'AssertionError: "quoted" <b> 50%\nnext\\x1b'
    xpath_is 'string(//skipped/@message)' 'not "now" <'
    exits 1 sotto test --format json test_a.py
    cp ../stdout report.json
    report_has '[.tests.failed, [.cases[].verdict]]' '[2, ["FAIL", "LACKS", "ok", "skip"]]'
    exits 1 sotto test --format github test_a.py test_b.py
    matches stdout '' 3
    matches stdout '^::error file=test_(a.py,line=[56]|b.py,line=1),' 3
    exits 2 sotto test --format sarif test_a.py
}

test_output_that_cannot_be_written_is_no_pass() {
    for format in text junit; do
        exits 2 bash -c '"$0" check --backend replay --format "$1" "$2" >/dev/full' \
            "$build/sotto" $format "$project/samples/decoder_fixed.py"
    done
}

run_tests
