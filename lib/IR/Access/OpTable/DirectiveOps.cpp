//===- DirectiveOps.cpp - OpenACC and OpenMP ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// These ops take the variables of each clause as one ODS operand group. So most
// entries list one effect for each group, in the order of the op's definition.
// test/IR/Access/OpTable has a program for each group that is not harmless.
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

using namespace mlir;
using namespace mlir::constmemref;
using namespace mlir::constmemref::effect;

/// A private variable goes to the regions of a recipe, which is a symbol
/// elsewhere in the module. They receive the original, and may do anything.
constexpr Effects kPrivate = Unknown;

static OpTiming parallel(Operation *) {
  OpTiming timing;
  timing.isParallel = true;
  return timing;
}

//===----------------------------------------------------------------------===//
// OpenACC
//===----------------------------------------------------------------------===//

/// The operands are the variable and the address of an enclosing pointer.
static OperandAccess decideAccPrivate(OpOperand &operand, Effects own) {
  if (operand.getOperandNumber() != 0)
    return expandEffects(operand, Escape);
  bool hasRecipe = operand.getOwner()->hasAttr("recipe");
  return expandEffects(operand, own | (hasRecipe ? kPrivate : None));
}

/// Host and device may share memory, so the result of an entry op is an alias,
/// and zeroing the device's copy is a write. The other operands are the address
/// of an enclosing pointer, bounds and queues.
static OperandAccess decideAccEntry(OpOperand &operand) {
  if (operand.getOperandNumber() != 0)
    return expandEffects(operand, Escape);
  bool zeroes = llvm::any_of(
      operand.getOwner()->getAttrDictionary(), [](NamedAttribute attr) {
        return (attr.getName() == "dataClause" ||
                attr.getName() == "modifiers") &&
               StringRef(getEnumKeyword(attr.getValue())).contains("zero");
      });
  return expandEffects(operand, Read | View | (zeroes ? Write : None));
}

/// `acc.enter_data` and `acc.exit_data` name a queue only by an operand.
static bool hasQueueOperand(Operation *op) {
  constexpr unsigned kQueueSegment = 1;
  StringRef name = op->getName().getStringRef();
  return (name == "acc.enter_data" || name == "acc.exit_data") &&
         getSegmentSizes(op)[kQueueSegment];
}

static bool hasAsyncClause(Operation *op) {
  auto namesDevices = [&](StringRef name) {
    auto devices = op->getAttrOfType<ArrayAttr>(name);
    return devices && !devices.empty();
  };
  return op->getName().getDialectNamespace() == "acc" &&
         (op->hasAttr("async") || namesDevices("asyncOnly") ||
          namesDevices("asyncOperandsDeviceType") || hasQueueOperand(op));
}

/// No wait is known to cover a queue, since queues are numbers. An op that
/// moves data is part of the construct that shares a variable with it.
static OpTiming timeAccOp(Operation *op) {
  OpTiming timing;
  timing.isAsynchronous =
      hasAsyncClause(op) || llvm::any_of(op->getUsers(), hasAsyncClause);
  return timing;
}

static OpTiming timeAccCopyBack(Operation *op) {
  OpTiming timing = timeAccOp(op);
  timing.isAsynchronous |=
      llvm::any_of(op->getOperand(0).getUsers(), hasAsyncClause);
  return timing;
}

static OpTiming timeAccLoops(Operation *op) {
  OpTiming timing = timeAccOp(op);
  timing.isParallel = true;
  return timing;
}

