//===- Interface.cpp - A module as C and Rust see it ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/Bindings/Interface.h"

#include "Backends/Bindings/Ownership.h"
#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/ConstAttributes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace mlir::constmemref;
using LLVM::LLVMDialect;

/// Returns a word for `type`, to be part of a record's name.
static std::string getWord(const BindingType &type) {
  std::string word = type.record.empty() ? "void" : type.record;
  if (auto complex = dyn_cast_or_null<ComplexType>(type.scalar))
    word = "complex" + llvm::to_string(complex.getElementType());
  else if (auto integer = dyn_cast_or_null<IntegerType>(type.scalar))
    word =
        (integer.isUnsigned() ? "u" : "i") + std::to_string(integer.getWidth());
  else if (type.scalar)
    word = llvm::to_string(type.scalar);
  return type.isPointer ? word + "ptr" : word;
}

/// Returns whether a record or a macro of ours may have this name, in these
/// declarations or in those of another module.
static bool isOurName(StringRef name) {
  return name.starts_with("MemRef") || name.starts_with("ConstMemRef") ||
         name.starts_with("Results_") || name.starts_with("CONSTMEMREF_");
}

static bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

static bool isExported(func::FuncOp function) {
  auto linkage = function->getAttrOfType<LLVM::LinkageAttr>("llvm.linkage");
  if (linkage && (linkage.getLinkage() == LLVM::Linkage::Private ||
                  linkage.getLinkage() == LLVM::Linkage::Internal))
    return false;
  return function.isPublic() || function.isExternal();
}

/// Returns the type that C and Rust widen as `attrs` say that `type` is, or
/// null if there is none. The attributes decide, since LLVM's integers have no
/// sign.
static Type applyExtension(Type type, DictionaryAttr attrs) {
  if (!attrs || !type.isInteger() || type.getIntOrFloatBitWidth() >= 64)
    return type;
  bool isZeroExtended = attrs.contains(LLVMDialect::getZExtAttrName());
  bool isSignExtended = attrs.contains(LLVMDialect::getSExtAttrName());
  if (isSignExtended && (isZeroExtended || type.isInteger(1)))
    return {};
  if (type.isInteger(1) || (!isZeroExtended && !isSignExtended))
    return type;
  return IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth(),
                          isZeroExtended ? IntegerType::Unsigned
                                         : IntegerType::Signed);
}

/// C compilers assume that the other side widens a narrow integer, which the
/// stock lowering does only on request.
static void warnIfNotWidened(func::FuncOp function) {
  auto check = [&](Type type, DictionaryAttr attrs, const Twine &what) {
    StringRef wanted = type.isInteger(1) || type.isUnsignedInteger()
                           ? LLVMDialect::getZExtAttrName()
                           : LLVMDialect::getSExtAttrName();
    if (!attrs || (!attrs.contains(LLVMDialect::getZExtAttrName()) &&
                   !attrs.contains(LLVMDialect::getSExtAttrName())))
      emitWarning(function.getLoc())
          << what << " of type " << type << " needs '" << wanted
          << "' to be passed as C expects";
  };
  if (function.isExternal()) {
    for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
      if (type.isInteger() && type.getIntOrFloatBitWidth() < 32)
        check(type, function.getArgAttrDict(index),
              "argument #" + Twine(index));
  } else if (function.getNumResults() == 1 &&
             function.getResultTypes().front().isInteger(1)) {
    check(function.getResultTypes().front(), function.getResultAttrDict(0),
          "the result");
  }
}

namespace {
class Describer {
public:
  Describer(ModuleOp module, const BindingLanguage &language)
      : language(language),
        indexType(IntegerType::get(module.getContext(),
                                   DataLayout(module).getTypeSizeInBits(
                                       IndexType::get(module.getContext())))),
        ownership(module) {}

  LogicalResult add(func::FuncOp function, bool barePointers);
  BindingInterface finish();

private:
  /// How a function takes a memref.
  enum class Form : uint8_t { Expanded, Wrapped, Bare };

