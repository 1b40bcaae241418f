# Builds a team's worker, and runs its lit suite on the farm: see docs/guides/compiler-ci.md.
# Copy this to .github/workflows/. It needs the variables MLIRD_SERVER and MLIRD_CA (the text of
# ca.crt) and the secret MLIRD_TOKEN, whose user the farm's --accept-workers must name.
name: Test the compiler

# A pull request shows the result for its branch. Not pull_request: a fork's code must not run
# inside your network.
on: push

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    # The farm's port is for trusted networks, so the runner is inside yours. It has your compiler's
    # build tools, and mlird from `cmake --install`.
    runs-on: [self-hosted, linux]
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Build the worker
        run: |
          cmake --preset default
          cmake --build build
      - name: Run the tests
        env:
          MLIRD_SERVER: ${{ vars.MLIRD_SERVER }}
          MLIRD_TOKEN: ${{ secrets.MLIRD_TOKEN }}
          MLIRD_WORKER: build/acme-worker
          AUTHORITY: ${{ vars.MLIRD_CA }}
        run: |
          # Without a server, the tests would run on this machine.
          : "${MLIRD_SERVER:?set this variable in the settings of the repository}"
          export MLIRD_TLS_CA="$RUNNER_TEMP/ca.crt" PATH="/usr/lib/llvm-22/bin:$PATH"
          printf '%s\n' "$AUTHORITY" >"$MLIRD_TLS_CA"
          lit --verbose --workers 16 test
