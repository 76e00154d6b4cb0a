# For --sdm conda. A test keeps these versions equal to those of pins.txt.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - babel==2.19.0
      - cattrs==26.2.1
      - filelock==4.7.0
      - jinja2==3.1.6
      - jsonschema==4.26.0
      - lazy-loader==0.6
      - matplotlib==3.11.2
      - numba==0.68.1
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pooch==1.9.0
      - pyarrow==27.0.0
      - pylatexenc==2.11
      - pyreadstat==1.3.9
      - pyyaml==6.0.5
      - scikit-learn==1.9.1
      - scipy==1.17.1
      - snakemake==9.27.2
      - threadpoolctl==3.8.0
      - tqdm==4.70.2
      - webencodings==0.6.1
      - xlsxwriter==3.3.7
