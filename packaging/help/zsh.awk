# Prints the completion for zsh. See read.awk.

function escape(words) {
  gsub(/\[|\]|:/, "\\\\&", words)
  gsub(/'/, "'\"'\"'", words)
  return words
}

END {
  action["file"] = "_files"
  action["folder"] = "_files -/"
  action["check"] = "{compadd -- ${${(f)\"$(cudactx --list-checks)\"}%% *}}"
  action["other"] = " "
  print "#compdef cudactx\n_arguments -S \\"
  for (i = 1; i <= options; i++) {
    # An option that also stands alone takes its argument only after a =.
    if (name[i] == name[i + 1]) continue
    optional = name[i] == name[i - 1]
    value = choices[i] ? "(" choice_list(i) ")" : action[kind(i)]
    if (argument[i] ~ /check/ && argument[i] ~ /file/) value = "{_files; " value "}"
    value = argument[i] == "" ? "" : (optional ? "::" : ":") escape(argument[i]) ":" value
    print "  '*" spelling(i) (optional ? "-" : "") "[" escape(text[i]) "]" value "' \\"
  }
  print "  '*:file:_files'"
}
