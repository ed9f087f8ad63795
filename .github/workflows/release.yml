# A tag such as v0.2.0 drafts a release with the `toolspec` command for each system: as an archive, as a
# wheel, and in one npm package. Nothing is sent to a package registry.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: linux-x64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { system: linux-arm64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { system: darwin-arm64, runner: macos-15, target: aarch64-apple-darwin }
          - { system: darwin-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { system: win32-x64, runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PROGRAM: target/${{ matrix.target }}/release/toolspec${{ matrix.suffix }}
      # A new Windows has no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v5
      # On Linux it builds against an old glibc, so the program runs on old distributions too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --strip --locked --manifest-path cli/Cargo.toml --out dist
      - name: Try the program
        run: |
          [[ $("$PROGRAM" --version) == "toolspec ${GITHUB_REF_NAME#v}" ]]
          "$PROGRAM" build --check
          GIT_REPOSITORY=$GITHUB_WORKSPACE "$PROGRAM" call --specs examples/git/specs show_status
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.system }}
          path: dist/*.whl
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: ${{ env.PROGRAM }}

  release:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v5
        with:
          pattern: wheel-*
          path: dist
          merge-multiple: true
      - uses: actions/download-artifact@v5
        with:
          pattern: "{linux,darwin,win32}-*"
          path: programs
      - name: Pack
        run: |
          node packaging/npm/pack.mjs programs dist
          for folder in programs/*; do
              cp LICENSE-APACHE LICENSE-MIT "$folder"
              chmod +x "$folder"/toolspec*
              tar --create --gzip --file "dist/toolspec-$(basename "$folder").tar.gz" --directory "$folder" .
          done
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
