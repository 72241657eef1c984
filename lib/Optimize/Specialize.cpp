//===- Specialize.cpp - The --const-specialize pass -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Nothing is known of the buffers that an outside caller passes. But a function
// with a footprint can compare them itself:
//
//   func.func @f(%in, %out) {
//     scf.if (%in and %out have no byte in common) {
//       func.call @f.exclusive(%in, %out) {const.disjoint}
//     } else {
//       func.call @f.overlapping(%in, %out)
//     }
//   }
//
// Both have the original body, and the arguments of the first are exclusive.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Explain.h"
#include "Analysis/ProgramAnalysis.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/ConstAttributes.h"
#include "Optimize/Extents.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTSPECIALIZEPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

/// The check is quadratic in the buffers, and has to be cheap.
constexpr size_t kMaxBuffers = 64;

namespace {
/// An argument, or else a global.
struct Buffer {
  std::optional<unsigned> argument;
  memref::GlobalOp global;
  bool isWritten;
  Type type;
};

struct Plan {
  func::FuncOp function;
  SmallVector<Buffer> buffers;
  /// The buffers to compare, by their positions.
  SmallVector<std::pair<unsigned, unsigned>> pairs;
};

/// Why a function is left alone.
struct Refusal {
  Operation *op;
  std::string reason;
};
} // namespace

//===----------------------------------------------------------------------===//
// What to compare
//===----------------------------------------------------------------------===//

static bool isDispatcher(const Function &function) {
  return llvm::any_of(function.calls, [](const CallSite *site) {
    return site->op->getDiscardableAttr(ConstDialect::kDisjointAttrName);
  });
}

/// A dispatcher calls its two copies, and nothing else.
static bool isCopy(const Function &function) {
  return llvm::any_of(function.callSites, [](const CallSite *site) {
    return site->caller && site->caller->calls.size() == 2 &&
           isDispatcher(*site->caller);
  });
}

/// Returns the metadata that debug info has fused into the location of
/// `function`: its `#llvm.di_subprogram`. Returns null if there is none.
static Attribute getDebugScope(Operation *function) {
  Attribute scope;
  function->getLoc()->walk([&](Location location) {
    auto fused = dyn_cast<FusedLoc>(location);
    Attribute metadata = fused ? fused.getMetadata() : Attribute();
    if (!metadata ||
        metadata.getAbstractAttribute().getName() != "llvm.di_subprogram")
      return WalkResult::advance();
    scope = metadata;
    return WalkResult::interrupt();
  });
  return scope;
}

/// Returns the `distinct` attributes that tell `scope` from any other.
static SmallVector<DistinctAttr> getIdentity(Attribute scope) {
  SmallVector<DistinctAttr> ids;
  if (scope)
    scope.walkImmediateSubElements(
        [&](Attribute part) {
          if (auto id = dyn_cast<DistinctAttr>(part))
            ids.push_back(id);
        },
        [](Type) {});
  return ids;
}

static void addBuffers(Plan &plan, const Footprint &footprint) {
  for (auto [origin, isWritten] : footprint.buffers) {
    if (auto global = dyn_cast<memref::GlobalOp>(origin->op))
      plan.buffers.push_back(
          {std::nullopt, global, isWritten, global.getType()});
    else
      plan.buffers.push_back({cast<BlockArgument>(origin->value).getArgNumber(),
                              nullptr, isWritten,
                              dropConst(origin->value.getType())});
  }
}

static std::optional<Refusal> checkBuffers(Plan &plan) {
  if (plan.buffers.size() > kMaxBuffers)
    return Refusal{plan.function, "it uses too many buffers"};
  for (Buffer &buffer : plan.buffers) {
    if (!hasKnownExtent(buffer.type))
      return Refusal{plan.function, "the extent of a " +
                                        llvm::to_string(buffer.type) +
                                        " cannot be computed"};
    if (cast<MemRefType>(buffer.type).getMemorySpace() !=
        cast<MemRefType>(plan.buffers.front().type).getMemorySpace())
      return Refusal{plan.function, "its buffers are in several memory spaces"};
    if (buffer.global &&
        buffer.global->getParentOp() != plan.function->getParentOp())
      return Refusal{plan.function, "it uses a global of another module"};
  }
  return std::nullopt;
}

