# shellcheck shell=bash
# Set-up that quickstart, test and CI share. Source it from the repository's root.

build_packages=(
  ca-certificates cmake g++ make pkg-config libcli11-dev libfmt-dev libgmock-dev libgtest-dev
  libdeflate-dev libhdf5-dev libminizip-dev libnifti2-dev libopenmpi-dev libpng-dev libpugixml-dev
  libassimp-dev libsegyio-dev libteem-dev libtiff-dev
  libtomlplusplus-dev libtrilinos-kokkos-dev nlohmann-json3-dev openmpi-bin python3-venv zlib1g-dev
)

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "error: load modules for, or install the equivalents of, these Debian packages: $*" >&2
    return 1
  fi
  local as_root=()
  if [ "$(id -u)" != 0 ]; then
    as_root=(sudo)
  fi
  echo "Installing $*"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Installs nothing if CMake finds the libraries, as it does where a cluster's modules supply them.
configure() {
  mkdir -p build
  if ! cmake --preset default "$@" >build/configure.log 2>&1; then
    if ! grep -qiE 'not found|not find|No CMAKE_|unable to find' build/configure.log; then
      cat build/configure.log >&2
      return 1
    fi
    grep -A4 'CMake Error' build/configure.log >&2 || true
    install_packages "${build_packages[@]}"
    # CMake remembers that it found no compiler or make. Other settings stay.
    rm -rf build/default/CMakeFiles
    cmake --preset default -U 'CMAKE_*_COMPILER' -U CMAKE_MAKE_PROGRAM "$@" >build/configure.log
  fi
  grep 'Spillway:' build/configure.log
  if grep -q 'CUDA OFF' build/configure.log && command -v nvidia-smi >/dev/null; then
    echo "note: to use this machine's GPU, put nvcc 12 or 13 on the PATH and run this again" >&2
  fi
}

build() {
  # Each compiler may take a gigabyte, and login nodes are shared.
  local jobs
  jobs=$(env -u OMP_NUM_THREADS nproc)
  cmake --build --preset default --target "$1" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs < 8 ? jobs : 8))}"
}

install_python_packages() {
  if ! build/venv/bin/python -c 'import pip, tomllib' 2>/dev/null; then
    if command -v python3 >/dev/null && ! python3 -c 'import tomllib' 2>/dev/null; then
      echo "error: the tests need python3 to be 3.11 or later; load a newer one" >&2
      return 1
    fi
    if ! python3 -m venv --clear build/venv >/dev/null 2>&1; then
      install_packages python3-venv
      python3 -m venv --clear build/venv
    fi
  fi
  build/venv/bin/pip install --quiet --disable-pip-version-check "$@"
}

# Sets `python` to an interpreter that has the tests' packages.
find_test_python() {
  for python in "$PWD/build/venv/bin/python" "$(command -v python3)"; do
    if "$python" -B tests/has_requirements.py 2>/dev/null; then
      return
    fi
  done
  install_python_packages -r tests/requirements.txt
  python=$PWD/build/venv/bin/python
}
