#!/usr/bin/env bash
# What `cmake --install` puts in a prefix.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

cmake --install "$build" --prefix "$scratch/first" >/dev/null
prefix="$scratch/moved to hère"
mv "$scratch/first" "$prefix"

test_a_moved_prefix_finds_both_plug_ins() {
    for backend in orc gccjit; do
        exits 0 "$prefix/bin/sotto" check --backend "$backend" --report report.json \
            "$prefix/share/doc/sotto/samples/decoder_fixed.py"
        report_has '[.backend, .kernels_compiled > 0]' "[\"$backend\", true]"
    done
}

test_the_manual_page_has_every_command_and_option() {
    local command option
    gzip -dc "$prefix/share/man/man1/sotto.1.gz" | sed 's/\\-/-/g' >page
    exits 0 cat page
    has stdout --update-baseline
    for command in $(sotto --help | grep -oP '^  \K[a-z]+(?= )'); do
        has stdout ".SS sotto $command "
        for option in $(sotto "$command" --help | grep -oP '^  \K--[a-z-]+(?= )'); do
            has stdout "\\fB$option\\fR"
        done
    done
}

test_the_version_is_the_same_everywhere() {
    local version
    version=$(grep -oP '^project\(sotto VERSION \K\S+' "$project/CMakeLists.txt")
    exits 0 "$prefix/bin/sotto" --version
    is stdout "sotto $version"
    exits 0 gzip -dc "$prefix/share/man/man1/sotto.1.gz"
    has stdout "\"sotto $version\""
    exits 0 grep -F "CPACK_PACKAGE_VERSION \"$version\"" "$build/CPackConfig.cmake"
    sotto check --format sarif -c pass >report.json || true
    report_has '.runs[0].tool.driver | [.version, .semanticVersion] | unique' "[\"$version\"]"
}

# completes WORD... : prints what bash offers for the last word.
completes() {
    # shellcheck source=/dev/null
    source "$prefix/share/bash-completion/completions/sotto"
    COMP_WORDS=(sotto "$@") COMP_CWORD=$# COMPREPLY=()
    _sotto "$prefix/bin/sotto"
    echo "${COMPREPLY[*]}"
}

test_bash_completes_commands_options_and_values() {
    exits 0 completes ch && is stdout check
    exits 0 completes check --up && is stdout --update-baseline
    exits 0 completes --threads 2 check --format s && is stdout sarif
    exits 0 completes dump --stage = g && is stdout "guards graph"
    exits 0 completes run --backend g && is stdout gccjit
    exits 0 completes explain tensor-b && is stdout tensor-branch
    exits 0 completes run a.py --b && is stdout ""
}

run_tests
