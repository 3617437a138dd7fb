# shellcheck shell=bash
_sheaf() {
    mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}")
}
complete -o default -F _sheaf sheaf
