//===- ConstContent.cpp - What there is to protect ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/ConstContent.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "IR/References.h"
#include "Transforms/Erase/Facts.h"
#include "Transforms/Erase/Premises.h"
#include "Transforms/Erase/ViewResults.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool hasPromiseOnParameter(FunctionOpInterface function) {
  ArrayAttr all = function.getArgAttrsAttr();
  return all && llvm::any_of(
                    all.getAsRange<DictionaryAttr>(), [](DictionaryAttr attrs) {
                      return attrs.contains(ConstDialect::kReadonlyAttrName) ||
                             attrs.contains(ConstDialect::kExclusiveAttrName);
                    });
}

ConstContent::ConstContent(Operation *root) {
  DenseSet<Type> seen;
  Type previous;
  auto addType = [&](Type type) {
    if (hasTypes || type == std::exchange(previous, type))
      return;
    if (seen.insert(type).second)
      hasTypes = holdsConst(type);
  };
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    llvm::for_each(op->getResultTypes(), addType);
    for (NamedAttribute attr : op->getRawDictionaryAttrs()) {
      StringRef name = attr.getName();
      hasWaivers |= name == ConstDialect::kAllowAttrName && op != root;
      hasErasureRecords |= name == kFactsAttrName || name == kPremiseAttrName ||
                           name == kReturnsViewAttrName;
    }
    if (auto buffer = dyn_cast<bufferization::ToBufferOp>(op))
      hasFoldingReadOnly |=
          buffer.getReadOnly() &&
          op->getOperand(0).getDefiningOp<bufferization::ToTensorOp>();
    if (!op->getNumRegions())
      return;
    for (Region &region : op->getRegions())
      for (Block &block : region)
        llvm::for_each(block.getArgumentTypes(), addType);
    if (auto function = dyn_cast<FunctionOpInterface>(op)) {
      addType(function.getFunctionType());
      bool promisesResult = hasPlainReadOnlyResult(function);
      hasFoldingReadOnly |= promisesResult;
      hasPromises |= promisesResult || hasPromiseOnParameter(function);
    }
  });
}
