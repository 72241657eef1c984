//===- EmitCFacts.cpp - Facts as const parameters in C --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// EmitC has no qualifiers, so a const array is one of the opaque element type
// "const float". Its ops take that for another type than `f32`, and so every
// use of such a parameter has to be adapted. A restricted parameter is of an
// opaque pointer type, which can be subscripted as it is.
//
//===----------------------------------------------------------------------===//

#include "Backends/ApplyFacts.h"
#include "Support/MLIRVersion.h"
#include "mlir/Dialect/EmitC/IR/EmitC.h"
#include "mlir/IR/Builders.h"

using namespace mlir;
using namespace mlir::constmemref;

/// Returns what the C emitter prints for `type`, or nothing if we do not know.
static std::string spellElement(Type type) {
  if (type.isInteger(1))
    return "bool";
  if (auto integer = dyn_cast<IntegerType>(type))
    return (integer.isUnsigned() ? "uint" : "int") +
           std::to_string(integer.getWidth()) + "_t";
  if (isa<IndexType, emitc::SizeTType>(type))
    return "size_t";
  if (type.isF16())
    return "_Float16";
  if (type.isBF16())
    return "__bf16";
  if (type.isF32())
    return "float";
  return type.isF64() ? "double" : "";
}

/// Returns the bounds of all dimensions but the first, as C writes them.
static std::string spellRow(emitc::ArrayType type) {
  std::string text;
  for (int64_t size : type.getShape().drop_front())
    text += "[" + std::to_string(size) + "]";
  return text;
}

static bool canLowerTo(Type recorded, Type lowered) {
  auto memref = dyn_cast<MemRefType>(recorded);
  auto array = dyn_cast<emitc::ArrayType>(lowered);
  if (memref && array)
    return memref.getShape() == array.getShape();
  return !memref && !array;
}

static std::string getRowName(emitc::FuncOp function, unsigned index) {
  return (function.getName() + "_row" + Twine(index)).str();
}

/// A pointer to an array has its name in the middle, where EmitC cannot put it.
/// So the rows of a parameter get a typedef.
static void declareRow(emitc::FuncOp function, unsigned index,
                       const Twine &element, emitc::ArrayType array) {
  OpBuilder builder(function);
  for (auto early : function->getBlock()->getOps<emitc::DeclareFuncOp>()) {
    if (early.getSymName() == function.getName() &&
        early->isBeforeInBlock(&*builder.getInsertionPoint()))
      builder.setInsertionPoint(early);
  }
  emitc::VerbatimOp::create(builder, function.getLoc(),
                            ("typedef " + element + " " +
                             getRowName(function, index) + spellRow(array) +
                             ";")
                                .str());
}

static Type makeRestrict(emitc::FuncOp function, unsigned index,
                         StringRef element) {
  auto array = cast<emitc::ArrayType>(function.getArgumentTypes()[index]);
  std::string pointee = element.str();
  if (array.getRank() > 1) {
    pointee = getRowName(function, index);
    declareRow(function, index, element, array);
  }
  return emitc::OpaqueType::get(array.getContext(), pointee + " *__restrict");
}

LogicalResult EmitCFacts::apply(emitc::FuncOp function,
                                const FunctionFacts &facts) {
  SmallVector<Type> inputs(function.getArgumentTypes());
  if (!llvm::equal(facts.signature.getInputs(), inputs, canLowerTo) ||
      !llvm::equal(facts.signature.getResults(), function.getResultTypes(),
                   canLowerTo))
    return failure();

  for (auto [index, fact] : llvm::enumerate(facts.args)) {
    auto array = dyn_cast<emitc::ArrayType>(inputs[index]);
    std::string element = array ? spellElement(array.getElementType()) : "";
    bool isRestrict = restricts && isNoAlias(fact);
    if (element.empty() || !(isReadOnly(fact) || isRestrict))
      continue;
    if (isReadOnly(fact))
      element.insert(0, "const ");
    if (isReadOnly(fact) && array.getRank() > 1)
      hasRowTypedef[{function, index}] = isRestrict;
    inputs[index] =
        isRestrict ? makeRestrict(function, index, element)
                   : emitc::ArrayType::get(
                         array.getShape(),
                         emitc::OpaqueType::get(array.getContext(), element));
    if (function.isExternal())
      continue;
    function.getArgument(index).setType(inputs[index]);
    parameters.emplace_back(function.getArgument(index), array);
  }
  function.setFunctionType(
      function.getFunctionType().clone(inputs, function.getResultTypes()));
  functions.insert(function);
  return success();
}

/// Loads inside an expression that drops the qualifier, since a const variable
/// could not be declared at the top of the function and assigned later.
static void adaptLoads(emitc::SubscriptOp subscript, Type constElement) {
  subscript.getResult().setType(emitc::LValueType::get(constElement));
  for (Operation *load : llvm::to_vector(subscript->getUsers())) {
    ImplicitLocOpBuilder builder(load->getLoc(), load);
    Type type = load->getResult(0).getType();
    auto expression = emitc::ExpressionOp::create(
        builder, TypeRange(type), ValueRange(subscript.getResult()),
        ArrayRef<NamedAttribute>());
    Block &body = *builder.createBlock(&expression.getRegion(), {},
                                       subscript.getType(), load->getLoc());
    Value value =
        emitc::LoadOp::create(builder, constElement, body.getArgument(0));
    emitc::YieldOp::create(builder,
                           emitc::CastOp::create(builder, type, value));
    load->replaceAllUsesWith(expression);
    load->erase();
  }
}

