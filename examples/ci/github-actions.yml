# Copy to .github/workflows/lessons.yml in the repository that holds reel.toml.
# requirements.txt there names clusterreel; docs/ci.md shows how.
# In the repository's settings, let Pages deploy from GitHub Actions.
name: Lessons

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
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
      # Builds go by content, so with the last build restored only changed lessons are rendered.
      # The cache holds the per-row files: leave this step out if they must not be stored.
      - uses: actions/cache@v6
        with:
          path: lessons
          key: lessons-${{ github.sha }}
          restore-keys: lessons-
      - name: Build the lessons
        run: clusterreel build reel.toml -o lessons
      # These steps also follow a failed build: the report is what explains a missed expectation.
      - name: Show the summary, and gather the current lessons without their per-row files
        if: ${{ !cancelled() && hashFiles('lessons/summary.md') != '' }}
        run: |
          cat lessons/summary.md >> "$GITHUB_STEP_SUMMARY"
          mkdir public
          current=$(python3 -c "import json; print(*json.load(open('lessons/lessons.json')))")
          # shellcheck disable=SC2086  # lesson names hold no spaces
          tar -c -C lessons --exclude labels.csv --exclude result.json \
            index.html summary.md $current | tar -x -C public
      - name: Keep the reports
        if: ${{ !cancelled() && hashFiles('public/summary.md') != '' }}
        uses: actions/upload-pages-artifact@v5
        with:
          path: public
          retention-days: 14

  publish:
    needs: build
    if: github.event_name == 'push'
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