static std::optional<Refusal> makePlan(Plan &plan, const Function &function,
                                       Claims &claims) {
  Exclusivity &exclusivity = claims.getExclusivity();
  if (isDispatcher(function) || isCopy(function))
    return Refusal{function.op, "it has been specialized already"};
  if (getLinkage(function.op) == "available_externally")
    return Refusal{function.op, "its code is emitted by another module"};
  if (Attribute scope = getDebugScope(function.op)) {
    if (getIdentity(scope).empty())
      return Refusal{function.op,
                     "its debug scope has no 'id' to tell a copy by"};
    // LLVM needs a line for each call in a function with debug info.
    if (!function.op.getLoc()->findInstanceOf<FileLineColLoc>())
      return Refusal{function.op, "it has a debug scope but no line"};
  }
  // A tensor may come to be written in the buffer of another argument.
  if (llvm::any_of(function.op.getArgumentTypes(), llvm::IsaPred<TensorType>))
    return Refusal{function.op, "it takes a tensor; bufferize first"};
  Footprint footprint = exclusivity.findFootprint(function);
  if (footprint.obstacle)
    return Refusal{footprint.obstacle, quoteName(footprint.obstacle) + " " +
                                           footprint.reason.str()};
  // The footprint has no obstacle in a barrier of the function's own team.
  if (Operation *op = exclusivity.findSynchronization(function))
    return Refusal{op,
                   quoteName(op) + " may synchronize the function's threads"};
  addBuffers(plan, footprint);
  if (std::optional<Refusal> refusal = checkBuffers(plan))
    return refusal;

  auto isExclusive = [&](const Buffer &buffer) {
    return buffer.argument &&
           claims.holds(function, *buffer.argument, Claim::Exclusive);
  };
  bool wouldGain = false;
  for (auto [i, lhs] : llvm::enumerate(plan.buffers)) {
    for (auto [j, rhs] :
         llvm::enumerate(ArrayRef(plan.buffers).take_front(i))) {
      if (!(lhs.isWritten || rhs.isWritten) || !(lhs.argument || rhs.argument))
        continue;
      plan.pairs.emplace_back(j, i);
      wouldGain |= !isExclusive(lhs) && !isExclusive(rhs);
    }
  }
  if (!wouldGain)
    return Refusal{
        function.op,
        "a check would gain nothing: no written buffer can overlap another"};
  return std::nullopt;
}

//===----------------------------------------------------------------------===//
// The rewrite
//===----------------------------------------------------------------------===//

/// Adds a private copy of `function`. With a dot in it, its name clashes with
/// none from C at link time. It keeps the linkage, since other modules may
/// define the same function, and so the same copy.
static func::FuncOp addCopy(func::FuncOp function, StringRef suffix,
                            SymbolTable &symbols) {
  func::FuncOp copy = function.clone();
  copy.setName((function.getName() + suffix).str());
  copy.setPrivate();
  copy->removeDiscardableAttr("llvm.emit_c_interface");
  // LLVM allows a debug scope on only one function.
  for (DistinctAttr id : getIdentity(getDebugScope(function))) {
    AttrTypeReplacer replacer;
    replacer.addReplacement(
        [id, fresh = DistinctAttr::create(id.getReferencedAttr())](
            DistinctAttr attr) { return attr == id ? fresh : attr; });
    replacer.recursivelyReplaceElementsIn(copy, /*replaceAttrs=*/true,
                                          /*replaceLocs=*/true);
  }
  symbols.insert(copy, function->getIterator());
  return copy;
}

static Value buildCheck(ImplicitLocOpBuilder &builder, Plan &plan) {
  DataLayout layout = DataLayout::closest(plan.function);
  SmallVector<Extent> extents;
  for (Buffer &buffer : plan.buffers) {
    Value memref = buffer.argument
                       ? Value(plan.function.getArgument(*buffer.argument))
                       : memref::GetGlobalOp::create(builder, buffer.type,
                                                     buffer.global.getName());
    if (isa<ConstMemRefType>(memref.getType()))
      memref = BorrowOp::create(builder, builder.getLoc(), memref);
    extents.push_back(buildExtent(builder, memref, layout));
  }
  Value all = arith::ConstantOp::create(builder, builder.getBoolAttr(true));
  for (auto [lhs, rhs] : plan.pairs)
    all = arith::AndIOp::create(
        builder, all, buildAreDisjoint(builder, extents[lhs], extents[rhs]));
  return all;
}

