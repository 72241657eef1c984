//===- Inputs.h - Reading files, and finding places in them ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A file has one part, or several between lines of `// -----`. Each part is
// parsed under a name of its own, which no front end would use. So a location
// in the input can be told from one that the input only mentions, such as the
// `<stdin>` of an earlier tool.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_INPUTS_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_INPUTS_H

#include "constmemref-check/Report.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/MemoryBuffer.h"

namespace mlir::constmemref {

class Inputs {
public:
  explicit Inputs(MLIRContext &context) : context(context) {}

  /// Reads the file at `path`, and calls `visit` with each part that is valid
  /// IR. The module must not outlive this object.
  void read(StringRef path, Report &report,
            function_ref<void(OwningOpRef<ModuleOp>)> visit);

  /// Of a call site or a fused location, this takes the innermost or first
  /// place. If there is none, it gives `file`.
  Place toPlace(Location location, StringRef file) const;

  /// Returns `Entry::context` for an op at `location` in `function`.
  std::vector<Message> findContext(Location location, StringRef file,
                                   StringRef function) const;

private:
  struct Part {
    std::string file;
    /// Empty for bytecode.
    StringRef text;
    /// How many lines of the file come before it.
    unsigned offset;
    /// Empty until a place is asked for.
    mutable SmallVector<StringRef, 0> lines = {};
  };

  OwningOpRef<ModuleOp> parse(const Part &part, StringRef bytes);

  MLIRContext &context;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  /// By the name under which each is parsed.
  llvm::StringMap<Part> parts;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_INPUTS_H
