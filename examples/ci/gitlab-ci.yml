# Copy to .gitlab-ci.yml in the repository that holds reel.toml.
# requirements.txt there names clusterreel; docs/ci.md shows how.
lessons:
  stage: build
  image: python:3.15
  # Builds go by content, so with the last build restored only changed lessons are rendered.
  # The cache holds the per-row files: leave it out if they must not be stored.
  cache:
    key: lessons
    paths: [lessons/]
    when: always
  script:
    - apt-get update
    - apt-get install --yes --no-install-recommends libcairo2-dev pkg-config
    - pip install --requirement requirements.txt
    - clusterreel build reel.toml -o lessons
  # This also follows a failed build: the report is what explains a missed expectation.
  # It gathers the current lessons without their per-row files.
  after_script:
    - |
      mkdir public
      current=$(python3 -c "import json; print(*json.load(open('lessons/lessons.json')))")
      tar -c -C lessons --exclude labels.csv --exclude result.json \
        index.html summary.md $current | tar -x -C public
  artifacts:
    when: always
    expose_as: Lessons
    paths: [public/]

pages:
  stage: deploy
  needs: [lessons]
  script:
    - cat public/summary.md
  artifacts:
    paths: [public/]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
