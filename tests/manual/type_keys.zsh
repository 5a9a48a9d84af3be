# usage: zsh type_keys.zsh SHELL COMPLETIONS LINE...
# Types each LINE and a Tab at a terminal with an interactive SHELL, bash or zsh, and prints what
# the line has become. The shell runs none of them.
zmodload zsh/zpty
shell=$1 completions=$2
shift 2

if [[ $shell == bash ]]; then
    zpty terminal 'INPUTRC=/dev/null HISTFILE= bash --norc -i'
    zpty -w terminal "source ${(q)completions}/kerf.bash"
    zpty -w terminal 'show() { printf "<%s>%s<%s>\n" line "$READLINE_LINE" end; READLINE_LINE=; }'
    zpty -w terminal 'bind -x "\"\C-t\": show"'
else
    zpty terminal 'zsh -f -i'
    zpty -w terminal "fpath=(${(q)completions} \$fpath); autoload compinit; compinit -u -D"
    zpty -w terminal 'show() { printf "<%s>%s<%s>\n" line "$BUFFER" end; BUFFER=; }'
    zpty -w terminal 'zle -N show; bindkey -e; bindkey "^T" show'
fi
zpty -w terminal 'PS1="<rea""dy>"'
zpty -r terminal screen '*<ready>*'

for line; do
    zpty -w -n terminal "$line"$'\t\C-t'
    zpty -r terminal screen '*<line>*<end>*'
    print -r -- "${${screen##*<line>}%%<end>*}"
done
zpty -d terminal
