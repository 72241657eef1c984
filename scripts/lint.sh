#!/usr/bin/env bash
# Runs clang-format, clang-tidy, ruff and mypy on the named files, or on all, and checks the layout.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
# shellcheck source=scripts/toolchain.sh
source "$root/scripts/toolchain.sh"

install_linters() {
  install_for_build
  local missing=() tool
  for tool in clang-format-22 clang-tidy-22; do
    have $tool || missing+=("$tool")
  done
  [[ -f /usr/include/vulkan/vulkan.h ]] || missing+=(libvulkan-dev)
  install_packages "${missing[@]}" || exit 1

  if ! have ruff || ! have mypy; then
    install_from_conda lint 'ruff=0.16' 'mypy=2' || die "install ruff and mypy"
    PATH=$PATH:$prefix/bin
  fi
}

# Makes the headers that the sources include but that are not in the repository.
generate_headers() {
  [[ -f $build/CMakeCache.txt ]] || "$root/dev" build
  cmake --build "$build" --target constmemref-translate constmemref-test-opt >&2
  mkdir -p "$build/lint"
  local output
  for output in dialect-decls:Dialect.h op-decls:Ops.h dialect-defs:Dialect.cpp op-defs:Ops.cpp; do
    "$llvm/bin/mlir-tblgen" "-gen-${output%:*}" -dialect=array -Iinclude -I"$llvm/include" \
      examples/downstream/ArrayDialect.td -o "$build/lint/Array${output#*:}.inc"
  done
  local header=("$build/bin/constmemref-translate" --emit-c-header)
  "${header[@]}" examples/gemm.mlir -o "$build/lint/gemm.h"
  "${header[@]}" test/Integration/Backends/guard.mlir -o "$build/lint/guarded.h"
  "${header[@]}" test/Backends/Bindings/results.mlir -o "$build/lint/results.h"
  "${header[@]}" test/Backends/Bindings/extension.mlir -o "$build/lint/extension.h"
  "${header[@]}" test/Backends/Bindings/ownership.mlir -o "$build/lint/ownership.h"
  "${header[@]}" test/Backends/Bindings/names.mlir --use-bare-ptr-memref-call-conv -o "$build/lint/names.h"
}

# No precompiled header is used, so this also finds a missing #include.
tidy() {
  local flags=(-std=c11 -D_GNU_SOURCE)
  [[ $1 == *.c ]] || flags=(-std=c++17 -fno-exceptions -DCONSTMEMREF_VERSION=\"0\" -DCONSTMEMREF_PLUGIN_CODE=\"0\")
  clang-tidy-22 --quiet "$1" -- "${flags[@]}" -Iinclude -Ilib -Itools \
    -isystem "$build/include" -isystem "$build/lint" -isystem "$build/test/lib" \
    -isystem "$llvm/include"
}

if [[ $# -gt 0 ]]; then
  for file; do [[ -f $file ]] || die "no such file: $file"; done
  mapfile -t files < <(realpath --relative-to="$root" "$@")
  cd "$root"
else
  cd "$root"
  mapfile -t files < <(git ls-files --cached --others --exclude-standard)
  [[ ${#files[@]} -gt 0 ]] || die "git lists no files"
fi

install_linters
generate_headers
export -f tidy
export build llvm

failed=()
# check NAME PATTERN COMMAND...: gives the command the files that match.
check() {
  local name=$1 pattern=$2
  shift 2
  echo "== $name"
  printf '%s\n' "${files[@]}" | { grep -P "$pattern" || true; } |
    xargs -r -d '\n' "$@" || failed+=("$name")
}
check clang-format '\.(c|cpp|h)$' clang-format-22 --dry-run --Werror
echo "== layout"
python3 scripts/check_layout.py || failed+=(layout)
check ruff '\.py$' ruff check --quiet
check mypy '^(?!test/).*\.py$' mypy --strict
# shellcheck disable=SC2016
check clang-tidy '\.(c|cpp)$' -n 1 -P "$(nproc)" bash -c 'tidy "$0"'

[[ ${#failed[@]} -eq 0 ]] || die "lint failed: ${failed[*]}"
