# shellcheck shell=bash
# Read before each block of the manual. It ends the two commands that would wait for a person.
set -e -o pipefail

serve_once() {
    local line port page server
    exec 3< <(exec kerf "$@" --port 0)
    server=$!
    read -r line <&3
    port=${line##*127.0.0.1:}
    page=$(exec 4<>"/dev/tcp/127.0.0.1/${port%%/*}" &&
        printf 'GET / HTTP/1.0\r\nHost: 127.0.0.1\r\n\r\n' >&4 && cat <&4) || true
    kill "$server"
    [[ $page == 'HTTP/1.'?' 200 '* ]]
}

kerf() {
    case " $* " in
    *' --help '* | *' --shot '*) command kerf "$@" ;;
    ' view '*) command kerf "$@" --shot window.png --size 160x90 ;;
    ' terrain serve '*) serve_once "$@" ;;
    *) command kerf "$@" ;;
    esac
}
