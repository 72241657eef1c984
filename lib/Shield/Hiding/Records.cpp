//===- Records.cpp - Markers and tags -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shield/Hiding/Records.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/Access/ControlFlow.h"
#include "IR/ConstAttributes.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinAttributes.h"

#include <atomic>

using namespace mlir;
using namespace mlir::constmemref;

/// A number is never used twice. So a tag or marker of another run, or one that
/// a failed pipeline has left behind, cannot be mistaken for one of this run.
static uintptr_t getFreshNumber() {
  static std::atomic<uintptr_t> next;
  return next++;
}

Attribute Records::addMarker(const Marker &marker, MLIRContext *context) {
  unsigned flags = marker.hadReadOnlyAttr << 1 | marker.wasProvedReadOnly;
  Attribute &name = names[{marker.type, marker.waiver, marker.outer, flags}];
  if (!name) {
    name = IntegerAttr::get(IntegerType::get(context, 64), getFreshNumber());
    markers.try_emplace(name, marker);
  }
  return name;
}

const Marker *Records::takeMarker(NamedAttrList &attrs) const {
  auto it = markers.find(attrs.get(kMarkerAttrName));
  if (it == markers.end())
    return nullptr;
  if (it->second.outer)
    attrs.set(kMarkerAttrName, it->second.outer);
  else
    attrs.erase(kMarkerAttrName);
  return &it->second;
}

Value UnsafeCastRecord::rebuild(Value source) const {
  OpBuilder builder(source.getContext());
  builder.setInsertionPointAfterValue(source);
  auto cast =
      UnsafeCastOp::create(builder, loc, CastOp::create(builder, loc, source));
  cast->setDiscardableAttrs(attrs);
  return cast;
}

OpRecord::OpRecord(Operation *op)
    : name(op->getName()), operandTypes(op->getOperandTypes()) {
  for (Value value : getDefinedValues(op))
    definedTypes.push_back(value.getType());
}

OpRecord *Records::lookupTag(Location loc) const {
  auto tag = dyn_cast<OpaqueLoc>(loc);
  if (!tag || tag.getUnderlyingTypeID() != TypeID::get<LocationTag>())
    return nullptr;
  return byTag.lookup(tag.getUnderlyingLocation());
}

OpRecord &Records::getOrCreate(Operation *op) {
  if (OpRecord *record = lookupTag(op->getLoc()))
    return *record;
  uintptr_t tag = getFreshNumber();
  OpRecord &record = records.emplace_back(op);
  byTag[tag] = &record;
  op->setLoc(OpaqueLoc::get(tag, TypeID::get<LocationTag>(), op->getLoc()));
  return record;
}

const UnsafeCastRecord &Records::addUnsafeCast(Operation *op) {
  return unsafeCasts.emplace_back(
      UnsafeCastRecord{op->getLoc(), op->getDiscardableAttrDictionary()});
}

const OpRecord *Records::lookup(Operation *op) const {
  Location loc = op->getLoc();
  while (auto inlined = dyn_cast<CallSiteLoc>(loc))
    loc = inlined.getCallee();
  return lookupTag(loc);
}

/// Returns whether `loc` has no other location in it. Most have none, and a
/// walk is slow.
static bool isLeaf(Location loc) {
  return isa<FileLineColRange, UnknownLoc>(loc);
}

SmallVector<const OpRecord *, 1> Records::lookupAll(Operation *op) const {
  if (OpRecord *record = lookupTag(op->getLoc()))
    return {record};
  SmallVector<const OpRecord *, 1> found;
  if (!byTag.empty() && !isLeaf(op->getLoc()))
    op->getLoc()->walk([&](Location loc) {
      if (OpRecord *record = lookupTag(loc))
        found.push_back(record);
      return WalkResult::advance();
    });
  return found;
}

Location Records::getUntaggedLoc(Operation *op) const {
  Location loc = op->getLoc();
  return lookupTag(loc) ? cast<OpaqueLoc>(loc).getFallbackLocation() : loc;
}

void Records::removeTags(Operation *root) const {
  if (byTag.empty())
    return;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](OpaqueLoc tag) -> Attribute {
    return lookupTag(tag) ? LocationAttr(tag.getFallbackLocation()) : tag;
  });
  auto untag = [&](Location loc) -> Location {
    if (lookupTag(loc))
      return cast<OpaqueLoc>(loc).getFallbackLocation();
    if (isLeaf(loc))
      return loc;
    return cast<LocationAttr>(replacer.replace(LocationAttr(loc)));
  };
  root->walk([&](Operation *op) {
    op->setLoc(untag(op->getLoc()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(untag(argument.getLoc()));
  });
}
