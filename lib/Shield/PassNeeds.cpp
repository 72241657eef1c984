//===- PassNeeds.cpp - Which passes see const types -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass may find memory by its type or by the names of ops, and then misses
// what a const value reads. So a pass runs without types unless it declares the
// const dialect, as all of ours do, or is in one of the first three lists
// below.
//
//===----------------------------------------------------------------------===//

#include "Shield/PassNeeds.h"

#include "ConstMemRef/IR/ConstDialect.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Passes that show the IR to the user, or replace the locations that hold the
/// shield's tags. The composite pass only runs other passes.
static constexpr StringLiteral kUntouched[] = {
    "composite-fixed-point-pass",
    "ensure-debug-info-scope-on-llvm-func",
    "print-ir",
    "print-op-stats",
    "snapshot-op-locations",
    "strip-debuginfo",
    "view-op-graph"};

/// Passes that know ops only by their interfaces, which the const ops
/// implement, and do better with the types. The inliner keeps a callee's const
/// in its caller, an outlined kernel takes const parameters, and One-Shot knows
/// the tensor ops.
static constexpr StringLiteral kTyped[] = {"eliminate-empty-tensors",
                                           "generate-runtime-verification",
                                           "gpu-kernel-outlining",
                                           "inline",
                                           "one-shot-bufferize",
                                           "reconcile-unrealized-casts",
                                           "sparsification-and-bufferization",
                                           "symbol-dce",
                                           "symbol-privatize"};

/// The canonicalizer folds the const ops, and loses nothing where there are
/// none.
static constexpr StringLiteral kEither = "canonicalize";

/// Passes that would free a const result if they saw it as a plain one.
static constexpr StringLiteral kOwnResults[] = {
    "buffer-deallocation-simplification", "buffer-results-to-out-params",
    "bufferization-lower-deallocations", "ownership-based-buffer-deallocation"};

/// Passes that run without types, but never look at a function's result. So
/// they can share a hiding with deallocation. CSE must not see the types: a
/// const and a plain `get_global` are to become one op, as the affine passes
/// expect.
static constexpr StringLiteral kIgnoreResults[] = {"cse", "expand-realloc"};

/// The adaptor has no public type.
bool constmemref::isNestedPipeline(const Pass &pass) {
  return pass.getName().ends_with("OpToOpPassAdaptor");
}

/// An adaptor shows its passes only in text such as
/// `func.func(cse,unknown<HostPass>,canonicalize{top-down=true})`.
SmallVector<std::string> constmemref::listPassNames(Pass &pass) {
  if (!isNestedPipeline(pass))
    return {(pass.getArgument().empty() ? pass.getName() : pass.getArgument())
                .str()};
  std::string text;
  llvm::raw_string_ostream os(text);
  pass.printAsTextualPipeline(os);

  SmallVector<std::string> names;
  std::string name;
  int optionDepth = 0, classNameDepth = 0;
  for (char c : text) {
    if (classNameDepth || (c == '<' && !optionDepth)) {
      classNameDepth += (c == '<') - (c == '>');
      name += c;
    } else if (optionDepth || c == '{') {
      optionDepth += (c == '{') - (c == '}');
    } else if (c == '(') {
      name.clear(); // It was the name of an op.
    } else if (c != ',' && c != ')') {
      name += c;
    } else if (!name.empty()) {
      names.push_back(std::exchange(name, {}));
    }
  }
  return names;
}

static PassNeeds::Form classifyStockPass(StringRef name) {
  if (llvm::is_contained(kUntouched, name))
    return PassNeeds::Untouched;
  if (llvm::is_contained(kTyped, name))
    return PassNeeds::Typed;
  return name == kEither ? PassNeeds::Either : PassNeeds::Erased;
}

PassNeeds::PassNeeds(Pass &pass) {
  DialectRegistry dependencies;
  pass.getDependentDialects(dependencies);
  declaresConst =
      !!dependencies.getDialectAllocator(ConstDialect::getDialectNamespace());

  bool needsTypes = declaresConst, needsErasure = false, hidesResults = false;
  for (StringRef name : listPassNames(pass)) {
    Form own = classifyStockPass(name);
    bool owns = llvm::is_contained(kOwnResults, name);
    needsTypes |= own == Untouched || own == Typed;
    needsErasure |= own == Erased;
    hidesResults |=
        own == Erased && !owns && !llvm::is_contained(kIgnoreResults, name);
    ownsResults |= owns;
    inlines |= name == "inline";
  }
  if (ownsResults || hidesResults)
    results = ownsResults ? ConstResults::Kept : ConstResults::Hidden;

  if (!isNestedPipeline(pass)) {
    form = classifyStockPass(pass.getArgument());
    if (declaresConst && form != Untouched)
      form = Typed;
  } else if (needsTypes || (ownsResults && hidesResults)) {
    form = Untouched;
  } else {
    form = needsErasure ? Erased : Either;
  }
}
