//===- SequentialOps.cpp - Memrefs, tensors and control flow --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/References.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace mlir::constmemref;
using namespace mlir::constmemref::effect;

static OperandAccess storedIn(Value container) {
  OperandAccess access;
  access.storedIn = container;
  return access;
}

/// The operands are a value, a memref and indices.
static OperandAccess decideStore(OpOperand &operand) {
  unsigned index = operand.getOperandNumber();
  if (index == 0)
    return storedIn(operand.getOwner()->getOperand(1));
  return expandEffects(operand, index == 1 ? Write : None);
}

/// Each result is its operand, with the promise that the addresses differ.
static OperandAccess decideDistinctObjects(OpOperand &operand) {
  OperandAccess access =
      aliasOf(operand.getOwner()->getResult(operand.getOperandNumber()));
  access.usesAddress = true;
  return access;
}

/// Returns whether a cast from `from` to `to` opens a way to the memory that
/// the analysis does not follow.
static bool castLosesReference(Type from, Type to) {
  // One-Shot does not know that such a tensor is not writable, so it may write
  // there in place.
  if (isa<TensorType>(to))
    return !isa<TensorType>(from);
  // An unranked memref lowers to a pointer to its descriptor, and the address
  // of the memory can be loaded from there. A cast to any other type may be the
  // first of a chain that ends in that pointer.
  if (Type memref = findMemRef(from);
      memref && isa<UnrankedMemRefType>(dropConst(memref)))
    return !isa<UnrankedMemRefType>(dropConst(to));
  // The integer fields of a descriptor are not followed.
  return isData(from) && !isa<TensorType>(from) && isHandle(to) &&
         !isa<TupleType>(to);
}

static OperandAccess decideUnrealizedCast(OpOperand &operand) {
  OperandAccess access = aliasOfAllResults(operand);
  access.escapes =
      llvm::any_of(operand.getOwner()->getResultTypes(), [&](Type to) {
        return castLosesReference(operand.get().getType(), to);
      });
  return access;
}

/// The body of a linalg op stores what it yields into the op's destinations.
static OperandAccess decideLinalgYield(OpOperand &operand) {
  auto parent =
      dyn_cast<DestinationStyleOpInterface>(operand.getOwner()->getParentOp());
  unsigned index = operand.getOperandNumber();
  if (!parent || index >= parent.getDpsInits().size())
    return expandEffects(operand, Unknown);
  return storedIn(parent.getDpsInits()[index]);
}

/// Returns the access that feeds reduction `index` of the `scf.parallel` op
/// `loop`: the value may become the result, or an input of the reduction.
static OperandAccess feedReduction(Operation *loop, unsigned index) {
  OperandAccess access = aliasOf(loop->getResult(index));
  Operation &reduce = loop->getRegion(0).front().back();
  llvm::append_range(access.aliases, reduce.getRegion(index).getArguments());
  return access;
}

static OperandAccess decideParallel(OpOperand &operand) {
  constexpr unsigned kInitSegment = 3;
  SegmentPosition position(operand);
  if (position.segment == kInitSegment)
    return feedReduction(operand.getOwner(), position.offset);
  return aliasOf(operand.getOwner()->getRegion(0).getArgument(position.offset));
}

static OperandAccess decideReduce(OpOperand &operand) {
  return feedReduction(operand.getOwner()->getParentOp(),
                       operand.getOperandNumber());
}

static OperandAccess decideReduceReturn(OpOperand &operand) {
  Region *region = operand.getOwner()->getParentRegion();
  return feedReduction(region->getParentOp()->getParentOp(),
                       region->getRegionNumber());
}

