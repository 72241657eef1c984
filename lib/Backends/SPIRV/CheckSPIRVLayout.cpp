//===- CheckSPIRVLayout.cpp - Buffers as the host lays them out -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Upstream's type converter gives most memrefs some SPIR-V type, but not always
// one with the same bytes. On a target without 8- and 16-bit storage:
//
//   memref<8xf32>   =>   array<8 x f32, stride=4>    right
//   memref<8xi8>    =>   array<2 x i32, stride=4>    right: accesses unpack it
//   memref<8xf16>   =>   array<4 x f32, stride=4>    wrong: indexed 0 to 7
//
// So each buffer is converted on trial, and is accepted only if
//
//   - its storage class allows what the function does with it,
//   - its elements are as far apart as on the host, if the host sees them, and
//   - its array holds each element that the memref's layout reaches.
//
//===----------------------------------------------------------------------===//

#include "Backends/SPIRV/CheckSPIRVLayout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using spirv::StorageClass;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

/// Returns the type of the lanes of a vector or complex type, or else `type`.
static Type getScalar(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return complex.getElementType();
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getElementType() : type;
}

static int64_t getNumLanes(Type type) {
  if (auto vector = dyn_cast<VectorType>(type))
    return vector.getNumElements();
  return isa<ComplexType>(type) ? 2 : 1;
}

/// Returns how far apart LLVM and OpenCL put the elements of an array. Unlike
/// `DataLayout::getTypeSize`, this includes the padding and takes 0-d vectors.
static uint64_t getPaddedBits(Type element, const DataLayout &layout) {
  return 8 * llvm::PowerOf2Ceil(layout.getTypeSize(getScalar(element)) *
                                getNumLanes(element));
}

/// Returns the indices of the first and the last element that `type` reaches.
/// Its shape and strides are static, and it is not empty.
static std::pair<llvm::DynamicAPInt, llvm::DynamicAPInt>
getReach(MemRefType type) {
  auto [strides, offset] = type.getStridesAndOffset();
  llvm::DynamicAPInt first(offset), last(offset);
  for (auto [size, stride] : llvm::zip_equal(type.getShape(), strides))
    (stride < 0 ? first : last) += llvm::DynamicAPInt(stride) * (size - 1);
  return {first, last};
}

/// Returns the ops that read, write or free `buffer` itself.
static auto getAccesses(Value buffer) {
  return llvm::make_filter_range(
      buffer.getUsers(), [](Operation *op) { return !isMemoryEffectFree(op); });
}

namespace {
/// The array that a memref becomes.
struct Array {
  /// Null if the memref has no SPIR-V type.
  Type element;
  /// In bytes, or 0 if the array has no explicit layout.
  unsigned stride = 0;
  /// 0 if it is only known at run time.
  int64_t length = 0;
};

class LayoutChecker {
public:
  LayoutChecker(gpu::GPUModuleOp device, const SPIRVTypeConverter &types,
                const spirv::MemorySpaceToStorageClassMap &mapSpace)
      : types(types), mapSpace(mapSpace),
        hostLayout(DataLayout::closest(device->getParentOp())),
        isOpenCL(types.allows(spirv::Capability::Kernel)) {}

  LogicalResult check(Value value);

private:
  Array convert(MemRefType type, StorageClass storage) const;
  bool isRepresentable(Type element) const;
  unsigned getPackedBits(Type element, StorageClass storage, Type stored) const;

  LogicalResult checkTarget(Value value, Type element,
                            std::optional<StorageClass> storage);
  LogicalResult checkSize(Value value, Type element, uint64_t bits);
  LogicalResult checkPassedByValue(BlockArgument argument, gpu::GPUFuncOp op);
  LogicalResult checkStorageClass(Value buffer, StorageClass storage);
  LogicalResult checkElements(Value buffer, StorageClass storage);
  LogicalResult checkArrayLength(Value buffer, StorageClass storage);
  LogicalResult checkBuffer(Value buffer);

  const SPIRVTypeConverter &types;
  const spirv::MemorySpaceToStorageClassMap &mapSpace;
  DataLayout hostLayout;
  bool isOpenCL;
};
} // namespace

Array LayoutChecker::convert(MemRefType type, StorageClass storage) const {
  MemRefType mapped = MemRefType::Builder(type).setMemorySpace(
      spirv::StorageClassAttr::get(type.getContext(), storage));
  auto pointer = types.convertType<spirv::PointerType>(mapped);
  if (!pointer)
    return {};
  // Vulkan wraps the array in a block. OpenCL has no array of dynamic length.
  Type pointee = pointer.getPointeeType();
  if (auto block = dyn_cast<spirv::StructType>(pointee))
    pointee = block.getElementType(0);
  if (auto array = dyn_cast<spirv::ArrayType>(pointee))
    return {array.getElementType(), array.getArrayStride(),
            array.getNumElements()};
  if (auto array = dyn_cast<spirv::RuntimeArrayType>(pointee))
    return {array.getElementType(), array.getArrayStride()};
  return {pointee};
}

