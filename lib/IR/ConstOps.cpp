//===- ConstOps.cpp - Verifiers, builders and interfaces ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"

#include "IR/Access/Views.h"
#include "IR/References.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::constmemref;

#define GET_OP_CLASSES
#include "ConstMemRef/IR/ConstOps.cpp.inc"

static BaseMemRefType asMemRef(Type type) {
  return dyn_cast<BaseMemRefType>(dropConst(type));
}

static BaseMemRefType withElementOf(BaseMemRefType type, BaseMemRefType other) {
  if (auto ranked = dyn_cast<MemRefType>(type))
    return MemRefType::get(ranked.getShape(), other.getElementType(),
                           ranked.getLayout(), ranked.getMemorySpace());
  return UnrankedMemRefType::get(other.getElementType(), type.getMemorySpace());
}

//===----------------------------------------------------------------------===//
// Views
//===----------------------------------------------------------------------===//

// Upstream steps from a plain view to its source, and takes that to be a plain
// memref too. So an op that drops const says that it is a view of the plain
// memref behind its casts. If there is none, it names its operand as the view,
// which stops upstream's walk at the result.

/// Returns the plain memref behind the casts before `drop`, or null.
static Value findMemRefBehindCasts(Operation *drop) {
  Value source = skipViews(drop->getOperand(0), llvm::IsaPred<CastOp>);
  bool isPlain = isa<BaseMemRefType>(source.getType());
  return isPlain && source != drop->getResult(0) ? source : Value();
}

static Value getDroppedViewSource(Operation *drop) {
  Value plain = findMemRefBehindCasts(drop);
  return plain ? plain : drop->getOperand(0);
}

static Value getDroppedViewDest(Operation *drop) {
  return findMemRefBehindCasts(drop) ? drop->getResult(0) : drop->getOperand(0);
}

Value CastOp::getViewSource() { return getSource(); }
Value CastOp::getViewDest() { return getResult(); }

Value BorrowOp::getViewSource() { return getDroppedViewSource(*this); }
Value BorrowOp::getViewDest() { return getDroppedViewDest(*this); }

Value UnsafeCastOp::getViewSource() { return getDroppedViewSource(*this); }
Value UnsafeCastOp::getViewDest() { return getDroppedViewDest(*this); }

//===----------------------------------------------------------------------===//
// CastOp
//===----------------------------------------------------------------------===//

/// Returns whether two types are equal but for const, at any level of memrefs.
static bool differOnlyInConst(Type from, Type to) {
  while (from != to) {
    BaseMemRefType source = asMemRef(from), target = asMemRef(to);
    if (!source || !target || withElementOf(source, target) != target)
      return false;
    from = source.getElementType();
    to = target.getElementType();
  }
  return true;
}

bool CastOp::isCastable(Type from, Type to) {
  BaseMemRefType source = asMemRef(from), target = asMemRef(to);
  if (!source || !isa<ConstMemRefType>(to) ||
      !differOnlyInConst(source.getElementType(), target.getElementType()) ||
      mayDropConst(from, to))
    return false;
  Type sourceShape = withElementOf(source, target), targetShape = target;
  return sourceShape == targetShape ||
         memref::CastOp::areCastCompatible(sourceShape, targetShape);
}

void CastOp::build(OpBuilder &builder, OperationState &state, Value source) {
  build(builder, state, addConst(source.getType()), source);
}

void CastOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  if (isa<BaseMemRefType>(getSource().getType()))
    effects.emplace_back(MemoryEffects::Read::get(), &getSourceMutable());
}

LogicalResult CastOp::verify() {
  if (!isCastable(getSource().getType(), getType()))
    return emitOpError() << "cannot cast " << getSource().getType() << " to "
                         << getType();
  return success();
}

//===----------------------------------------------------------------------===//
// UnsafeCastOp
//===----------------------------------------------------------------------===//

void UnsafeCastOp::build(OpBuilder &builder, OperationState &state,
                         Value source) {
  build(builder, state, dropConst(source.getType()), source);
}

LogicalResult UnsafeCastOp::verify() {
  Type expected = getSource().getType().getMemRefType();
  if (getType() != expected)
    return emitOpError() << "only drops const, so the result must be "
                         << expected << ", but got " << getType();
  return success();
}

//===----------------------------------------------------------------------===//
// CloneOp
//===----------------------------------------------------------------------===//

void CloneOp::build(OpBuilder &builder, OperationState &state,
                    Value rankedSource) {
  auto type = cast<MemRefType>(dropConst(rankedSource.getType()));
  MemRefType result = MemRefType::Builder(type).setLayout({});
  build(builder, state, result, rankedSource);
}

LogicalResult CloneOp::verify() {
  BaseMemRefType source = getSource().getType().getMemRefType();
  if (!getType().getLayout().isIdentity())
    return emitOpError() << "result must have the identity layout, but got "
                         << getType();
  if (source.getElementType() != getType().getElementType() ||
      failed(verifyCompatibleShape(source, getType())))
    return emitOpError() << "cannot copy " << getSource().getType() << " into "
                         << getType();
  return success();
}

std::optional<Operation *> CloneOp::buildDealloc(OpBuilder &builder,
                                                 Value alloc) {
  return memref::DeallocOp::create(builder, alloc.getLoc(), alloc)
      .getOperation();
}

std::optional<Value> CloneOp::buildClone(OpBuilder &builder, Value alloc) {
  Value view = CastOp::create(builder, alloc.getLoc(), alloc);
  return CloneOp::create(builder, alloc.getLoc(), view).getResult();
}

//===----------------------------------------------------------------------===//
// LoadOp
//===----------------------------------------------------------------------===//

LogicalResult LoadOp::verify() {
  BaseMemRefType type = getSource().getType().getMemRefType();
  if (!type.hasRank())
    return emitOpError() << "needs a ranked source, but got "
                         << getSource().getType();
  if (type.getShape().size() != getIndices().size())
    return emitOpError() << "needs " << type.getRank()
                         << (type.getRank() == 1 ? " index" : " indices")
                         << ", but got " << getIndices().size();
  return success();
}

//===----------------------------------------------------------------------===//
// GetGlobalOp
//===----------------------------------------------------------------------===//

LogicalResult GetGlobalOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto global =
      symbols.lookupNearestSymbolFrom<memref::GlobalOp>(*this, getNameAttr());
  if (!global)
    return emitOpError() << getNameAttr() << " is not a 'memref.global'";
  if (global.getType() != getType().getMemRefType())
    return emitOpError() << "result " << getType() << " does not match "
                         << getNameAttr() << " of type " << global.getType();
  return success();
}

//===----------------------------------------------------------------------===//
// FromTensorOp and ToTensorOp
//===----------------------------------------------------------------------===//

static LogicalResult verifySameContents(Operation *op, TensorType tensor,
                                        ConstMemRefType view) {
  BaseMemRefType memref = view.getMemRefType();
  if (tensor.getElementType() != memref.getElementType() ||
      tensor.hasRank() != memref.hasRank() ||
      (tensor.hasRank() && tensor.getShape() != memref.getShape()))
    return op->emitOpError() << "needs one shape and element type, but got "
                             << tensor << " and " << view;
  return success();
}

LogicalResult FromTensorOp::verify() {
  return verifySameContents(*this, getTensor().getType(), getType());
}

LogicalResult ToTensorOp::verify() {
  return verifySameContents(*this, getType(), getSource().getType());
}
