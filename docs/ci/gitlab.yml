# Publishes a Code Quality report, and fails on a finding or on a unit that could
# not be checked. It keeps the lowered units between pipelines.
cudactx:
  image: $CUDA_IMAGE
  cache:
    key: cudactx
    paths: [cudactx-cache]
    when: always
  artifacts:
    when: always
    reports:
      codequality: cudactx.json
  before_script:
    - |
      folder=$(mktemp -d)
      python3 -m venv "$folder"
      "$folder/bin/pip" install "$CUDACTX_WHEEL"
      export PATH="$PATH:$folder/bin"
  script:
    - |
      cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      cudactx -p build --cache-dir cudactx-cache --format=gitlab > cudactx.json || test -s cudactx.json
      # This prints the findings in the log, and gives the job its exit code.
      cudactx -p build --cache-dir cudactx-cache