void OpTable::addSequentialOps() {
  buffers("affine", "load", {Read});
  buffers("affine", "prefetch", {None});
  custom("affine", "store", decideStore);
  buffers("affine", "yield", {Forward});
  buffers("arith", "bitcast index_cast index_castui", {View});
  custom("bufferization", "clone", copyThatMayFold);
  // The last group is retained: it is compared with the first, by address.
  segments("bufferization", "dealloc", {Free, None, Address});
  custom("builtin", "unrealized_conversion_cast", decideUnrealizedCast);
  // These two declare a write only to stay alive and in order.
  roles("cf", "assert", role::TouchesOnlyOperands);
  roles("vector", "print", role::TouchesOnlyOperands);
  buffers("complex", "bitcast", {View});
  custom("linalg", "yield", decideLinalgYield);
  buffers("memref", "assume_alignment", {View | Address});
  timing("memref", "atomic_rmw generic_atomic_rmw", synchronizing);
  buffers("memref", "copy", {Read, Write});
  buffers("memref", "dealloc", {Free});
  buffers("memref", "dim prefetch rank", {None});
  custom("memref", "distinct_objects", decideDistinctObjects);
  buffers("memref", "load", {Read});
  buffers("memref", "realloc", {Read | Free});
  buffers("memref", "reshape", {View, Read});
  custom("memref", "store", decideStore);
  buffers("memref",
          "cast extract_aligned_pointer_as_index reinterpret_cast subview "
          "transpose",
          {View});
  buffers("ml_program", "global_store global_store_graph", {Escape});
  custom("scf", "parallel", decideParallel);
  custom("scf", "reduce", decideReduce);
  custom("scf", "reduce.return", decideReduceReturn);
  buffers("scf", "yield", {Forward});
  buffers("shape", "dim shape_of", {None});
  buffers("shape", "reduce yield", {Forward});
  timing("shape", "reduce", inOrder);
  custom("shape", "value_of with_shape", aliasOfAllResults);
  buffers("smt", "solver yield", {Forward});
  buffers("spirv", "mlir.merge mlir.yield", {Forward});
  timing("spirv", "mlir.loop mlir.selection", inOrder);
  timing("vector", "mask", inOrder);
  custom("vector", "print", noAccess);
  buffers("vector", "yield", {Forward});
}

//===----------------------------------------------------------------------===//
// Ops that reach the memory behind a tensor
//===----------------------------------------------------------------------===//

/// The tensor is the memory. With `writable`, any later op may update it in
/// place.
static OperandAccess decideToTensor(OpOperand &operand) {
  bool writable = operand.getOwner()->hasAttr("writable");
  return expandEffects(operand, Read | View | (writable ? Write : None));
}

static OperandAccess onlyRead(OpOperand &operand) {
  return expandEffects(operand, Read);
}

static OperandAccess freed(OpOperand &operand) {
  return expandEffects(operand, Free);
}

/// The operands are a source and destinations, which are always written in
/// place, and which the results are views of.
static OperandAccess decideCopyInto(OpOperand &operand) {
  if (operand.getOperandNumber() == 0)
    return onlyRead(operand);
  OperandAccess access = expandEffects(operand, Write);
  for (Value result : operand.getOwner()->getResults())
    if (isa<TensorType>(result.getType()))
      access.aliases.push_back(result);
  return access;
}

/// The sparsifier gives the result the buffers of the source, or else copies
/// them into the destinations.
static OperandAccess decideDisassemble(OpOperand &operand) {
  OperandAccess access = decideCopyInto(operand);
  for (Value result : operand.getOwner()->getResults())
    if (access.reads && isa<TensorType>(result.getType()))
      access.aliases.push_back(result);
  return access;
}

/// The op changes the storage of its operands, and hands it on.
static OperandAccess updatedInPlace(OpOperand &operand) {
  if (!isa<BaseMemRefType, TensorType>(operand.get().getType()))
    return {};
  return expandEffects(
      operand,
      Update | (isa<TensorType>(operand.get().getType()) ? View : None));
}

void OpTable::addTensorOps() {
  custom("bufferization", "alloc_tensor", onlyRead);
  custom("bufferization", "dealloc_tensor", freed);
  custom("bufferization", "materialize_in_destination", decideCopyInto);
  custom("bufferization", "to_tensor", decideToTensor);
  roles("bufferization", "alloc_tensor", role::TouchesOnlyOperands);
  roles("tensor", "parallel_insert_slice", role::TouchesOnlyOperands);

  buffers("sparse_tensor", "coiterate foreach reduce yield", {Forward});
  timing("sparse_tensor", "foreach", inOrder);
  custom("sparse_tensor", "compress reorder_coo", updatedInPlace);
  custom("sparse_tensor", "disassemble", decideDisassemble);
  buffers("sparse_tensor", "new out", {Escape});
  buffers("sparse_tensor", "push_back", {Update | Free | View, Escape});
  buffers("sparse_tensor", "sort", {Update});
  roles("sparse_tensor", "coordinates coordinates_buffer positions values",
        role::GivesTensorStorage);
}
