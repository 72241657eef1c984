//===- HostModels.cpp - Describing ops from outside -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TestDialect.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
struct BindingResults
    : ReadOnlyResultOpInterface::ExternalModel<BindingResults,
                                               acme::BindingOp> {
  bool isReadOnlyResult(Operation *op, OpResult) const {
    return cast<acme::BindingOp>(op).getReadonly();
  }
};

struct FillAccess
    : OperandAccessOpInterface::ExternalModel<FillAccess, acme::StartFillOp> {
  OperandAccess getOperandAccess(Operation *, OpOperand &operand) const {
    return OperandAccess::fromList(operand, {"write"});
  }
};

struct FillTiming
    : TimingOpInterface::ExternalModel<FillTiming, acme::StartFillOp> {
  OpTiming getTiming(Operation *op) const {
    OpTiming timing;
    timing.isAsynchronous = true;
    timing.tokens = {cast<acme::StartFillOp>(op).getTicket()};
    return timing;
  }
};

struct FinishTiming
    : TimingOpInterface::ExternalModel<FinishTiming, acme::FinishOp> {
  OpTiming getTiming(Operation *op) const {
    OpTiming timing;
    timing.waitsFor = {cast<acme::FinishOp>(op).getTicket()};
    return timing;
  }
};
} // namespace

void acme::registerHostModels(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, AcmeDialect *) {
    BindingOp::attachInterface<BindingResults>(*context);
    StartFillOp::attachInterface<FillAccess, FillTiming>(*context);
    FinishOp::attachInterface<FinishTiming>(*context);
  });
}
