name: shiftlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.15
  - anywidget>=0.9.13,<0.12
  - hatchling>=1.27,<2
  - ipykernel>=6.29,<8
  - ipython>=8.12,<10
  - ipywidgets>=8.1.5,<9
  - jinja2>=3.1,<4
  - jupyterlab>=4.4,<5
  - matplotlib-base>=3.9,<4
  - nbclient>=0.10,<1
  - nbformat>=5.10,<6
  - nbval>=0.11,<0.12
  - numpy>=2.0,<3
  - pandas>=2.2.2,<4
  - pillow>=10.3,<15
  - pytest>=8.2,<10
  - scikit-learn>=1.6,<2
  - scipy>=1.15,<2
  - threadpoolctl>=3.5,<4
  - tqdm>=4.66.3,<5
  - traitlets>=5.13,<6
  - pip
  - pip:
      - -e .[test]
