//===- CopyEdits.cpp - Puts a copy in the place of a memref ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The copy is of the whole source, and is made in the block that defines it.
// So every later read through the source or a view of it sees the write, also
// after a branch and in the next iteration of a loop:
//
//   %m = memref.get_global @table       %m = memref.get_global @table
//   %a = memref.load %m[%i]             %a = memref.load %m[%i]
//                                       %m_const = const.cast %m
//                                  =>   %m_copy = const.clone %m_const
//   scf.if %p {                         scf.if %p {
//     memref.store %x, %m[%i]             memref.store %x, %m_copy[%i]
//   }                                   }
//   %b = memref.load %m[%i]             %b = memref.load %m_copy[%i]
//
//===----------------------------------------------------------------------===//

#include "CopyEdits.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "OpEdits.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns whether memory of type `copy` surely has the layout of `type`.
/// `memref.cast` accepts more: it trusts a dynamic stride to match a static
/// one.
static bool fitsLayout(MemRefType copy, MemRefType type) {
  if (copy == type)
    return true;
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  auto fits = [](int64_t actual, int64_t wanted) {
    return ShapedType::isDynamic(wanted) || actual == wanted;
  };
  return succeeded(type.getStridesAndOffset(strides, offset)) &&
         fits(0, offset) &&
         llvm::equal(copy.getStridesAndOffset().first, strides, fits);
}

/// Returns whether `op` only reads numbers, and so keeps no view of its
/// operand.
static bool isLoad(Operation *op) {
  return !op->getNumRegions() && hasSingleEffect<MemoryEffects::Read>(op) &&
         llvm::all_of(op->getResultTypes(),
                      llvm::IsaPred<IntegerType, FloatType, VectorType>);
}

/// Returns the op before which `source` is copied: the first in its block that
/// is or holds a use other than a load. Uses in other blocks count as the last.
static Operation *findCopyPoint(Value source) {
  Block *block = source.getParentBlock();
  Operation *point = &block->back();
  for (Operation *user : source.getUsers()) {
    Operation *ancestor = block->findAncestorOpInBlock(*user);
    if (ancestor && !isLoad(user) && ancestor->isBeforeInBlock(point))
      point = ancestor;
  }
  return point;
}

/// Returns whether a clone at `borrow` copies what one at `point` would, with
/// no use of the borrow in between.
static bool canReplace(BorrowOp borrow, Operation *point) {
  for (Operation *op = borrow->getNextNode(); op && op != point;
       op = op->getNextNode())
    if (!isMemoryEffectFree(op))
      return false;
  return true;
}

/// Returns a name made of `name` and `suffix` that no value in `text` has.
static std::string makeName(StringRef text, StringRef name, StringRef suffix) {
  // A name that starts with a digit may hold only digits.
  name.consume_front("%");
  std::string stem =
      ((llvm::isDigit(name.front()) ? "%v" : "%") + name + suffix).str();
  llvm::StringSet<> taken;
  for (const TextToken &token : tokenize(text))
    if (token.spelling.starts_with(stem))
      taken.insert(token.spelling.split('#').first);
  std::string result = stem;
  for (unsigned number = 1; taken.contains(result); ++number)
    result = stem + llvm::utostr(number);
  return result;
}

/// Returns a line break as `text` has them, and the indent of the line of
/// `place`.
static std::string getLineBreak(StringRef text, const char *place) {
  StringRef before = getSlice(text.begin(), place);
  StringRef line = before.substr(before.find_last_of("\r\n") + 1);
  return ((text.contains("\r\n") ? "\r\n" : "\n") +
          line.take_front(line.find_first_not_of(" \t")))
      .str();
}

/// Returns the name of the first operand in the text of an op.
static StringRef getOperandName(StringRef op) {
  for (const TextToken &token : tokenize(op))
    if (token.spelling.starts_with("%"))
      return token.spelling;
  return {};
}

Edits constmemref::redirectToCopy(const ParsedProgram &program, Value source) {
  auto type = dyn_cast<MemRefType>(source.getType());
  const AsmParserState::SMDefinition *definition =
      program.getDefinition(source);
  if (!type || !definition)
    return {};
  MemRefType copyType = MemRefType::Builder(type).setLayout({});
  Operation *point = findCopyPoint(source);
  const char *start = program.getStart(point);
  if (!start || !fitsLayout(copyType, type))
    return {};

  auto borrow = source.getDefiningOp<BorrowOp>();
  if (borrow && copyType == type && canReplace(borrow, point))
    return changeToClone(program.getText(borrow),
                         llvm::formatv("{0}", type).str());

  // Each new op takes the result of the one before.
  StringRef text = program.getText();
  StringRef name = program.getName(source);
  std::string last =
      (borrow ? getOperandName(program.getText(borrow)) : name).str();
  std::string inserted;
  auto addOp = [&](StringRef suffix, StringRef op, Type from, Type to) {
    std::string result = makeName(text, name, suffix);
    inserted += llvm::formatv("{0} = {1} {2} : {3} to {4}{5}", result, op, last,
                              from, to, getLineBreak(text, start));
    last = result;
  };
  Type constType = ConstMemRefType::get(type);
  if (!borrow)
    addOp("_const", "const.cast", type, constType);
  addOp("_copy", "const.clone", constType, copyType);
  if (copyType != type)
    addOp("_view", "memref.cast", copyType, type);

  // The text of a block is in one piece, but a block that it dominates may come
  // earlier. So the uses to keep are those between the definition and the copy.
  Edits edits = {{StringRef(start, 0), inserted}};
  llvm::SmallPtrSet<const char *, 8> seen;
  for (SMRange use : definition->uses) {
    const char *place = use.Start.getPointer();
    if ((place < name.begin() || place >= start) && seen.insert(place).second)
      edits.push_back({StringRef(place, name.size()), last});
  }
  return edits;
}