void OpTable::addOpenACC() {
  roles("acc", "*", role::UsesAddresses);
  timing("acc", "*", timeAccOp);
  timing("acc", "atomic.capture atomic.read atomic.update atomic.write",
         synchronizing);
  timing("acc", "copyout update_host", timeAccCopyBack);
  timing("acc", "kernel_environment kernels loop parallel", timeAccLoops);

  custom("acc",
         "attach cache copyin create declare_device_resident declare_link "
         "deviceptr firstprivate_map getdeviceptr nocreate present "
         "update_device use_device",
         decideAccEntry);
  custom("acc", "firstprivate",
         [](OpOperand &operand) { return decideAccPrivate(operand, Read); });
  custom("acc", "private",
         [](OpOperand &operand) { return decideAccPrivate(operand, None); });
  buffers("acc", "reduction", {Update | View, Escape});
  buffers("acc", "atomic.read copyout update_host", {Read, Write});
  custom("acc", "atomic.write", updateOfFirstOperand);
  buffers("acc", "yield", {Forward});

  // The verifiers of these ops accept only the results of entry ops, which have
  // been judged above.
  buffers("acc",
          "data declare declare_enter declare_exit delete detach enter_data "
          "exit_data host_data kernel_environment update",
          {None});
  // In a compute construct, that holds only for the last group, the data.
  // Before it come reduction, private and firstprivate.
  segments("acc", "kernels parallel",
           {None, None, None, None, None, None, None, Update, kPrivate,
            kPrivate, None});
  segments("acc", "serial",
           {None, None, None, None, Update, kPrivate, kPrivate, None});
  // Here the last groups are cache, private, firstprivate and reduction.
  segments("acc", "loop",
           {None, None, None, None, None, None, None, Read, kPrivate, kPrivate,
            Update});
}

//===----------------------------------------------------------------------===//
// OpenMP
//===----------------------------------------------------------------------===//

static bool isMapInfo(Operation *op) {
  return op && op->getName().getStringRef() == "omp.map.info";
}

static bool isCopiedBack(Operation *mapInfo) {
  // MLIR 21 has the flags as a number, with the bits of OpenMP's runtime.
  constexpr unsigned kFromBit = 1;
  if (auto flags = mapInfo->getAttrOfType<IntegerAttr>("map_type"))
    return flags.getValue()[kFromBit];
  return StringRef(getEnumKeyword(mapInfo->getAttr("map_type")))
      .contains("from");
}

static OperandAccess decideMapInfo(OpOperand &operand) {
  bool writes =
      operand.getOperandNumber() == 0 && isCopiedBack(operand.getOwner());
  return expandEffects(operand, Read | View | (writes ? Write : None));
}

/// An `omp.map.info` only describes a transfer. It happens at the construct
/// that takes the description, which may be much later.
static OperandAccess decideTransfer(OpOperand &operand) {
  Operation *mapInfo = operand.get().getDefiningOp();
  if (!isMapInfo(mapInfo))
    return {};
  return expandEffects(operand, isCopiedBack(mapInfo) ? Update : Read);
}

/// Adds the region argument that stands for `operand` to its transfer.
/// `segments` lists the operand groups that have such arguments, in order.
static OperandAccess bindToRegion(OpOperand &operand,
                                  ArrayRef<unsigned> segments) {
  OperandAccess access = decideTransfer(operand);
  SegmentPosition position(operand);
  Region &region = operand.getOwner()->getRegion(0);
  unsigned index = position.offset;
  for (unsigned segment : segments) {
    if (segment == position.segment && index < region.getNumArguments())
      access.aliases.push_back(region.getArgument(index));
    index += position.sizes[segment];
  }
  return access;
}

static OperandAccess decideTarget(OpOperand &operand) {
  enum {
    HasDeviceAddr = 4,
    HostEval,
    InReduction = 7,
    DevicePtr,
    Map,
    Private
  };
  unsigned segment = SegmentPosition(operand).segment;
  if (segment == InReduction)
    return expandEffects(operand, Update);
  if (segment == DevicePtr || segment == Private)
    return expandEffects(operand, Unknown);
  return bindToRegion(operand, {HasDeviceAddr, HostEval, InReduction, Map});
}

static OperandAccess decideTargetData(OpOperand &operand) {
  enum { UseDeviceAddr = 3, UseDevicePtr };
  return bindToRegion(operand, {UseDeviceAddr, UseDevicePtr});
}

/// A construct that shares out work starts no threads. Inside `omp.parallel` it
/// concerns only that team. Anywhere else, the team is that of some caller.
static OpTiming timeWorksharing(Operation *op) {
  OpTiming timing;
  for (Operation *parent = op; (parent = parent->getParentOp());)
    if (parent->getName().getStringRef() == "omp.parallel")
      return timing;
  timing.synchronizes = true;
  timing.isAsynchronous = op->hasAttr("nowait");
  return timing;
}

