# shellcheck shell=bash
# Completes testkin's commands, options and choices from its own help, and tests from the store.

_testkin_tests() {
    local index store=()
    for ((index = 2; index < COMP_CWORD; index++)); do
        [[ ${COMP_WORDS[index]} == --db ]] || continue
        [[ ${COMP_WORDS[index + 1]} != = ]] || ((index++))
        store=(--db "${COMP_WORDS[index + 1]}")
    done
    "$1" tests "${store[@]}" --format tsv 2>/dev/null | tail -n +2 | cut -f 1
}

# Prints what may come next. Where that is nothing, bash offers files.
_testkin_choices() {
    local program=$1 current=$2 option=$3 help takes_value
    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
        "$program" --help | sed -nE 's/^  (-., )?([a-z-]+).*/\2/p'
        return
    fi
    help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -E 's/=RUNNER .*: /=/')
    takes_value=$'\n'"  (-., )?($option|$option, --[a-z-]+)=([^ ]+)"
    if [[ $option =~ ^-[a-z-]+$ && $help =~ $takes_value ]]; then
        grep '^[a-z].*|' <<<"${BASH_REMATCH[3]}" | tr '|' '\n'
    elif [[ $current == -* ]]; then
        sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p' <<<"$help"
    elif [[ ${COMP_WORDS[1]} =~ ^(compare|forget|similar)$ ]]; then
        _testkin_tests "$program"
    elif ((COMP_CWORD == 2)); then
        sed -n 2p <<<"$help" | grep -oE '[a-z-]+(\|[a-z-]+)+' | tr '|' '\n'
    fi
}

_testkin() {
    local current=$2 option=$3 start choice
    # Bash splits words at = and at :, which the names of Java and Python tests have.
    [[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
    start=${COMP_LINE:0:COMP_POINT}
    start=${start##*[^\\][ =]}
    start=${start%"$current"}
    COMPREPLY=()
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " != *" -- "* ]] || return 0
    while IFS= read -r choice; do
        printf -v choice %q "$choice"
        [[ $choice != "$start$current"* ]] || COMPREPLY+=("${choice#"$start"}")
    done < <(_testkin_choices "$1" "$current" "$option")
}

complete -o default -F _testkin testkin
