# For machines with no compiler, such as a Mac. From the root of a checkout:
#   conda env create -f environment.yml && conda activate clusterreel
name: clusterreel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.15
  - pycairo=1.29.2  # as in requirements/run.txt, or pip would compile that version
  - pip
  - pip:
      - --only-binary :all:
      - -r requirements/run.txt
      - .
