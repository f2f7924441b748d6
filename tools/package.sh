#!/usr/bin/env bash
# usage: tools/package.sh [standalone] [deb] [conda]
#
# Installs what is needed and fills build/packages, by default with every kind.
#   standalone  the archive and the wheel, which need only glibc 2.28
#   deb         for this system's release and LLVM; DEBEMAIL is the packager's
#               address (git's user.email)
#   conda       for conda-forge's LLVM
set -euo pipefail
# shellcheck source=tools/setup.sh
source "$(dirname "$0")/setup.sh"

packages=$build/packages
machine=$(uname -m)
version=$(sed -n 's/^project(cudactx VERSION \([0-9.]*\).*/\1/p' "$root/CMakeLists.txt")

package_standalone() {
  local prefix folder=$build-standalone
  prefix=$(standalone_tools)
  # Clang's default configuration would have the program look for libraries in $prefix.
  local flags="--no-default-config --sysroot=$prefix/$machine-conda-linux-gnu/sysroot"
  local -x PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix CC=clang CXX=clang++ \
    CFLAGS=$flags CXXFLAGS=$flags CMAKE_BUILD_PARALLEL_LEVEL=$jobs

  python -m pip wheel --verbose --no-build-isolation --no-index --no-deps \
    --config-settings "build-dir=$folder" --wheel-dir "$scratch" "$root"
  # It refuses a program that needs a newer glibc.
  auditwheel repair --only-plat --plat "manylinux_2_28_$machine" \
    --wheel-dir "$packages" "$scratch"/*.whl

  # The archive holds the same files as the wheel.
  local name=cudactx-$version-standalone-linux-$machine
  python -m zipfile --extract "$packages/cudactx-$version"-*"$machine.whl" "$scratch/wheel"
  mkdir "$scratch/$name"
  mv "$scratch"/wheel/cudactx/{bin,lib} "$scratch"/wheel/*.data/data/share "$scratch/$name"
  chmod +x "$scratch/$name/bin/cudactx"
  tar -C "$scratch" --owner=0 --group=0 --sort=name -caf "$packages/$name.tar.gz" "$name"
}

package_deb() {
  DEBEMAIL=${DEBEMAIL:-$(git -C "$root" config user.email)} ||
    die "a .deb names its packager: set DEBEMAIL to your address"
  export DEBEMAIL
  set_up_llvm
  install_packages dpkg-dev file
  configure -DCUDACTX_BUILD_CLANGD=ON
  compile all
  cpack --config "$build/CPackConfig.cmake" -G DEB -B "$scratch"
  mv "$scratch"/*.deb "$packages"
}

package_conda() {
  local prefix
  prefix=$(conda_environment rattler-build rattler-build)
  CUDACTX_VERSION=$version CPU_COUNT=$jobs "$prefix/bin/rattler-build" build --channel conda-forge \
    --recipe "$root/packaging/conda/recipe.yaml" --output-dir "$scratch/conda"
  # A channel, since conda installs the dependencies only of what comes from one.
  rm -rf "$packages/conda"
  mkdir "$packages/conda"
  mv "$scratch"/conda/{linux-*,noarch} "$packages/conda"
}

(($#)) || set -- standalone deb conda
for kind; do
  have "package_$kind" || die "no package '$kind'; there are: standalone deb conda"
done
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$packages"
for kind; do
  "package_$kind" >&2
done
find "$packages" -name 'cudactx*' -exec du -h --apparent-size {} +
