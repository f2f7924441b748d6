# Prints the completion for bash. See read.awk.

END {
  action["file"] = "compopt -o default"
  action["folder"] = "compopt -o dirnames"
  action["check"] = "words=$(\"$1\" --list-checks | cut -d' ' -f1)"
  print "_cudactx() {"
  print "  local current=$2 option=$3 words="
  print "  # bash makes a word of the = in --option=value."
  print "  [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD - 2]}"
  print "  [[ $current == = ]] && current="
  print "  case $option in"
  for (i = 1; i <= options; i++) {
    if (name[i] != name[i - 1]) all = all (i > 1 ? " " : "") name[i]
    if (argument[i] == "") continue
    command = choices[i] ? "words='" choice_list(i) "'" : action[kind(i)]
    if (argument[i] ~ /check/ && argument[i] ~ /file/) command = command "; " action["file"]
    # An option that also stands alone takes its argument only after a =.
    if (name[i] == name[i - 1])
      command = "if [[ $3 == = || ${COMP_WORDS[COMP_CWORD]} == = ]]; then " command "; else " action["file"] "; fi"
    print "  " name[i] ") " command " ;;"
  }
  print "  *) " action["file"] " ;;"
  print "  esac"
  print "  [[ $current == -* ]] && words='" all "'"
  print "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")"
  print "}"
  print "complete -F _cudactx cudactx"
}
