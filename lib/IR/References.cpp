//===- References.cpp - Which types refer to memory -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/References.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool isMemRef(Type type) {
  return isa<MemRefType, ConstMemRefType, UnrankedMemRefType>(type);
}

static bool isScalar(Type type) {
  return isa<IndexType, IntegerType>(type) ||
         isa<FloatType, ComplexType, NoneType>(type);
}

static bool isVectorOrTensor(Type type) {
  return isa<VectorType, RankedTensorType, UnrankedTensorType>(type);
}

bool constmemref::isData(Type type) {
  return isScalar(type) || (isVectorOrTensor(type) && !isPointer(type));
}

bool constmemref::isToken(Type type) {
  return type.getAbstractType().getName().ends_with("token");
}

bool constmemref::isPointer(Type type) {
  if (isVectorOrTensor(type))
    type = cast<ShapedType>(type).getElementType();
  StringRef name = type.getAbstractType().getName();
  return name == "llvm.ptr" || name == "ptr.ptr";
}

Type constmemref::findMemRef(Type type) {
  if (isMemRef(type))
    return type;
  if (isScalar(type) || isVectorOrTensor(type) || isa<FunctionType>(type))
    return {};
  // Of several, a plain one wins: it is the one that can be written.
  Type found;
  type.walk<WalkOrder::PreOrder>([&](Type nested) {
    if (isMemRef(nested) && (!found || isa<ConstMemRefType>(found)))
      found = nested;
    return isMemRef(nested) || isa<FunctionType>(nested)
               ? WalkResult::skip()
               : WalkResult::advance();
  });
  return found;
}

static Type getElementType(Type memref) {
  return cast<BaseMemRefType>(dropConst(memref)).getElementType();
}

Type constmemref::findElementMemRef(Type memref) {
  return findMemRef(getElementType(memref));
}

bool constmemref::isContainer(Type type) {
  Type memref = findMemRef(type);
  return memref && findElementMemRef(memref);
}

bool constmemref::isHandle(Type type) {
  return !isData(type) && !isBuffer(type) && !isa<FunctionType>(type) &&
         !isToken(type);
}

bool constmemref::holdsConst(Type type) {
  // A walk is slow, so the common types are answered without one.
  while (auto memref = dyn_cast<MemRefType>(type))
    type = memref.getElementType();
  if (isa<ConstMemRefType>(type))
    return true;
  if (auto function = dyn_cast<FunctionType>(type))
    return llvm::any_of(function.getInputs(), holdsConst) ||
           llvm::any_of(function.getResults(), holdsConst);
  return !isScalar(type) &&
         type.walk([](ConstMemRefType) { return WalkResult::interrupt(); })
             .wasInterrupted();
}

bool constmemref::holdsInnerConst(Type type) {
  return holdsConst(dropConst(type));
}

bool constmemref::usesConstTypes(Operation *op) {
  if (auto function =
          op->getNumRegions() ? dyn_cast<FunctionOpInterface>(op) : nullptr)
    return holdsConst(function.getFunctionType());
  return llvm::any_of(op->getOperandTypes(), holdsConst) ||
         llvm::any_of(op->getResultTypes(), holdsConst);
}

bool constmemref::anyOpUsesConstTypes(Operation *root) {
  return root
      ->walk<WalkOrder::PreOrder>([](Operation *op) {
        return usesConstTypes(op) ? WalkResult::interrupt()
                                  : WalkResult::advance();
      })
      .wasInterrupted();
}

//===----------------------------------------------------------------------===//
// Dropping const
//===----------------------------------------------------------------------===//

static SmallVector<Type> getNestedTypes(Type type) {
  SmallVector<Type> nested;
  type.walkImmediateSubElements([](Attribute) {},
                                [&](Type inner) { nested.push_back(inner); });
  return nested;
}

/// Returns whether the holder of a `type` can get a const memref out of it, or
/// with `inward` can put one into it: as an argument, or by a store.
static bool carriesConst(Type type, bool inward) {
  if (isa<ConstMemRefType>(type))
    return !inward;
  if (isMemRef(type))
    return carriesConst(getElementType(type), false) ||
           carriesConst(getElementType(type), true);
  auto any = [](ArrayRef<Type> types, bool direction) {
    return llvm::any_of(
        types, [&](Type inner) { return carriesConst(inner, direction); });
  };
  if (auto function = dyn_cast<FunctionType>(type))
    return any(function.getInputs(), !inward) ||
           any(function.getResults(), inward);
  return any(getNestedTypes(type), inward);
}

bool constmemref::mayDropConst(Type from, Type to) {
  if (from == to)
    return false;
  if (isMemRef(from) && isMemRef(to)) {
    Type source = getElementType(from), target = getElementType(to);
    if (isa<ConstMemRefType>(to))
      return mayDropConst(source, target);
    // Elements also travel backwards, by a store through the result.
    return isa<ConstMemRefType>(from) || mayDropConst(source, target) ||
           mayDropConst(target, source);
  }

  auto anyPair = [](ArrayRef<Type> sources, ArrayRef<Type> targets) {
    return !llvm::equal(sources, targets, [](Type source, Type target) {
      return !mayDropConst(source, target);
    });
  };
  auto source = dyn_cast<FunctionType>(from),
       target = dyn_cast<FunctionType>(to);
  if (source && target) {
    if (source.getNumInputs() == target.getNumInputs() &&
        source.getNumResults() == target.getNumResults())
      return anyPair(target.getInputs(), source.getInputs()) ||
             anyPair(source.getResults(), target.getResults());
  } else if (from.getTypeID() == to.getTypeID()) {
    SmallVector<Type> sources = getNestedTypes(from),
                      targets = getNestedTypes(to);
    if (sources.size() == targets.size())
      return anyPair(sources, targets);
  }

  // The two have different structures, so any position may meet any other.
  bool isConstThroughout = isa<ConstMemRefType>(to) && !isContainer(to);
  return (carriesConst(from, /*inward=*/false) && !isConstThroughout) ||
         carriesConst(to, /*inward=*/true);
}
