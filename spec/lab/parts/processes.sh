# shellcheck shell=bash
# Starts, awaits and stops processes. A pid file holds the pid and its start time, so a reused pid is never signalled.

started_at() { sed 's/.*) //' "/proc/$1/stat" 2>/dev/null | awk '$1 != "Z" { print $20 }'; }

pid_of() {
  local pid since
  [[ -f $RUN/$1.pid ]] && read -r pid since <"$RUN/$1.pid" &&
    [[ -n $since && $(started_at "$pid") == "$since" ]] && echo "$pid"
}

names() { find "$RUN" -name '*.pid' -printf '%f\n' 2>/dev/null | sed 's/\.pid$//' | sort; }

start() {
  local name=$1; shift
  pid_of "$name" >/dev/null && return
  (cd "$LAB_DIR" && exec setsid "${CLEAN[@]}" "$@") </dev/null >"$LOG/$name.log" 2>&1 9>&- &
  echo "$! $(started_at $!)" >"$RUN/$name.pid"
  disown
}

# service NAME MODULE: start one of OpenStack's commands with its project's configuration.
service() { start "$1" "${LABCTL[@]}" run "$2" --config-file "$ETC/${1%%-*}.conf"; }

# stop SIGNAL NAME...: signal each process group, and kill what is left after 20 s.
stop() {
  local signal=$1 name pid pids=() deadline=$((SECONDS + 20)); shift
  for name; do
    if pid=$(pid_of "$name"); then pids+=("$pid"); kill "-$signal" -- "-$pid" 2>/dev/null || true; fi
  done
  for pid in "${pids[@]}"; do
    while [[ -n $(started_at "$pid") ]] && ((SECONDS < deadline)); do sleep 0.1; done
    kill -KILL -- "-$pid" 2>/dev/null || true
  done
  for name; do rm -f "$RUN/$name.pid"; done
}

listening() { (: <>"/dev/tcp/127.0.0.1/$1") 2>/dev/null; }

# await NAME COMMAND...: until the command succeeds, for as long as NAME lives.
await() {
  local name=$1 deadline=$((SECONDS + 300)); shift
  until "$@" >/dev/null 2>&1; do
    if ! pid_of "$name" >/dev/null || ((SECONDS > deadline)); then
      tail -n 20 "$LOG/$name.log" >&2
      die "$name did not start; see $LOG/$name.log"
    fi
    sleep 0.3
  done
}
await_port() { await "$1" listening "${PORT[${1%%-*}]}"; }
await_log() { await "$1" grep -qE "$2" "$LOG/$1.log"; }

# once NAME: run prepare_NAME unless it has already succeeded in this LAB_DIR.
once() {
  [[ -e $STATE/$1.prepared ]] && return
  local log=$LOG/prepare-$1.log
  "prepare_$1" >"$log" 2>&1 &
  wait $! || { tail -n 20 "$log" >&2; die "preparing $1 failed; see $log"; }
  touch "$STATE/$1.prepared"
}
