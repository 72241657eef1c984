//===- Baseline.cpp - Findings that are known already ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Baseline.h"

#include "Support/TextScanner.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/SHA256.h"

#include <filesystem>

using namespace mlir;
using namespace mlir::constmemref;
namespace json = llvm::json;

/// A finding has a fingerprint for its file's relative path, and one for the
/// absolute path if the location gives one. In a checkout elsewhere, the first
/// still matches files inside the checkout, and the second files outside it.
static constexpr StringLiteral kRelativeKey = "constmemref/v1";
static constexpr StringLiteral kAbsoluteKey = "constmemref/absolute/v1";

/// Returns the names of the finding's file, each with its key.
static SmallVector<std::pair<StringRef, std::string>, 2>
getFileNames(const Entry &finding) {
  std::error_code ignored;
  std::filesystem::path directory = std::filesystem::current_path(ignored),
                        file = finding.message.place.file;
  SmallVector<std::pair<StringRef, std::string>, 2> names;
  names.emplace_back(
      kRelativeKey,
      (directory / file).lexically_normal().lexically_proximate(directory));
  if (file.is_absolute())
    names.emplace_back(kAbsoluteKey, file.lexically_normal());
  return names;
}

/// Returns the message and the notes, one on each line.
static std::string getText(const Entry &finding) {
  std::string text = finding.message.text;
  for (const Message &note : finding.notes)
    text += "\n" + note.text;
  return text;
}

static std::string hash(const Entry &finding, StringRef file, bool isError,
                        StringRef text) {
  std::string key = llvm::formatv("{0}\n{1}\n{2}\n{3}\n{4}", finding.rule,
                                  isError, file, finding.function, text);
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(key)),
                     /*LowerCase=*/true);
}

json::Object constmemref::getFingerprints(const Entry &finding) {
  json::Object fingerprints;
  for (const auto &[key, file] : getFileNames(finding))
    fingerprints[key] =
        hash(finding, file, finding.isErrorByDefault, getText(finding));
  return fingerprints;
}

/// Returns the op that `text` starts with, and each `@name` and `#number` in
/// it.
static std::string getSubject(StringRef text) {
  std::string subject = text.split(' ').first.str();
  std::set<StringRef> names;
  for (StringRef token; !(token = takeToken(text)).empty();)
    if (token.starts_with("@") || token.starts_with("#"))
      names.insert(token);
  return subject + llvm::join(names, "");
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

/// Returns what `getText` gave for the finding that `result` was written from.
static std::string readText(const json::Value &result) {
  std::string escaped = lookupText(result, {"message", "text"}).str();
  const json::Value *notes =
      lookup(&result, {"codeFlows", "threadFlows", "locations"});
  if (notes && notes->getAsArray())
    for (const json::Value &note : *notes->getAsArray())
      escaped +=
          ("\n" + lookupText(note, {"location", "message", "text"})).str();
  // SARIF doubles each brace.
  std::string text;
  for (size_t at = 0; at < escaped.size(); ++at) {
    text += escaped[at];
    at += escaped[at] == '{' || escaped[at] == '}';
  }
  return text;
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
      if (lookupText(result, {"partialFingerprints", kRelativeKey}).empty())
        return refuse();
      for (StringRef key : {kRelativeKey, kAbsoluteKey})
        baseline.byFingerprint[lookupText(result, {"partialFingerprints", key})]
            .push_back(baseline.accepted.size());
      StringRef line = lookupText(result, {"locations", "physicalLocation",
                                           "contextRegion", "snippet", "text"});
      baseline.accepted.push_back({line.trim().str()});
      std::string text = readText(result);
      baseline.texts[getSubject(text)].insert(text);
    }
  }
  return baseline;
}

/// Returns the fingerprints under which the baseline may have `finding`.
SmallVector<std::string>
Baseline::findFingerprints(const Entry &finding) const {
  SmallVector<std::string> fingerprints;
  auto stored = texts.find(getSubject(getText(finding)));
  for (const auto &[key, file] : getFileNames(finding)) {
    fingerprints.push_back(
        hash(finding, file, finding.isErrorByDefault, getText(finding)));
    if (stored == texts.end())
      continue;
    for (const std::string &text : stored->second) {
      fingerprints.push_back(hash(finding, file, /*isError=*/true, text));
      if (!finding.isErrorByDefault)
        fingerprints.push_back(hash(finding, file, /*isError=*/false, text));
    }
  }
  return fingerprints;
}

void Baseline::mark(MutableArrayRef<Entry> findings) {
  auto useUp = [&](StringRef fingerprint, std::optional<StringRef> line) {
    auto known = byFingerprint.find(fingerprint);
    if (known == byFingerprint.end())
      return false;
    for (size_t index : known->second)
      if ((!line || accepted[index].line == line->trim()) &&
          !std::exchange(accepted[index].isUsed, true))
        return true;
    return false;
  };
  for (bool needsSameLine : {true, false}) {
    for (Entry &finding : findings) {
      std::optional<StringRef> line;
      if (needsSameLine)
        line = finding.message.place.text;
      finding.isInBaseline =
          finding.isInBaseline ||
          llvm::any_of(findFingerprints(finding), [&](StringRef fingerprint) {
            return useUp(fingerprint, line);
          });
    }
  }
}
