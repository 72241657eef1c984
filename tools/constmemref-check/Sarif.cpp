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

namespace {
struct Rule {
  StringLiteral summary, description, help;
};
} // namespace

/// From C1 on.
static constexpr Rule kRules[] = {
    {"Only ops that accept const take a const value",
     "A const memref is an operand of an op that does not declare it.",
     "Give the op a const.borrow of the value."},
    {"Const is never dropped implicitly",
     "An op may turn a const memref into a plain one where the checker cannot "
     "follow it.",
     "Make the two types agree on const."},
    {"Read-only memory is not written",
     "An op or a callee writes memory that is const, a constant global, or the "
     "buffer of a tensor.",
     "Write to a copy, such as a const.clone, or make the memory mutable."},
    {"Read-only memory is not freed",
     "An op or a callee frees memory through a read-only reference.",
     "Let the owner free the memory."},
    {"A plain reference to read-only memory does not escape",
     "Read-only memory goes, without its const, to code that may write it.",
     "Declare that parameter or result read-only, or describe the op in an "
     "effect table."},
    {"const.unsafe_cast needs a waiver",
     "A const.unsafe_cast drops const, and gives no reason.",
     "Say why it is safe in a const.allow attribute."},
    {"Calls keep the promises of immutable and exclusive arguments",
     "The memory of a const.immutable or const.exclusive argument may be "
     "reached in another way during the call.",
     "Pass a copy, or remove the attribute."},
    {"A const value never owns its memory, and does not outlive it",
     "A const view is used after its memory is gone, or is the only way to "
     "memory that must be freed.",
     "Free the memory after the last use of the view, and return a new buffer "
     "as a plain memref."}};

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

static Object toArtifact(StringRef path) {
  SmallString<128> file(path);
  // A file URI must have no "..".
  if (llvm::sys::path::is_absolute(file))
    llvm::sys::path::remove_dots(file, /*remove_dot_dot=*/true);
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
  // The context must be more than the region, which runs to the end of its
  // line. So it has the line break too.
  if (!place.text.empty())
    physical["contextRegion"] = Object{{"startLine", place.line},
                                       {"endLine", place.line + 1},
                                       {"endColumn", 1},
                                       {"snippet", toText(place.text + "\n")}};
  return Object{{"physicalLocation", std::move(physical)}};
}

/// Returns what a result and a notification have in common.
static Object toObject(const Entry &entry, StringRef text) {
  Object object{{"level", entry.isError ? "error" : "warning"},
                {"message", toMessage(text)}};
  if (!entry.message.place.file.empty())
    object["locations"] = Array{toLocation(entry.message.place)};
  return object;
}

static Object toLocation(const Message &note) {
  Object location = toLocation(note.place);
  location["message"] = toMessage(note.text);
  return location;
}

static Array toRelatedLocations(ArrayRef<Message> context) {
  Array locations;
  for (const Message &note : context) {
    // The items must differ, and a recursive call gives equal ones.
    Object location = toLocation(note);
    location["id"] = locations.size();
    locations.push_back(std::move(location));
  }
  return locations;
}

static Array toCodeFlows(ArrayRef<Message> notes) {
  Array steps;
  for (const Message &note : notes)
    steps.push_back(Object{{"location", toLocation(note)}});
  Object threadFlow{{"locations", std::move(steps)}};
  return Array{Object{{"threadFlows", Array{std::move(threadFlow)}}}};
}

SarifWriter::SarifWriter(raw_ostream &os, bool hasBaseline)
    : json(os, /*IndentSize=*/2), hasBaseline(hasBaseline) {
  Array rules;
  for (auto [index, rule] : llvm::enumerate(kRules))
    rules.push_back(Object{{"id", getRuleId(index + 1)},
                           {"shortDescription", toText(rule.summary)},
                           {"fullDescription", toText(rule.description)},
                           {"help", toText(rule.help)}});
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
    result["partialFingerprints"] = getFingerprints(finding);
    if (finding.message.place.file != report.file)
      result["analysisTarget"] = toArtifact(report.file);
    if (!finding.notes.empty())
      result["codeFlows"] = toCodeFlows(finding.notes);
    if (!finding.context.empty())
      result["relatedLocations"] = toRelatedLocations(finding.context);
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

void SarifWriter::finish(size_t followed) {
  json.arrayEnd();
  json.attributeEnd();
  json.attribute("properties", Object{{"readOnlyValuesFollowed", followed}});
  json.attribute(
      "invocations",
      Array{Object{{"executionSuccessful", isSuccessful},
                   {"toolExecutionNotifications", std::move(notifications)}}});
  json.objectEnd();
  json.arrayEnd();
  json.attributeEnd();
  json.objectEnd();
}
