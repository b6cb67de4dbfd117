# shellcheck shell=bash
# Completion for `cadre`, from its own --help. In zsh, run `autoload bashcompinit; bashcompinit` first.
_cadre() {
    local program=$1 typed=$2 words=
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help 2>/dev/null | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $typed == -* ]]; then
        words="--help $("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | awk '/^  --/ { print $1 }')"
    fi
    # With no words, the shell completes file names. None of these has a space or a wildcard.
    # shellcheck disable=SC2207
    COMPREPLY=($(compgen -W "$words" -- "$typed"))
}
complete -o default -F _cadre cadre
