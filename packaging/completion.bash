# Completion for jtape. The words come from its help, so they are never out of date.

_jtape()
{
    local program=$1 word=$2 previous=$3 commands command='' words='' typed
    commands=$("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')
    for typed in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
        if grep -qxF -e "$typed" <<<"$commands"; then
            command=$typed
            break
        fi
    done

    if [[ $previous == --gpu ]]; then
        words='auto on off'
    elif [[ $previous == --nan-inf ]]; then
        words='keep null refuse'
    elif [[ $previous == --kernel ]]; then
        words='avx512 avx2 sse42 neon scalar'
    elif [[ -z $command ]]; then
        words="$commands --help --version"
    elif [[ $word == -* ]]; then
        words=$("$program" "$command" --help 2>/dev/null |
            sed -nE 's/^ +(-[[:alnum:]], )?(--[a-z0-9-]+).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _jtape jtape
