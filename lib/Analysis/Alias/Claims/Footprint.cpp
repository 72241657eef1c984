//===- Footprint.cpp - All memory that a function touches -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Alias/Claims/Footprint.h"

using namespace mlir;
using namespace mlir::constmemref;

bool Footprints::mayBeWidened(const Origin &origin) {
  if (origin.kind != origin::Global)
    return flow.mayBeWidened(origin.value);
  if (!widenedGlobals) {
    widenedGlobals.emplace();
    flow.getCallGraph().getRoot()->walk([&](Operation *op) {
      // A global that is returned may be widened by whoever gets it.
      if (Operation *global = flow.getCallGraph().getGlobal(op))
        if (flow.mayBeWidened(op->getResult(0)) ||
            flow.mayMeet(op->getResult(0), use::Exit))
          widenedGlobals->insert(global);
    });
  }
  return widenedGlobals->contains(origin.op);
}

/// Returns why an access to `origin` rules out a footprint, or nothing.
StringRef Footprints::findObstacle(const Change &access, const Origin &origin) {
  if (origin.kind & origin::Untraced)
    return access.isHidden
               ? "may run unknown code, synchronize or reach unknown memory"
               : "reaches memory through a loaded reference, an integer or "
                 "another unknown value";
  // It is a wildcard: more than `kMaxOrigins` origins were merged.
  if (!origin.op)
    return "may access one of too many buffers";
  if (access.kinds & use::AnyFree)
    return "may free an argument";
  if (access.kinds & use::Escape)
    return "hands a buffer to unknown code";
  if (order.mayOutliveFunction(access.op))
    return "may still be running after the return";
  if (mayBeWidened(origin))
    return "accesses a buffer that is also reinterpreted, or used as an "
           "address";
  return {};
}

Footprint Footprints::find(const Function &function) {
  Footprint footprint;
  for (const Change &access : llvm::concat<const Change>(
           changes.getIn(&function), reads.getIn(&function))) {
    for (const Origin *origin : origins.members(access.memory)) {
      if (origin->kind & (origin::Fresh | origin::Constant))
        continue;
      if (StringRef reason = findObstacle(access, *origin); !reason.empty())
        return {{}, access.op, reason};
      footprint.buffers[origin] |= access.kinds != use::Read;
    }
  }
  return footprint;
}
