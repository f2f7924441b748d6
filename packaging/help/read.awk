# Reads the output of `cudactx --help`, for the scripts beside this one.
#
#   summary, usage, overview[1..lines]
#   for option i of 1..options: group, name, argument, text and choices[i]
#   for its choice j: choice[i, j] and meaning[i, j]

function description(line) {
  return match(line, / - +/) ? substr(line, RSTART + RLENGTH) : ""
}

sub(/^OVERVIEW: /, "") { summary = $0; in_overview = 1; next }
sub(/^USAGE: /, "") { usage = $0; in_overview = 0; next }
in_overview { overview[++lines] = $0; next }
/^[A-Z].*:$/ { heading = substr($0, 1, length($0) - 1); next }

/^  -/ {
  split($0, parts, / +- /)
  group[++options] = heading
  text[options] = description($0)
  name[options] = $1
  sub(/=.*/, "", name[options])
  if (match(parts[1], /<.*>/))
    argument[options] = substr(parts[1], RSTART + 1, RLENGTH - 2)
  next
}

/^    =/ {
  choice[options, ++choices[options]] = substr($1, 2)
  meaning[options, choices[options]] = description($0)
  next
}

NF {
  print "cannot read this line of --help: " $0 > "/dev/stderr"
  exit 1
}

# The option as it is typed before its argument.
function spelling(i) {
  return name[i] (argument[i] != "" && name[i] ~ /^--/ ? "=" : "")
}

# What the argument of an option is, as far as a shell can complete it.
function kind(i) {
  if (choices[i]) return "choice"
  if (argument[i] ~ /check|globs/) return "check"
  if (argument[i] ~ /^(file|program)/) return "file"
  return argument[i] == "dir" ? "folder" : "other"
}

function choice_list(i,    j, list) {
  for (j = 1; j <= choices[i]; j++)
    list = list (j > 1 ? " " : "") choice[i, j]
  return list
}
