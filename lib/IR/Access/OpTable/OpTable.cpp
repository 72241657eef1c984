//===- OpTable.cpp - Building and reading the table -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/OpTable/OpTable.h"

#include "IR/References.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::constmemref;

Effects OpEntry::getEffects(OpOperand &operand) const {
  assert(!effects.empty() && "the entry lists no effects");
  size_t index = 0, last = effects.size() - 1;
  if (bySegment)
    return effects[std::min<size_t>(SegmentPosition(operand).segment, last)];
  for (OpOperand &other : operand.getOwner()->getOpOperands()) {
    if (index == last || &other == &operand)
      break;
    index += isBuffer(other.get().getType());
  }
  return effects[index];
}

static std::string getDialectKey(StringRef opName) {
  return (opName.split('.').first + ".*").str();
}

OpTable::OpTable() {
  addSequentialOps();
  addTensorOps();
  addPointerOps();
  addArithmetic();
  addAsyncOps();
  addDeviceOps();
  addOpenACC();
  addOpenMP();
  for (auto &[name, entry] : entries) {
    auto dialect = entries.find(getDialectKey(name));
    if (dialect == entries.end())
      continue;
    entry.roles |= dialect->second.roles;
    if (!entry.timing)
      entry.timing = dialect->second.timing;
  }
}

const OpEntry &OpTable::lookup(OperationName name) {
  static const OpTable table;
  static const OpEntry empty;
  if (!name.isRegistered())
    return empty;
  auto it = table.entries.find(name.getStringRef());
  if (it == table.entries.end())
    it = table.entries.find(getDialectKey(name.getStringRef()));
  return it == table.entries.end() ? empty : it->second;
}

void OpTable::update(StringRef dialect, StringRef ops,
                     function_ref<void(OpEntry &)> change) {
  for (StringRef op : llvm::split(ops, ' '))
    change(entries[(dialect + "." + op).str()]);
}

void OpTable::buffers(StringRef dialect, StringRef ops,
                      ArrayRef<Effects> effects) {
  update(dialect, ops, [&](OpEntry &entry) {
    entry.effects.assign(effects.begin(), effects.end());
  });
}

void OpTable::segments(StringRef dialect, StringRef ops,
                       ArrayRef<Effects> effects) {
  buffers(dialect, ops, effects);
  update(dialect, ops, [](OpEntry &entry) { entry.bySegment = true; });
}

void OpTable::custom(StringRef dialect, StringRef ops,
                     OpEntry::AccessFn decide) {
  update(dialect, ops, [&](OpEntry &entry) { entry.decide = decide; });
}

void OpTable::timing(StringRef dialect, StringRef ops,
                     OpEntry::TimingFn timing) {
  update(dialect, ops, [&](OpEntry &entry) { entry.timing = timing; });
}

void OpTable::roles(StringRef dialect, StringRef ops, Roles roles) {
  update(dialect, ops, [&](OpEntry &entry) { entry.roles |= roles; });
}

void OpTable::computes(StringRef dialect, StringRef ops,
                       Arithmetic arithmetic) {
  update(dialect, ops, [&](OpEntry &entry) { entry.arithmetic = arithmetic; });
}

//===----------------------------------------------------------------------===//
// Parts that entries share
//===----------------------------------------------------------------------===//

ArrayRef<int32_t> constmemref::getSegmentSizes(Operation *op) {
  auto sizes = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes");
  return sizes ? sizes.asArrayRef() : ArrayRef<int32_t>();
}

SegmentPosition::SegmentPosition(OpOperand &operand)
    : sizes(getSegmentSizes(operand.getOwner())),
      offset(operand.getOperandNumber()) {
  for (unsigned size : sizes) {
    if (offset < size)
      break;
    offset -= size;
    ++segment;
  }
}

OperandAccess constmemref::aliasOf(ValueRange values) {
  OperandAccess access;
  llvm::append_range(access.aliases, values);
  return access;
}

OperandAccess constmemref::noAccess(OpOperand &) { return {}; }

OperandAccess constmemref::aliasOfAllResults(OpOperand &operand) {
  return aliasOf(operand.getOwner()->getResults());
}

OperandAccess constmemref::updateOfFirstOperand(OpOperand &operand) {
  return expandEffects(operand, operand.getOperandNumber() ? effect::Escape
                                                           : effect::Update);
}

OperandAccess constmemref::copyThatMayFold(OpOperand &operand) {
  OperandAccess access = expandEffects(operand, effect::Read | effect::View);
  access.aliasesAreOwned = true;
  return access;
}

OpTiming constmemref::inOrder(Operation *) { return {}; }

OpTiming constmemref::synchronizing(Operation *) {
  OpTiming timing;
  timing.synchronizes = true;
  return timing;
}

OpTiming constmemref::unknownTiming(Operation *op) {
  OpTiming timing;
  if (isa<SymbolOpInterface>(op) ||
      (!op->getNumRegions() && isMemoryEffectFree(op)))
    return timing;
  timing.synchronizes = true;
  timing.isParallel = op->getNumRegions() != 0;
  // With no region and nothing but numbers, there is no work to leave running.
  timing.isAsynchronous =
      timing.isParallel || !llvm::all_of(op->getOperandTypes(), isData);
  return timing;
}

std::string constmemref::getEnumKeyword(Attribute attribute) {
  std::string text = llvm::to_string(attribute);
  return StringRef(text).split('<').second.rtrim('>').str();
}

bool constmemref::isRunnerUtilsReader(StringRef name) {
  static const llvm::Regex pattern(
      "^(printMemref(Shape|[0-4]d)?|verifyMemRef)"
      "(I8|I16|I32|I64|Ind|BF16|F16|F32|F64|C32|C64|Vector4x4xf32)$");
  name.consume_front("_mlir_ciface_");
  return pattern.match(name);
}
