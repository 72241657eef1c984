//===- Loader.cpp - The plugin that a host loads --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In another version of MLIR, the plugin's code would crash, or fail to load
// for a missing symbol, which a host ignores. So that code is in a second
// library. This one needs nothing of the host, and loads the other once the
// versions agree. It holds the other's bytes, so that the plugin is one file.
//
//===----------------------------------------------------------------------===//

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

asm(".pushsection .rodata\n"
    "pluginCodeBegin: .incbin \"" CONSTMEMREF_PLUGIN_CODE "\"\n"
    "pluginCodeEnd:\n"
    ".popsection");
extern "C" LLVM_LIBRARY_VISIBILITY const char pluginCodeBegin[];
extern "C" LLVM_LIBRARY_VISIBILITY const char pluginCodeEnd[];

[[noreturn]] static void stop(const std::string &reason) {
  std::fprintf(
      stderr,
      "error: the ConstMemRef plugin was built for MLIR " LLVM_VERSION_STRING
      ", and cannot be loaded%s\n",
      reason.c_str());
  std::exit(EXIT_FAILURE);
}

static void checkHostVersion() {
  auto *getVersion =
      reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
          dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  // A host that is linked statically may have left that function out.
  if (!getVersion)
    return;
  unsigned major = 0, minor = 0, patch = 0;
  getVersion(&major, &minor, &patch);
  if (major != LLVM_VERSION_MAJOR || minor != LLVM_VERSION_MINOR)
    stop(" into MLIR " + std::to_string(major) + "." + std::to_string(minor) +
         "." + std::to_string(patch));
}

static void *loadCode() {
  checkHostVersion();
  // The file stays open, so that no other library gets its name.
  int file = memfd_create("ConstMemRefPluginCode", MFD_CLOEXEC);
  ssize_t size = pluginCodeEnd - pluginCodeBegin;
  if (file < 0 || write(file, pluginCodeBegin, size) != size)
    stop(std::string(": ") + std::strerror(errno));
  std::string path = "/proc/self/fd/" + std::to_string(file);
  return dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
}

/// Returns the entry point `name` of the embedded library.
static void *findEntry(const char *name) {
  static void *library = loadCode();
  void *entry = library ? dlsym(library, name) : nullptr;
  if (!entry)
    stop(std::string(": ") + dlerror());
  return entry;
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return reinterpret_cast<mlir::DialectPluginLibraryInfo (*)()>(
      findEntry("mlirGetDialectPluginInfo"))();
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return reinterpret_cast<mlir::PassPluginLibraryInfo (*)()>(
      findEntry("mlirGetPassPluginInfo"))();
}
