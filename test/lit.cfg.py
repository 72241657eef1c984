# ruff: noqa: F821 (lit defines `config`)
import glob
import os
import re
import shlex
import shutil
import subprocess
import sys

import lit.formats

config.name = "ConstMemRef"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.project_binary_dir, "test")

config.environment["PATH"] = os.pathsep.join(
    [
        os.path.join(config.project_binary_dir, "bin"),
        config.llvm_tools_dir,
        config.environment["PATH"],
    ]
)

# rustup's rustc finds its toolchain through these.
for name in ("HOME", "RUSTUP_HOME", "CARGO_HOME"):
    if name in os.environ:
        config.environment[name] = os.environ[name]

# What a test may name in REQUIRES. CI fails if a test is skipped.
for tool in ("clang", "git", "rustc", "spirv-val", "valgrind"):
    if shutil.which(tool, path=config.environment["PATH"]):
        config.available_features.add(tool)
if "rustc" in config.available_features:
    # The bindings need Rust 1.82.
    version = subprocess.getoutput("rustc --version")
    if not re.match(r"rustc 1\.(8[2-9]|9\d|\d{3})", version):
        config.available_features.remove("rustc")
if os.path.exists("/usr/include/vulkan/vulkan.h") and glob.glob(
    "/usr/share/vulkan/icd.d/lvp_icd*.json"
):
    config.available_features.add("vulkan")
if os.path.exists(os.path.join(config.llvm_lib_dir, "libomp.so")):
    config.available_features.add("openmp")
# The test has ops or syntax that MLIR 21 lacks.
if config.mlir_version >= 22:
    config.available_features.add("mlir-22")
# `./dev test` puts MLIR 19 with its Python bindings there.
cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
bindings = os.path.join(cache, "constmemref/bindings/bin")
if os.path.exists(bindings):
    config.available_features.add("mlir-bindings")
# And a Python with pip and scikit-build-core there.
wheel_python = os.path.join(cache, "constmemref/wheel/bin/python3")
if os.path.exists(wheel_python):
    config.available_features.add("scikit-build-core")
# ./dev knows one build directory only.
if os.path.realpath(config.project_binary_dir) == os.path.realpath(
    os.path.join(config.project_source_dir, "build")
):
    config.available_features.add("dev-build")

# conda's MLIR has no run-time libraries, so those of another toolchain on the PATH will do.
folders = [config.llvm_lib_dir]
folders += [os.path.join(each, "../lib") for each in config.environment["PATH"].split(os.pathsep)]
runtime_dir = next(
    (each for each in folders if os.path.exists(os.path.join(each, "libmlir_runner_utils.so"))),
    config.llvm_lib_dir,
)
runtime = ",".join(
    os.path.join(runtime_dir, f"libmlir_{name}.so")
    for name in ("runner_utils", "c_runner_utils")
)
# Configures another project with the compiler that built this one.
configure = shlex.join(
    [
        config.cmake,
        f"-G{config.cmake_generator}",
        f"-DCMAKE_C_COMPILER={config.c_compiler}",
        f"-DCMAKE_CXX_COMPILER={config.cxx_compiler}",
        f"-DCMAKE_EXE_LINKER_FLAGS={config.linker_flags}",
    ]
)
config.substitutions += [
    ("%{configure}", configure),
    ("%{mlir-dir}", config.mlir_dir),
    ("%{src}", config.project_source_dir),
    ("%{build}", config.project_binary_dir),
    ("%{llvm-lib}", config.llvm_lib_dir),
    ("%{mlir-includes}", " ".join(config.mlir_include_dirs)),
    ("%{plugin}", os.path.join(config.project_binary_dir, "lib/ConstMemRefPlugin.so")),
    ("%{bindings-python}", os.path.join(bindings, "python3")),
    ("%{bindings-opt}", os.path.join(bindings, "mlir-opt")),
    ("%{wheel-python}", wheel_python),
    ("%{cmake}", config.cmake),
    ("%{python}", sys.executable),
    ("%{run}", f"mlir-runner --entry-point-result=void --shared-libs={runtime}"),
]
