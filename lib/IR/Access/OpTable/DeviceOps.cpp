//===- DeviceOps.cpp - Tasks, transfers and accelerators ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

#include "IR/References.h"

using namespace mlir;
using namespace mlir::constmemref;
using namespace mlir::constmemref::effect;

//===----------------------------------------------------------------------===//
// Tasks, DMA and MPI
//===----------------------------------------------------------------------===//

/// The op starts work that can be waited for by its results.
static OpTiming startsWork(Operation *op) {
  OpTiming timing;
  timing.isAsynchronous = true;
  llvm::append_range(timing.tokens, op->getResults());
  return timing;
}

/// Like `startsWork`, but only once the work behind its operands is done.
static OpTiming continuesWork(Operation *op) {
  OpTiming timing = startsWork(op);
  llvm::append_range(timing.waitsFor, op->getOperands());
  return timing;
}

/// The op blocks until the work behind its first operand is done.
static OpTiming waits(Operation *op) {
  OpTiming timing;
  timing.waitsFor.push_back(op->getOperand(0));
  return timing;
}

/// From here on, a wait for the group is also one for the token.
static OpTiming timeAddToGroup(Operation *op) {
  OpTiming timing;
  timing.isAsynchronous = true;
  timing.waitsFor.push_back(op->getOperand(0));
  timing.tokens.push_back(op->getOperand(1));
  return timing;
}

/// The token of a DMA is its tag, which is its last memref.
static OpTiming timeDmaStart(Operation *op) {
  OpTiming timing = startsWork(op);
  timing.tokens.push_back(
      *llvm::find_if(llvm::reverse(op->getOperands()),
                     [](Value value) { return isBuffer(value.getType()); }));
  return timing;
}

/// The operands are a value and the `!async.value` that is to hold it.
static OperandAccess decideAsyncStore(OpOperand &operand) {
  if (operand.getOperandNumber() == 1)
    return {};
  Value storage = operand.getOwner()->getOperand(1);
  Operation *creator = storage.getDefiningOp();
  if (creator && creator->getName().getStringRef() == "async.runtime.create")
    return aliasOf(storage);
  return expandEffects(operand, Escape);
}

void OpTable::addAsyncOps() {
  buffers("async", "await runtime.load", {View});
  buffers("async",
          "add_to_group runtime.add_ref runtime.add_to_group runtime.await "
          "runtime.await_and_resume runtime.drop_ref runtime.is_error "
          "runtime.set_available runtime.set_error",
          {None});
  custom("async", "runtime.store", decideAsyncStore);
  roles("async", "add_to_group await await_all", role::TouchesOnlyOperands);
  timing("async", "*", unknownTiming);
  timing("async", "add_to_group", timeAddToGroup);
  timing("async", "await await_all runtime.await", waits);
  timing("async", "call", startsWork);
  timing("async", "execute", continuesWork);

  for (StringRef dialect : {"affine", "memref"}) {
    // The tag records that the transfer is complete, so it counts as written.
    buffers(dialect, "dma_start", {Read, Write, Write});
    buffers(dialect, "dma_wait", {Write});
    timing(dialect, "dma_start", timeDmaStart);
    timing(dialect, "dma_wait", waits);
  }

  buffers("mpi", "allreduce", {Read, Write});
  buffers("mpi", "irecv recv", {Write});
  buffers("mpi", "isend send", {Read});
  timing("mpi", "*", unknownTiming);
  timing("mpi", "allreduce barrier error_class recv retval_check send",
         synchronizing);
  timing("mpi", "irecv isend", startsWork);
  timing("mpi", "wait", waits);
  // Over no axis of the grid, a reduction is its input.
  custom("shard", "all_reduce", copyThatMayFold);
  buffers("shard", "update_halo", {Update | View});
}

//===----------------------------------------------------------------------===//
// Accelerators
//===----------------------------------------------------------------------===//

/// The last two operand groups are the kernel's operands and a stream.
OperandRange constmemref::getKernelOperands(Operation *launch) {
  ArrayRef<int32_t> sizes = getSegmentSizes(launch);
  return launch->getOperands()
      .drop_back(sizes.back())
      .take_back(sizes[sizes.size() - 2]);
}

