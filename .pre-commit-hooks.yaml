- id: cudactx
  name: cudactx
  description: Checks the ownership of CUDA contexts across the whole program.
  # A change in one file can cause a finding in another, so all are checked.
  entry: cudactx --changed
  verbose: true
  language: system
  files: '\.(c|cc|cpp|cxx|cu|h|hh|hpp|hxx|cuh)$'
  require_serial: true
- id: cudactx-python
  name: cudactx-python
  description: Checks the ownership of CUDA contexts in Python files and notebooks.
  entry: cudactx .
  language: system
  files: '\.(py|ipynb)$'
  # The runner skips hidden files and folders.
  exclude: '(^|/)\.'
  pass_filenames: false
  require_serial: true
