# shellcheck shell=bash
# The steps that scripts/check, scripts/test and scripts/soak are made of. Sourced from the
# repository's root.

source scripts/env.sh
export CARREL_TEST_MODELS=${CARREL_TEST_MODELS:-$HOME/.cache/carrel-test-models}
venv=$CARREL_TOOLS/venv/bin

step() {
  printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60))
}

# Runs two steps side by side, and fails if either does. The first can't set a variable.
together() {
  "$1" &
  local first=$!
  "$2"
  wait "$first"
}

has_namespaces() {
  unshare --net --mount --map-root-user true 2>/dev/null
}

# In a network namespace that has only loopback, which proves that nothing needs the network.
offline() {
  if has_namespaces; then
    # shellcheck disable=SC2016 # The inner shell expands these.
    unshare --net --map-root-user sh -c 'PATH=$PATH:/sbin ip link set lo up && exec "$@"' sh "$@"
  else
    echo "Skipped: cutting the tests off from the network. This system allows no namespace."
    "$@"
  fi
}

set_up() {
  scripts/setup --tests
  scripts/setup-reference >/dev/null &
  add_mlx_on_linux
  build_ui
  wait $!
  CARREL_REFERENCE=$(scripts/setup-reference)
  export CARREL_REFERENCE CARREL_BIN=$release/carrel
}

lint() {
  cargo fmt --all --check
  "$venv/ruff" check --no-cache .
  "$venv/ruff" format --no-cache --check .
  git grep -lE '^#(!/usr/bin/env bash| shellcheck shell)' | xargs shellcheck --external-sources
  if [[ -x $venv/actionlint ]]; then
    "$venv/actionlint"
  else
    echo "Skipped: actionlint, which is not installed."
  fi
  npm run check
}

# Clippy compiles our crates and their tests as it lints them. A separate `cargo clippy` would go
# through every dependency a second time.
build_under_clippy() {
  export RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings
  cargo_flags+=(--config scripts/testing.toml)
  cargo test "${cargo_flags[@]}" --workspace --no-run
}

pull_models() {
  local pull=(env "CARREL_MODELS=$CARREL_TEST_MODELS" "$CARREL_BIN" models pull)
  # For llama.cpp, and on a Mac for the default engine too.
  "${pull[@]}" smollm2-135m --engine llama
  "${pull[@]}" smollm2-135m
  "${pull[@]}" search
  # A larger model, for which the first can stand in.
  "${pull[@]}" smollm2-135m --engine llama --precision f16
}

# Takes Cargo's choice of targets, then `--`, then the test harness's flags.
rust_tests() {
  # A model takes every core that it may use, so each test runs alone or on cores of its own.
  local lanes="target.'cfg(target_os = \"linux\")'.runner = ['$PWD/scripts/lanes.py']"
  offline cargo test "${cargo_flags[@]}" --config "$lanes" --offline --workspace --no-fail-fast \
    "$@" --test-threads 1
}

unit_tests() {
  npm test
  "$venv/python" -B -m doctest scripts/score/measures.py
  rust_tests --lib --bin carrel --
}

# Takes the flags of low_memory.py.
low_memory() {
  if [[ $(uname) == Darwin ]]; then
    echo "Skipped: its measurements are Linux's."
  else
    "$venv/python" -B tests/reference/low_memory.py "$CARREL_BIN" "$CARREL_REFERENCE" "$@"
  fi
}
