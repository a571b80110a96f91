name: Newest releases

on:
  schedule:
    - cron: "17 4 3 * *" # monthly
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"

      - uses: mamba-org/setup-micromamba@v2

      - name: Pin the newest releases that pyproject.toml allows
        run: |
          pipx run uv pip compile pyproject.toml --all-extras --upgrade --no-annotate --quiet --python python -o constraints.txt
          git diff --unified=0 constraints.txt

      # With no linters, a new lint rule cannot hide a real break.
      # These pins are for one Python, so the tests of the other Pythons and systems are left out.
      - run: .ci/run --no-lint --ignore tests/installing/test_pins.py --ignore tests/installing/test_other_pythons.py
