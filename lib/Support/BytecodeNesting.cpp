//===- BytecodeNesting.cpp - The nesting depth of MLIR bytecode -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Only a dialect can decode its own attributes, so the file is read once into a
// scratch context and measured there. The reader keeps its own stack, except
// for attributes and types that are stored as text; those are scanned first.

#include "Support/Limits.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/Encoding.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Operation.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using namespace mlir::constmemref;

namespace {
/// Reads the primitives of the format. Past the end, all of them are empty.
struct ByteReader {
  StringRef take(uint64_t size) {
    StringRef bytes = rest.take_front(size);
    rest = rest.drop_front(bytes.size());
    return bytes;
  }

  uint8_t takeByte() { return rest.empty() ? 0 : take(1).front(); }

  /// The trailing zeros of the first byte count the bytes that follow it.
  uint64_t takeVarInt() {
    uint8_t first = takeByte();
    unsigned extra = llvm::countr_zero(first);
    uint64_t high = 0;
    for (unsigned i = 0; i < extra; ++i)
      high |= uint64_t{takeByte()} << (8 * i);
    return extra == 8 ? high : (high << 8 | first) >> (extra + 1);
  }

  StringRef rest;
};

/// Measures attributes and types, each one once and without recursion.
class ElementDepths {
public:
  using Element = llvm::PointerUnion<Attribute, Type>;

  bool isTooDeep(Element root) {
    SmallVector<std::pair<Element, bool>> stack = {{root, false}};
    while (!stack.empty()) {
      auto [element, childrenAreDone] = stack.pop_back_val();
      if (childrenAreDone) {
        unsigned depth = 0;
        for (Element child : getChildren(element))
          depth = std::max(depth, depths.lookup(child) + 1);
        if (depth > kMaxNesting)
          return true;
        depths[element] = depth;
      } else if (depths.try_emplace(element, 0).second) {
        stack.emplace_back(element, true);
        for (Element child : getChildren(element))
          stack.emplace_back(child, false);
      }
    }
    return false;
  }

private:
  static SmallVector<Element> getChildren(Element element) {
    SmallVector<Element> children;
    auto add = [&](auto child) { children.push_back(child); };
    if (auto attribute = dyn_cast<Attribute>(element))
      attribute.walkImmediateSubElements(add, add);
    else
      dropConst(cast<Type>(element)).walkImmediateSubElements(add, add);
    return children;
  }

  DenseMap<Element, unsigned> depths;
};
} // namespace

/// Calls `visit` for each attribute and type, with its encoding.
static void forEachEntry(StringRef file,
                         function_ref<void(StringRef, bool isText)> visit) {
  ByteReader reader{file.drop_front(4)};
  reader.takeVarInt();
  reader.rest = reader.rest.split('\0').second; // After the producer's name.

  ByteReader entries, offsets;
  while (!reader.rest.empty()) {
    uint8_t header = reader.takeByte();
    uint64_t size = reader.takeVarInt();
    if (header & 0x80) {
      uint64_t alignment = std::max<uint64_t>(reader.takeVarInt(), 1);
      uint64_t position = file.size() - reader.rest.size();
      reader.take((alignment - position % alignment) % alignment);
    }
    StringRef section = reader.take(size);
    if ((header & 0x7f) == bytecode::Section::kAttrType)
      entries.rest = section;
    else if ((header & 0x7f) == bytecode::Section::kAttrTypeOffset)
      offsets.rest = section;
  }

  offsets.takeVarInt(); // The number of attributes.
  offsets.takeVarInt(); // The number of types.
  while (!offsets.rest.empty()) {
    offsets.takeVarInt(); // The dialect of this group.
    for (uint64_t n = offsets.takeVarInt(); n && !offsets.rest.empty(); --n) {
      uint64_t sizeAndIsCustom = offsets.takeVarInt();
      visit(entries.take(sizeAndIsCustom >> 1), !(sizeAndIsCustom & 1));
    }
  }
}

/// Measures the IR in `top` and destroys it. Nested ops are moved up to `top`
/// on the way, since destroying them in place would recurse.
static bool consumeAndMeasure(Block &top) {
  ElementDepths elements;
  bool tooDeep = false;
  auto measure = [&](ElementDepths::Element element) {
    tooDeep = tooDeep || elements.isTooDeep(element);
  };
  DenseMap<Operation *, unsigned> depths;
  for (Operation &op : top) {
    unsigned depth = depths.lookup(&op);
    tooDeep = tooDeep || depth > kMaxNesting;
    measure(Attribute(op.getLoc()));
    measure(Attribute(op.getAttrDictionary()));
    if (Attribute properties = op.getPropertiesAsAttribute())
      measure(properties);
    llvm::for_each(op.getResultTypes(), measure);
    for (Region &region : op.getRegions()) {
      for (Block &block : region) {
        for (BlockArgument argument : block.getArguments()) {
          measure(argument.getType());
          measure(Attribute(argument.getLoc()));
        }
        for (Operation &nested : block)
          depths[&nested] = depth + 1;
        top.getOperations().splice(top.end(), block.getOperations());
      }
    }
  }
  top.clear();
  return tooDeep;
}

std::optional<ExceededLimit>
constmemref::checkBytecodeNesting(llvm::MemoryBufferRef bytecode,
                                  const DialectRegistry &registry) {
  std::optional<ExceededLimit> exceeded;
  int64_t readsLeft = 0;
  forEachEntry(bytecode.getBuffer(), [&](StringRef entry, bool isText) {
    if (isText && !exceeded)
      exceeded = checkTextNesting(entry);
    readsLeft += kMaxNesting;
  });
  if (exceeded)
    return ExceededLimit{exceeded->message};

  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  context.getDiagEngine().registerHandler([](Diagnostic &) {});
  // Given a source manager, the reader does not copy resources.
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(bytecode,
                                       /*RequiresNullTerminator=*/false),
      SMLoc());
  Block top;
  ParserConfig config(&context, /*verifyAfterParse=*/false);
  // The reader tries an entry again for each level below it, and for ever if
  // the entry holds itself.
  auto countRead = [&](DialectBytecodeReader &, StringRef, auto &) {
    return success(--readsLeft >= 0);
  };
  config.getBytecodeReaderConfig().attachAttributeCallback(countRead);
  config.getBytecodeReaderConfig().attachTypeCallback(countRead);
  if (succeeded(readBytecodeFile(sources, &top, config))
          ? !consumeAndMeasure(top)
          : readsLeft >= 0)
    return std::nullopt;
  return ExceededLimit{"input is nested deeper than the limit of " +
                       std::to_string(kMaxNesting) + " levels"};
}
