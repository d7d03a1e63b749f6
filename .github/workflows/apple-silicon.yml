name: Apple Silicon

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: macos-15
    timeout-minutes: 120
    env:
      MODEL: qwen3.5-0.8b
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Install Rust, actionlint and llama-server
        run: |
          rustup update stable
          rustup default stable
          brew install actionlint llama.cpp

      - name: Run every check and test
        run: scripts/test

      - name: Answer from a document with a real Qwen, on the default engine
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
          CARREL_PASSPHRASE: only for this run
        run: |
          echo "The tenant may end the lease with 73 days' written notice." >"$RUNNER_TEMP/lease.txt"
          scripts/run ask "How many days' notice must the tenant give?" \
            --doc "$RUNNER_TEMP/lease.txt" --model "$MODEL" --temperature 0 --json |
            tee /dev/stderr |
            jq --exit-status '.stats.engine == "mlx" and (.answer | contains("73"))'

      - name: Run doctor with a real Qwen, on both engines
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
          CARREL_PASSPHRASE: only for this run
        run: |
          for engine in mlx llama; do
            target/release/carrel models pull "$MODEL" --engine "$engine"
            target/release/carrel doctor --model "$MODEL" --engine "$engine" | tee -a "$GITHUB_STEP_SUMMARY"
          done

      - name: Compare its speed with mlx-lm's
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
        run: |
          folder=$(target/release/carrel models list --json |
            jq --raw-output '.models[] | select(.id == env.MODEL) | .path')
          ~/.cache/carrel-tools/venv/bin/python tests/reference/speed.py "$folder" \
            --prompt-words 1000 --max-tokens 200 | tee -a "$GITHUB_STEP_SUMMARY"

      - name: Bundle the app, and run the model from the bundle alone
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
        run: |
          npx --yes @tauri-apps/cli@2 build --bundles app
          rm -r ~/.mlx target/release/mlx.metallib
          target/release/bundle/macos/Carrel.app/Contents/MacOS/carrel \
            complete "The capital of France is" --model "$MODEL" --temperature 0 --max-tokens 8 |
            tee /dev/stderr | grep Paris
