//===- LLVMFacts.cpp - Facts as LLVM parameter attributes -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The stock lowering has split each memref into the fields of its descriptor,
// or into one bare pointer. This finds the pointers again, by the recorded
// signature:
//
//   args = ["immutable"], signature = (memref<2xf32>) -> ()
//     =>
//   llvm.func @f(ptr readonly, ptr readonly noalias align 4 dereferenceable(8),
//                i64, i64, i64)
//
// If the parameters are not what that signature lowers to, nothing is added.
//
//===----------------------------------------------------------------------===//

#include "Backends/ApplyFacts.h"
#include "Backends/LLVM/AliasScopes.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

using namespace mlir;
using namespace mlir::constmemref;
using LLVM::LLVMDialect;
using LLVM::LLVMPointerType;

namespace {
enum class Convention : uint8_t { Descriptor, BarePointer };
} // namespace

/// Returns whether one value of type `recorded` can lower to `lowered`. The
/// options of the lowering are unknown, so widths and address spaces are open.
static bool canLowerTo(Type recorded, Type lowered) {
  if (isa<BaseMemRefType>(recorded))
    return isa<LLVM::LLVMStructType, LLVMPointerType>(lowered);
  if (recorded.isIndex())
    return isa<IntegerType>(lowered);
  if (recorded.isIntOrFloat())
    return lowered.isIntOrFloat() &&
           recorded.getIntOrFloatBitWidth() == lowered.getIntOrFloatBitWidth();
  return !LLVM::isCompatibleType(recorded) || recorded == lowered;
}

/// Returns how many leading `params` an argument of type `recorded` has
/// become, or 0 if they are something else.
static size_t matchArgument(Type recorded, ArrayRef<Type> params,
                            Convention convention) {
  auto has = [&](size_t start, size_t count, auto isKind) {
    return params.size() >= start + count &&
           llvm::all_of(params.slice(start, count), isKind);
  };
  auto isPointer = llvm::IsaPred<LLVMPointerType>;
  auto isInteger = llvm::IsaPred<IntegerType>;
  if (!isa<BaseMemRefType>(recorded))
    return !params.empty() && canLowerTo(recorded, params.front()) ? 1 : 0;
  auto ranked = dyn_cast<MemRefType>(recorded);
  if (convention == Convention::BarePointer)
    return ranked && ranked.hasStaticShape() && has(0, 1, isPointer) ? 1 : 0;
  if (!ranked)
    return has(0, 1, isInteger) && has(1, 1, isPointer) ? 2 : 0;
  size_t integers = 1 + 2 * ranked.getShape().size();
  return has(0, 2, isPointer) && has(2, integers, isInteger) ? 2 + integers : 0;
}

/// Returns the first parameter of each recorded argument, if all match.
static std::optional<SmallVector<unsigned>>
matchArguments(TypeRange recorded, ArrayRef<Type> params,
               Convention convention) {
  SmallVector<unsigned> starts;
  size_t next = 0;
  for (Type type : recorded) {
    size_t count = matchArgument(type, params.drop_front(next), convention);
    if (count == 0)
      return std::nullopt;
    starts.push_back(next);
    next += count;
  }
  if (next != params.size())
    return std::nullopt;
  return starts;
}

bool constmemref::hasParametersOf(LLVM::LLVMFuncOp function,
                                  FunctionType recorded) {
  return llvm::any_of(
      ArrayRef({Convention::Descriptor, Convention::BarePointer}),
      [&](Convention convention) {
        return matchArguments(recorded.getInputs(), function.getArgumentTypes(),
                              convention);
      });
}

static bool matchResults(TypeRange recorded, Type lowered) {
  if (recorded.empty() || isa<LLVM::LLVMVoidType>(lowered))
    return recorded.empty() && isa<LLVM::LLVMVoidType>(lowered);
  if (recorded.size() == 1)
    return canLowerTo(recorded.front(), lowered);
  auto packed = dyn_cast<LLVM::LLVMStructType>(lowered);
  return packed && llvm::equal(recorded, packed.getBody(), canLowerTo);
}

