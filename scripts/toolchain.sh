# shellcheck shell=bash
# Finds the toolchain, and installs what is missing. Expects $build to be set.

die() {
  echo "error: $*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# Prints a variable of the CMake cache in $build.
cached() {
  [[ ! -f $build/CMakeCache.txt ]] || sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# Installs Debian packages. Fails, having said what is missing, if it cannot.
install_packages() {
  [[ $# -gt 0 ]] || return 0
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  [[ $EUID -eq 0 ]] || apt=(sudo "${apt[@]}")
  if have apt-get && have "${apt[0]}"; then
    echo "Installing with apt-get: $*" >&2
    # One unreachable source fails the update, and may not be one that we need.
    "${apt[@]}" update >&2 || true
    "${apt[@]}" install -y --no-install-recommends "$@" >&2 && return 0
  fi
  echo "Cannot install these Debian packages, or their equivalents: $*" >&2
  return 1
}

# install_from_conda NAME PACKAGE...: sets $prefix to an environment with the packages,
# which Debian 12 lacks. Fails, having said what is missing, if it cannot.
install_from_conda() {
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/constmemref/$1
  shift
  [[ ! -d $prefix/bin ]] || return 0
  if have micromamba; then
    echo "Installing with micromamba into $prefix: $*" >&2
    micromamba create -qy -p "$prefix" -c conda-forge "$@" >&2 && return 0
  fi
  echo "Cannot install these packages of conda-forge, which takes micromamba: $*" >&2
  return 1
}

# Sets $mlir_dir, and $llvm to its prefix. Fails if there is no complete MLIR.
find_mlir() {
  if [[ -n ${MLIR_DIR:-} && ! -f $MLIR_DIR/MLIRConfig.cmake ]]; then
    die "MLIR_DIR is $MLIR_DIR, which holds no MLIRConfig.cmake"
  fi
  local candidates=("${MLIR_DIR:-}")
  [[ -n ${MLIR_DIR:-} ]] || candidates=("$(cached MLIR_DIR)" /usr/lib/llvm-22/lib/cmake/mlir)
  if [[ -z ${MLIR_DIR:-} ]] && have llvm-config &&
    [[ $(llvm-config --version | cut -d. -f1) -ge 21 ]]; then
    candidates+=("$(llvm-config --libdir)/cmake/mlir")
  fi
  for mlir_dir in "${candidates[@]}"; do
    [[ -f $mlir_dir/MLIRConfig.cmake && -f $mlir_dir/../llvm/LLVMConfig.cmake ]] || continue
    llvm=$(cd "$mlir_dir" && pwd -P)
    llvm=${llvm%/*/*/*}
    [[ ! -x $llvm/bin/mlir-tblgen ]] || return 0
  done
  [[ -z ${MLIR_DIR:-} ]] || die "the MLIR in $MLIR_DIR lacks LLVMConfig.cmake or mlir-tblgen"
  return 1
}

install_for_build() {
  local missing=()
  if ! find_mlir; then
    # Clang builds this project in half of GCC's time.
    missing+=(libmlir-22-dev mlir-22-tools llvm-22-dev clang-22 lld-22)
  elif ! have "${CXX:-c++}" && ! have clang++-22; then
    missing+=(clang-22 lld-22)
  fi
  have cmake || missing+=(cmake)
  have ninja || missing+=(ninja-build)
  install_packages "${missing[@]}" && find_mlir && return 0
  die "the build needs MLIR 22, a C++17 compiler, CMake 3.20 and Ninja." \
    "Install them, and set MLIR_DIR=PREFIX/lib/cmake/mlir if MLIR is not in /usr/lib/llvm-22"
}

install_for_tests() {
  install_for_build
  local missing=()
  [[ -x $llvm/bin/FileCheck ]] || have FileCheck || missing+=(llvm-22-tools)
  have python3 || missing+=(python3)
  install_packages "${missing[@]}" || die "the tests need Python 3 and LLVM's FileCheck"

  missing=()
  [[ -x $llvm/bin/clang ]] || missing+=(clang-22)
  [[ -f $llvm/lib/libomp.so ]] || missing+=(libomp-22-dev)
  have git || missing+=(git)
  # Debian 12's plain rustc is too old for the bindings.
  have rustc || missing+=(rustc-web)
  have spirv-val || missing+=(spirv-tools)
  have valgrind || missing+=(valgrind)
  [[ -f /usr/include/vulkan/vulkan.h ]] || missing+=(libvulkan-dev)
  compgen -G '/usr/share/vulkan/icd.d/lvp_icd*.json' >/dev/null ||
    missing+=(mesa-vulkan-drivers)
  install_packages "${missing[@]}" || echo "The tests that need them will be skipped." >&2
  install_from_conda wheel pip scikit-build-core ||
    echo "The tests that need them will be skipped." >&2
  install_from_conda bindings mlir-python-bindings=19.1.7 ||
    echo "The tests that need them will be skipped." >&2
}

install_for_fuzzing() {
  install_for_build
  local missing=()
  have clang++-22 || missing+=(clang-22)
  have ld.lld-22 || missing+=(lld-22)
  have python3 || missing+=(python3)
  compgen -G '/usr/lib/llvm-22/lib/clang/22/lib/*/libclang_rt.asan*' >/dev/null ||
    missing+=(libclang-rt-22-dev)
  install_packages "${missing[@]}" || die "fuzzing needs Clang 22 and its sanitizers"
}
