# shellcheck shell=bash
# What the other scripts source to install their needs and to build.
#
#   LLVM_MAJOR         the LLVM to build for (the newest that apt has, or 22)
#   CMAKE_PREFIX_PATH  where that LLVM is, if it is not Debian's
#   CUDA_PATH          the CUDA Toolkit (found, or else fetched, if unset)
#   BUILD_DIR          where to build (build)
#   JOBS               how many compilers to run at once (one for each core)

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
llvm=${LLVM_MAJOR:-22}
build=$(realpath -m "${BUILD_DIR:-$root/build}")
jobs=${JOBS:-$(nproc)}
downloads=${XDG_CACHE_HOME:-$HOME/.cache}/cudactx-dev

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 2
}

have() { command -v "$1" >/dev/null; }

apt_get() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

# install_packages PACKAGE...: installs those of Debian's that are missing.
install_packages() {
  have dpkg-query || die "install your system's equivalents of $*, and set" \
    "CMAKE_PREFIX_PATH to LLVM's folder; see docs/install.md"
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || have sudo || die "as root, run: apt-get install ${missing[*]}"
  say "Installing ${missing[*]}"
  # A source of the user's that is down need not stop us.
  apt_get update >&2 || true
  apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    die "could not run: apt-get install ${missing[*]}; docs/install.md has other ways to get LLVM"
}

conda_tool() { command -v micromamba || command -v mamba || command -v conda; }

# conda_environment NAME PACKAGE...: prints the folder of an environment from
# conda-forge, which is made once for each list of packages.
conda_environment() {
  local name=$1 tool folder
  shift
  folder=$downloads/$name-$(cksum <<<"$*" | cut -d' ' -f1)
  if [[ ! -e $folder/.complete ]]; then
    tool=$(conda_tool) || die "install micromamba or conda, to fetch $*"
    say "Fetching $name from conda-forge"
    rm -rf "$folder"
    "$tool" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 ||
      die "could not fetch $* from conda-forge"
    touch "$folder/.complete"
  fi
  echo "$folder"
}

