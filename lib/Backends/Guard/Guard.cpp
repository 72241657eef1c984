//===- Guard.cpp - Check external functions at run time -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Checks at run time that an external function leaves its const arguments as
// they were. Each call goes through a wrapper of its own:
//
//   call @external(%c)    =>    save the bytes of %c
//                               call @external(%c)
//                               compare them, and abort if they differ
//
// A wrapper frees the descriptors on its stack after each call, and works for a
// function whose address is taken too.
//
//===----------------------------------------------------------------------===//

#include "Backends/Guard/GuardRuntime.h"
#include "ConstMemRef/IR/ConstOps.h"
#include "ConstMemRef/Transforms/Passes.h"
#include "IR/Access/AccessModel.h"
#include "IR/Access/OpTable/OpTable.h"
#include "IR/ConstAttributes.h"
#include "Transforms/Erase/TypeErasure.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/ScopedPrinter.h"

namespace mlir::constmemref {
#define GEN_PASS_DEF_CONSTGUARDPASS
#include "ConstMemRef/Transforms/Passes.h.inc"
} // namespace mlir::constmemref

using namespace mlir;
using namespace mlir::constmemref;

static std::string describe(Location loc) {
  auto file = loc->findInstanceOf<FileLineColLoc>();
  if (!file)
    return llvm::to_string(loc);
  return (file.getFilename().getValue() + ":" + Twine(file.getLine()) + ":" +
          Twine(file.getColumn()))
      .str();
}

