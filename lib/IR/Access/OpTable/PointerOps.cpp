//===- PointerOps.cpp - Addresses and raw pointers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

#include "IR/Access/Views.h"
#include "IR/References.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;
using namespace mlir::constmemref;
using namespace mlir::constmemref::effect;

/// The operands are a value, the pointers that it is stored through, and maybe
/// a mask.
static OperandAccess decidePointerStore(OpOperand &operand) {
  return expandEffects(operand, operand.getOperandNumber() ? Write : Escape);
}

/// The operands are the pointers to load from, a mask, and the values that the
/// result has where the mask is off.
static OperandAccess decideMaskedLoad(OpOperand &operand) {
  return expandEffects(operand, operand.getOperandNumber() ? View : Read);
}

/// Returns whether `type` is the LLVM struct of a ranked or an unranked memref.
/// Its addresses are pointers, so its integers are only sizes and strides.
static bool isDescriptor(Type type) {
  SmallVector<Type> fields;
  type.walkImmediateSubElements([](Attribute) {},
                                [&](Type field) { fields.push_back(field); });
  if (fields.size() == 2)
    return fields[0].isInteger() && isPointer(fields[1]);
  return (fields.size() == 3 || fields.size() == 5) && isPointer(fields[0]) &&
         isPointer(fields[1]) &&
         llvm::none_of(ArrayRef(fields).drop_front(2), isPointer);
}

static OperandAccess decideExtractValue(OpOperand &operand) {
  Value field = operand.getOwner()->getResult(0);
  if (isDescriptor(operand.get().getType()) && !isPointer(field.getType()))
    return {};
  return aliasOf(field);
}

/// An unranked memref lowers to a pointer to its descriptor. So what is loaded
/// through that pointer may be the address of the memory itself.
static OperandAccess decideLoad(OpOperand &operand) {
  Value base = skipViews(operand.get(), [](Operation *op) {
    StringRef name = op->getName().getStringRef();
    return name == "llvm.getelementptr" || name == "llvm.extractvalue";
  });
  auto cast = base.getDefiningOp<UnrealizedConversionCastOp>();
  bool isUnranked =
      cast && llvm::any_of(cast->getOperandTypes(), [](Type type) {
        return isa<UnrankedMemRefType>(dropConst(type));
      });
  bool givesData = isData(operand.getOwner()->getResult(0).getType());
  return expandEffects(operand, isUnranked && !givesData ? Read | View : Read);
}

/// Since the sizes in a descriptor are not followed, an address that goes into
/// one as anything but a pointer is lost.
static OperandAccess decideInsertValue(OpOperand &operand) {
  Type aggregate = operand.getOwner()->getResult(0).getType();
  Type type = operand.get().getType();
  if (isData(type) ||
      (isDescriptor(aggregate) && type != aggregate && !isPointer(type)))
    return expandEffects(operand, Escape);
  return aliasOfAllResults(operand);
}

/// What is left of an address after division by a small constant only says how
/// it is aligned.
static OperandAccess decideRemainder(OpOperand &operand) {
  constexpr uint64_t kMaxAlignment = 4096;
  APInt divisor;
  if (matchPattern(operand.getOwner()->getOperand(1),
                   m_ConstantInt(&divisor)) &&
      divisor.ule(kMaxAlignment))
    return {};
  return aliasOfAllResults(operand);
}

/// A load or store is atomic if it has an ordering other than the first.
static OpTiming timeLoadOrStore(Operation *op) {
  auto ordering = op->getAttrOfType<IntegerAttr>("ordering");
  return ordering && !ordering.getValue().isZero() ? synchronizing(op)
                                                   : inOrder(op);
}

void OpTable::addPointerOps() {
  custom("arith", "cmpi", noAccess);
  custom("arith", "andi remsi remui", decideRemainder);
  custom("index", "cmp", noAccess);
  custom("index", "and rems remu", decideRemainder);
  custom("llvm", "and srem urem", decideRemainder);

  custom("llvm", "atomicrmw cmpxchg", updateOfFirstOperand);
  timing("llvm", "atomicrmw cmpxchg", synchronizing);
  custom("llvm", "extractvalue", decideExtractValue);
  custom("llvm",
         "icmp intr.assume intr.lifetime.end intr.lifetime.start intr.prefetch",
         noAccess);
  // It may declare no effects, whatever its text does.
  custom("llvm", "inline_asm",
         [](OpOperand &operand) { return expandEffects(operand, Unknown); });
  timing("llvm", "inline_asm", synchronizing);
  custom("llvm", "insertvalue", decideInsertValue);
  roles("llvm", "extractvalue", role::ExtractsField);
  roles("llvm", "insertvalue", role::InsertsField);
  custom("llvm", "load", decideLoad);
  timing("llvm", "load store", timeLoadOrStore);
  buffers("llvm", "intr.memcpy intr.memcpy.inline intr.memmove", {Write, Read});
  buffers("llvm", "intr.memset intr.memset.inline", {Write});
  custom("llvm", "intr.ssa.copy", aliasOfAllResults);
  custom("llvm", "intr.masked.expandload intr.masked.gather intr.masked.load",
         decideMaskedLoad);
  custom(
      "llvm",
      "intr.masked.compressstore intr.masked.scatter intr.masked.store store",
      decidePointerStore);

  // The metadata of a memref holds its allocated pointer.
  buffers("ptr", "get_metadata ptr_diff to_ptr", {View});
  buffers("ptr", "load", {Read});
  timing("ptr", "load store", timeLoadOrStore);
  custom("ptr", "gather masked_load", decideMaskedLoad);
  custom("ptr", "masked_store scatter store", decidePointerStore);
}

void OpTable::addArithmetic() {
  computes("arith", "extsi extui index_cast index_castui trunci",
           Arithmetic::Convert);
  computes("index", "casts castu", Arithmetic::Convert);
  computes("llvm", "ptrtoint sext trunc zext", Arithmetic::Convert);
  computes("memref", "extract_aligned_pointer_as_index", Arithmetic::Convert);

  computes("arith", "addi", Arithmetic::Add);
  computes("arith", "subi", Arithmetic::Subtract);
  computes("ptr", "ptr_diff", Arithmetic::Subtract);
  computes("arith", "andi", Arithmetic::Mask);
  for (StringRef dialect : {"index", "llvm"}) {
    computes(dialect, "add", Arithmetic::Add);
    computes(dialect, "sub", Arithmetic::Subtract);
    computes(dialect, "and", Arithmetic::Mask);
  }
  computes("arith", "remsi remui", Arithmetic::Remainder);
  computes("index", "rems remu", Arithmetic::Remainder);
  computes("llvm", "srem urem", Arithmetic::Remainder);

  computes("arith",
           "ceildivsi ceildivui divsi divui floordivsi maxsi maxui minsi minui "
           "muli shli shrsi shrui",
           Arithmetic::Scale);
  computes("index",
           "ceildivs ceildivu divs divu floordivs maxs maxu mins minu mul shl "
           "shrs shru",
           Arithmetic::Scale);
  computes("llvm", "ashr lshr mul sdiv shl udiv", Arithmetic::Scale);
}
