# Sourced by each test of the command, whose argument is the program. Runs in a folder that is removed afterwards.
set -euo pipefail
program=$(realpath "$1")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
cd "$folder"

meander() { "$program" "$@"; }

# fails STATUS MESSAGE ARGUMENTS...
fails() {
    local status=0
    meander "${@:3}" >/dev/null 2>error.log || status=$?
    if [ "$status" != "$1" ] || ! grep -qF -- "$2" error.log; then
        echo "meander ${*:3}: expected status $1 and '$2', got $status and: $(cat error.log)" >&2
        exit 1
    fi
}

# at_least KEY BOUND: checks a number in the JSON on standard input.
at_least() {
    awk -v key="\"$1\":" -v bound="$2" '$1 == key { value = $2 + 0; seen = 1 }
        END { if (!seen || value < bound) { print key, value, "is below", bound; exit 1 } }'
}

lines() { wc -l <"$1" | tr -d ' '; }
