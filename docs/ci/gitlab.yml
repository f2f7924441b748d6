# Fails on a finding, and keeps the lowered units between pipelines.
cudactx:
  image: $CUDA_IMAGE
  cache:
    key: cudactx
    paths: [cudactx-cache]
  before_script:
    - curl -fsSL -o /tmp/cudactx.deb "$CUDACTX_DEB_URL"
    - apt-get update && apt-get install -y /tmp/cudactx.deb
  script:
    - |
      cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      cudactx -p build --cache-dir cudactx-cache
