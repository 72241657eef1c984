//===- Baseline.cpp - Findings that are known already ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Baseline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

#include <filesystem>

using namespace mlir;
using namespace mlir::constmemref;
namespace json = llvm::json;

/// Returns `file` relative to the working directory, so that a baseline holds
/// in another checkout.
static std::string normalize(StringRef file) {
  std::error_code ignored;
  std::filesystem::path directory = std::filesystem::current_path(ignored);
  return (directory / file.str())
      .lexically_normal()
      .lexically_proximate(directory)
      .string();
}

std::string constmemref::getFingerprint(const Entry &finding,
                                        StringRef function) {
  std::string key = llvm::formatv(
      "{0}\n{1}\n{2}\n{3}\n{4}", finding.rule, finding.isError,
      normalize(finding.message.place.file), function, finding.message.text);
  for (const Message &note : finding.notes)
    key += "\n" + note.text;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key)),
                     /*LowerCase=*/true);
}

/// Follows `keys` through objects, and through the first element of each array.
static const json::Value *lookup(const json::Value *value,
                                 ArrayRef<StringRef> keys) {
  for (StringRef key : keys) {
    if (const json::Array *array = value ? value->getAsArray() : nullptr)
      value = array->empty() ? nullptr : &array->front();
    const json::Object *object = value ? value->getAsObject() : nullptr;
    value = object ? object->get(key) : nullptr;
  }
  return value;
}

static StringRef lookupText(const json::Value &value,
                            ArrayRef<StringRef> keys) {
  const json::Value *found = lookup(&value, keys);
  return found ? found->getAsString().value_or("") : "";
}

llvm::Expected<Baseline> Baseline::parse(StringRef sarif) {
  llvm::Expected<json::Value> log = json::parse(sarif);
  if (!log)
    return llvm::createStringError("invalid JSON: " +
                                   toString(log.takeError()));
  auto refuse = [] {
    return llvm::createStringError(
        "a baseline must be written by constmemref-check --format=sarif");
  };
  const json::Value *runs = lookup(&*log, {"runs"});
  if (!runs || !runs->getAsArray())
    return refuse();

  Baseline baseline;
  for (const json::Value &run : *runs->getAsArray()) {
    const json::Value *results = lookup(&run, {"results"});
    if (!results || !results->getAsArray())
      return refuse();
    for (const json::Value &result : *results->getAsArray()) {
      StringRef fingerprint =
          lookupText(result, {"partialFingerprints", kFingerprintKey});
      if (fingerprint.empty())
        return refuse();
      StringRef line = lookupText(result, {"locations", "physicalLocation",
                                           "contextRegion", "snippet", "text"});
      baseline.unused[fingerprint].push_back(line.trim().str());
    }
  }
  return baseline;
}

void Baseline::mark(MutableArrayRef<Entry> findings) {
  for (bool needsSameLine : {true, false}) {
    for (Entry &finding : findings) {
      auto known = unused.find(finding.fingerprint);
      if (finding.isInBaseline || known == unused.end())
        continue;
      std::vector<std::string> &lines = known->second;
      auto it =
          needsSameLine
              ? llvm::find(lines, StringRef(finding.message.place.text).trim())
              : lines.begin();
      finding.isInBaseline = it != lines.end();
      if (finding.isInBaseline)
        lines.erase(it);
    }
  }
}
