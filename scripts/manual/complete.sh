# shellcheck shell=bash
# The fixed half of completions/kerf.bash; complete_bash.js writes the tables that it calls.

# Fills COMPREPLY for the word $1, which is to be of the kind $2; the rest are choices or extensions.
_kerf_offer() {
    local word=$1 kind=$2 each name IFS=$'\n'
    shift 2
    case $kind in
    choice) mapfile -t COMPREPLY < <(compgen -W "$*" -- "$word") ;;
    choices)
        local chosen=${word%"${word##*,}"}
        for each; do
            [[ ,$chosen != *,$each,* && $chosen$each == "$word"* ]] && COMPREPLY+=("$chosen$each")
        done
        ;;
    file | folder)
        compopt -o filenames
        mapfile -t COMPREPLY < <(compgen -d -- "$word")
        [[ $kind == folder ]] && return
        for each; do
            while read -r name; do
                [[ ${name,,} == *."$each" && ! -d $name ]] && COMPREPLY+=("$name")
            done < <(compgen -f -- "$word")
        done
        # Inputs are known by their content, so any file may do.
        (($# && ${#COMPREPLY[@]})) || mapfile -t COMPREPLY < <(compgen -f -- "$word")
        ;;
    esac
}

_kerf() {
    local command=kerf word=$2 previous=$3 at=1 subcommands flags operand
    local -a value
    COMPREPLY=()
    _kerf_describe "$command"
    while ((at < COMP_CWORD)) && [[ " $subcommands " == *" ${COMP_WORDS[at]} "* ]]; do
        command+=" ${COMP_WORDS[at++]}"
        _kerf_describe "$command"
    done
    # bash makes three words of --flag=value.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    if ! _kerf_value "$command" "$previous"; then
        if [[ $word == -* ]]; then
            read -ra value <<<"choice $flags --help"
        elif [[ $subcommands ]] && ((at == COMP_CWORD)); then
            read -ra value <<<"choice $subcommands"
        else
            read -ra value <<<"$operand"
        fi
    fi
    _kerf_offer "$word" "${value[@]}"
    return 0
}

complete -F _kerf kerf
