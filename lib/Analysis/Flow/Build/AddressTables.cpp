//===- AddressTables.cpp - Addresses stored only to be compared -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Flow/Build/AddressTables.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::constmemref;

bool constmemref::isOnlyCompared(Value table, const CallGraph &callGraph) {
  if (!isa_and_nonnull<memref::AllocOp, memref::AllocaOp>(
          table.getDefiningOp()))
    return false;
  SetVector<Value> aliases;
  aliases.insert(table);
  for (size_t next = 0; next < aliases.size(); ++next) {
    for (OpOperand &use : aliases[next].getUses()) {
      Operation *user = use.getOwner();
      if (isa<memref::CastOp>(user)) {
        aliases.insert(user->getResult(0));
      } else if (isa<memref::LoadOp>(user)) {
        if (!llvm::all_of(user->getUsers(), llvm::IsaPred<arith::CmpIOp>))
          return false;
      } else if (const CallSite *site = callGraph.lookupCall(user)) {
        std::optional<unsigned> index = site->getArgumentIndex(use);
        if (site->mayRunUnseenBody() || site->callees.size() != 1 || !index ||
            *index >= site->callees.front()->op.getNumArguments())
          return false;
        aliases.insert(site->callees.front()->op.getArgument(*index));
      } else if (auto store = dyn_cast<memref::StoreOp>(user)) {
        if (store.getValue() == use.get())
          return false;
      } else if (!isa<memref::DimOp, memref::DeallocOp>(user)) {
        return false;
      }
    }
  }
  return true;
}
