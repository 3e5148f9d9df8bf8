# shellcheck shell=bash
# The build puts the tables before this. Their keys are "COMMAND " and "COMMAND --option".
# shellcheck disable=SC2154

_sotto() {
    local current=${COMP_WORDS[COMP_CWORD]} command='' option='' word words
    for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if [[ $word == = ]]; then
            continue
        elif [[ $option ]]; then
            option=
        elif [[ $word == -* ]]; then
            [[ ! ${_sotto_values["$command $word"]+takes one} ]] || option=$word
        elif [[ ! $command ]]; then
            command=$word
        else
            return # The rest belongs to the program, so bash offers files.
        fi
    done
    if [[ $option ]]; then
        words=${_sotto_values["$command $option"]}
    elif [[ $current == -* ]]; then
        words=${_sotto_options["$command "]-}
    elif [[ ! $command ]]; then
        words=$_sotto_commands
    elif [[ $command == explain ]]; then
        words=$("$1" explain | cut -d' ' -f1)
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "${current#=}")
}

complete -o default -F _sotto sotto