  std::optional<BindingType> getScalar(Type type);
  std::optional<BindingType> getStored(Type type);
  std::optional<BindingRecord> getDescriptor(Type type);
  std::optional<BindingType> getBarePointer(Type type);
  BindingType declare(BindingRecord record);
  LogicalResult addParameter(BindingFunction &target, const std::string &name,
                             Type type, Form form);
  LogicalResult addResults(BindingFunction &target, func::FuncOp function,
                           Form form);
  LogicalResult addForm(func::FuncOp function, Form form);
  LogicalResult rejectExtension(func::FuncOp function, const Twine &what,
                                Type type) const;

  const BindingLanguage &language;
  Type indexType;
  Ownership ownership;
  BindingInterface interface;
  llvm::StringSet<> recordNames, symbols;
};
} // namespace

std::optional<BindingType> Describer::getScalar(Type type) {
  if (type.isIndex())
    type = indexType;
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(type);
  if (pointer && pointer.getAddressSpace() == 0)
    return BindingType().pointer(/*toConst=*/false);
  if (type.isF32() || type.isF64() || (type.isF16() && language.hasHalf) ||
      (type.isInteger() && llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                                              type.getIntOrFloatBitWidth())))
    return BindingType{type, {}};
  return std::nullopt;
}

/// Returns the form that `type` has in memory. More types agree with C there
/// than in registers.
std::optional<BindingType> Describer::getStored(Type type) {
  if (auto complex = dyn_cast<ComplexType>(type))
    if (complex.getElementType().isF32() || complex.getElementType().isF64())
      return BindingType{type, {}};
  if (std::optional<BindingRecord> descriptor = getDescriptor(type))
    return declare(std::move(*descriptor));
  return getScalar(type);
}

std::optional<BindingRecord> Describer::getDescriptor(Type type) {
  auto memref = dyn_cast<BaseMemRefType>(dropConst(type));
  if (!memref || !getScalar(indexType) ||
      (memref.getMemorySpace() && !isa<IntegerAttr>(memref.getMemorySpace())) ||
      (memref.hasRank() && !cast<MemRefType>(memref).isStrided()))
    return std::nullopt;
  std::optional<BindingType> element = getStored(memref.getElementType());
  if (!element)
    return std::nullopt;

  bool isConst = isa<ConstMemRefType>(type);
  BindingType index = {indexType, {}};
  BindingRecord record;
  record.name = isConst ? "ConstMemRef" : "MemRef";
  record.name += memref.hasRank()
                     ? std::to_string(memref.getShape().size()) + "D"
                     : "Unranked";
  if (!indexType.isInteger(64))
    record.name += std::to_string(indexType.getIntOrFloatBitWidth());
  record.name += "_" + getWord(*element);
  if (!memref.hasRank()) {
    record.fields = {{"rank", index},
                     {"descriptor", BindingType().pointer(isConst)}};
    return record;
  }
  record.fields = {{"allocated", element->pointer(isConst)},
                   {"aligned", element->pointer(isConst)},
                   {"offset", index}};
  if (int64_t rank = memref.getRank()) {
    record.fields.push_back({"sizes", index, rank});
    record.fields.push_back({"strides", index, rank});
  }
  return record;
}

std::optional<BindingType> Describer::getBarePointer(Type type) {
  std::optional<BindingRecord> descriptor = getDescriptor(type);
  auto memref = dyn_cast<MemRefType>(dropConst(type));
  if (!descriptor || !memref || !memref.hasStaticShape())
    return std::nullopt;
  auto [strides, offset] = memref.getStridesAndOffset();
  if (ShapedType::isDynamic(offset) ||
      llvm::any_of(strides, ShapedType::isDynamic))
    return std::nullopt;
  return descriptor->fields.front().type;
}

BindingType Describer::declare(BindingRecord record) {
  BindingType type = {{}, record.name};
  if (recordNames.insert(record.name).second)
    interface.records.push_back(std::move(record));
  return type;
}

