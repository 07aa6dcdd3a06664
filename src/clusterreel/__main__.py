"""`python -m clusterreel`, for where the script is not on the path."""

from clusterreel.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
