//===- BorrowCheck.cpp - The IR verifier's share of C3 and C4 -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Rejects the plainest writes to const memory as soon as the IR is verified,
// with no pass:
//
//   %m = const.borrow %c
//   %part = memref.subview %m[0] [2] [1]
//   memref.store %x, %part[%i]             error
//
// It follows only the views that have a single source. Those form a tree under
// the borrow that no other borrow shares, so the check is linear over a module.
// Merges, calls and memory are left to `--const-verify`.
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/IR/Finding.h"
#include "IR/Access/AccessModel.h"
#include "IR/Access/Conditions.h"
#include "IR/Access/Views.h"
#include "IR/Messages.h"
#include "IR/ShieldAlarm.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Each borrow is verified alone, and asking about one operand of an op may
/// take time for all of them. So a wider op is left to `--const-verify`.
constexpr unsigned kMaxOperands = 64;

static Finding describe(Operation *user, bool writes, BorrowOp borrow) {
  Finding finding;
  finding.rule = writes ? 3 : 4;
  finding.op = user;
  finding.message = ("'" + user->getName().getStringRef() + "' " +
                     (writes ? "writes to" : "frees") + " read-only memory")
                        .str();
  finding.addNote(borrow.getLoc(), "the memory is borrowed from const here")
      .addNote(user->getLoc(),
               writes ? messages::kWriteRemedy : messages::kFreeRemedy);
  return finding;
}

/// This hook, unlike `verify`, runs after the borrow's users were verified.
LogicalResult BorrowOp::verifySymbolUses(SymbolTableCollection &) {
  if (failed(ShieldAlarm::get(getContext()).checkModuleOf(*this)))
    return failure();
  if (!cast<ConstDialect>(getOperation()->getDialect())->verifiesBorrows)
    return success();
  AccessModel model;
  PathConditions paths;
  SmallVector<Finding, 0> findings;
  SmallVector<Value> pending = {getResult()};
  while (!pending.empty()) {
    for (OpOperand &use : pending.pop_back_val().getUses()) {
      Operation *user = use.getOwner();
      if (forwardsUnchanged(user) || user->getNumOperands() > kMaxOperands)
        continue;
      OperandAccess access = model.get(use);
      if ((access.writes || access.frees) && !model.isWaived(user)) {
        // A free under any other flag gets a warning from `--const-verify`.
        Conditions conditions = paths.getAt(use);
        if (!conditions.isImpossible() &&
            (access.writes || conditions.testsOnlyInputs()))
          findings.push_back(describe(user, access.writes, *this));
      }
      Value view = model.getSoleView(use, access);
      if (view && isa<BaseMemRefType>(view.getType()))
        pending.push_back(view);
    }
  }

  // A use list starts with the latest use.
  for (const Finding &finding : llvm::reverse(findings))
    finding.emit();
  return success(findings.empty());
}
