//===- Inputs.cpp - Reading files, and finding places in them -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "constmemref-check/Inputs.h"

#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::constmemref;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

static bool hasPlace(Location location) {
  return isa<FileLineColRange>(location) ||
         location->findInstanceOf<FileLineColRange>();
}

static SmallVector<Operation *> listOps(Block &block) {
  SmallVector<Operation *> ops;
  block.walk([&](Operation *op) { ops.push_back(op); });
  return ops;
}

/// Adds the position in the text to each location that has no place, such as
/// `loc(unknown)`. The parser has replaced the position by that location, and
/// tells it only in a slower mode. So this parses the text again.
static void addMissingPlaces(ModuleOp module, llvm::SourceMgr &source) {
  SmallVector<Operation *> ops = listOps(*module.getBody());
  auto lacksPlace = [](Operation *op) {
    return !hasPlace(op->getLoc()) ||
           llvm::any_of(op->getRegions(), [](Region &region) {
             return llvm::any_of(region.getArguments(), [](Value argument) {
               return !hasPlace(argument.getLoc());
             });
           });
  };
  if (llvm::none_of(ops, lacksPlace))
    return;
  MLIRContext *context = module.getContext();
  Block again;
  AsmParserState state;
  if (failed(parseAsmSourceFile(source, &again, ParserConfig(context), &state)))
    return;

  StringRef name = source.getMemoryBuffer(1)->getBufferIdentifier();
  // The second list may end with the module itself.
  for (auto [op, twin] : llvm::zip(ops, listOps(again))) {
    const AsmParserState::OperationDefinition *found = state.getOpDef(twin);
    if (!found || !lacksPlace(op))
      continue;
    auto [line, column] = source.getLineAndColumn(found->loc.Start);
    Location position = FileLineColLoc::get(context, name, line, column);
    auto withPlace = [&](Location old) -> Location {
      return hasPlace(old)
                 ? old
                 : FusedLoc::get(context, {old, position}, Attribute());
    };
    op->setLoc(withPlace(op->getLoc()));
    for (Region &region : op->getRegions())
      for (BlockArgument argument : region.getArguments())
        argument.setLoc(withPlace(argument.getLoc()));
  }
}

/// `bytes` are the text of `part`, or its bytecode.
OwningOpRef<ModuleOp> Inputs::parse(const Part &part, StringRef bytes) {
  std::string name =
      (part.file + " (input #" + Twine(parts.size()) + ")").str();
  parts.try_emplace(name, part);
  bool isText = !part.text.empty();
  auto source = std::make_shared<llvm::SourceMgr>();
  // The lexer needs a zero after the text, which only the last part has.
  source->AddNewSourceBuffer(
      isText && *bytes.end() != '\0'
          ? llvm::MemoryBuffer::getMemBufferCopy(bytes, name)
          : llvm::MemoryBuffer::getMemBuffer(bytes, name),
      SMLoc());
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(source, &context);
  if (module && isText)
    addMissingPlaces(*module, *source);
  return module;
}

/// Returns whether `text` is what a pass on a function has printed of itself.
static bool isDumpOfFunction(StringRef text) {
  return isDumpOfPass(text) && !text.contains("\nmodule") &&
         !text.contains("\n\"builtin.module\"");
}

void Inputs::read(StringRef path, Report &report,
                  function_ref<void(OwningOpRef<ModuleOp>)> visit) {
  Place wholeFile{report.file, 0, 0, ""};
  llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> input = readInput(path);
  if (!input)
    return report.addError(wholeFile, toString(input.takeError()));
  llvm::MemoryBufferRef file = *files.emplace_back(std::move(*input));
  allowOpaqueMemorySpaces(context, file.getBuffer());
  if (std::optional<ExceededLimit> limit =
          checkNesting(file, context.getDialectRegistry()))
    return report.addError({report.file, limit->line, limit->column, ""},
                           limit->message);

  bool isText = !isBytecode(file), isEmpty = true;
  unsigned offset = 0;
  for (StringRef bytes : isText ? splitAtMarkers(file.getBuffer())
                                : SmallVector<StringRef>{file.getBuffer()}) {
    Part part{report.file, isText ? bytes : "", offset};
    offset += part.text.count('\n');
    OwningOpRef<ModuleOp> module = parse(part, bytes);
    isEmpty &= module && module->getBody()->empty();
    if (module)
      visit(std::move(module));
    else if (isDumpOfFunction(part.text) && !report.problems.empty())
      report.problems.back().notes.push_back(
          {report.problems.back().message.place,
           "this dump lacks the symbols of its module; dump with "
           "--mlir-print-ir-module-scope --mlir-disable-threading"});
  }
  if (isEmpty)
    report.addWarning(wholeFile, "the input is empty, so nothing was checked");
}

//===----------------------------------------------------------------------===//
// Places
//===----------------------------------------------------------------------===//

Place Inputs::toPlace(Location location, StringRef file) const {
  auto range = location->findInstanceOf<FileLineColRange>();
  if (!range)
    return {file.str(), 0, 0, ""};
  Place place{range.getFilename().str(), range.getStartLine(),
              range.getStartColumn(), ""};
  auto found = parts.find(place.file);
  if (found == parts.end())
    return place;
  const Part &part = found->second;
  place.file = part.file;
  if (!place.line)
    return place;
  if (part.lines.empty())
    part.text.split(part.lines, '\n');
  if (place.line <= part.lines.size())
    place.text = part.lines[place.line - 1].rtrim('\r');
  place.line += part.offset;
  return place;
}

/// Returns the frames of a call site from the innermost on, or else `location`.
static SmallVector<Location> findFrames(Location location) {
  // Call sites share their parts, so a short text can have very many frames.
  constexpr size_t kMaxFrames = 64;
  SmallVector<Location> frames, pending = {location};
  while (!pending.empty() && frames.size() < kMaxFrames) {
    Location next = pending.pop_back_val();
    if (auto call = next->findInstanceOf<CallSiteLoc>())
      pending.append({call.getCaller(), call.getCallee()});
    else
      frames.push_back(next);
  }
  return frames;
}

std::vector<Message> Inputs::findContext(Location location, StringRef file,
                                         StringRef function) const {
  std::vector<Message> context;
  Place place = toPlace(location, file);
  SmallVector<Location> frames = findFrames(location);
  for (Location frame : llvm::drop_begin(frames))
    if (hasPlace(frame))
      context.push_back({toPlace(frame, file), "called from"});

  if (place.file == file && !isa<FileLineColRange>(location)) {
    if (!function.empty())
      context.push_back({place, ("in the function @" + function).str()});
    if (auto named = location->findInstanceOf<NameLoc>())
      context.push_back(
          {place,
           ("the op is named \"" + named.getName().getValue() + "\"").str()});
  }
  return context;
}
