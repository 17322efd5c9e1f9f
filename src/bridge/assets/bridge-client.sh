# The bridge's client. The installed command sources it with: HOST EVENT SECONDS [SCOPE].
# The launcher has set hookrail_node, hookrail_runtime and hookrail_dir. This never returns.

# Answers from a new Node process. Any exit but 0 and 2, or none in time, means that no hook has had its say.
hookrail_cold() {
  unset NODE_OPTIONS
  "$hookrail_node" "$hookrail_runtime/bridge.cjs" "$1" "$2" "$(($3 - SECONDS))" "${4-}" "${hookrail_pointer-}" <&5 &
  hookrail_pid=$!
  (
    trap 'kill $!; exit' TERM
    command -p sleep "$(($3 - SECONDS + 2))" &
    wait $! && kill -KILL "$hookrail_pid"
  ) >/dev/null 2>&1 &
  trap 'kill $! "$hookrail_pid"' TERM INT HUP
  wait "$hookrail_pid"
  hookrail_code=$?
  kill $! 2>/dev/null
  case $hookrail_code in 0 | 2) exit "$hookrail_code" ;; esac
  echo "hookrail failed (exit $hookrail_code), so its hooks did not run. See: hookrail install --verify" >&2
  case $2 in PreToolUse | BeforeTool | BeforeToolCall) exit 2 ;; esac
  exit 1
}

# Reading with a time limit takes bash. With -p it reads no startup file.
if [ -z "${BASH_VERSION-}" ]; then
  command -v bash >/dev/null && exec bash -p "$hookrail_dir/hookrail-bridge.sh" "$@"
  SECONDS=0
  exec 5<&0
  hookrail_cold "$@"
fi

# Takes one of the resident's pipes for the answer, by creating the request file beside it.
hookrail_take_slot() {
  read -r _ hookrail_resident <"$hookrail_pointer" || return
  hookrail_resident=$hookrail_dir/run/$hookrail_resident
  set -C
  for hookrail_slot in "$hookrail_resident"/*.pipe; do
    # Opened for writing first, so that opening it for reading cannot block.
    [ -p "$hookrail_slot" ] && exec 4>"$hookrail_slot.request" && [ -p "$hookrail_slot" ] &&
      exec 5<"$hookrail_slot.request" 6<>"$hookrail_slot" 3<"$hookrail_slot" 6>&- && return
  done
  return 1
}

# A resident at work sends an empty line twice a second. Silence, or the end of the pipe, means that it will not answer.
# Nor will one that is still at work after the deadline, which is $1.
hookrail_relay() {
  local LC_ALL=C code split length answer exactly=-N
  [ "${BASH_VERSINFO[0]}" -ge 5 ] || exactly=-n
  while ((SECONDS <= $1 + 1)) && read -r -t 3 code split length <&3; do
    [ -n "$code" ] || continue
    IFS= read -r -d '' -t 10 "$exactly" "$length" answer <&3 || return
    printf %s "${answer:1:split}" >&2
    printf %s "${answer:split+1}"
    exit "$code"
  done
}

set +o posix +o errexit +o noglob
SECONDS=0
hookrail_pointer=$hookrail_dir/run/$1@${HOSTNAME//[!A-Za-z0-9]/-}
if hookrail_take_slot 2>/dev/null; then
  printf '%s\0' hookrail-request-1 "$hookrail_runtime" "$PWD" "$1" "$2" "$3" "${4-}" >&4
  if [ -r /proc/self/environ ]; then
    command -p cat /proc/self/environ - >&4
  else
    command -p env -0 >&4
    command -p cat >&4
  fi
  echo "${hookrail_slot##*/}" 2>/dev/null 1<>"$hookrail_resident/door"
  hookrail_relay "$3"
  exec 3<&- 4>&-
else
  exec 5<&0
fi
hookrail_cold "$@"
