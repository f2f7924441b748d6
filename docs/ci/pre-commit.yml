# A .pre-commit-config.yaml that installs the wheel by itself. Put the wheel's
# URL or absolute path in place of CUDACTX_WHEEL.
repos:
  - repo: local
    hooks:
      - id: cudactx
        name: cudactx
        language: python
        additional_dependencies: [CUDACTX_WHEEL]
        entry: cudactx -p build --changed
        files: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh)$'
        require_serial: true
        verbose: true
      - id: cudactx-python
        name: cudactx-python
        language: python
        additional_dependencies: [CUDACTX_WHEEL]
        entry: cudactx .
        files: '\.(py|ipynb)$'
        exclude: '(^|/)\.'
        pass_filenames: false
        require_serial: true
