//===- Records.h - What is remembered while const is hidden ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pass may rebuild, clone, inline or lower any op, so no pointer to an op
// survives it. What is needed to bring const back therefore travels in the IR:
//
//   - A parameter, result or global has a *marker*, an attribute that names a
//     `Marker`. Passes keep the attributes of a signature in step with it.
//   - An op that uses const, is waived or has an error gets a *tag* in its
//     location, which names an `OpRecord`. A lowering drops an op's attributes,
//     but gives its location to the ops that replace it. A tag is an
//     `OpaqueLoc`, which prints as the location that it wraps, so no pass can
//     tell that it is there.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_LIB_SHIELD_HIDING_RECORDS_H
#define CONSTMEMREF_LIB_SHIELD_HIDING_RECORDS_H

#include "ConstMemRef/IR/ConstTraits.h"

#include <deque>

namespace mlir::constmemref {

/// What a parameter, result or global was like before the pipeline.
struct Marker {
  explicit Marker(Type type = {}) : type(type) {}

  /// The type with its const, or null if it had none.
  Type type;
  /// The parameter had `const.readonly` before its type was hidden.
  bool hadReadOnlyAttr = false;
  /// Nothing changed the memory through the parameter, or lost sight of it.
  bool wasProvedReadOnly = false;
  /// The waiver under which something wrote the memory, if any.
  StringAttr waiver;
  /// The marker of an outer hiding, if any.
  Attribute outer;
};

/// A `const.unsafe_cast` that was removed.
struct UnsafeCastRecord {
  Location loc;
  DictionaryAttr attrs;

  /// Builds the cast anew, right after the plain memref `source`.
  Value rebuild(Value source) const;
};

/// An operand that was the result of an unsafe cast, or a view of that.
struct UnsafeUse {
  const UnsafeCastRecord *cast;
  unsigned operand;
  /// The op may write, free, store or lose this operand.
  bool mayChange;
};

/// Returns whether an op may write or free memory, or hand it to one that does.
inline bool mayChange(const OperandAccess &access) {
  return access.writes || access.frees || access.escapes || access.storedIn;
}

/// What an op was like before the pipeline.
struct OpRecord {
  explicit OpRecord(Operation *op);

  /// Returns whether `op` is the same kind of op, with as many operands.
  bool matches(Operation *op) const {
    return op->getName() == name && op->getNumOperands() == operandTypes.size();
  }

  OperationName name;
  SmallVector<Type, 2> operandTypes;
  /// The types of `getDefinedValues`.
  SmallVector<Type, 1> definedTypes;
  SmallVector<UnsafeUse, 0> unsafeUses;
  /// An unsafe cast whose result the op may change, by way of a merge, a
  /// container or a call.
  const UnsafeCastRecord *distantUnsafeCast = nullptr;
  /// The operands that were borrowed, if the op had an error that is in doubt.
  /// They are borrowed again, for a check of the whole program to judge.
  SmallVector<unsigned, 0> borrowedOperands;
  /// The `const.allow` on the op or around it.
  StringAttr waiver;
  /// The checker had an error at the op, or for a function inside it.
  bool hadError = false;
  /// The conditions around the op contradicted each other.
  bool neverRuns = false;
  /// The op is an unrealized cast that `Adapters` has made.
  bool isBridge = false;
};

class Records {
public:
  /// Returns the value for `kMarkerAttrName`. Equal markers get equal values,
  /// so that a pass still finds equal functions equal.
  Attribute addMarker(const Marker &marker, MLIRContext *context);

  /// Takes the marker out of `attrs`. Returns null if there is none.
  const Marker *takeMarker(NamedAttrList &attrs) const;

  /// Returns the record of `op`. The first call makes it, and tags the op.
  OpRecord &getOrCreate(Operation *op);

  const UnsafeCastRecord &addUnsafeCast(Operation *op);

  /// Returns the record of the op that `op` is, or that it has replaced.
  const OpRecord *lookup(Operation *op) const;

  /// Also returns the records of the calls from which `op` was inlined, and of
  /// the ops that it was fused with.
  SmallVector<const OpRecord *, 1> lookupAll(Operation *op) const;

  /// Returns the location of `op` without the tag around it, if it has one.
  Location getUntaggedLoc(Operation *op) const;

  /// Takes the tags out of all locations in `root`.
  void removeTags(Operation *root) const;

  /// The program had an error or a warning before the pipeline. This is set
  /// only if it has an unsafe cast.
  bool programHadFinding = false;
  /// If the root is one function, the types of the functions and globals that
  /// it names, as its own ops had them. Their ops cannot be asked, since
  /// another thread may be hiding them.
  DenseMap<SymbolRefAttr, Type> outsideTypes;
  /// One of the records has a waiver.
  bool hasWaivers = false;

private:
  OpRecord *lookupTag(Location loc) const;

  DenseMap<std::tuple<Type, Attribute, Attribute, unsigned>, Attribute> names;
  DenseMap<Attribute, Marker> markers;
  std::deque<OpRecord> records;
  std::deque<UnsafeCastRecord> unsafeCasts;
  DenseMap<uintptr_t, OpRecord *> byTag;
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_LIB_SHIELD_HIDING_RECORDS_H
