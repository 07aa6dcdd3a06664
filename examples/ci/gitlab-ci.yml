# Copy to .gitlab-ci.yml in the repository that holds reel.toml.
# requirements.txt there names clusterreel; docs/ci.md shows how.
# Add a pipeline schedule, and the masked variable DATA_URL.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" || $CI_PIPELINE_SOURCE == "web"

lessons:
  stage: build
  image: python:3.15
  # Each night follows the one before, so two must not run at once.
  resource_group: nightly-report
  variables:
    NUMBA_CACHE_DIR: $CI_PROJECT_DIR/kernels
  # The last build is the baseline. It holds each row's id and label.
  cache:
    key: nightly
    paths: [lessons/, kernels/]
    when: always
  script:
    - apt-get update
    - apt-get install --yes --no-install-recommends libcairo2-dev pkg-config
    - pip install --requirement requirements.txt
    - curl --fail --silent --show-error --location --output customers.csv "$DATA_URL"
    - clusterreel build reel.toml -o lessons --baseline lessons --junit junit.xml
  # This also follows a failed build: the report is what explains a missed expectation.
  # It gathers the current lessons without their per-row files.
  after_script:
    - |
      mkdir public
      current=$(python3 -c "import json; print(*json.load(open('lessons/lessons.json')))")
      tar -c -C lessons --exclude labels.csv --exclude result.json --exclude baseline.json \
        index.html summary.md $current | tar -x -C public
  artifacts:
    when: always
    expose_as: Lessons
    paths: [public/]
    reports:
      junit: junit.xml

# Only a night that met its expectations is published.
pages:
  stage: deploy
  needs: [lessons]
  script:
    - cat public/summary.md
  artifacts:
    paths: [public/]
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