/// Returns whether it is safe to ask for the size and the conversion of a type.
bool LayoutChecker::isRepresentable(Type element) const {
  auto vector = dyn_cast<VectorType>(element);
  Type scalar = getScalar(element);
  return !(vector && vector.isScalable()) && scalar.isIntOrIndexOrFloat() &&
         !scalar.isInteger(0) && !(isOpenCL && scalar.isSignedInteger());
}

/// Returns the bits that each element takes, if loads and stores pack several
/// into one `stored` word, and else 0. A packed store is a pair of atomics.
unsigned LayoutChecker::getPackedBits(Type element, StorageClass storage,
                                      Type stored) const {
  if (isOpenCL || !stored || !element.isSignlessInteger() ||
      (storage != StorageClass::StorageBuffer &&
       storage != StorageClass::Workgroup))
    return 0;
  unsigned bits = element.isInteger(1) ? types.getOptions().boolNumBits
                                       : element.getIntOrFloatBitWidth();
  return bits < stored.getIntOrFloatBitWidth() ? bits : 0;
}

//===----------------------------------------------------------------------===//
// Diagnostics
//===----------------------------------------------------------------------===//

/// Returns the function that `value` is an argument or an attribution of.
static FunctionOpInterface getOwningFunction(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return {};
  return dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
}

static gpu::GPUFuncOp getOwningKernel(Value value) {
  auto op =
      dyn_cast_or_null<gpu::GPUFuncOp>(getOwningFunction(value).getOperation());
  return op && op.isKernel() ? op : nullptr;
}

/// Starts an error about `value`. The caller completes the sentence.
static InFlightDiagnostic reject(Value value, const Twine &remedy) {
  InFlightDiagnostic error = emitError(value.getLoc());
  FunctionOpInterface function = getOwningFunction(value);
  unsigned index = function ? cast<BlockArgument>(value).getArgNumber() : 0;
  if (function && index < function.getNumArguments())
    error << "argument #" << index << " of '" << function.getName() << "' ";
  else
    error << "a buffer of type " << value.getType() << " ";
  error.attachNote() << remedy;
  return error;
}

static LogicalResult rejectType(Value value, Type element) {
  return reject(value, "use signless integers or floats of 8 to 64 bits, or "
                       "vectors of 2 or 4 of them")
         << "holds " << element << ", which has no layout in SPIR-V";
}

//===----------------------------------------------------------------------===//
// Rules
//===----------------------------------------------------------------------===//

/// The target must be able both to compute with `element` and to store it.
LogicalResult LayoutChecker::checkTarget(Value value, Type element,
                                         std::optional<StorageClass> storage) {
  // Booleans and 8-bit floats are stored as bytes.
  Type scalar = getScalar(element);
  if (element.isInteger(1) ||
      (isa<FloatType>(scalar) && scalar.getIntOrFloatBitWidth() == 8))
    scalar = IntegerType::get(value.getContext(), 8);
  auto type = dyn_cast<spirv::SPIRVType>(scalar);
  if (!type)
    return success();

  SmallVector<ArrayRef<spirv::Capability>> capabilities;
  SmallVector<ArrayRef<spirv::Extension>> extensions;
  for (std::optional<StorageClass> place : {{}, storage}) {
    type.getCapabilities(capabilities, place);
    type.getExtensions(extensions, place);
  }
  SetVector<StringRef> missing;
  auto collect = [&](const auto &requirements) {
    for (auto alternatives : requirements)
      if (!types.getTargetEnv().allows(alternatives))
        missing.insert(spirv::stringifyEnum(alternatives.front()));
  };
  collect(capabilities);
  collect(extensions);
  if (missing.empty())
    return success();
  return reject(value, "use 32-bit integers or floats, or add to "
                       "'spirv.target_env': " +
                           llvm::join(missing, ", "))
         << "holds " << element << ", which the target does not support";
}

/// An element that takes `bits` in SPIR-V must take as many on the host.
LogicalResult LayoutChecker::checkSize(Value value, Type element,
                                       uint64_t bits) {
  uint64_t hostBits = getPaddedBits(element, hostLayout);
  if (bits == hostBits)
    return success();
  return reject(value, getNumLanes(element) == 3
                           ? "use a vector of 4 elements"
                           : "use an integer of 8, 16, 32 or 64 bits")
         << "holds " << element << ", which takes " << hostBits
         << " bits on the host but " << bits << " in SPIR-V";
}

