name: r-parity
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  # The reference: every comparison is made against these versions.
  - r-base=4.5
  - rpy2=3.6
  - r-glmnet=5.0
  - r-earth=5.3.5
  - r-randomforest=4.7_1.2
  - r-gbm=2.2.3
  - r-e1071=1.7_17
  - r-h2o=3.44.0.3
  - openjdk=17
  - r-caret=7.0_1
  - r-kernlab=0.9_33
  - r-pls=2.9_0
  - r-mass
  - r-leaps
  - r-tree
  - r-boot
  - r-proc
  - r-mlbench
  - r-islr
  - numpy
  - scipy
  - pandas
  - scikit-learn
  - statsmodels
  - numba
  - joblib
  - matplotlib-base
