# For machines with no compiler, such as macOS and Windows. From the root of a checkout:
#   conda env create -f environment.yml && conda activate clusterreel
name: clusterreel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pycairo>=1.26  # the one dependency that pip may have to compile
  - pip
  - pip:
      - -r requirements/run.txt
      - .
