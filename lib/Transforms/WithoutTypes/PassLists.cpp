//===- PassLists.cpp - Taking a pass manager apart ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/WithoutTypes/PassLists.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;
using namespace mlir::constmemref;

/// That pass has no public type.
bool constmemref::isNestedPipeline(const Pass &pass) {
  return pass.getName().ends_with("OpToOpPassAdaptor");
}

std::string constmemref::printPass(Pass &pass) {
  std::string text;
  llvm::raw_string_ostream os(text);
  pass.printAsTextualPipeline(os);
  return text;
}

SmallVector<std::string> constmemref::listPassNames(Pass &pass) {
  if (!isNestedPipeline(pass))
    return {pass.getArgument().str()};
  SmallVector<std::string> names;
  std::string name;
  int braces = 0;
  for (char c : printPass(pass)) {
    braces += (c == '{');
    if (braces)
      braces -= (c == '}');
    else if (c == '(')
      name.clear(); // It was an anchor.
    else if (c != ',' && c != ')')
      name += c;
    else if (!name.empty())
      names.push_back(std::exchange(name, {}));
  }
  return names;
}

bool constmemref::hasOneAnchor(StringRef text) {
  int depth = 0;
  return llvm::none_of(text, [&](char c) {
    depth += (c == '(') - (c == ')');
    return c == ',' && depth == 0;
  });
}

namespace {
/// Gives the pointer that owns a pass, where the iterator gives the pass.
struct PassOwner : OpPassManager::pass_iterator {
  explicit PassOwner(OpPassManager::pass_iterator it)
      : OpPassManager::pass_iterator(it) {}

  std::unique_ptr<Pass> &get() const { return *wrapped(); }
};
} // namespace

std::vector<std::unique_ptr<Pass>> constmemref::takePasses(OpPassManager &pm) {
  std::vector<std::unique_ptr<Pass>> passes;
  for (auto it = pm.begin(); it != pm.end(); ++it)
    passes.push_back(std::move(PassOwner(it).get()));
  pm.clear();
  return passes;
}

/// Returns the pipeline that `adaptor` runs.
static FailureOr<OpPassManager> openAdaptor(std::unique_ptr<Pass> adaptor,
                                            MLIRContext *context) {
  std::string text = printPass(*adaptor);
  StringRef anchor = StringRef(text).split('(').first;
  auto refuse = [&] {
    return emitError(UnknownLoc::get(context))
           << "cannot regroup the nested pipeline '" << text << "': ";
  };
  if (!hasOneAnchor(text))
    return refuse() << "its pass manager has run already";
  // Pipelines with no anchor are never merged, which leaves only their text.
  if (anchor == OpPassManager::getAnyOpAnchorName()) {
    FailureOr<OpPassManager> parsed = parsePassPipeline(text, llvm::nulls());
    if (failed(parsed))
      return refuse() << "register its passes, or nest them under a named op";
    return parsed;
  }

  // MLIR has no accessor for an adaptor's pipeline, but `PassManager::run`
  // merges neighbouring adaptors. So an empty one of ours goes first, and a run
  // on an empty module moves the passes into it. That also calls their
  // `initialize`.
  PassManager merger(context);
  OpPassManager &merged = merger.nest(anchor);
  merger.addPass(std::move(adaptor));
  OwningOpRef<ModuleOp> nothing = ModuleOp::create(UnknownLoc::get(context));
  if (failed(merger.run(*nothing)))
    return failure();
  return std::move(merged);
}

/// Adds `pass` to `pm`, nested under each of `anchors` in turn. If it is an
/// adaptor, its passes are added one by one.
static LogicalResult addSplit(OpPassManager &pm, std::unique_ptr<Pass> pass,
                              SmallVector<std::string> anchors,
                              MLIRContext *context) {
  if (!isNestedPipeline(*pass)) {
    OpPassManager *nested = &pm;
    for (StringRef anchor : anchors)
      nested = &nested->nest(anchor);
    nested->addPass(std::move(pass));
    return success();
  }
  FailureOr<OpPassManager> nested = openAdaptor(std::move(pass), context);
  if (failed(nested))
    return failure();
  anchors.emplace_back(nested->getOpAnchorName());
  for (std::unique_ptr<Pass> &inner : takePasses(*nested))
    if (failed(addSplit(pm, std::move(inner), anchors, context)))
      return failure();
  return success();
}

LogicalResult
constmemref::splitNestedPipelines(OpPassManager &pm, MLIRContext *context,
                                  function_ref<bool(Pass &)> shouldSplit) {
  for (std::unique_ptr<Pass> &pass : takePasses(pm)) {
    if (!isNestedPipeline(*pass) || !shouldSplit(*pass))
      pm.addPass(std::move(pass));
    else if (failed(addSplit(pm, std::move(pass), {}, context)))
      return failure();
  }
  return success();
}
