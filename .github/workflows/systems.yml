name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

env:
  RUSTUP_TOOLCHAIN: "1.100"

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt --no-self-update
      - run: cargo fmt --check
      # Alone, the program is checked without the `internals` that its tests turn on.
      - run: cargo clippy --locked -- -D warnings
      - run: cargo clippy --locked --all-targets -- -D warnings
      - run: cargo test --locked --no-fail-fast

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs a C library as new as the one that it was built with.
          - { system: ubuntu-24.04, target: x86_64-unknown-linux-gnu, program: deciban }
          - { system: windows-latest, target: x86_64-pc-windows-msvc, program: deciban.exe }
          - { system: macos-latest, target: aarch64-apple-darwin, program: deciban }
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
      # So that it runs without the Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: cargo build --locked --release --target "$TARGET"
      - name: Use the binary
        run: |
          PATH="$PWD/target/$TARGET/release:$PATH"
          deciban new trial.case --question "Will it rain?" --hypothesis Rain=10% --hypothesis Dry
          deciban add trial.case "Dark clouds" --likelihood Rain=80 --otherwise 40
          deciban show trial.case | grep "18.2%"
      # An artifact loses its permissions, and an archive keeps them.
      - run: tar -czf "deciban-$TARGET.tar.gz" README.md docs -C "target/$TARGET/release" "$PROGRAM"
      - uses: actions/upload-artifact@v7
        with:
          name: deciban-${{ matrix.target }}
          path: deciban-${{ matrix.target }}.tar.gz
          if-no-files-found: error
