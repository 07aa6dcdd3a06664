# Copy to .github/workflows/nightly.yml in the repository that holds reel.toml.
# requirements.txt there names clusterreel; docs/ci.md shows how.
# In the repository's settings, let Pages deploy from GitHub Actions, and add the secret DATA_URL.
name: Nightly report

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night follows the one before, so two must not run at once.
concurrency: nightly-report

jobs:
  build:
    runs-on: ubuntu-24.04
    env:
      NUMBA_CACHE_DIR: ${{ github.workspace }}/kernels
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      - name: Install clusterreel
        run: |
          sudo apt-get update
          sudo apt-get install --yes --no-install-recommends libcairo2-dev pkg-config
          pip install --requirement requirements.txt
      - name: Fetch tonight's table
        run: curl --fail --silent --show-error --location --output customers.csv "$DATA_URL"
        env:
          DATA_URL: ${{ secrets.DATA_URL }}
      # The last build is the baseline. It holds each row's id and label.
      - uses: actions/cache/restore@v6
        with:
          path: |
            lessons
            kernels
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: nightly-
      - name: Build the report
        run: clusterreel build reel.toml -o lessons --baseline lessons --junit junit.xml
      # These steps also follow a failed build: the report is what explains a missed expectation,
      # and the next night then follows the last good one.
      - if: ${{ !cancelled() && hashFiles('junit.xml') != '' }}
        uses: actions/cache/save@v6
        with:
          path: |
            lessons
            kernels
          key: nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Show the summary, and gather the current lessons without their per-row files
        if: ${{ !cancelled() && hashFiles('junit.xml') != '' }}
        run: |
          cat lessons/summary.md >> "$GITHUB_STEP_SUMMARY"
          mkdir public
          current=$(python3 -c "import json; print(*json.load(open('lessons/lessons.json')))")
          # shellcheck disable=SC2086  # lesson names hold no spaces
          tar -c -C lessons --exclude labels.csv --exclude result.json --exclude baseline.json \
            index.html summary.md $current | tar -x -C public
          cp junit.xml public/
      - name: Keep the reports
        if: ${{ !cancelled() && hashFiles('public/summary.md') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: public
          retention-days: 14

  # Only a night that met its expectations is published.
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