/// Returns whether `params`, which look like bare pointers, may as well be the
/// descriptors that are left after a pass has removed arguments.
static bool mayBeFewerDescriptors(TypeRange recorded, ArrayRef<Type> params) {
  // Whether the arguments so far, or some of them, can fill this many.
  SmallVector<bool> fills(params.size() + 1, false);
  fills.front() = true;
  for (Type type : recorded)
    for (size_t start = params.size(); start-- > 0;)
      if (fills[start])
        fills[start + matchArgument(type, params.drop_front(start),
                                    Convention::Descriptor)] = true;
  return fills.back();
}

/// Returns whether the body builds a descriptor from `param` alone, as only the
/// lowering of a bare pointer does.
static bool isUnpackedAsBare(Value param) {
  return llvm::any_of(param.getUsers(), [&](Operation *user) {
    auto aligned = dyn_cast<LLVM::InsertValueOp>(user);
    if (!aligned || aligned.getPosition() != ArrayRef<int64_t>{1})
      return false;
    auto allocated =
        aligned.getContainer().getDefiningOp<LLVM::InsertValueOp>();
    return allocated && allocated.getValue() == param;
  });
}

/// Returns the alignment that every data layout around `scope` gives to
/// `scalar`. Without any, the target is taken to align up to 8 bytes by size.
static int64_t getAlignment(Type scalar, Operation *scope) {
  unsigned bits = scalar.getIntOrFloatBitWidth();
  uint64_t alignment = std::min(bits / 8, 8U);
  for (Operation *op = scope; (op = op->getParentOp());) {
    if (auto holder = dyn_cast<DataLayoutOpInterface>(op);
        holder && holder.getDataLayoutSpec())
      alignment =
          std::min(alignment, DataLayout(holder).getTypeABIAlignment(scalar));
    if (auto module = dyn_cast<ModuleOp>(op);
        module && module.getDataLayoutSpec())
      alignment =
          std::min(alignment, DataLayout(module).getTypeABIAlignment(scalar));

    auto text =
        op->getAttrOfType<StringAttr>(LLVMDialect::getDataLayoutAttrName());
    auto triple =
        op->getAttrOfType<StringAttr>(LLVMDialect::getTargetTripleAttrName());
    if (!text && triple) {
      // A triple alone stands for its default layout.
      std::optional<std::string> implied =
          getDataLayout(llvm::Triple(triple.getValue()));
      if (!implied)
        return 1;
      text = StringAttr::get(op->getContext(), *implied);
    }
    if (!text)
      continue;
    std::optional<llvm::DataLayout> layout =
        llvm::expectedToOptional(llvm::DataLayout::parse(text.getValue()));
    if (!layout)
      return 1;
    llvm::LLVMContext context;
    auto real = dyn_cast<FloatType>(scalar);
    llvm::Type *type =
        real && bits >= 16
            ? llvm::Type::getFloatingPointTy(context, real.getFloatSemantics())
            : llvm::Type::getIntNTy(context, bits);
    alignment = std::min(alignment, layout->getABITypeAlign(type).value());
  }
  return alignment;
}

/// Returns how many bytes from the aligned pointer on belong to a memref of
/// `type` for sure, and what their address is a multiple of.
static std::optional<std::pair<int64_t, int64_t>>
getKnownExtent(MemRefType type, Type indexType, Operation *scope) {
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)) || offset != 0 ||
      !memref::isStaticShapeAndContiguousRowMajor(type))
    return std::nullopt;

  SmallVector<int64_t> counts(type.getShape());
  Type scalar = type.getElementType();
  if (auto vector = dyn_cast<VectorType>(scalar)) {
    llvm::append_range(counts, vector.getShape());
    scalar = vector.getElementType();
  } else if (auto complex = dyn_cast<ComplexType>(scalar)) {
    counts.push_back(2);
    scalar = complex.getElementType();
  }
  if (scalar.isIndex())
    scalar = indexType;
  // A pass may have packed narrower elements without a trace.
  if (!scalar || !scalar.isIntOrFloat() || scalar.getIntOrFloatBitWidth() < 8 ||
      !llvm::isPowerOf2_32(scalar.getIntOrFloatBitWidth()))
    return std::nullopt;

  int64_t size = scalar.getIntOrFloatBitWidth() / 8, bytes = size;
  for (int64_t count : counts)
    bytes = llvm::checkedMul(bytes, count).value_or(0);
  if (bytes == 0)
    return std::nullopt;

  return {{bytes, getAlignment(scalar, scope)}};
}