static void specialize(Plan &plan, SymbolTable &symbols) {
  func::FuncOp function = plan.function;
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  func::FuncOp fast = addCopy(function, ".exclusive", symbols);
  func::FuncOp slow = addCopy(function, ".overlapping", symbols);
  for (const Buffer &buffer : plan.buffers) {
    if (!buffer.argument)
      continue;
    // Here `const.exclusive` is a promise, which `const.disjoint` vouches for.
    // `const.inferred` would cover it too, so what was inferred goes first.
    if (isInferred(fast, *buffer.argument))
      for (StringRef name :
           {ConstDialect::kImmutableAttrName, ConstDialect::kExclusiveAttrName})
        dropClaim(fast, *buffer.argument, name);
    fast.setArgAttr(*buffer.argument, ConstDialect::kExclusiveAttrName,
                    builder.getUnitAttr());
  }

  SmallVector<Location> locations = llvm::map_to_vector(
      function.getArguments(), [](Value value) { return value.getLoc(); });
  function.eraseBody();
  builder.createBlock(&function.getBody(), {}, function.getArgumentTypes(),
                      locations);
  auto branch = scf::IfOp::create(builder, function.getResultTypes(),
                                  buildCheck(builder, plan),
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  func::ReturnOp::create(builder, branch.getResults());
  auto callIn = [&](Block *block, func::FuncOp callee) {
    builder.setInsertionPointToStart(block);
    auto call = func::CallOp::create(builder, callee, function.getArguments());
    // A call with another convention than its callee's is undefined.
    if (Attribute convention = callee->getDiscardableAttr("CConv"))
      call->setDiscardableAttr("CConv", convention);
    scf::YieldOp::create(builder, call.getResults());
    return call;
  };
  callIn(branch.thenBlock(), fast)
      ->setDiscardableAttr(ConstDialect::kDisjointAttrName,
                           builder.getUnitAttr());
  callIn(branch.elseBlock(), slow);
}

//===----------------------------------------------------------------------===//
// The pass
//===----------------------------------------------------------------------===//

static bool isCandidate(const Function &function) {
  return isa<func::FuncOp>(*function.op) &&
         isa<ModuleOp>(function.op->getParentOp()) &&
         function.hasUnknownCallers && !function.mayRunUnseenBody &&
         llvm::any_of(function.op.getArgumentTypes(),
                      llvm::IsaPred<BaseMemRefType, ConstMemRefType>);
}

namespace {
struct SpecializePass
    : constmemref::impl::ConstSpecializePassBase<SpecializePass> {
  using Base::Base;

  void runOnOperation() override {
    SymbolTableCollection symbols;
    for (Plan &plan : makePlans()) {
      specialize(plan, symbols.getSymbolTable(plan.function->getParentOp()));
      ++numSpecialized;
    }
  }

private:
  std::vector<Plan> makePlans();
};
} // namespace

std::vector<Plan> SpecializePass::makePlans() {
  ProgramAnalysis analysis(getOperation());
  std::vector<Plan> plans;
  for (const Function &function : llvm::make_filter_range(
           analysis.getCallGraph().getFunctions(), isCandidate)) {
    Plan plan{cast<func::FuncOp>(*function.op), {}, {}};
    std::optional<Refusal> refusal =
        makePlan(plan, function, analysis.getClaims());
    if (explain && refusal)
      emitRemark(refusal->op->getLoc())
          << symbolName(function) << " is not specialized: " << refusal->reason;
    else if (explain)
      emitRemark(function.op.getLoc())
          << symbolName(function) << " is specialized, behind "
          << plan.pairs.size()
          << (plan.pairs.size() == 1 ? " check" : " checks") << " for overlap";
    if (!refusal)
      plans.push_back(std::move(plan));
  }
  return plans;
}
