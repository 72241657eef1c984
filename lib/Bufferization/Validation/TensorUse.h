//===- TensorUse.h - What an op does to a tensor --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Describes one tensor operand, as if its op were to use the tensor's buffer in
// place:
//
//   %r = tensor.insert %x into %t[%i]     writes %t, and links %t to %r
//   %s = tensor.extract_slice %t[...]     links %t to %s, a part of it
//   scf.yield %t                          links %t to what it may become
//
// Control flow is read from upstream's branch interfaces, and calls from a
// summary of the callee. One-Shot's model of an op is asked only which buffers
// the op's own rewrite will touch. That an op replaces all of a destination is
// never taken from the model: `replacesAll` has to know it.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORUSE_H
#define CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORUSE_H

#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#include <map>
#include <set>

namespace mlir::constmemref {

/// How two tensors lie in a buffer that they share, from closest to loosest.
enum class TensorOverlap : uint8_t {
  /// Each index names the same element in both.
  Same,
  /// They have the same elements in the same order, in another shape.
  Reshaped,
  /// Any other way.
  Partial,
};

/// Says that `to` may have the buffer of the operand `from`.
struct TensorLink {
  OpOperand *from;
  Value to;
  TensorOverlap overlap;
  /// Set if control flow passes the operand on: which of the successors of its
  /// op it goes to. The links of one op and successor are all taken together.
  std::optional<unsigned> successor;
};

struct TensorUse {
  /// The op looks at the contents.
  bool reads = false;
  bool writes = false;
  /// The linked values show the old contents, wherever the op does not write.
  bool passesContentsOn = true;
  SmallVector<TensorLink, 1> links;
};

/// What a call does to the buffers of tensors, as far as its caller can tell.
struct TensorSummary {
  struct Parameter {
    /// Its contents are read or returned.
    bool isNeeded = false;
    bool isWritten = false;
    /// The results that may have its buffer, by number.
    std::map<unsigned, TensorOverlap> results;
  };

  /// These are by number, and a missing entry says "nothing of the kind".
  std::map<unsigned, Parameter> parameters;
  std::set<unsigned> readOnlyResults;
  /// For each result, the others that may share its buffer.
  std::map<unsigned, std::set<unsigned>> sharingResults;
};

inline bool isTensor(Value value) { return isa<TensorType>(value.getType()); }

/// Returns whether `use` is handed to a loop before its first iteration.
bool entersLoop(OpOperand &use);

/// Returns the op of `use` if that inserts a slice into the operand, or null.
OffsetSizeAndStrideOpInterface getInsertionInto(OpOperand &use);

/// Returns whether `use` is the slice that a thread of an `scf.forall` inserts.
bool isInsertedInParallel(OpOperand &use);

/// Returns the op of `use` if that extracts a slice from the operand, or null.
OffsetSizeAndStrideOpInterface getExtractionFrom(OpOperand &use);

/// Describes each tensor operand of `op`, by calling `add`. `callee` is the
/// summary of the function that `op` calls, or null if it is no such call.
void describeTensorUses(Operation *op, const TensorSummary *callee,
                        const bufferization::AnalysisState &models,
                        function_ref<void(OpOperand &, TensorUse)> add);

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_BUFFERIZATION_VALIDATION_TENSORUSE_H
