//===- OpTable.h - What we know about upstream ops ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's interfaces are silent or wrong about some ops, and no interface
// says when an op's work ends. This table fills those gaps. It is keyed by
// name, so that the core need not link the dialects that it describes, and it
// is the only place where the core names an op of such a dialect.
//
// An entry may replace three defaults: what the op does to its operands, when
// it does so, and the roles that it plays.
//
//   buffers("memref", "dma_start", {Read, Write, Write});
//   timing("memref", "dma_start", timeDmaStart);
//   roles("gpu", "launch_func", role::Launch);
//
// `AccessModel` reads the table for everyone else.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_IR_ACCESS_OPTABLE_OPTABLE_H
#define CONSTMEMREF_LIB_IR_ACCESS_OPTABLE_OPTABLE_H

#include "IR/Access/Effects.h"
#include "Support/FlagSets.h"
#include "llvm/ADT/StringMap.h"

namespace mlir::constmemref {

namespace role {
enum Flags : uint32_t {
  None = 0,
  /// It calls the function in its `kernel` attribute.
  Launch = 1 << 0,
  /// Its region runs on a device. All work in there ends with the region, and
  /// the region's extra arguments are memory that the op allocates.
  DeviceCode = 1 << 1,
  /// Its result is the storage of a tensor.
  GivesTensorStorage = 1 << 2,
  /// It touches no memory but that of its operands, whatever it declares.
  TouchesOnlyOperands = 1 << 3,
  /// A run-time library tells its operands apart by their addresses.
  UsesAddresses = 1 << 4,
  /// It gives the field of its operand that its `position` attribute names.
  ExtractsField = 1 << 5,
  /// It gives its first operand, with that field replaced by its second.
  InsertsField = 1 << 6,

  // OpenMP orders the threads of a team, and its tasks, without tokens. An op
  // with the attribute `nowait` is no barrier and no wait.

  /// It starts a team of threads.
  Team = 1 << 7,
  /// If it is asynchronous, it is a task of the team.
  TeamTask = 1 << 8,
  /// It ends only when all threads and tasks of the team have got that far.
  Barrier = 1 << 9,
  /// It ends only when all tasks that were started inside it have.
  JoinsTasks = 1 << 10,
  /// It waits for the tasks that its own task has started, and not for theirs.
  WaitsForChildren = 1 << 11,
  /// One thread of the team runs its region.
  OneThread = 1 << 12,
  /// Its region is part of the task that comes to it.
  StaysInTask = 1 << 13,
  /// Its region is run by the team that comes to it, in some task.
  InTeam = 1 << 14,
  /// Whether it is a barrier depends on what it is bound to.
  MaybeBarrier = 1 << 15,

  LLVM_MARK_AS_BITMASK_ENUM(MaybeBarrier)
};
} // namespace role

/// A set of the flags in `role`: facts about an op that no interface gives.
using Roles = role::Flags;

/// What an op computes from integers that may be addresses.
enum class Arithmetic : uint8_t {
  Other,
  /// The same number, or the address of a buffer, in another type.
  Convert,
  Add,
  Subtract,
  Remainder,
  Mask,
  /// A product, a quotient, a shift, a minimum or a maximum.
  Scale,
};

struct OpEntry {
  using AccessFn = OperandAccess (*)(OpOperand &);
  using TimingFn = OpTiming (*)(Operation *);

  /// One for each buffer operand in order, or with `bySegment` for each ODS
  /// operand group. The last one repeats.
  SmallVector<Effects, 4> effects;
  bool bySegment = false;
  /// Decides in place of `effects`, and for operands of any type.
  AccessFn decide = nullptr;
  TimingFn timing = nullptr;
  Roles roles = role::None;
  Arithmetic arithmetic = Arithmetic::Other;

  bool describesAccess() const { return decide || !effects.empty(); }

  /// Returns the element of `effects` that applies to a buffer operand.
  Effects getEffects(OpOperand &operand) const;
};

class OpTable {
public:
  /// Returns the entry of the op `name`, or else that of its dialect. It is
  /// empty if there is neither, or if the op is not registered: an entry relies
  /// on the form that the op's verifier guarantees.
  static const OpEntry &lookup(OperationName name);

private:
  OpTable();

  // Each of these fills in one part of the entries of `ops`, which are names
  // separated by spaces. The name "*" stands for the dialect: its timing and
  // roles hold for each of its ops that has no timing of its own.
  void buffers(StringRef dialect, StringRef ops, ArrayRef<Effects> effects);
  void segments(StringRef dialect, StringRef ops, ArrayRef<Effects> effects);
  void custom(StringRef dialect, StringRef ops, OpEntry::AccessFn decide);
  void timing(StringRef dialect, StringRef ops, OpEntry::TimingFn timing);
  void roles(StringRef dialect, StringRef ops, Roles roles);
  void computes(StringRef dialect, StringRef ops, Arithmetic arithmetic);
  void update(StringRef dialect, StringRef ops,
              function_ref<void(OpEntry &)> change);

  void addSequentialOps();
  void addTensorOps();
  void addPointerOps();
  void addArithmetic();
  void addAsyncOps();
  void addDeviceOps();
  void addOpenACC();
  void addOpenMP();

  llvm::StringMap<OpEntry> entries;
};

//===----------------------------------------------------------------------===//
// Parts that entries share
//===----------------------------------------------------------------------===//

/// The place of an operand among its op's ODS operand groups.
struct SegmentPosition {
  explicit SegmentPosition(OpOperand &operand);

  ArrayRef<int32_t> sizes;
  unsigned segment = 0;
  unsigned offset = 0;
};

/// Returns the sizes of the ODS operand groups of `op`, if it records them.
ArrayRef<int32_t> getSegmentSizes(Operation *op);

/// Returns the access that only passes the operand on to `values`.
OperandAccess aliasOf(ValueRange values);

OperandAccess noAccess(OpOperand &);
OperandAccess aliasOfAllResults(OpOperand &operand);
/// For an op that updates its first operand with the values of the others.
OperandAccess updateOfFirstOperand(OpOperand &operand);

/// For an op that gives a new buffer, but that canonicalization may replace by
/// its operand.
OperandAccess copyThatMayFold(OpOperand &operand);

/// The op is done when it returns, and one thread runs its regions.
OpTiming inOrder(Operation *);
/// Like `inOrder`, but the op may also synchronize with another thread.
OpTiming synchronizing(Operation *);
/// Unless the op is pure, it may do anything at any later time. This is the
/// timing of a dialect that has asynchronous ops, so that an op which the table
/// does not list counts as one of those.
OpTiming unknownTiming(Operation *op);

/// Returns the keyword in an enum attribute of a dialect that we do not link,
/// such as "weak" for `#llvm.linkage<weak>`.
std::string getEnumKeyword(Attribute attribute);

/// Returns the operands that an op with `role::Launch` passes to its kernel.
OperandRange getKernelOperands(Operation *launch);

/// Returns whether `name` is a function of MLIR's runner utilities that only
/// prints or compares its arguments.
bool isRunnerUtilsReader(StringRef name);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_IR_ACCESS_OPTABLE_OPTABLE_H
