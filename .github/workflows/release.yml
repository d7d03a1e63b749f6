name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  debian:
    runs-on: ubuntu-24.04
    # The oldest system that the package is for: it needs the C library that it was built with.
    container: rust:1-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/package
      - name: Install it, and summarize with the checkout's build gone
        run: |
          mv target/package/*.deb . && rm -r target
          apt-get install --yes ./*.deb
          CARREL_PASSPHRASE="only for this run" carrel summarize README.md --model smollm2-135m
      - uses: actions/upload-artifact@v4
        with:
          name: debian
          path: "*.deb"

  macos:
    # Only a build for 26.2 has MLX's kernels for the M5, which read about three times as fast.
    strategy:
      matrix:
        include:
          - { runner: macos-15, oldest: "14.0" }
          - { runner: macos-26, oldest: "26.2" }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: rustup update stable && scripts/setup && npm ci && npm run build
      - name: Bundle, signed and notarized if the secrets are given
        env:
          OLDEST: ${{ matrix.oldest }}
          APPLE_CERTIFICATE: ${{ secrets.APPLE_CERTIFICATE }}
          APPLE_CERTIFICATE_PASSWORD: ${{ secrets.APPLE_CERTIFICATE_PASSWORD }}
          APPLE_SIGNING_IDENTITY: ${{ secrets.APPLE_SIGNING_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
        run: |
          # The bundler takes an empty variable for a given one.
          for name in "${!APPLE_@}"; do [[ -n ${!name} ]] || unset "$name"; done
          export APPLE_SIGNING_IDENTITY=${APPLE_SIGNING_IDENTITY:--}
          npx --yes @tauri-apps/cli@2 build \
            --config "{\"bundle\": {\"macOS\": {\"minimumSystemVersion\": \"$OLDEST\"}}}" -- --locked
          for image in target/release/bundle/dmg/*.dmg; do mv "$image" "${image%.dmg}_macos-$OLDEST.dmg"; done
      - uses: actions/upload-artifact@v4
        with:
          name: macos-${{ matrix.oldest }}
          path: target/release/bundle/dmg/*.dmg

  windows:
    uses: ./.github/workflows/windows.yml

  draft:
    if: github.ref_type == 'tag'
    needs: [debian, macos, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: |
          sha256sum -- * >"$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft -- * "$RUNNER_TEMP/SHA256SUMS"
        env:
          GH_TOKEN: ${{ github.token }}