/// Declares a plain pointer to the memory of `array`, for the uses that C
/// does not know to be reads, such as a call to a function without const.
static Value declarePlainAlias(Value array, emitc::ArrayType type,
                               std::string name) {
  auto declare = [&](const std::string &declarator) {
    std::string text = spellElement(type.getElementType()) + " ";
    text += type.getRank() == 1 ? declarator : "(" + declarator + ")";
    return text + spellRow(type);
  };
  // The name must not hide a function or global.
  Operation *function = array.getParentBlock()->getParentOp();
  while (SymbolTable::lookupNearestSymbolFrom(
      function, StringAttr::get(type.getContext(), name)))
    name += "_";
  ImplicitLocOpBuilder builder(array.getLoc(), type.getContext());
  builder.setInsertionPointAfterValue(array);
  emitc::VerbatimOp::create(
      builder, declare("*" + name) + " = (" + declare("*") + "){};", array);
  return emitc::LiteralOp::create(builder, type, name);
}

/// A constant global is const in C, though its type in EmitC does not say so.
static void adaptConstantGlobals(Operation *root,
                                 SymbolTableCollection &symbols) {
  auto needsPlain = [&](OpOperand &use) {
    if (auto call = dyn_cast<emitc::CallOp>(use.getOwner()))
      return symbols
                 .lookupNearestSymbolFrom<emitc::FuncOp>(call,
                                                         call.getCalleeAttr())
                 .getArgumentTypes()[use.getOperandNumber()] ==
             use.get().getType();
    return isa<emitc::SubscriptOp>(use.getOwner()) &&
           !llvm::all_of(use.getOwner()->getUsers(),
                         llvm::IsaPred<emitc::LoadOp>);
  };
  unsigned count = 0;
  root->walk([&](emitc::GetGlobalOp op) {
    auto global =
        symbols.lookupNearestSymbolFrom<emitc::GlobalOp>(op, op.getNameAttr());
    auto type = dyn_cast<emitc::ArrayType>(op.getType());
    auto function = op->getParentOfType<emitc::FuncOp>();
    if (!global.getConstSpecifier() || !type || !function ||
        spellElement(type.getElementType()).empty() ||
        llvm::none_of(op->getUses(), needsPlain))
      return;
    // In C++, a jump must not cross the declaration.
    Value array =
        OpBuilder::atBlockBegin(&function.front()).clone(*op)->getResult(0);
    op.getResult().replaceUsesWithIf(
        declarePlainAlias(array, type,
                          "plain_global" + std::to_string(count++)),
        needsPlain);
  });
}

/// Before C23, `float (*)[4]` does not convert implicitly to `const float
/// (*)[4]`. So the call passes `(f_row0 *)(argument)`. That cast is printed by
/// an `emitc.call_opaque` whose callee is the type in parentheses.
void EmitCFacts::castToConstRows(OpOperand &argument, emitc::FuncOp callee) {
  unsigned index = argument.getOperandNumber();
  Type parameter = callee.getArgumentTypes()[index];
  auto found = hasRowTypedef.find({callee, index});
  if (found == hasRowTypedef.end() || argument.get().getType() == parameter)
    return;
  if (!std::exchange(found->second, true)) {
    auto array = cast<emitc::ArrayType>(parameter);
    declareRow(callee, index,
               cast<emitc::OpaqueType>(array.getElementType()).getValue(),
               array);
  }
  OpBuilder builder(argument.getOwner());
  std::string row = getRowName(callee, index);
  Type type = emitc::PointerType::get(
      emitc::OpaqueType::get(builder.getContext(), row));
  argument.set(emitc::CallOpaqueOp::create(builder,
                                           argument.getOwner()->getLoc(), type,
                                           "(" + row + " *)", argument.get())
                   .getResult(0));
}

void EmitCFacts::finish(Operation *root, SymbolTableCollection &symbols) {
  adaptConstantGlobals(root, symbols);
  if (functions.empty())
    return;
  auto findCallee = [&](emitc::CallOp call) {
    return symbols.lookupNearestSymbolFrom<emitc::FuncOp>(call,
                                                          call.getCalleeAttr());
  };

  for (auto [parameter, plainType] : parameters) {
    SmallVector<OpOperand *> uses(
        llvm::make_pointer_range(parameter.getUses()));
    Value alias;
    for (OpOperand *use : uses) {
      auto call = dyn_cast<emitc::CallOp>(use->getOwner());
      if (call &&
          findCallee(call).getArgumentTypes()[use->getOperandNumber()] ==
              parameter.getType())
        continue;
      auto subscript = dyn_cast<emitc::SubscriptOp>(use->getOwner());
      if (subscript && isa<emitc::OpaqueType>(parameter.getType()))
        continue;
      if (subscript && kExpressionsTakeOperands &&
          llvm::all_of(subscript->getUsers(), llvm::IsaPred<emitc::LoadOp>)) {
        adaptLoads(
            subscript,
            cast<emitc::ArrayType>(parameter.getType()).getElementType());
        continue;
      }
      if (!alias)
        alias = declarePlainAlias(parameter, cast<emitc::ArrayType>(plainType),
                                  "plain" +
                                      std::to_string(parameter.getArgNumber()));
      use->set(alias);
    }
  }

  // C adds const at a call by itself, but `emitc.call` wants equal types.
  root->walk([&](emitc::CallOp call) {
    emitc::FuncOp callee = findCallee(call);
    if (!functions.contains(callee) ||
        llvm::equal(call.getOperandTypes(), callee.getArgumentTypes()))
      return;
    for (OpOperand &argument : call->getOpOperands())
      castToConstRows(argument, callee);
    OpBuilder builder(call);
    call->replaceAllUsesWith(emitc::CallOpaqueOp::create(
        builder, call.getLoc(), call.getResultTypes(), call.getCallee(),
        call.getOperands()));
    call.erase();
  });
}
