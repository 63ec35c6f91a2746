#!/bin/bash
# Usage: bash -p orchestrator-hook.sh HOST NODE INSTALLATION NOTICE
# Carries one hook call to the resident process or, failing that, to a Node process of its own. It decides nothing,
# always exits 0 and runs on bash 3.2. NOTICE is the reply for when Node cannot run the hook.
# src/hook/resident/protocol.ts has the other end.
# Its variables start with `_`, so that none overwrites a variable that the caller has exported.

_host=$1 _node=$2 _id=$$-$RANDOM-$RANDOM-$EPOCHREALTIME _head='' _spool=''
_state=${ORCHESTRATOR_HOME:-${XDG_STATE_HOME:-$HOME/.local/state}/orchestrator}
_address=$_state/resident/$HOSTNAME-$3

# Reads a small payload into _head. A large one goes to a private file, which stays readable on descriptor 4.
read_payload() {
  local TMOUT=0
  if ((BASH_VERSINFO[0] >= 5)); then
    IFS= read -r -N 32768 _head || return 0
  else
    IFS= read -r -d '' -n 16384 _head || return 0
  fi
  printf %s "$_head" >"$_address.$_id.input" && exec 4<"$_address.$_id.input" || return
  _spool=$_address.$_id.input
  cat >>"$_spool"
}

# Sends the call on descriptor 3 and prints the reply. The call is sent only after the resident has shown its secret.
exchange() {
  local _proof _prefix _name _verb _length _reply _exactly=-n _names='' _variables=()
  printf '%s\0' "$_ours" >&3 && read -r -t 1 -n 64 _proof <&3 && [[ $_proof == "$_theirs" ]] || return
  for _prefix in $_prefixes; do eval "_names+=\" \${!$_prefix*}\""; done
  for _name in HOME PATH TMPDIR TEMP $_names; do
    [[ ${!_name+set} ]] && _variables[${#_variables[@]}]=$_name=${!_name}
  done
  printf '%s\0' "$_host" "$_id" "$PWD" "$_spool" "$_head" "${#_variables[@]}" "${_variables[@]}" >&3 || return
  IFS=' ' read -r -t 2 _verb _length <&3 || return
  # A resident process is running, so the cold path must not start another.
  _address=''
  [[ $_verb == answer ]] || return
  [[ $_length == 0 ]] && return
  # The reply arrived together with its first line, so no time limit is needed. One would cost system calls per byte.
  ((BASH_VERSINFO[0] >= 5)) && _exactly=-N
  IFS= read -r -d '' "$_exactly" "$_length" _reply <&3 && printf '%s\n' "$_reply"
}

ask_resident() {
  local _pid _port _ours _theirs _prefixes LC_ALL=C
  # Bash cannot time out a connection attempt, so first check that the resident process is alive.
  [[ -O $_address ]] && IFS=' ' read -r _pid _port _ours _theirs _prefixes <"$_address" &&
    [[ $_prefixes && $_prefixes != *[^A-Z_\ ]* ]] && kill -0 "$_pid" &&
    read_payload && exchange 3<>"/dev/tcp/127.0.0.1/$_port"
}

# Runs the hook on the Node that installed it or, if that is gone, on the Node in PATH.
run_node() {
  [[ -x $_node ]] || _node=node
  "$_node" "${BASH_SOURCE[0]%/*}/../bin/orchestrator.js" hook --host "$_host" "$@"
}

# Node gets the part of the payload that was already read on standard input, and the rest on descriptor 3.
take_cold_path() {
  if [[ $_spool ]]; then
    rm -f "$_spool"
    run_node --launched "$_id" "$_address" 3<&0 <&4
  elif [[ $_head ]]; then
    { printf %s "$_head" 2>/dev/null | run_node --launched "$_id" "$_address"; } 3<&0
  else
    run_node --launched "$_id" "$_address" 3<&0 </dev/null
  fi
}

trap '' PIPE
# Under sudo, the state folder may be another user's.
if [[ $ORCHESTRATOR_RESIDENT == 0 || -z $HOME || $_state != /* || (-e $_state && ! -O $_state) ]]; then
  run_node && exit 0
else
  ask_resident 2>/dev/null && exit 0
  take_cold_path && exit 0
fi
cat >/dev/null 2>&1
echo 'orchestrator: the hook could not run, so this call was not judged. Install the package again, then run: orchestrator install' >&2
echo "$4"
exit 0
