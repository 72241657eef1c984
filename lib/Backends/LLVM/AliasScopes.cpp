//===- AliasScopes.cpp - Facts that survive outlining ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/LLVM/AliasScopes.h"

#include "mlir/Dialect/OpenMP/OpenMPDialect.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace mlir::constmemref;

using Roots = llvm::SmallSetVector<Value, 2>;

static bool isAllocation(Value value) {
  auto call = value.getDefiningOp<LLVM::CallOp>();
  return value.getDefiningOp<LLVM::AllocaOp>() ||
         (call && (call.getCallee() == "malloc" ||
                   call.getCallee() == "aligned_alloc"));
}

/// Adds what each branch passes to `argument`. Fails if that is not known.
static LogicalResult addIncoming(BlockArgument argument,
                                 SetVector<Value> &values) {
  Block *block = argument.getOwner();
  for (BlockOperand &edge : block->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    Value incoming = branch
                         ? branch.getSuccessorOperands(
                               edge.getOperandNumber())[argument.getArgNumber()]
                         : Value();
    if (!incoming)
      return failure();
    values.insert(incoming);
  }
  return success(!block->isEntryBlock());
}

static bool isNumber(Value value) {
  return getElementTypeOrSelf(value).isInteger();
}

/// Adds the operands that an address which `op` gives is based on. Fails if it
/// may be based on anything else, as one that is loaded may.
static LogicalResult addBases(Operation *op, SetVector<Value> &values) {
  if (auto step = dyn_cast<LLVM::GEPOp>(op)) {
    values.insert(step.getBase());
  } else if (isa<LLVM::InsertValueOp, LLVM::SelectOp>(op) &&
             !isNumber(op->getResult(0))) {
    // Skip the integers: sizes, strides and conditions. That is safe, because
    // an integer that is extracted from a struct fails below.
    for (Value operand : op->getOperands())
      if (!isNumber(operand))
        values.insert(operand);
  } else if (isa<LLVM::AddrSpaceCastOp, LLVM::ConstantOp, LLVM::PoisonOp,
                 LLVM::UndefOp, LLVM::ZeroOp,
                 // An allocation is aligned by arithmetic on its address.
                 LLVM::AddOp, LLVM::IntToPtrOp, LLVM::PtrToIntOp, LLVM::SubOp,
                 LLVM::URemOp>(op) ||
             (isa<LLVM::ExtractValueOp>(op) && !isNumber(op->getResult(0)))) {
    values.insert_range(op->getOperands());
  } else {
    return failure();
  }
  return success();
}

/// Returns the parameters, allocations and globals that `pointer` may be based
/// on, or nothing if that is not known.
static std::optional<Roots> findRoots(Value pointer) {
  Roots roots;
  SetVector<Value> values;
  values.insert(pointer);
  for (size_t next = 0; next < values.size(); ++next) {
    Value value = values[next];
    Operation *op = value.getDefiningOp();
    Block *block = value.getParentBlock();
    bool isParameter = !op && block->isEntryBlock() &&
                       isa<LLVM::LLVMFuncOp>(block->getParentOp());
    if (isParameter || isAllocation(value) ||
        isa_and_nonnull<LLVM::AddressOfOp>(op))
      roots.insert(value);
    else if (failed(op ? addBases(op, values)
                       : addIncoming(cast<BlockArgument>(value), values)))
      return std::nullopt;
  }
  return roots;
}

/// Returns the roots of all addresses that `access` takes.
static std::optional<Roots> findRoots(LLVM::AliasAnalysisOpInterface access) {
  Roots all;
  for (Value pointer : access.getAccessedOperands()) {
    std::optional<Roots> roots = findRoots(pointer);
    if (!roots || roots->empty())
      return std::nullopt;
    all.insert_range(*roots);
  }
  return all;
}

static ArrayAttr append(ArrayAttr known, SmallVector<Attribute> scopes) {
  if (scopes.empty())
    return known;
  if (known)
    llvm::append_range(scopes, known);
  return ArrayAttr::get(scopes.front().getContext(), scopes);
}

/// `owners` maps each pointer of a `noalias` memref to the aligned one.
static void addScopesIn(omp::ParallelOp parallel,
                        const DenseMap<Value, Value> &owners) {
  auto domain = LLVM::AliasScopeDomainAttr::get(parallel.getContext());
  llvm::MapVector<Value, LLVM::AliasScopeAttr> scopes;
  // Returns null for a root that may have other names.
  auto getScope = [&](Value root) -> Attribute {
    bool isOutside = !parallel.getRegion().isAncestor(root.getParentRegion());
    Value owner = isAllocation(root) && isOutside ? root : owners.lookup(root);
    if (!owner)
      return {};
    LLVM::AliasScopeAttr &scope = scopes[owner];
    return scope ? scope : scope = LLVM::AliasScopeAttr::get(domain);
  };

  SmallVector<std::pair<LLVM::AliasAnalysisOpInterface, SmallVector<Attribute>>>
      accesses;
  parallel.walk([&](LLVM::AliasAnalysisOpInterface access) {
    // A callee may reach more than its operands.
    if (isa<CallOpInterface, LLVM::CallIntrinsicOp>(*access))
      return;
    if (std::optional<Roots> roots = findRoots(access))
      accesses.emplace_back(access, llvm::map_to_vector(*roots, getScope));
  });

  for (auto &[access, own] : accesses) {
    SmallVector<Attribute> aliasScopes, noAliasScopes;
    for (Attribute scope : llvm::make_second_range(scopes))
      (llvm::is_contained(own, scope) ? aliasScopes : noAliasScopes)
          .push_back(scope);
    // With a root that has no scope, the access may not claim to be in any.
    if (!llvm::is_contained(own, Attribute()))
      access.setAliasScopes(append(access.getAliasScopesOrNull(), aliasScopes));
    access.setNoAliasScopes(
        append(access.getNoAliasScopesOrNull(), noAliasScopes));
  }
  // The scopes hold for one run of the region, even if it is inlined into a
  // loop.
  auto builder = OpBuilder::atBlockBegin(&parallel.getRegion().front());
  for (LLVM::AliasScopeAttr scope : llvm::make_second_range(scopes))
    LLVM::NoAliasScopeDeclOp::create(builder, parallel.getLoc(), scope);
}

void constmemref::addAliasScopes(LLVM::LLVMFuncOp function,
                                 ArrayRef<DataPointers> noAlias) {
  DenseMap<Value, Value> owners;
  for (auto [allocated, aligned] : noAlias)
    owners[allocated] = owners[aligned] = aligned;
  function.walk([&](omp::ParallelOp parallel) {
    if (!parallel->getParentOfType<omp::ParallelOp>())
      addScopesIn(parallel, owners);
  });
}
