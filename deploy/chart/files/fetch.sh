#!/bin/sh
# Fetches the clone for suspects and the triage file: once or, with an argument, again every so many seconds.
# A fetch that fails is logged and keeps what there was, so that an outage of the git host does not stop `serve`.
# Only before the first clone does `serve` refuse to start, and Kubernetes then starts it again.
export GIT_TERMINAL_PROMPT=0
credentials='!answer() { printf "username=%s\npassword=%s\n" "$GIT_USERNAME" "$GIT_PASSWORD"; }; answer'

# fetch DIR URL BRANCH [ARGUMENTS] makes the branch the HEAD of a bare clone.
fetch() {
  dir=$1 url=$2 branch=$3
  shift 3
  git init --quiet --bare "$dir" &&
    git -C "$dir" symbolic-ref HEAD refs/heads/followed &&
    git -C "$dir" config remote.origin.url "$url" &&
    git -C "$dir" -c credential.helper="$credentials" -c http.lowSpeedLimit=1 -c http.lowSpeedTime=300 \
      fetch --quiet origin "+$branch:refs/heads/followed" "$@"
}

fetch_triage() {
  fetch "$TRIAGE_FILE.git" "$TRIAGE_URL" "$TRIAGE_BRANCH" --depth=1 &&
    git -C "$TRIAGE_FILE.git" show "HEAD:$TRIAGE_PATH" >"$TRIAGE_FILE.new" &&
    # Any write to the file starts a cycle of `serve`.
    { cmp -s "$TRIAGE_FILE.new" "$TRIAGE_FILE" || mv "$TRIAGE_FILE.new" "$TRIAGE_FILE"; }
}

# A container's first process ignores a signal that it has no handler for.
trap 'exit 0' TERM
while :; do
  [ -z "$TRIAGE_URL" ] || fetch_triage
  # Jobs may test other branches too.
  [ -z "$REPO_URL" ] || fetch "$REPO_DIR" "$REPO_URL" "$REPO_BRANCH" '+refs/heads/*:refs/remotes/origin/*'
  [ -n "$1" ] || exit 0
  sleep "$1" &
  wait $!
done