/// A `gpu` op starts after the tokens that it takes, and blocks the host unless
/// it gives a token.
static OpTiming timeGpuOp(Operation *op) {
  auto isGpuToken = [](Value value) { return isToken(value.getType()); };
  OpTiming timing;
  llvm::copy_if(op->getOperands(), std::back_inserter(timing.waitsFor),
                isGpuToken);
  llvm::copy_if(op->getResults(), std::back_inserter(timing.tokens),
                isGpuToken);
  timing.isAsynchronous = !timing.tokens.empty();
  timing.isParallel = op->getNumRegions() != 0;
  return timing;
}

/// A launch on a stream does not block either, though it has no token.
static OpTiming timeLaunch(Operation *op) {
  OpTiming timing = timeGpuOp(op);
  timing.isAsynchronous |= getSegmentSizes(op).back() != 0;
  return timing;
}

/// With `numGroups`, that many groups may still be pending afterwards, and the
/// operand may be one of them.
static OpTiming timeAsyncCopyWait(Operation *op) {
  auto pending = op->getAttrOfType<IntegerAttr>("numGroups");
  return pending && !pending.getValue().isZero() ? synchronizing(op)
                                                 : waits(op);
}

/// The operands are the lane id and the region's arguments.
static OperandAccess decideWarpExecute(OpOperand &operand) {
  unsigned index = operand.getOperandNumber();
  if (index == 0)
    return {};
  return aliasOf(operand.getOwner()->getRegion(0).getArgument(index - 1));
}

void OpTable::addDeviceOps() {
  // These make handles that later ops may write through.
  buffers("amdgpu",
          "make_dma_base make_dma_descriptor make_gather_dma_base "
          "make_gather_dma_descriptor",
          {Escape});
  buffers("gpu",
          "create_2to4_spmat create_bsr create_coo create_coo_aos create_csc "
          "create_csr create_dn_tensor set_csr_pointers",
          {Escape});
  buffers("nvgpu", "tma.create.descriptor", {Escape});
  buffers("xegpu", "create_mem_desc", {Escape});

  buffers("gpu", "host_register host_unregister", {Address});
  buffers("gpu", "sddmm spgemm_work_estimation_or_compute spmm spmv", {Write});
  buffers("gpu", "subgroup_broadcast", {View});
  custom("gpu", "warp_execute_on_lane_0", decideWarpExecute);
  buffers("gpu", "yield", {Forward});
  roles("gpu", "func launch", role::DeviceCode);
  roles("gpu", "launch_func", role::Launch);
  roles("gpu", "printf subgroup_mma_store_matrix wait",
        role::TouchesOnlyOperands);
  timing("gpu", "*", timeGpuOp);
  timing("gpu", "launch_func", timeLaunch);
  timing("gpu", "module warp_execute_on_lane_0", inOrder);

  for (StringRef dialect : {"amdgpu", "nvgpu", "nvvm", "rocdl"})
    timing(dialect, "*", unknownTiming);
  timing("amdgpu", "raw_buffer_load raw_buffer_store transpose_load", inOrder);
  timing("amdgpu",
         "raw_buffer_atomic_cmpswap raw_buffer_atomic_fadd "
         "raw_buffer_atomic_fmax raw_buffer_atomic_smax raw_buffer_atomic_umin",
         synchronizing);

  buffers("nvgpu", "warpgroup.generate.descriptor", {Read});
  buffers("nvgpu", "tma.async.store", {Read, Write});
  roles("nvgpu", "device_async_create_group device_async_wait",
        role::TouchesOnlyOperands);
  timing("nvgpu", "device_async_copy", startsWork);
  timing("nvgpu", "device_async_create_group", continuesWork);
  timing("nvgpu", "device_async_wait", timeAsyncCopyWait);
  timing("nvgpu", "ldmatrix warpgroup.mma.store", inOrder);
  buffers("nvvm", "inline_ptx", {Unknown});
  timing("nvvm", "ldmatrix stmatrix wmma.load wmma.store", inOrder);

  // Upstream declares this atomic pure.
  custom("xegpu", "atomic_rmw", updateOfFirstOperand);
  timing("xegpu", "atomic_rmw", synchronizing);
  custom("xegpu", "prefetch prefetch_nd", noAccess);
  custom("xegpu", "update_offset", aliasOfAllResults);
}
