//===- Loader.cpp - The plugin that a host loads --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// In another version of MLIR, the plugin's code would crash, or fail to load
// for a missing symbol, which a host ignores. So that code is in a second
// library. This one needs nothing of the host, and loads the other once the
// versions agree.
//
//===----------------------------------------------------------------------===//

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>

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

/// Calls the entry point `name` of the library beside this one.
template <typename Info>
static Info forward(const char *name) {
  checkHostVersion();
  Dl_info self;
  dladdr(reinterpret_cast<void *>(&checkHostVersion), &self);
  std::error_code ignored;
  std::filesystem::path path =
      std::filesystem::canonical(self.dli_fname, ignored);
  void *library = dlopen(path.replace_filename(CONSTMEMREF_PLUGIN_CODE).c_str(),
                         RTLD_LAZY | RTLD_GLOBAL);
  void *entry = library ? dlsym(library, name) : nullptr;
  if (!entry)
    stop(std::string(": ") + dlerror());
  return reinterpret_cast<Info (*)()>(entry)();
}

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return forward<mlir::DialectPluginLibraryInfo>("mlirGetDialectPluginInfo");
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return forward<mlir::PassPluginLibraryInfo>("mlirGetPassPluginInfo");
}
