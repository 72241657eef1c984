//===- Records.cpp - Markers and tags -------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Transforms/WithoutTypes/Records.h"

#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinAttributes.h"

#include <atomic>

using namespace mlir;
using namespace mlir::constmemref;

DictionaryAttr Marker::toAttribute(MLIRContext *context) const {
  NamedAttrList fields;
  if (wasProvedReadOnly)
    fields.append("proved", UnitAttr::get(context));
  if (hadReadOnlyAttr)
    fields.append("readonly", UnitAttr::get(context));
  if (type)
    fields.append("type", TypeAttr::get(type));
  if (waiver)
    fields.append("waiver", waiver);
  return fields.getDictionary(context);
}

std::optional<Marker> Marker::fromAttribute(Attribute attr) {
  auto fields = dyn_cast_if_present<DictionaryAttr>(attr);
  if (!fields)
    return std::nullopt;
  auto type = fields.getAs<TypeAttr>("type");
  Marker marker(type ? type.getValue() : Type());
  marker.hadReadOnlyAttr = fields.contains("readonly");
  marker.wasProvedReadOnly = fields.contains("proved");
  marker.waiver = fields.getAs<StringAttr>("waiver");
  return marker;
}

SmallVector<Value> constmemref::getDefinedValues(Operation *op) {
  SmallVector<Value> values(op->getResults());
  for (Region &region : op->getRegions())
    llvm::append_range(values, region.getArguments());
  return values;
}

OpRecord::OpRecord(Operation *op)
    : name(op->getName()), operandTypes(op->getOperandTypes()) {
  for (Value value : getDefinedValues(op))
    definedTypes.push_back(value.getType());
}

OpRecord *OpRecords::lookupTag(Location loc) const {
  auto tag = dyn_cast<OpaqueLoc>(loc);
  if (!tag || tag.getUnderlyingTypeID() != TypeID::get<OpRecord>())
    return nullptr;
  return byTag.lookup(tag.getUnderlyingLocation());
}

OpRecord &OpRecords::getOrCreate(Operation *op) {
  if (OpRecord *record = lookupTag(op->getLoc()))
    return *record;
  // A number is never used twice, so a tag that a failed pipeline has left
  // behind cannot be mistaken for one of a later run.
  static std::atomic<uintptr_t> nextTag;
  uintptr_t tag = nextTag++;
  OpRecord &record = records.emplace_back(op);
  byTag[tag] = &record;
  op->setLoc(OpaqueLoc::get(tag, TypeID::get<OpRecord>(), op->getLoc()));
  return record;
}

const UnsafeCastRecord &OpRecords::addUnsafeCast(Operation *op) {
  return unsafeCasts.emplace_back(
      UnsafeCastRecord{op->getLoc(), op->getDiscardableAttrDictionary()});
}

const OpRecord *OpRecords::lookup(Operation *op) const {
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

SmallVector<const OpRecord *, 1> OpRecords::lookupAll(Operation *op) const {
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

Location OpRecords::getUntaggedLoc(Operation *op) const {
  Location loc = op->getLoc();
  return lookupTag(loc) ? cast<OpaqueLoc>(loc).getFallbackLocation() : loc;
}

void OpRecords::removeTags(Operation *root) const {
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
