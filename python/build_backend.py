"""Builds the wheel for pip, with nothing but CMake and the standard library.

The wheel holds the package and the two tools that it runs. They are built in `build/`, or in
$CONSTMEMREF_BUILD, if CMake has configured that folder, and else in its subfolder `wheel/`.
$MLIR_DIR names an MLIR that CMake would not find.
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import shutil
import subprocess
import sysconfig
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TOOLS = ["constmemref-check", "constmemref-opt"]
SOURCES = ["CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml"]
SOURCES += ["cmake", "include", "lib", "python", "tools"]

VERSION = re.findall(r"project\(\w+ VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"constmemref-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.4
Name: constmemref
Version: {VERSION}
Summary: Read-only memrefs for MLIR
License-Expression: Apache-2.0 WITH LLVM-exception
License-File: LICENSE
Requires-Python: >=3.9
"""


def build_tools() -> Path:
    """Builds TOOLS, and returns their folder."""
    build = Path(os.environ.get("CONSTMEMREF_BUILD", ROOT / "build"))
    if not (build / "CMakeCache.txt").exists():
        # It is not `build/` itself, which ./dev wants to configure with the tests.
        build /= "wheel"
        options = ["-DCONSTMEMREF_INCLUDE_TESTS=OFF", "-DCONSTMEMREF_PRECOMPILE_HEADERS=ON"]
        if "CXX" not in os.environ and shutil.which("clang++-22"):
            options += ["-DCMAKE_C_COMPILER=clang-22", "-DCMAKE_CXX_COMPILER=clang++-22"]
        subprocess.run(["cmake", "-S", ROOT, "-B", build, *options], check=True)
    jobs = f"-j{os.cpu_count() or 1}"
    subprocess.run(["cmake", "--build", build, jobs, "--target", *TOOLS], check=True)
    return build / "bin"


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    tag = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
    info, tools = f"{NAME}.dist-info", build_tools()
    files = {
        f"constmemref/{name}": (ROOT / "python/constmemref" / name).read_bytes()
        for name in ("__init__.py", "py.typed")
    }
    files |= {f"constmemref/bin/{tool}": (tools / tool).read_bytes() for tool in TOOLS}
    files[f"{info}/licenses/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()

    record = ""
    for path, data in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    name = f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (0o100755 if "/bin/" in path else 0o100644) << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{NAME}.tar.gz"
    metadata = Path(sdist_directory, "PKG-INFO")
    metadata.write_text(METADATA)
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for path in [metadata, *(ROOT / source for source in SOURCES)]:
            archive.add(path, f"{NAME}/{path.name}")
    metadata.unlink()
    return name