LogicalResult Describer::addParameter(BindingFunction &target,
                                      const std::string &name, Type type,
                                      Form form) {
  bool isMemRef = isa<BaseMemRefType>(dropConst(type));
  if (!isMemRef || form == Form::Bare) {
    std::optional<BindingType> value =
        isMemRef ? getBarePointer(type) : getScalar(type);
    if (value)
      target.parameters.push_back({name, *value});
    return success(value.has_value());
  }
  std::optional<BindingRecord> descriptor = getDescriptor(type);
  if (!descriptor)
    return failure();
  if (form == Form::Wrapped) {
    target.parameters.push_back(
        {name, declare(std::move(*descriptor)).pointer(/*toConst=*/true)});
    return success();
  }
  for (const BindingVariable &field : descriptor->fields) {
    std::string prefix = name + "_" + field.name;
    if (field.length == 0)
      target.parameters.push_back({prefix, field.type});
    for (int64_t index = 0; index < field.length; ++index)
      target.parameters.push_back({prefix + std::to_string(index), field.type});
  }
  return success();
}

/// Returns whether the lowered function returns an LLVM struct, which no C
/// compiler would return in the same registers.
static bool returnsStruct(func::FuncOp function, bool bare) {
  return function.getNumResults() > 1 ||
         llvm::any_of(function.getResultTypes(), [&](Type type) {
           return isa<ComplexType>(type) ||
                  (!bare && isa<BaseMemRefType>(dropConst(type)));
         });
}

LogicalResult Describer::rejectExtension(func::FuncOp function,
                                         const Twine &what, Type type) const {
  InFlightDiagnostic error = emitError(function.getLoc());
  error << what << " of type " << type << " is extended as no " << language.name
        << " type is";
  error.attachNote() << "use 'llvm.zeroext' alone";
  return error;
}

LogicalResult Describer::addResults(BindingFunction &target,
                                    func::FuncOp function, Form form) {
  bool isStruct = returnsStruct(function, form == Form::Bare);
  if (isStruct && form != Form::Wrapped) {
    InFlightDiagnostic error = emitError(function.getLoc());
    error << "the results of '" << function.getName() << "' have no "
          << language.name << " spelling";
    error.attachNote() << "with descriptors and 'llvm.emit_c_interface', they "
                          "are returned through a pointer";
    return error;
  }

  BindingRecord tuple = {"Results", {}};
  for (auto [index, type] : llvm::enumerate(function.getResultTypes())) {
    Type declared = applyExtension(type, function.getResultAttrDict(index));
    if (!declared)
      return rejectExtension(function, "result #" + Twine(index), type);
    if (isReadOnlyResult(function, index))
      declared = addConst(declared);
    std::optional<BindingType> result =
        isa<BaseMemRefType>(dropConst(type)) && form == Form::Bare
            ? getBarePointer(declared)
            : getStored(declared);
    if (!result)
      return emitError(function.getLoc())
             << "result #" << index << " of type " << type << " has no "
             << language.name << " spelling";
    tuple.name += "_" + getWord(*result);
    tuple.fields.push_back({"result" + std::to_string(index), *result});
  }
  if (tuple.fields.empty())
    return success();
  BindingType result = tuple.fields.size() == 1 ? tuple.fields.front().type
                                                : declare(std::move(tuple));
  if (isStruct)
    target.parameters.push_back({"result", result.pointer(/*toConst=*/false)});
  else
    target.result = result;
  return success();
}

