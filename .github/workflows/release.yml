name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci
      - run: npm run release
      - name: Check that the tag names this version
        run: test "v$(dist/release/decant-linux-x64 --version)" = "$GITHUB_REF_NAME"
      - run: npm test
        env:
          DECANT_TEST_BINARY: ${{ github.workspace }}/dist/release/decant-linux-x64
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: dist/release

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, file: decant-linux-x64 }
          - { runner: ubuntu-24.04-arm, file: decant-linux-arm64 }
          - { runner: macos-15-intel, file: decant-macos-x64 }
          - { runner: macos-15, file: decant-macos-arm64 }
          - { runner: windows-2025, file: decant-windows-x64.exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: release
      - name: Run the main job on the sample
        shell: bash
        env:
          DECANT: release/${{ matrix.file }}
          DECANT_DB: ${{ runner.temp }}/archive.db
          DECANT_CLAUDE_DIR: sample/claude/projects
          DECANT_CODEX_DIR: sample/codex
        run: |
          chmod +x "$DECANT"
          "$DECANT" sync
          test -n "$("$DECANT" ls -q --has-secret)"
          "$DECANT" delete --has-secret --yes
          test -z "$("$DECANT" ls -q --has-secret)"
          "$DECANT" db check

  publish:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
          path: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
