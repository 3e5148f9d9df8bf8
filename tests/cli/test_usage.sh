#!/usr/bin/env bash
# The command line itself.
# shellcheck source=tests/cli/harness.sh
source "$(dirname "$0")/harness.sh"

# refuses MESSAGE ARG...
refuses() {
    exits 2 sotto "${@:2}"
    has stderr "sotto: $1"
    is stdout ""
}

test_help_names_commands_and_options() {
    exits 0 sotto --help
    matches stdout '^  (run|test|dump) ' 3
    has stdout --backend --threads --report "Exit codes"
    is stderr ""
}

test_each_command_has_its_own_help() {
    exits 0 sotto dump -h
    has stdout "Usage: sotto dump" --backend
    matches stdout '^ +(bytecode|guards|graph|dot|loops|ir|asm) ' 7
}

test_version_is_one_line() {
    exits 0 sotto --version
    matches stdout '^sotto [0-9]+\.[0-9]+\.[0-9]+$' 1
    matches stdout '' 1
}

test_bad_usage_is_refused_with_its_cause() {
    echo 'print("ran")' >a.py
    refuses "a command is needed"
    has stderr "sotto --help"
    refuses "there is no command 'walk'" walk a.py
    refuses "usage: sotto run FILE" run
    refuses "there is no option '--fast'" run --fast a.py
    refuses "--report needs a value" run --report
    refuses "there is no back end 'cuda'" run --backend cuda a.py
    refuses "there is no stage 'ast'" dump --stage ast a.py
    refuses "dump needs --stage" dump a.py
    refuses "there is no option '--stage'" run --stage asm a.py
    refuses "--break-at takes a number" run --break-at -1 a.py
    for count in 0 -1 two 2x "" 1025 99999999999999999999; do
        refuses "--threads takes a number from 1 to 1024, not '$count'" run --threads "$count" a.py
    done
}

test_words_after_the_file_belong_to_the_program() {
    echo 'import sys; print(__name__, sys.argv)' >a.py
    exits 0 sotto run --threads=1 a.py --help "two words" é
    is stdout "__main__ ['a.py', '--help', 'two words', 'é']"
    is stderr ""
}

test_a_file_may_be_named_like_an_option() {
    echo 'print("ran")' >./-a.py
    exits 0 sotto run -- -a.py
    is stdout ran
}

run_tests
