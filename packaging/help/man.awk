# Prints the manual page. See read.awk.

function escape(words) {
  gsub(/\\/, "\\e", words)
  gsub(/-/, "\\-", words)
  return "\\&" words
}

END {
  print ".TH CUDACTX 1 \"\" \"cudactx " version "\""
  print ".SH NAME\ncudactx \\- " summary
  print ".SH SYNOPSIS\n" escape(usage)
  print ".SH DESCRIPTION"
  for (i = 1; i <= lines; i++) {
    if (overview[i] == "") {
      if (i > 1 && i < lines) print ".PP"
    } else if (split(overview[i], parts, /  +/) == 3)
      print ".TP\n.B " escape(parts[2]) "\n" escape(parts[3])
    else
      print escape(overview[i])
  }
  print ".SH OPTIONS"
  for (i = 1; i <= options; i++) {
    if (group[i] != group[i - 1]) print ".SS " group[i]
    value = argument[i] == "" ? "" : (name[i] ~ /^--/ ? "" : " ") "\\fI" escape(argument[i])
    print ".TP\n\\fB" escape(spelling(i)) value "\\fR\n" escape(text[i])
    for (j = 1; j <= choices[i]; j++)
      print ".br\n\\fB" escape(choice[i, j]) "\\fR" (meaning[i, j] == "" ? "" : ": " escape(meaning[i, j]))
  }
  print ".SH SEE ALSO\nThe manual, in\n.I share/doc/cudactx\nof the installed tree."
}
