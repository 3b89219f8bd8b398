name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # A test clones the checkout.
          persist-credentials: false
      - uses: ./.github/actions/tools
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/slipway-sandbox
            ~/.cache/slipway-tools
          key: sandbox-${{ hashFiles('sandbox/internal/parts/**', 'Makefile') }}
      - run: .ci/run

  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The release notes list the commits since the last tag.
          persist-credentials: false
      - uses: ./.github/actions/tools
      - run: make release
        env:
          GITHUB_TOKEN: ${{ github.token }}
          # Where the SDKs have Pulumi download the plugin.
          PLUGIN_URL: github://api.github.com/${{ github.repository }}
