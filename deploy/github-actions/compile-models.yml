# Copy this to .github/workflows/. It needs the variables MLIRD_SERVER and MLIRD_CA (the text of
# ca.crt) and the secret MLIRD_TOKEN.
name: Compile models

# Not pull_request: a fork's code must not run inside your network.
on: push

permissions:
  contents: read

jobs:
  compile:
    # The farm's port is for trusted networks, so the runner is inside yours.
    runs-on: [self-hosted, linux]
    container:
      image: registry.example.com/mlird-client:latest
      # The runner's folders may not be writable for another user.
      options: --user root
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - name: Compile
        env:
          MLIRD_SERVER: ${{ vars.MLIRD_SERVER }}
          MLIRD_TOKEN: ${{ secrets.MLIRD_TOKEN }}
          AUTHORITY: ${{ vars.MLIRD_CA }}
        run: |
          printf '%s\n' "$AUTHORITY" >"$RUNNER_TEMP/ca.crt"
          mlird compile models/*.onnx -p lower-to-linalg --out-dir compiled \
            --diagnostics-format github --tls-ca "$RUNNER_TEMP/ca.crt"
      - uses: actions/upload-artifact@v4
        with:
          name: compiled
          path: compiled
