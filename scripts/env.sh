# shellcheck shell=bash
# Sourced by the other scripts, from the repository's root. They all build with these settings,
# so that none of them makes Cargo start over.

export CARREL_TOOLS=${CARREL_TOOLS:-$HOME/.cache/carrel-tools}
# llama.cpp's build script takes this as the sign to use all of this CPU's instructions.
export RUSTFLAGS="${RUSTFLAGS:+$RUSTFLAGS }-C target-cpu=native"
release=${CARGO_TARGET_DIR:-$PWD/target}/release

# Apple's Command Line Tools have no Metal compiler, and may be selected though Xcode is there.
if [[ -d /Applications/Xcode.app && $(xcode-select --print-path) == *CommandLineTools ]]; then
  export DEVELOPER_DIR=/Applications/Xcode.app/Contents/Developer
fi

cargo_flags=(--release --locked)

# Apple Silicon needs no set-up for MLX.
add_mlx_on_linux() {
  [[ $(uname -sm) == "Linux x86_64" ]] || return 0
  local config
  config=$(scripts/setup-mlx) || return
  cargo_flags+=(--config "$config" --features carrel/mlx)
}

# Does nothing if the UI is newer than its sources, so that Cargo has nothing to do either.
build_ui() {
  if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
    npm ci
  fi
  if [[ ! -f ui/dist/index.html ]] ||
    [[ -n $(find ui package-lock.json -type f -newer ui/dist/index.html \
      -not -path '*/dist/*' -not -path '*/node_modules/*') ]]; then
    npm run build
  fi
}

build_app() {
  build_ui
  cargo build "${cargo_flags[@]}" --workspace
  export CARREL_BIN=$release/carrel
}

# Prints the folder that llama.cpp was built in.
build_for_a_package() {
  cargo build --release --locked --keep-going --features carrel/package --workspace \
    --message-format json-render-diagnostics |
    node -e '
      const lines = require("fs").readFileSync(0, "utf8").trim().split("\n").map(JSON.parse);
      console.log(lines.find((it) => it.out_dir && it.package_id.includes("llama-cpp-sys")).out_dir);'
}
