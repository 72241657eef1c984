//===- Sarif.cpp - Findings as SARIF 2.1.0 --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Sarif.h"

#include "Support/Version.h"
#include "constmemref-check/Baseline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace mlir;
using namespace mlir::constmemref;
using llvm::json::Array;
using llvm::json::Object;

/// From C1 on.
static constexpr StringLiteral kRules[] = {
    "Only ops that accept const take a const value",
    "Const is never dropped implicitly",
    "Read-only memory is not written",
    "Read-only memory is not freed",
    "A plain reference to read-only memory does not escape",
    "const.unsafe_cast needs a waiver",
    "Calls keep the promises of immutable and exclusive arguments",
    "A const value never owns its memory, and does not outlive it"};

static std::string getRuleId(size_t rule) { return "C" + std::to_string(rule); }

static Object toText(StringRef text) {
  return Object{{"text", llvm::json::isUTF8(text) ? text.str()
                                                  : llvm::json::fixUTF8(text)}};
}

/// In a message, a single brace would belong to a placeholder.
static Object toMessage(StringRef text) {
  std::string escaped;
  for (char c : text)
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return toText(escaped);
}

static Object toArtifact(StringRef file) {
  std::string uri = llvm::sys::path::is_absolute(file) ? "file://" : "";
  for (char c : file) {
    if (llvm::isAlnum(c) || StringRef("-._~/").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(StringRef(&c, 1));
  }
  return Object{{"uri", uri}};
}

/// Returns the column in code points, where the line is known.
static int64_t getColumn(const Place &place) {
  auto continuesCharacter = [](char c) { return (c & 0xC0) == 0x80; };
  return place.column -
         llvm::count_if(StringRef(place.text).take_front(place.column - 1),
                        continuesCharacter);
}

static Object toLocation(const Place &place) {
  Object physical{{"artifactLocation", toArtifact(place.file)}};
  if (place.line) {
    Object region{{"startLine", place.line}};
    if (place.column)
      region["startColumn"] = getColumn(place);
    physical["region"] = std::move(region);
  }
  if (!place.text.empty())
    physical["contextRegion"] =
        Object{{"startLine", place.line}, {"snippet", toText(place.text)}};
  return Object{{"physicalLocation", std::move(physical)}};
}

/// Returns what a result and a notification have in common.
static Object toObject(const Entry &entry, StringRef text) {
  return Object{{"level", entry.isError ? "error" : "warning"},
                {"message", toMessage(text)},
                {"locations", Array{toLocation(entry.message.place)}}};
}

static Array toCodeFlows(ArrayRef<Message> notes) {
  Array steps;
  for (const Message &note : notes) {
    Object location = toLocation(note.place);
    location["message"] = toMessage(note.text);
    steps.push_back(Object{{"location", std::move(location)}});
  }
  Object threadFlow{{"locations", std::move(steps)}};
  return Array{Object{{"threadFlows", Array{std::move(threadFlow)}}}};
}

SarifWriter::SarifWriter(raw_ostream &os, bool hasBaseline)
    : json(os, /*IndentSize=*/2), hasBaseline(hasBaseline) {
  Array rules;
  for (auto [index, text] : llvm::enumerate(kRules))
    rules.push_back(Object{{"id", getRuleId(index + 1)},
                           {"shortDescription", toText(text)}});
  json.objectBegin();
  json.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                            "errata01/os/schemas/sarif-schema-2.1.0.json");
  json.attribute("version", "2.1.0");
  json.attributeBegin("runs");
  json.arrayBegin();
  json.objectBegin();
  json.attribute("tool",
                 Object{{"driver", Object{{"name", "constmemref-check"},
                                          {"version", getVersion()},
                                          {"rules", std::move(rules)}}}});
  json.attribute("columnKind", "unicodeCodePoints");
  json.attributeBegin("results");
  json.arrayBegin();
}

void SarifWriter::add(const Report &report) {
  for (const Entry &finding : report.findings) {
    Object result = toObject(finding, finding.message.text);
    result["ruleId"] = getRuleId(finding.rule);
    result["partialFingerprints"] =
        Object{{kFingerprintKey, getFingerprint(finding)}};
    if (finding.message.place.file != report.file)
      result["analysisTarget"] = toArtifact(report.file);
    if (!finding.notes.empty())
      result["codeFlows"] = toCodeFlows(finding.notes);
    if (hasBaseline)
      result["baselineState"] = finding.isInBaseline ? "unchanged" : "new";
    json.value(std::move(result));
  }
  for (const Entry &problem : report.problems) {
    std::string text = problem.message.text;
    for (const Message &note : problem.notes)
      text += "\n" + note.text;
    notifications.push_back(toObject(problem, text));
    isSuccessful &= !problem.isError;
  }
}

void SarifWriter::finish() {
  json.arrayEnd();
  json.attributeEnd();
  json.attribute(
      "invocations",
      Array{Object{{"executionSuccessful", isSuccessful},
                   {"toolExecutionNotifications", std::move(notifications)}}});
  json.objectEnd();
  json.arrayEnd();
  json.attributeEnd();
  json.objectEnd();
}
