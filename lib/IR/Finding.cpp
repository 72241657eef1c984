//===- Finding.cpp - From findings to diagnostics -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/IR/Finding.h"

#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace mlir::constmemref;

/// A diagnostic's metadata is this key, followed by the rule's number.
static constexpr StringLiteral kRuleKey = "const.rule";

void Finding::emit() const { emit(op->getLoc()); }

void Finding::emit(Location location) const {
  // `Operation::emitError` would print the op, and so number the values of its
  // whole function once for each finding.
  InFlightDiagnostic diagnostic =
      isError() ? emitError(location) : emitWarning(location);
  diagnostic << message << " (rule C" << rule << ")";
  for (const Note &note : notes)
    diagnostic.attachNote(note.location) << note.message;
  auto &metadata = diagnostic.getUnderlyingDiagnostic()->getMetadata();
  metadata.emplace_back(StringAttr::get(location.getContext(), kRuleKey));
  metadata.emplace_back(rule);
}

std::optional<unsigned> Finding::getRule(Diagnostic &diagnostic) {
  using Kind = DiagnosticArgument::DiagnosticArgumentKind;
  ArrayRef<DiagnosticArgument> metadata = diagnostic.getMetadata();
  if (metadata.size() < 2 || metadata[0].getKind() != Kind::Attribute)
    return std::nullopt;
  auto key = dyn_cast<StringAttr>(metadata[0].getAsAttribute());
  if (!key || key.getValue() != kRuleKey)
    return std::nullopt;
  return metadata[1].getAsUnsigned();
}
