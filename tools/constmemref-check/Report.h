//===- Report.h - What was found in one file ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A report is plain data, and outlives the context that the file was parsed in.
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_REPORT_H
#define CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_REPORT_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace mlir::constmemref {

/// A place in the input, or in the source that the input was compiled from.
struct Place {
  std::string file;
  /// Both count from 1, and are 0 if unknown. The column counts bytes.
  unsigned line = 0, column = 0;
  /// The text of the line, if the place is in the input.
  std::string text;
};

struct Message {
  Place place;
  std::string text;
};

/// A finding, or something else that MLIR has said about the file.
struct Entry {
  Message message;
  std::vector<Message> notes;
  /// What leads to the place: the calls that were inlined, and the function if
  /// the op has no place in a source. No baseline depends on it.
  std::vector<Message> context;
  bool isError = true;
  /// The number of the broken rule, or 0 if this is no finding.
  unsigned rule = 0;
  /// The name of the function around a finding, if any.
  std::string function;
  /// It is an error even without `--strict`.
  bool isErrorByDefault = true;
  bool isInBaseline = false;
};

/// An op or an external function whose effects are not known.
struct UndescribedOp {
  size_t count = 0;
  /// For each operand, whether it may refer to memory at some use, by its type
  /// or because it stems from an address.
  std::vector<bool> mayRefer;

  void merge(const UndescribedOp &other) {
    count += other.count;
    mayRefer.resize(std::max(mayRefer.size(), other.mayRefer.size()));
    for (size_t index = 0; index < other.mayRefer.size(); ++index)
      mayRefer[index] = mayRefer[index] || other.mayRefer[index];
  }
};

struct Report {
  std::string file;
  std::vector<Entry> findings;
  /// An error among these means that some of the file was not checked.
  std::vector<Entry> problems;
  /// How many read-only values were followed.
  size_t followed = 0;
  /// By the key that would describe each in a table.
  std::map<std::string, UndescribedOp> undescribed;

  void addError(Place place, std::string text) {
    problems.emplace_back().message = {std::move(place), std::move(text)};
  }
  void addWarning(Place place, std::string text) {
    addError(std::move(place), std::move(text));
    problems.back().isError = false;
  }
};

} // namespace mlir::constmemref

#endif // CONSTMEMREF_TOOLS_CONSTMEMREF_CHECK_REPORT_H
