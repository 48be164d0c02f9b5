# What .ci/run and .ci/release share. Reference data in ../shared is checked when it is there.
export PATH="$PWD/.cache/tools/bin:$PWD/node_modules/.bin:$PATH:/usr/sbin"
# The tests start the command hundreds of times, and Node 22 and later need compile it only once.
export NODE_COMPILE_CACHE="$PWD/.cache/node"
reference=../shared/real

step() {
  local began=$SECONDS
  printf '\n== %s\n' "$*"
  "$@"
  printf '== %s took %d s\n' "$*" $((SECONDS - began))
}

# Installs those of the packages that .cache/tools lacks.
install_from_conda_forge() {
  local name missing=() prefix="$PWD/.cache/tools" verb=create
  for name; do
    compgen -G "$prefix/conda-meta/$name-[0-9]*.json" >/dev/null || missing+=("$name")
  done
  [ ! -d "$prefix/conda-meta" ] || verb=install
  [ ${#missing[@]} = 0 ] || step micromamba "$verb" --yes --quiet --prefix "$prefix" --channel conda-forge "${missing[@]}"
}

# Runs functions side by side, prints the output of each in one piece, and fails if any did.
together() {
  local lane status=0
  local -A pids
  mkdir -p .cache/ci
  for lane; do
    "$lane" >".cache/ci/$lane.log" 2>&1 &
    pids[$lane]=$!
  done
  for lane; do
    wait "${pids[$lane]}" || { status=1 && echo "== FAILED: $lane" >>".cache/ci/$lane.log"; }
    cat ".cache/ci/$lane.log"
  done
  return $status
}