LogicalResult LayoutChecker::checkPassedByValue(BlockArgument argument,
                                                gpu::GPUFuncOp op) {
  Type type = argument.getType();
  // The author of a SPIR-V pointer has chosen its layout. Vulkan binds blocks.
  auto pointer = dyn_cast<spirv::PointerType>(type);
  if (pointer && (isOpenCL || isa<spirv::StructType>(pointer.getPointeeType())))
    return success();
  if (!isRepresentable(type) || getScalar(type).isInteger(1) ||
      (!isOpenCL && !type.isIntOrIndexOrFloat()))
    return reject(argument, "pass it in a memref")
           << "has type " << type << ", which a kernel cannot take by value";

  // Vulkan has no parameters, so each scalar gets a buffer of its own.
  std::optional<StorageClass> storage;
  if (!isOpenCL) {
    auto abi = op.getArgAttrOfType<spirv::InterfaceVarABIAttr>(
        argument.getArgNumber(), spirv::getInterfaceVarABIAttrName());
    storage = abi ? abi.getStorageClass() : StorageClass::StorageBuffer;
    if (storage != StorageClass::StorageBuffer &&
        storage != StorageClass::Uniform)
      return reject(argument, "name StorageBuffer or Uniform in its "
                              "'spirv.interface_var_abi'")
             << "is in no storage class that can be bound";
  }
  // An `index` is passed as 32 bits, the width of the kernel's index
  // arithmetic, so the host's size does not matter.
  if (type.isIndex())
    return success();
  if (failed(checkTarget(argument, type, storage)))
    return failure();
  Type converted = types.convertType(type);
  if (!converted)
    return rejectType(argument, type);
  return checkSize(argument, type, getPaddedBits(converted, hostLayout));
}

LogicalResult LayoutChecker::checkStorageClass(Value buffer,
                                               StorageClass storage) {
  static constexpr StorageClass kVulkan[] = {
      StorageClass::StorageBuffer, StorageClass::Uniform, StorageClass::Image};
  static constexpr StorageClass kOpenCL[] = {StorageClass::CrossWorkgroup,
                                             StorageClass::UniformConstant,
                                             StorageClass::Workgroup};
  StringRef name = spirv::stringifyStorageClass(storage);
  StringRef remedy = "use the default memory space";
  if (getOwningKernel(buffer) &&
      !llvm::is_contained(isOpenCL ? kOpenCL : kVulkan, storage))
    return reject(buffer, remedy) << "is in storage class " << name
                                  << ", which a kernel cannot be passed";

  if (storage != StorageClass::Uniform &&
      storage != StorageClass::UniformConstant)
    return success();
  if (llvm::any_of(buffer.getUsers(), [&](Operation *user) {
        return hasEffect<MemoryEffects::Write>(user, buffer);
      }))
    return reject(buffer, remedy)
           << "is written, but storage class " << name << " is read-only";
  auto type = cast<MemRefType>(buffer.getType());
  if (storage == StorageClass::Uniform &&
      (!type.hasStaticShape() ||
       getPaddedBits(type.getElementType(), hostLayout) % 128 != 0))
    return reject(buffer, remedy)
           << "is in storage class Uniform, which needs a static shape and "
              "elements of 16 or 32 bytes";
  return success();
}

LogicalResult LayoutChecker::checkElements(Value buffer, StorageClass storage) {
  auto type = cast<MemRefType>(buffer.getType());
  Type element = type.getElementType();
  Array array = convert(MemRefType::get({1}, element), storage);
  unsigned packedBits = getPackedBits(element, storage, array.element);
  bool isLocal =
      !getOwningKernel(buffer) &&
      (storage == StorageClass::Function || storage == StorageClass::Private ||
       storage == StorageClass::Workgroup);

  // A local buffer of one element may use a wider type, since there is no
  // stride to get wrong.
  bool mayWiden =
      isLocal && array.element && type.hasStaticShape() &&
      llvm::all_of(type.getShape(), [](int64_t size) { return size == 1; });
  if (!packedBits && !mayWiden && failed(checkTarget(buffer, element, storage)))
    return failure();
  if (!array.element)
    return rejectType(buffer, element);

  // Atomics work on whole words, and only plain accesses know about packing.
  bool isNarrow = element.isInteger() && element.getIntOrFloatBitWidth() < 32;
  for (Operation *op : getAccesses(buffer))
    if (isa<memref::AtomicRMWOp>(op)
            ? isNarrow
            : packedBits &&
                  !isa<memref::LoadOp, memref::StoreOp, memref::DeallocOp>(op))
      return reject(buffer, "use 32-bit elements")
             << "holds " << element << ", which '" << op->getName()
             << "' cannot access in SPIR-V";

  if (isLocal)
    return success();
  if (packedBits)
    return checkSize(buffer, element, packedBits);
  return checkSize(buffer, element,
                   array.stride ? 8 * uint64_t{array.stride}
                                : getPaddedBits(array.element, hostLayout));
}

