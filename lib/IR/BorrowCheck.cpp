//===- BorrowCheck.cpp - The IR verifier's share of C3 and C4 -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "IR/AccessModel.h"
#include "IR/Conditions.h"
#include "IR/Messages.h"

using namespace mlir;
using namespace mlir::constmemref;

/// This hook, unlike `verify`, runs after the borrow's users were verified.
///
/// Sole views form a tree under the borrow that no other borrow shares, so the
/// check is linear over a module. Everything else is left to `--const-verify`.
LogicalResult BorrowOp::verifySymbolUses(SymbolTableCollection &) {
  AccessModel model;
  SmallVector<std::pair<Operation *, bool>> faults;
  SmallVector<Value> pending = {getResult()};
  while (!pending.empty()) {
    for (OpOperand &use : pending.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      OperandAccess access = model.get(use);
      bool frees = access.frees && !Conditions::ofFree(use).isImpossible();
      if ((access.writes || frees) && !model.isWaived(user))
        faults.emplace_back(user, access.writes);
      Value view = model.getSoleView(use, access);
      if (view && isa<BaseMemRefType>(view.getType()))
        pending.push_back(view);
    }
  }

  // A use list starts with the latest use.
  for (auto [user, writes] : llvm::reverse(faults)) {
    InFlightDiagnostic error = mlir::emitError(user->getLoc());
    error << "'" << user->getName()
          << (writes ? "' writes to read-only memory (rule C3)"
                     : "' frees read-only memory (rule C4)");
    error.attachNote(getLoc()) << "the memory is borrowed from const here";
    error.attachNote(user->getLoc())
        << (writes ? messages::kWriteRemedy : messages::kFreeRemedy);
  }
  return success(faults.empty());
}
