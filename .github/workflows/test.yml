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