LogicalResult constmemref::applyLLVMFacts(LLVM::LLVMFuncOp function,
                                          const FunctionFacts &facts) {
  ArrayRef<Type> params = function.getArgumentTypes();
  ArrayRef<Type> inputs = facts.signature.getInputs();
  auto starts = matchArguments(inputs, params, Convention::Descriptor);
  bool bare = !starts;
  if (bare) {
    starts = matchArguments(inputs, params, Convention::BarePointer);
    // Passes remove the arguments of private definitions only.
    if (starts && function.isPrivate() && !function.isExternal() &&
        !function->hasAttr("llvm.bareptr") &&
        mayBeFewerDescriptors(inputs, params)) {
      SmallVector<Value> pointers;
      for (auto [input, start] : llvm::zip(inputs, *starts))
        if (isa<MemRefType>(input))
          pointers.push_back(function.getArgument(start));
      // Without a use, there is no fact to lose.
      if (llvm::none_of(pointers, isUnpackedAsBare))
        return success(llvm::all_of(
            pointers, [](Value pointer) { return pointer.use_empty(); }));
    }
  }
  if (!starts || !matchResults(facts.signature.getResults(),
                               function.getFunctionType().getReturnType()))
    return failure();

  Builder builder(function.getContext());
  SmallVector<NamedAttrList> attrs;
  for (unsigned index = 0; index < params.size(); ++index)
    attrs.emplace_back(cast<FunctionOpInterface>(*function).getArgAttrs(index));
  auto add = [&](unsigned index, StringRef name, Attribute value) {
    if (!attrs[index].get(name))
      attrs[index].append(name, value);
  };

  SmallVector<DataPointers> noAlias;
  for (auto [input, fact, start] : llvm::zip(inputs, facts.args, *starts)) {
    // An unranked memref is a pointer to a descriptor, not to the data.
    auto type = dyn_cast<MemRefType>(input);
    if (!type || fact == Fact::None)
      continue;
    unsigned aligned = bare ? start : start + 1;
    // A caller gains only if both pointers are read-only. LLVM refuses the
    // attribute beside the other two.
    for (unsigned index = start; isReadOnly(fact) && index <= aligned; ++index)
      if (!attrs[index].get(LLVMDialect::getReadnoneAttrName()) &&
          !attrs[index].get(LLVMDialect::getWriteOnlyAttrName()))
        add(index, LLVMDialect::getReadonlyAttrName(), builder.getUnitAttr());
    if (isNoAlias(fact)) {
      add(aligned, LLVMDialect::getNoAliasAttrName(), builder.getUnitAttr());
      if (!function.isExternal())
        noAlias.push_back(
            {function.getArgument(start), function.getArgument(aligned)});
    }
    if (fact != Fact::Immutable)
      continue;
    Type indexType = bare ? Type() : params[aligned + 1];
    if (auto extent = getKnownExtent(type, indexType, function)) {
      add(aligned, LLVMDialect::getDereferenceableAttrName(),
          builder.getI64IntegerAttr(extent->first));
      add(aligned, LLVMDialect::getAlignAttrName(),
          builder.getI64IntegerAttr(extent->second));
    }
  }
  function.setAllArgAttrs(llvm::map_to_vector(attrs, [&](NamedAttrList &list) {
    return list.getDictionary(builder.getContext());
  }));
  addAliasScopes(function, noAlias);
  return success();
}
