//===- PointerOps.cpp - Addresses and raw pointers ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

#include "IR/References.h"
#include "mlir/IR/BuiltinOps.h"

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

static SmallVector<Type> getParts(Type type) {
  SmallVector<Type> parts;
  type.walkImmediateSubElements([](Attribute) {},
                                [&](Type part) { parts.push_back(part); });
  return parts;
}

/// Returns whether `type` is an integer, or an aggregate of integers.
static bool holdsOnlyIntegers(Type type) {
  SmallVector<Type> parts = getParts(type);
  return type.isInteger() ||
         (!parts.empty() && llvm::all_of(parts, llvm::IsaPred<IntegerType>));
}

/// Returns whether `type` has the form of the LLVM struct of a ranked or an
/// unranked memref. Only the pointers of such a struct are followed. That loses
/// no address, since one that is put into an integer field escapes there.
static bool isDescriptor(Type type) {
  SmallVector<Type> fields = getParts(type);
  if (fields.size() == 2)
    return fields[0].isInteger() && isPointer(fields[1]);
  return (fields.size() == 3 || fields.size() == 5) && isPointer(fields[0]) &&
         isPointer(fields[1]) &&
         llvm::all_of(ArrayRef(fields).drop_front(2), holdsOnlyIntegers);
}

static OperandAccess decideExtractValue(OpOperand &operand) {
  Value field = operand.getOwner()->getResult(0);
  if (isDescriptor(operand.get().getType()) && !isPointer(field.getType()))
    return {};
  return aliasOf(field);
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

/// A load or store is atomic if it has an ordering other than the first.
static OpTiming timeLoadOrStore(Operation *op) {
  auto ordering = op->getAttrOfType<IntegerAttr>("ordering");
  return ordering && !ordering.getValue().isZero() ? synchronizing(op)
                                                   : inOrder(op);
}

void OpTable::addPointerOps() {
  custom("arith", "cmpi", noAccess);
  custom("index", "cmp", noAccess);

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
  buffers("llvm", "load", {Read});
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
