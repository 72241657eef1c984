//===- Remedies.cpp - The edits that might remove a finding ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Remedies.h"

#include "ConstMemRef/IR/ConstOps.h"
#include "CopyEdits.h"
#include "OpEdits.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Each proposal costs a check of the whole program, so their number is
/// bounded.
constexpr size_t kMaxSources = 4;

/// Returns the constant global that `op` gets, or null.
static memref::GlobalOp getConstantGlobal(Operation *op) {
  auto get = dyn_cast<memref::GetGlobalOp>(op);
  if (!get)
    return nullptr;
  auto global = SymbolTable::lookupNearestSymbolFrom<memref::GlobalOp>(
      op, get.getNameAttr());
  return global && global.getConstant() ? global : nullptr;
}

/// Returns the memrefs in the function of `writer` that it may write through,
/// and that are always read-only. A choice between memrefs is not among them: a
/// copy of it would also take the write away from a mutable alternative.
static SmallVector<Value> findWrittenSources(const ConstAnalysis &analysis,
                                             Operation *writer) {
  auto function = writer->getParentOfType<FunctionOpInterface>();
  if (!function)
    return {};
  SmallVector<Value> sources;
  auto consider = [&](Value source) {
    if (sources.size() < kMaxSources && analysis.mayWrite(writer, source))
      sources.push_back(source);
  };
  for (unsigned index : llvm::seq(function.getNumArguments()))
    if (function.getArgAttr(index, ConstDialect::kReadonlyAttrName))
      consider(function.getArgument(index));
  function.walk([&](Operation *op) {
    auto buffer = dyn_cast<bufferization::ToBufferOp>(op);
    if (isa<BorrowOp>(op) || getConstantGlobal(op) ||
        (buffer && buffer.getReadOnly()))
      consider(op->getResult(0));
  });
  return sources;
}

/// Proposes to copy each source alone, and then all of them.
static Remedy proposeCopies(const ParsedProgram &program,
                            ArrayRef<Value> sources) {
  Remedy remedy;
  Proposal all{"Write to copies made by const.clone", {}};
  for (Value source : sources) {
    Edits edits = redirectToCopy(program, source);
    llvm::append_range(all.edits, edits);
    remedy.push_back(
        {llvm::formatv("Write to a copy of {0} made by const.clone",
                       program.getName(source)),
         std::move(edits)});
  }
  if (sources.size() > 1)
    remedy.push_back(std::move(all));
  return remedy;
}

/// Proposes to make one of the globals or arguments among `sources` mutable.
static Remedy proposeMutableOrigin(const ParsedProgram &program,
                                   ArrayRef<Value> sources) {
  Remedy remedy;
  for (Value source : sources) {
    if (Operation *op = source.getDefiningOp()) {
      if (memref::GlobalOp global = getConstantGlobal(op))
        remedy.push_back({("Make @" + global.getSymName() + " mutable").str(),
                          removeFlag(program.getText(global), "constant")});
    } else if (StringRef name = program.getName(source); !name.empty()) {
      StringRef function =
          program.getText(source.getParentBlock()->getParentOp());
      remedy.push_back({("Remove const.readonly from " + name).str(),
                        removeFlag(getSlice(name.begin(), function.end()),
                                   ConstDialect::kReadonlyAttrName)});
    }
  }
  return remedy;
}

static Remedy proposeWaiver(StringRef op) {
  Remedy remedy;
  for (const Edit &edit :
       proposeAttribute(op, "const.allow = \"TODO: say why this is safe\""))
    remedy.push_back({"Waive with const.allow", {edit}});
  return remedy;
}

SmallVector<Remedy> constmemref::proposeRemedies(const ParsedProgram &program,
                                                 const Finding &finding) {
  StringRef op = program.getText(finding.op);
  if (op.empty())
    return {};
  SmallVector<Remedy> remedies;
  if (finding.rule == 3) {
    SmallVector<Value> sources =
        findWrittenSources(program.getAnalysis(), finding.op);
    remedies.push_back(proposeCopies(program, sources));
    remedies.push_back(proposeMutableOrigin(program, sources));
  } else if (auto cast = dyn_cast<UnsafeCastOp>(finding.op)) {
    remedies.push_back({{"Read through const.borrow", changeToBorrow(op)}});
    if (program.getAnalysis().mayBeWritten(cast.getResult()))
      remedies.push_back(
          {{"Write to a copy made by const.clone",
            changeToClone(op, llvm::formatv("{0}", cast.getType()).str())}});
  }
  remedies.push_back(proposeWaiver(op));
  return remedies;
}
