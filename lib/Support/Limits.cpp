//===- Limits.cpp - Opening an input within the limits --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Support/Limits.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/thread.h"

#ifdef __GLIBC__
#include <pthread.h>
#endif

using namespace mlir;
using namespace mlir::constmemref;
namespace fs = llvm::sys::fs;

using BufferOrError = llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>;

static llvm::Error tooLarge(StringRef what, uint64_t gib) {
  return llvm::createStringError("input is larger than the limit of " +
                                 Twine(gib) + " GiB for " + what);
}

/// The reader of bytecode uses a resource where it lies, and so needs a buffer
/// that is as aligned. This is what a mapped file has.
static constexpr llvm::Align kAlignment = llvm::Align::Constant<4096>();

static BufferOrError readStream(fs::file_t stream, StringRef name) {
  constexpr size_t kChunk = 1 << 16;
  SmallVector<char, 0> data;
  while (data.size() <= kMaxStreamGiB << 30) {
    size_t size = data.size();
    data.resize_for_overwrite(size + kChunk);
    llvm::Expected<size_t> count =
        fs::readNativeFile(stream, {data.data() + size, kChunk});
    if (!count)
      return count.takeError();
    data.truncate(size + *count);
    if (*count != 0)
      continue;
    auto copy = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(size, name,
                                                                  kAlignment);
    if (!copy)
      break;
    llvm::copy(data, copy->getBufferStart());
    return std::move(copy);
  }
  return tooLarge("a stream; pass it as a file", kMaxStreamGiB);
}

StringRef constmemref::getInputName(StringRef filename) {
  return filename == "-" ? "<stdin>" : filename;
}

static BufferOrError readOpenFile(fs::file_t file, StringRef name) {
  fs::file_status status;
  if (std::error_code error = fs::status(file, status))
    return llvm::errorCodeToError(error);
  if (!fs::is_regular_file(status))
    return readStream(file, name);
  if (status.getSize() > kMaxFileGiB << 30)
    return tooLarge("a file", kMaxFileGiB);
  return errorOrToExpected(llvm::MemoryBuffer::getOpenFile(
      file, name, status.getSize(), /*RequiresNullTerminator=*/true,
      /*IsVolatile=*/false, kAlignment));
}

static BufferOrError readBytes(StringRef filename, StringRef name) {
  if (filename == "-") {
    if (std::error_code error = llvm::sys::ChangeStdinToBinary())
      return llvm::errorCodeToError(error);
    return readStream(fs::getStdinHandle(), name);
  }
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(filename);
  if (!file)
    return llvm::createStringError("cannot open input file: " +
                                   toString(file.takeError()));
  BufferOrError contents = readOpenFile(*file, name);
  std::ignore = fs::closeFile(*file);
  return contents;
}

BufferOrError constmemref::readInput(StringRef filename) {
  BufferOrError input = readBytes(filename, getInputName(filename));
  if (!input)
    return input;
  if (llvm::hasUTF16ByteOrderMark(
          {(*input)->getBufferStart(), (*input)->getBufferSize()}))
    return llvm::createStringError("the text is UTF-16, as Windows PowerShell "
                                   "writes it; save it as UTF-8");
  if (StringRef text = dropByteOrderMark((*input)->getBuffer());
      text.size() != (*input)->getBufferSize())
    return llvm::MemoryBuffer::getMemBufferCopy(text, getInputName(filename));
  return input;
}

std::optional<ExceededLimit>
constmemref::checkNesting(llvm::MemoryBufferRef input,
                          const DialectRegistry &registry) {
  return isBytecode(input) ? checkBytecodeNesting(input, registry)
                           : checkTextNesting(input.getBuffer());
}

std::unique_ptr<llvm::MemoryBuffer>
constmemref::openInputWithinLimits(StringRef filename,
                                   const DialectRegistry &registry) {
  StringRef name = getInputName(filename);
  BufferOrError input = readInput(filename);
  if (!input) {
    llvm::errs() << name << ": error: " << toString(input.takeError()) << "\n";
    return nullptr;
  }
  std::optional<ExceededLimit> exceeded = checkNesting(**input, registry);
  if (!exceeded)
    return std::move(*input);
  llvm::errs() << name << ":" << exceeded->line << ":" << exceeded->column
               << ": error: " << exceeded->message << "\n";
  return nullptr;
}

int constmemref::runOnLargeStack(function_ref<int()> tool) {
  // This is address space. Only the pages that are used take memory.
  constexpr unsigned kStackBytes = 256 << 20;
#ifdef __GLIBC__
  // MLIR's thread pool has no setting for it.
  pthread_attr_t defaults;
  if (pthread_attr_init(&defaults) == 0) {
    pthread_attr_setstacksize(&defaults, kStackBytes / 4);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
  }
#endif
  int status = EXIT_FAILURE;
  llvm::thread(std::optional(kStackBytes), [&] { status = tool(); }).join();
  return status;
}
