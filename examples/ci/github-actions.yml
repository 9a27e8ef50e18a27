# Copy this to .github/workflows/infrastructure.yml, beside a mantus.yaml with the stages ci and
# production. Set the variables MANTUS_REPOSITORY (OWNER/NAME) and MANTUS_COMMIT (a full hash).
name: infrastructure

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  mantus:
    name: Build Mantus, or take it from the cache
    runs-on: ubuntu-24.04
    steps:
      - id: cache
        uses: actions/cache@v4
        with:
          path: build/mantus
          key: mantus-ubuntu-24.04-${{ vars.MANTUS_COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.MANTUS_REPOSITORY }}
          ref: ${{ vars.MANTUS_COMMIT }}
      - if: steps.cache.outputs.cache-hit != 'true'
        run: scripts/build mantus
      - uses: actions/upload-artifact@v4
        with:
          name: mantus
          path: build/mantus

  debug:
    name: Build with debug access and monitoring
    needs: mantus
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false  # A template can copy any file of the checkout into its output.
      - uses: actions/download-artifact@v4
        with:
          name: mantus
          path: ${{ runner.temp }}
      - name: Install Mantus
        run: |
          sudo apt-get update && sudo apt-get install -y libfmt9 libgvc6
          sudo install "$RUNNER_TEMP/mantus" /usr/local/bin
      - run: mantus build -s ci --diagnostics github
      - run: mantus graph -s ci --format html -o out/graph.html
      - uses: actions/upload-artifact@v4
        with:
          name: ci-stage
          path: out

  production:
    name: Production gate
    needs: mantus
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: mantus
          path: ${{ runner.temp }}
      - name: Install Mantus
        run: |
          sudo apt-get update && sudo apt-get install -y libfmt9
          sudo install "$RUNNER_TEMP/mantus" /usr/local/bin
      - run: mantus check -s production --diagnostics github
      - if: github.event_name == 'pull_request'
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - name: Show what this pull request changes in production
        if: hashFiles('base/mantus.yaml') != ''
        run: mantus diff base . -s production --format markdown >>"$GITHUB_STEP_SUMMARY"
