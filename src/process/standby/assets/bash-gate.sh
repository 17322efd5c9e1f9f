# Read through BASH_ENV, before bash opens the hook's script. Waits for the host, and leaves no trace of itself.
hookrail_gate() {
  local line
  read -r -u 3 line || exit
  exec 3<&-
  unset BASH_ENV HOOKRAIL_GATE
  unset -f hookrail_gate
  SECONDS=0
}
# The argument puts $_ back as it was.
hookrail_gate "$_"
