name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: test-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}

      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2

      # This installs any missing browser, LibreOffice and other Pythons, so that nothing is skipped.
      - if: runner.os == 'Linux'
        run: .ci/run

      # The runners have Chrome. A test that needs another program is skipped, since CI is not "true".
      - if: runner.os != 'Linux'
        run: python start.py test
        env:
          CI: "false"
