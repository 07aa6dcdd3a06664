"""Install the three top-level source folders inside the `clusterreel` package.

The packages are found, not listed, because one missing from a list is silently left out of the
wheel. The links in `src/clusterreel/` serve mypy alone, so a checkout without links builds too.
"""

from setuptools import find_packages, setup

FOLDERS = ("algorithms", "render", "templates")

inner = find_packages("src", exclude=[f"clusterreel.{folder}*" for folder in FOLDERS])
outer = find_packages(include=[f"{folder}*" for folder in FOLDERS])
setup(
    packages=inner + [f"clusterreel.{package}" for package in outer],
    package_dir={"": "src"} | {f"clusterreel.{folder}": folder for folder in FOLDERS},
    package_data={"": ["py.typed", "*.wgsl"], "clusterreel.templates": ["*", "*/*"]},
    include_package_data=False,
)