LogicalResult Describer::addForm(func::FuncOp function, Form form) {
  BindingFunction target;
  target.symbol =
      ((form == Form::Wrapped ? "_mlir_ciface_" : "") + function.getName())
          .str();
  target.isExternal = function.isExternal();
  auto variadic = function->getAttrOfType<BoolAttr>("func.varargs");
  target.isVariadic = variadic && variadic.getValue();

  StringRef refusal = language.refuseSymbol(target.symbol);
  // LLVM gives a leading \01 a meaning, and keeps "llvm." for its intrinsics.
  StringRef symbol = target.symbol;
  if (symbol.empty() || symbol.contains('\0') || symbol.starts_with("\01") ||
      symbol.starts_with("llvm."))
    refusal = "no symbol can have its name";
  else if (!symbols.insert(symbol).second)
    refusal = "another function has the same symbol";
  else if (target.isVariadic &&
           (form == Form::Wrapped || function.getNumArguments() == 0))
    refusal = "it is variadic, and has a wrapper or no fixed argument";
  else if (auto convention = function->getAttrOfType<LLVM::CConvAttr>("CConv");
           convention && convention.getCallingConv() != LLVM::CConv::C)
    refusal = "its calling convention is not that of C";
  if (!refusal.empty())
    return emitError(function.getLoc())
           << "cannot declare " << FlatSymbolRefAttr::get(function) << " in "
           << language.name << ": " << refusal;

  if (failed(addResults(target, function, form)))
    return failure();
  for (auto [index, type] : llvm::enumerate(function.getArgumentTypes())) {
    // These put the pointee itself into the call, or choose another register.
    bool isPassedOtherwise =
        function.getArgAttr(index, LLVMDialect::getInAllocaAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getInRegAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getNestAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getPreallocatedAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getByValAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getByRefAttrName()) ||
        function.getArgAttr(index, LLVMDialect::getStructRetAttrName());
    Type declared = applyExtension(type, function.getArgAttrDict(index));
    if (!declared)
      return rejectExtension(function, "argument #" + Twine(index), type);
    if (isDeclaredReadOnly(function, index))
      declared = addConst(declared);
    if (isPassedOtherwise ||
        failed(addParameter(target, "arg" + std::to_string(index), declared,
                            form)))
      return emitError(function.getLoc())
             << "argument #" << index << " of type " << type << " has no "
             << language.name << " spelling"
             << (form == Form::Bare && getDescriptor(type)
                     ? " as a bare pointer"
                     : "");
  }
  target.comment = {target.isExternal ? "Called by the module."
                                      : "Defined by the module."};
  llvm::append_range(target.comment,
                     ownership.describe(function, form == Form::Bare));
  interface.functions.push_back(std::move(target));
  return success();
}

LogicalResult Describer::add(func::FuncOp function, bool barePointers) {
  if (barePointers || function->hasAttr("llvm.bareptr"))
    return addForm(function, Form::Bare);
  if (!function->hasAttr(LLVMDialect::getEmitCWrapperAttrName()))
    return addForm(function, Form::Expanded);
  // The lowering defines a wrapped external function itself, and hides it.
  if (!function.isExternal() && !returnsStruct(function, /*bare=*/false) &&
      failed(addForm(function, Form::Expanded)))
    return failure();
  return addForm(function, Form::Wrapped);
}

BindingInterface Describer::finish() {
  for (BindingFunction &function : interface.functions) {
    StringRef symbol = function.symbol;
    std::string &identifier = function.identifier;
    if (llvm::all_of(symbol, isWordCharacter) &&
        !llvm::isDigit(symbol.front()) && !isOurName(symbol) &&
        !language.isReserved(symbol)) {
      identifier = symbol;
      continue;
    }
    identifier = "mlir_";
    for (char c : symbol)
      identifier += isWordCharacter(c) ? std::string(1, c)
                                       : "_" + llvm::toHex(StringRef(&c, 1));
    while (!symbols.insert(identifier).second)
      identifier += '_';
  }
  return std::move(interface);
}

FailureOr<BindingInterface>
constmemref::describeInterface(ModuleOp module, const BindingLanguage &language,
                               bool barePointers) {
  Describer describer(module, language);
  bool described = true;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!isExported(function))
      continue;
    if (succeeded(describer.add(function, barePointers)))
      warnIfNotWidened(function);
    else
      described = false;
  }
  if (!described)
    return failure();
  return describer.finish();
}
