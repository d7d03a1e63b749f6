name: Windows

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: windows-2025
    timeout-minutes: 150
    env:
      MODEL: qwen3.5-0.8b
      # OpenSSL is built from source for SQLCipher, and Git's own Perl can't configure it.
      OPENSSL_SRC_PERL: C:/Strawberry/perl/bin/perl.exe
      # Vulkan's shaders are built so deep that a longer path would pass Windows' limit.
      CARGO_TARGET_DIR: C:/t
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Rust and the Vulkan SDK
        shell: pwsh
        run: |
          rustup update stable
          winget install --exact --id KhronosGroup.VulkanSDK --accept-source-agreements --accept-package-agreements
          "VULKAN_SDK=$((Get-ChildItem C:\VulkanSDK)[-1].FullName)" >> $env:GITHUB_ENV

      - name: Run the unit tests
        run: |
          npm ci
          npm run build
          npm test
          cargo test --release --locked --workspace --lib --no-fail-fast

      - name: Make the installer
        run: scripts/package-windows

      - name: Install it, run doctor with a real Qwen, and answer from a document
        env:
          CARREL_HOME: ${{ runner.temp }}/carrel
        run: |
          installer=$(echo "$CARGO_TARGET_DIR"/release/bundle/nsis/*.exe)
          MSYS_NO_PATHCONV=1 "$installer" /S
          carrel=$LOCALAPPDATA/Carrel/carrel.exe
          "$carrel" models pull "$MODEL"
          "$carrel" doctor --model "$MODEL" | tee -a "$GITHUB_STEP_SUMMARY"
          echo "The tenant may end the lease with 73 days' written notice." >"$RUNNER_TEMP/lease.txt"
          "$carrel" ask "How many days' notice must the tenant give?" \
            --doc "$RUNNER_TEMP/lease.txt" --model "$MODEL" --temperature 0 --json |
            jq --exit-status '.answer | contains("73")'

      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: C:/t/release/bundle/nsis/*.exe
