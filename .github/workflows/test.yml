name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # The runner has Chromium. It lacks the real transcripts, which .ci/run requires.
      - run: sudo apt-get update && sudo apt-get install -y zsh fish
      - run: npm ci
      - run: npm run check
      - run: npm test

  install:
    strategy:
      fail-fast: false
      matrix:
        npm: [10, 11]
        from: [tarball, git]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm install -g npm@${{ matrix.npm }}
      - if: matrix.from == 'tarball'
        run: npm pack && npm install -g ./decant-*.tgz
      - if: matrix.from == 'git'
        run: git switch -c installed && npm install -g "git+file://$PWD#installed"
      - run: decant sync --path "$GITHUB_WORKSPACE/sample" && test -n "$(decant search webhook)"
        working-directory: ${{ runner.temp }}