static bool holdsConst(BaseMemRefType type) {
  return type.getElementType()
      .walk([](ConstMemRefType) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Casts a memref or pointer in a numbered memory space to the default one, so
/// that addresses can be compared. Returns any other value as it is.
static Value castToDefaultSpace(ImplicitLocOpBuilder &builder, Value value) {
  auto pointer = dyn_cast<LLVM::LLVMPointerType>(value.getType());
  if (pointer && pointer.getAddressSpace() != 0)
    return LLVM::AddrSpaceCastOp::create(
        builder, builder.getType<LLVM::LLVMPointerType>(), value);
  auto type = dyn_cast<BaseMemRefType>(value.getType());
  if (!type || !isa_and_nonnull<IntegerAttr>(type.getMemorySpace()))
    return value;
  Type plain = UnrankedMemRefType::get(type.getElementType(), {});
  if (auto ranked = dyn_cast<MemRefType>(type))
    plain = MemRefType(MemRefType::Builder(ranked).setMemorySpace({}));
  return memref::MemorySpaceCastOp::create(builder, plain, value);
}

namespace {
/// Guards the uses of one module's external functions.
class ModuleGuard {
public:
  explicit ModuleGuard(ModuleOp module)
      : module(module), symbols(module), converter(module.getContext()) {}

  LogicalResult run();

private:
  /// A call to an external function, or an op that takes its address.
  struct Use {
    Operation *user;
    func::FuncOp callee;
    SmallVector<unsigned> guarded;
  };

  bool isPromisedReadOnly(const Use &use, unsigned index);
  Type lowerElementType(Type type);
  void chooseArguments(Use &use);
  SmallVector<Value> buildView(ImplicitLocOpBuilder &builder, Value memref);
  Value buildMessage(ImplicitLocOpBuilder &builder, const Twine &text);
  void buildBody(func::FuncOp wrapper, const Use &use);
  void wrap(const Use &use);
  std::string makeName(StringRef kind);

  ModuleOp module;
  SymbolTable symbols;
  LLVMTypeConverter converter;
  TypeEraser eraser;
  AccessModel model;
  DenseSet<std::pair<Operation *, unsigned>> warned, warnedOfElements;
  unsigned nextName = 0;
};
} // namespace

std::string ModuleGuard::makeName(StringRef kind) {
  return (guard::kPrefix + kind + Twine(nextName++)).str();
}

/// Returns the LLVM type of the elements of `type`, if that is a const or plain
/// memref whose bytes the host can find and read.
Type ModuleGuard::lowerElementType(Type type) {
  auto memref = dyn_cast_or_null<BaseMemRefType>(eraser.erase(type));
  if (!memref || memref.getMemorySpace() ||
      (memref.hasRank() && !cast<MemRefType>(memref).isStrided()))
    return {};
  return converter.convertType(memref.getElementType());
}

bool ModuleGuard::isPromisedReadOnly(const Use &use, unsigned index) {
  func::FuncOp callee = use.callee;
  if (!isa<func::CallOp>(use.user) || !model.isDescribed(callee) ||
      !isa<BaseMemRefType>(callee.getArgumentTypes()[index]))
    return isDeclaredReadOnly(callee, index);
  OperandAccess access =
      model.getForExternalCall(use.user->getOpOperand(index), callee, index);
  return !access.writes && !access.frees && !access.escapes;
}

void ModuleGuard::chooseArguments(Use &use) {
  func::FuncOp callee = use.callee;
  for (auto [index, type] : llvm::enumerate(callee.getArgumentTypes())) {
    auto buffer = dyn_cast<BaseMemRefType>(dropConst(type));
    if (buffer && holdsConst(buffer) &&
        warnedOfElements.insert({callee, index}).second)
      emitWarning(callee.getLoc())
          << "cannot guard the const memrefs inside argument #" << index
          << " of '" << callee.getName() << "'";
    if (!isPromisedReadOnly(use, index))
      continue;
    if (lowerElementType(type)) {
      use.guarded.push_back(index);
      continue;
    }
    if (!warned.insert({callee, index}).second)
      continue;
    emitWarning(callee.getLoc())
        << "cannot guard argument #" << index << " of '" << callee.getName()
        << "': "
        << (isa<TensorType>(type)
                ? "run '--const-bufferize' first"
                : "it needs a strided layout, the default memory space and an "
                  "element type that LLVM has");
  }
}

SmallVector<Value> ModuleGuard::buildView(ImplicitLocOpBuilder &builder,
                                          Value memref) {
  Type element = lowerElementType(memref.getType());
  if (isa<ConstMemRefType>(memref.getType()))
    memref = BorrowOp::create(builder, memref);
  if (auto ranked = dyn_cast<MemRefType>(memref.getType()))
    memref = memref::CastOp::create(
        builder, UnrankedMemRefType::get(ranked.getElementType(), {}), memref);

  // No memref op tells the strides of an unranked memref.
  Type word = builder.getI64Type();
  Type pointer = builder.getType<LLVM::LLVMPointerType>();
  Type pair =
      LLVM::LLVMStructType::getLiteral(builder.getContext(), {word, pointer});
  auto cast = UnrealizedConversionCastOp::create(builder, pair, memref);
  // Only the guard's own code gets this descriptor, and it writes nothing.
  cast->setDiscardableAttr(ConstDialect::kEffectsAttrName,
                           builder.getStrArrayAttr({"view"}));
  Value lowered = cast.getResult(0);
  Value null = LLVM::ZeroOp::create(builder, pointer);
  Value second = LLVM::GEPOp::create(builder, pointer, element, null,
                                     ArrayRef<LLVM::GEPArg>{1});
  return {LLVM::ExtractValueOp::create(builder, lowered, 0),
          LLVM::ExtractValueOp::create(builder, lowered, 1),
          LLVM::PtrToIntOp::create(builder, word, second)};
}

Value ModuleGuard::buildMessage(ImplicitLocOpBuilder &builder,
                                const Twine &text) {
  std::string bytes = text.str() + '\0';
  OpBuilder detached(builder.getContext());
  auto global = LLVM::GlobalOp::create(
      detached, builder.getLoc(),
      LLVM::LLVMArrayType::get(builder.getI8Type(), bytes.size()),
      /*isConstant=*/true, LLVM::Linkage::Internal, makeName("message"),
      builder.getStringAttr(bytes));
  symbols.insert(global);
  return LLVM::AddressOfOp::create(builder, global);
}

void ModuleGuard::buildBody(func::FuncOp wrapper, const Use &use) {
  Operation *user = use.user;
  func::FuncOp callee = use.callee;
  auto builder = ImplicitLocOpBuilder::atBlockBegin(user->getLoc(),
                                                    wrapper.addEntryBlock());
  auto callRuntime = [&](StringRef name, ArrayRef<ValueRange> operands) {
    SmallVector<Value> joined;
    for (ValueRange range : operands)
      llvm::append_range(joined, range);
    return func::CallOp::create(builder, symbols.lookup<func::FuncOp>(name),
                                joined);
  };

  SmallVector<SmallVector<Value>> views, mutableViews;
  SmallVector<Value> pointers, shadows;
  for (auto [index, argument] : llvm::enumerate(wrapper.getArguments())) {
    if (llvm::is_contained(use.guarded, index)) {
      views.push_back(buildView(builder, argument));
      shadows.push_back(callRuntime(guard::kSave, {views.back()}).getResult(0));
    } else if (!isPromisedReadOnly(use, index)) {
      Value other = castToDefaultSpace(builder, argument);
      if (lowerElementType(other.getType()))
        mutableViews.push_back(buildView(builder, other));
      else if (isa<LLVM::LLVMPointerType>(other.getType()))
        pointers.push_back(other);
    }
  }

  auto call = func::CallOp::create(builder, callee, wrapper.getArguments());
  if (isa<func::CallOp>(user))
    call->setAttrs(user->getAttrDictionary());

  StringRef where = isa<func::CallOp>(user)
                        ? " in the call at "
                        : " in a call through the address taken at ";
  for (auto [index, view, shadow] : llvm::zip(use.guarded, views, shadows)) {
    for (ValueRange other : mutableViews)
      callRuntime(guard::kExcuseView, {shadow, view, other});
    for (Value pointer : pointers)
      callRuntime(guard::kExcusePointer, {shadow, view, pointer});
    Value message = buildMessage(
        builder, "'" + callee.getName() + "' changed its const argument #" +
                     Twine(index) + where + describe(user->getLoc()));
    callRuntime(guard::kCheck, {shadow, view, message});
  }
  func::ReturnOp::create(builder, call.getResults());
}

void ModuleGuard::wrap(const Use &use) {
  Operation *user = use.user;
  func::FuncOp callee = use.callee;
  auto wrapper = func::FuncOp::create(user->getLoc(), makeName("call"),
                                      callee.getFunctionType());
  wrapper.setPrivate();
  wrapper.setArgAttrsAttr(callee.getArgAttrsAttr());
  wrapper.setResAttrsAttr(callee.getResAttrsAttr());
  wrapper->setAttr(
      "llvm.linkage",
      LLVM::LinkageAttr::get(module.getContext(), LLVM::Linkage::Internal));
  if (Attribute bare = callee->getAttr("llvm.bareptr"))
    wrapper->setAttr("llvm.bareptr", bare);
  auto name = FlatSymbolRefAttr::get(symbols.insert(wrapper));
  buildBody(wrapper, use);
  if (auto call = dyn_cast<func::CallOp>(user))
    call.setCalleeAttr(name);
  else
    cast<func::ConstantOp>(user).setValueAttr(name);
}

LogicalResult ModuleGuard::run() {
  SmallVector<Use, 0> uses;
  module.getBody()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    // Code for a device cannot reach the C library.
    if (op->hasTrait<OpTrait::SymbolTable>() ||
        (OpTable::lookup(op->getName()).roles & role::DeviceCode) ||
        (function && function.getName().starts_with(guard::kPrefix)))
      return WalkResult::skip();
    func::FuncOp callee;
    if (auto call = dyn_cast<func::CallOp>(op))
      callee = symbols.lookup<func::FuncOp>(call.getCallee());
    else if (auto address = dyn_cast<func::ConstantOp>(op))
      callee = symbols.lookup<func::FuncOp>(address.getValue());
    Use use = {op, callee, {}};
    if (callee && callee.isExternal())
      chooseArguments(use);
    if (!use.guarded.empty())
      uses.push_back(use);
    return WalkResult::advance();
  });
  if (!uses.empty() && failed(guard::addRuntime(symbols)))
    return failure();
  for (const Use &use : uses)
    wrap(use);
  return success();
}

namespace {
struct GuardPass : constmemref::impl::ConstGuardPassBase<GuardPass> {
  void runOnOperation() override {
    getOperation().walk([&](ModuleOp module) {
      if (failed(ModuleGuard(module).run()))
        signalPassFailure();
    });
  }
};
} // namespace