/// `omp.loop` may start threads, or share out work among a team as `wsloop`
/// does.
static OpTiming timeLoop(Operation *op) {
  OpTiming timing = timeWorksharing(op);
  timing.isParallel = true;
  return timing;
}

static OpTiming timeTask(Operation *) {
  OpTiming timing;
  timing.isAsynchronous = true;
  return timing;
}

static OpTiming timeTaskloop(Operation *op) {
  OpTiming timing = parallel(op);
  timing.isAsynchronous = op->hasAttr("nogroup");
  return timing;
}

static OpTiming timeTarget(Operation *op) {
  return op->hasAttr("nowait") ? timeTask(op) : inOrder(op);
}

void OpTable::addOpenMP() {
  roles("omp", "*", role::UsesAddresses);
  roles("omp",
        "barrier canonical_loop loop master masked new_cli section sections "
        "single task tile unroll_heuristic workdistribute",
        role::TouchesOnlyOperands);
  roles("omp", "parallel", role::Team | role::JoinsTasks);
  roles("omp", "taskgroup", role::JoinsTasks);
  roles("omp",
        "target target_enter_data target_exit_data target_update task taskloop",
        role::TeamTask);
  roles("omp", "barrier sections single workshare wsloop", role::Barrier);
  roles("omp", "loop", role::MaybeBarrier);
  roles("omp", "taskwait", role::WaitsForChildren);
  roles("omp", "master single", role::OneThread);
  roles("omp", "critical masked master single", role::StaysInTask);
  roles("omp", "loop_nest section sections task taskloop wsloop", role::InTeam);
  timing("omp", "*", unknownTiming);
  timing("omp",
         "allocate_dir canonical_loop declare_mapper.info loop_nest map.info "
         "masked master new_cli scan section target_allocmem target_freemem "
         "threadprivate tile unroll_heuristic workshare.loop_wrapper",
         inOrder);
  timing("omp",
         "atomic.capture atomic.read atomic.update atomic.write cancel "
         "cancellation_point critical flush ordered ordered.region taskgroup "
         "taskwait taskyield",
         synchronizing);
  timing("omp",
         "barrier distribute sections single workdistribute workshare wsloop",
         timeWorksharing);
  timing("omp", "loop", timeLoop);
  timing("omp", "parallel simd teams", parallel);
  timing("omp",
         "target target_data target_enter_data target_exit_data target_update",
         timeTarget);
  timing("omp", "task", timeTask);
  timing("omp", "taskloop", timeTaskloop);

  buffers("omp", "allocate_dir declare_mapper.info flush taskwait", {None});
  buffers("omp", "atomic.read", {Read, Write});
  custom("omp", "atomic.write", updateOfFirstOperand);
  custom("omp", "map.info", decideMapInfo);
  buffers("omp", "scan", {Update});
  custom("omp", "target", decideTarget);
  custom("omp", "target_data", decideTargetData);
  custom("omp", "target_enter_data target_exit_data target_update",
         decideTransfer);
  buffers("omp", "threadprivate", {View});
  buffers("omp", "yield", {Forward});

  // `Update` is a reduction, a linear variable or `copyprivate`. The `Write` of
  // a task is its event handle.
  segments("omp", "distribute", {None, None, None, kPrivate});
  segments("omp", "loop", {kPrivate, Update});
  segments("omp", "parallel", {None, None, None, None, kPrivate, Update});
  segments("omp", "sections", {None, None, kPrivate, Update});
  segments("omp", "simd", {None, None, Update, None, None, kPrivate, Update});
  segments("omp", "single", {None, None, Update, kPrivate});
  segments("omp", "task",
           {None, None, None, None, None, Update, None, kPrivate, Write});
  segments("omp", "taskgroup", {None, None, Update});
  segments(
      "omp", "taskloop",
      {None, None, None, None, None, Update, None, None, kPrivate, Update});
  segments("omp", "teams",
           {None, None, None, None, None, kPrivate, Update, None});
  segments("omp", "wsloop", {None, None, Update, None, kPrivate, Update});
}
