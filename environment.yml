# The reference environment. `make env` builds it into .conda/.
name: r-parity
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  # R and its packages; parity/reference/versions.py states the same versions.
  - r-base=4.5
  - r-glmnet=5.0
  - r-earth=5.3.5
  - r-randomforest=4.7_1.2
  - r-gbm=2.2.3
  - r-e1071=1.7_17
  - r-kernlab=0.9_33
  - r-h2o=3.44.0.3
  - r-caret=7.0_1
  - r-pls=2.9_0
  - r-mass=7.3_66
  - r-leaps=3.2
  - r-tree=1.0_45
  - r-boot=1.3_32
  - r-proc=1.19.1
  - r-mlbench=2.1_8
  - r-islr=1.4
  - openjdk=17
  - rpy2=3.6
  # What Python's numbers rest on.
  - numpy=2.5
  - scipy=1.18
  - pandas=3.0
  - scikit-learn=1.9
  - numba=0.68
  - joblib=1.6
  - matplotlib-base=3.11
  - pip:
      - ruff==0.17.* mypy==2.5.* pytest==9.*
      - -e .[r,dev,dask]