LogicalResult LayoutChecker::checkArrayLength(Value buffer,
                                              StorageClass storage) {
  StringRef remedy = "use a buffer with the identity layout, in which only the "
                     "first size may be dynamic, and take views in the kernel";
  auto type = cast<MemRefType>(buffer.getType());
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (failed(type.getStridesAndOffset(strides, offset)) ||
      ShapedType::isDynamic(offset) || ShapedType::isDynamicShape(strides)) {
    if (!type.hasStaticShape() && getAccesses(buffer).empty())
      return success();
    return reject(buffer, remedy) << "needs static strides and a static offset";
  }
  // The conversion moves the pointer, and then each access adds the offset too.
  if (offset != 0 && buffer.getDefiningOp<memref::ReinterpretCastOp>())
    return reject(buffer, "use 'memref.subview'")
           << "is reinterpreted at an offset, which SPIR-V would add twice";
  if (!type.hasStaticShape())
    return success();

  if (llvm::is_contained(type.getShape(), 0))
    return reject(buffer, "make its first size dynamic")
           << "is empty, which a SPIR-V array cannot be";
  auto [first, last] = getReach(type);
  if (first < 0 || last >= std::numeric_limits<int32_t>::max())
    return reject(buffer, "use a smaller buffer, or another layout")
           << "reaches elements outside the range of a 32-bit index";
  Array array = convert(type, storage);
  int64_t length = array.length;
  if (unsigned bits =
          getPackedBits(type.getElementType(), storage, array.element))
    length *= array.element.getIntOrFloatBitWidth() / bits;
  if (last >= length)
    return reject(buffer, remedy)
           << "reaches element " << int64_t(last)
           << ", but its SPIR-V array would have a length of " << length;
  return success();
}

LogicalResult LayoutChecker::checkBuffer(Value buffer) {
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type)
    return reject(buffer, "use a ranked memref") << "has no rank";

  std::optional<StorageClass> storage = mapSpace(type.getMemorySpace());
  if (auto attr =
          dyn_cast_or_null<spirv::StorageClassAttr>(type.getMemorySpace()))
    storage = attr.getValue();
  if (!storage)
    return reject(buffer, "use the default memory space, or a "
                          "'#spirv.storage_class'")
           << "is in a memory space that has no storage class";

  Type element = type.getElementType();
  if (!isRepresentable(element) || getNumLanes(element) > 4)
    return rejectType(buffer, element);
  if (failed(checkStorageClass(buffer, *storage)))
    return failure();
  // The driver lays out an image, from a format that the element type gives.
  if (storage == StorageClass::Image) {
    if (element.isF16() || element.isF32() || element.isInteger(16) ||
        element.isInteger(32))
      return success();
    return reject(buffer, "use 'f16', 'f32', 'i16' or 'i32'")
           << "holds " << element << ", which has no image format";
  }
  return success(succeeded(checkElements(buffer, *storage)) &&
                 succeeded(checkArrayLength(buffer, *storage)));
}

LogicalResult LayoutChecker::check(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  FunctionOpInterface function = getOwningFunction(value);
  if (function && argument.getArgNumber() >= function.getNumArguments()) {
    if (value.use_empty())
      return success();
    return reject(value, "use 'memref.alloc' in memory space 3 for a "
                         "workgroup, or 'memref.alloca' in 6 for a thread")
           << "is an attribution, which cannot be lowered to SPIR-V";
  }
  if (isa<BaseMemRefType>(value.getType()))
    return checkBuffer(value);
  gpu::GPUFuncOp kernel = getOwningKernel(value);
  return kernel ? checkPassedByValue(argument, kernel) : success();
}

LogicalResult constmemref::checkSPIRVLayout(
    gpu::GPUModuleOp device, const SPIRVTypeConverter &types,
    const spirv::MemorySpaceToStorageClassMap &mapSpace) {
  LayoutChecker checker(device, types, mapSpace);
  bool isRight = true;
  for (Operation &function : *device.getBody()) {
    // Stop at a function's first bad op, since its views would say it again.
    WalkResult result = function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      SmallVector<Value> values(op->getResults());
      for (Region &region : op->getRegions())
        llvm::append_range(values, region.getArguments());
      bool areRight = true;
      for (Value value : values)
        areRight &= succeeded(checker.check(value));
      return WalkResult(success(areRight));
    });
    isRight &= !result.wasInterrupted();
  }
  return success(isRight);
}