# fetch_cuda VERSION: prints the folder of that toolkit's headers.
fetch_cuda() {
  local folder platform
  platform=linux-$(uname -m)
  # Their dependencies are the libraries themselves, which take gigabytes.
  folder=$(conda_environment "cuda-$1" --no-deps "cuda-version=$1" cuda-profiler-api \
    cuda-{cudart-dev,crt-dev,cccl}_"${platform/x86_64/64}" \
    lib{cufft,cublas,curand,cusparse,cusolver,npp,nvjpeg}-dev) || exit
  folder=$(echo "$folder"/targets/*-linux)
  # Clang only takes a folder for a toolkit if it has a bin.
  mkdir -p "$folder/bin"
  echo "$folder"
}

# private_apt FOLDER TYPE COMPONENT ARGUMENT...: runs apt-get in FOLDER, on a
# part of the archive that the system may not have enabled, and leaves the
# system's own lists alone.
private_apt() {
  local folder=$1 type=$2 component=$3
  local apt=(apt-get -qq -o "Dir=$folder" -o Dir::Etc=/etc/apt -o "Dir::Etc::SourceParts=$folder/sources"
    -o Dir::Etc::SourceList=/dev/null -o "APT::Sandbox::User=$(id -un)")
  mkdir -p "$folder"/{sources,var/lib/apt/lists,var/cache/apt}
  apt-get indextargets --format "$type \$(REPO_URI) \$(RELEASE) $component" 'Label: Debian' |
    sort -u >"$folder/sources/debian.list"
  (cd "$folder" && "${apt[@]}" update && "${apt[@]}" "${@:4}") >&2
}

# Prints the folder of the headers of Debian's toolkit, which is not installed.
fetch_debian_cuda() {
  local folder=$downloads/debian-cuda package
  if [[ ! -e $folder/.complete ]]; then
    say "Fetching CUDA's headers from Debian's non-free; the download is about 800 MB"
    private_apt "$folder" deb 'main non-free' download nvidia-cuda-dev lib{cu++,cub,thrust}-dev || return
    for package in "$folder"/*.deb; do
      dpkg-deb --fsys-tarfile "$package" | tar -xC "$folder" ./usr/include || return
    done
    # Clang only takes a folder for a toolkit if it has a bin.
    mkdir -p "$folder/usr/bin"
    rm -r "${folder:?}"/{*.deb,var}
    touch "$folder/.complete"
  fi
  echo "$folder/usr"
}

# Prints the path of SARIF's schema, which Debian has only in a source package.
fetch_sarif_schema() {
  local folder=$downloads/sarif
  if [[ ! -e $folder/schema.json ]]; then
    say "Fetching SARIF's schema from Debian"
    (private_apt "$folder" deb-src main source --tar-only python-sarif-python-om && cd "$folder" &&
      tar -xOf ./*.orig.tar.* --wildcards '*/sarif-2.1.0*.json' >part && mv part schema.json) ||
      die "could not fetch the source of Debian's python-sarif-python-om; run apt-get update"
  fi
  echo "$folder/schema.json"
}

# Prints the folder of what the archive and the wheel are built with.
standalone_tools() {
  local platform
  platform=linux-$(uname -m | sed s/x86_64/64/)
  conda_environment standalone clangdev=22 "gxx_$platform=14" "sysroot_$platform=2.28" \
    zstd-static zlib cmake ninja python scikit-build-core auditwheel patchelf pip
}

# Sets CUDA_PATH if a toolkit is installed.
find_cuda() {
  local folder nvcc
  if [[ ${CUDA_PATH:-} ]]; then
    [[ -e $CUDA_PATH/include/cuda.h ]] || die "CUDA_PATH is $CUDA_PATH, which has no include/cuda.h"
    return
  fi
  nvcc=$(command -v nvcc) && nvcc=$(realpath "$nvcc")
  for folder in "${CUDA_HOME:-}" "${nvcc%/bin/nvcc}" /usr/local/cuda /opt/cuda /usr; do
    if [[ $folder && -e $folder/include/cuda.h ]]; then
      export CUDA_PATH=$folder
      return
    fi
  done
  return 1
}

# Sets CUDA_PATH.
set_up_cuda() {
  find_cuda && return
  if conda_tool >/dev/null; then
    CUDA_PATH=$(fetch_cuda 13)
  else
    CUDA_PATH=$(fetch_debian_cuda)
  fi || die "found no CUDA headers: install the CUDA Toolkit or micromamba, or set CUDA_PATH"
  export CUDA_PATH
}

# Prints the newest supported LLVM that apt knows of.
newest_llvm() {
  apt-cache pkgnames llvm- | sed -nE 's/^llvm-(19|2[0-2])-dev$/\1/p' | sort -n | tail -n 1 | grep .
}

set_up_llvm() {
  [[ ${CMAKE_PREFIX_PATH:-} ]] && return
  if [[ ! ${LLVM_MAJOR:-} ]] && have apt-cache; then
    # A new container has no lists of packages.
    llvm=$(newest_llvm || { apt_get update >&2; newest_llvm; }) ||
      die "apt has none of LLVM 19 to 22; docs/install.md has other ways to get it"
  fi
  install_packages cmake ninja-build g++ "clang-$llvm" "clang-tidy-$llvm" "llvm-$llvm-dev" \
    "libclang-$llvm-dev" "libclang-cpp$llvm-dev"
}

# configure [CMAKE OPTION...]: a folder that is configured keeps its generator
# and its compiler.
configure() {
  local first=() log
  if [[ ! -e $build/CMakeCache.txt ]]; then
    have ninja && first+=(-GNinja)
    [[ ! ${CXX:-} ]] && have "clang++-$llvm" && first+=("-DCMAKE_CXX_COMPILER=clang++-$llvm")
  fi
  log=$(cmake -S "$root" -B "$build" "${first[@]}" "-DCUDACTX_LLVM_MAJOR=$llvm" "$@" 2>&1) ||
    die "CMake failed:"$'\n'"$log"
}

# compile TARGET...
compile() {
  cmake --build "$build" --parallel "$jobs" --target "$@" >&2 || die "the build failed"
}

# llvm_tool NAME: prints its path in the LLVM that the build found.
llvm_tool() { echo "$(<"$build/llvm-bin.txt")/$1"; }
