import type { Grammar, Offer } from "./grammar.ts";

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;
const quoteForFish = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;
const anyOf = (keys: string[]) => keys.map(quote).join("|");

/** The body of a bash or zsh `case`. */
const branches = ({ offers }: Grammar, action: (offer: Offer) => string) =>
  offers.map(({ keys, offer }) => `    ${anyOf(keys)}) ${action(offer)} ;;`).join("\n");

/** Sets `key` from the words in `typed` and from `current`, in bash and in zsh. Bash makes `=` a word. */
const findKey = ({ places, valued }: Grammar) => `  local place=decant flag= word key
  for word in "\${typed[@]}"; do
    if [[ -n $flag ]]; then
      [[ $word == "=" ]] || flag=
      continue
    fi
    case "$place $word" in
      ${anyOf(places)}) place="$place $word" ;;
      ${anyOf(valued)}) flag=$word ;;
    esac
  done
  if [[ -n $flag ]]; then key="$place $flag"
  elif [[ $current == -* ]]; then key="$place -"
  else key=$place
  fi`;

function bash(grammar: Grammar): string {
  const action = (offer: Offer) =>
    offer === "files"
      ? "compopt -o default 2>/dev/null"
      : `candidates=${quote(offer.map(([word]) => word).join(" "))}`;
  return `_decant() {
  local current=\${COMP_WORDS[COMP_CWORD]} typed=("\${COMP_WORDS[@]:1:COMP_CWORD-1}") candidates=
${findKey(grammar)}
  case $key in
${branches(grammar, action)}
  esac
  COMPREPLY=($(compgen -W "$candidates" -- "\${current#=}"))
}
complete -F _decant decant`;
}

function zsh(grammar: Grammar): string {
  const action = (offer: Offer) =>
    offer === "files"
      ? "_files; return"
      : `candidates=(${offer.map((candidate) => quote(candidate.filter(Boolean).join(":"))).join(" ")})`;
  return `#compdef decant
_decant() {
  local current=$PREFIX
  local -a candidates typed
  typed=("\${(@)words[2,CURRENT-1]}")
  if compset -P 1 '--*='; then typed+=("\${current%%=*}"); fi
${findKey(grammar)}
  case $key in
${branches(grammar, action)}
  esac
  _describe decant candidates
}
# Loaded from $fpath, this file is the function's first call.
if [[ $funcstack[1] == _decant ]]; then _decant "$@"; else compdef _decant decant; fi`;
}

function fish({ places, valued, offers }: Grammar): string {
  const list = (words: string[]) => words.map(quoteForFish).join(" ");
  const rule = ({ keys, offer }: Grammar["offers"][number]) =>
    `    case ${list(keys)}\n      ${
      offer === "files" ? "__fish_complete_path $current" : `printf '%s\\t%s\\n' ${list(offer.flat())}`
    }`;
  return `function __decant_candidates
  set -l typed (commandline -opc)[2..-1]
  set -l current (commandline -ct)
  set -l prefix (string match -r -- '^--[^=]+=' $current)
  if test -n "$prefix"
    set -a typed (string trim -r -c = -- $prefix)
    set current (string replace -- $prefix '' $current)
  end
  set -l place decant
  set -l flag
  for word in $typed
    if test -n "$flag"
      set flag
    else if contains -- "$place $word" ${list(places)}
      set place "$place $word"
    else if contains -- "$place $word" ${list(valued)}
      set flag $word
    end
  end
  set -l key $place
  if test -n "$flag"
    set key "$place $flag"
  else if string match -q -- '-*' $current
    set key "$place -"
  end
  switch $key
${offers.map(rule).join("\n")}
  end | string replace -r -- '^' "$prefix"
end
complete -c decant -f -a '(__decant_candidates)'`;
}

export const SCRIPTS = new Map(Object.entries({ bash, zsh, fish }));
