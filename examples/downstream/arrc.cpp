//===- arrc.cpp - A compiler for a tiny array language --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// Prints the MLIR of a program, ready for `constmemref-opt --const-to-llvm`.
//
//   program   ::= (`def` name `(` (parameter (`,` parameter)*)? `)` body)*
//   parameter ::= (`in` | `out`) name `[` integer `]`
//   body      ::= `{` statement* `}`
//   statement ::= `var` name `=` `[` number (`,` number)* `]`
//               | `let` name `=` `head` integer name
//               | `repeat` integer body
//               | name `=` name (`+` | `*`) name
//               | name `=` `reverse` name
//               | name `(` (name (`,` name)*)? `)`
//               | `print` name
//
// An `in` parameter has a const type. The front end has no check of its own for
// writes: it gives each op the location of its statement, and ConstMemRef
// reports a write there.

#include "ArrayDialect.h"
#include "ConstMemRef/Analysis/Checker.h"
#include "ConstMemRef/IR/Builders.h"
#include "ConstMemRef/Registration.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
using constmemref::borrow, constmemref::coerce;

static int64_t getLength(Type type) {
  return cast<MemRefType>(constmemref::dropConst(type)).getDimSize(0);
}

/// Moves `b` into a new loop, and returns its index.
static Value enterLoop(ImplicitLocOpBuilder &b, int64_t count) {
  auto loop = affine::AffineForOp::create(b, 0, count);
  b.setInsertionPointToStart(loop.getBody());
  return loop.getInductionVar();
}

/// Works from both ends, so that the source may be the target.
static void lowerReverse(arrc::ReverseOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value source = borrow(b, op.getSource());
  int64_t length = getLength(source.getType());
  Value last = arith::ConstantIndexOp::create(b, length - 1);
  Value front = enterLoop(b, (length + 1) / 2);
  Value back = arith::SubIOp::create(b, last, front);
  Value first = memref::LoadOp::create(b, source, front);
  Value second = memref::LoadOp::create(b, source, back);
  memref::StoreOp::create(b, second, op.getTarget(), front);
  memref::StoreOp::create(b, first, op.getTarget(), back);
  op.erase();
}

static void lowerHead(arrc::HeadOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  auto type = cast<MemRefType>(constmemref::dropConst(op.getType()));
  Value view =
      memref::ReinterpretCastOp::create(b, type, borrow(b, op.getSource()), 0,
                                        type.getShape(), ArrayRef<int64_t>{1});
  op.replaceAllUsesWith(coerce(b, op.getLoc(), view, op.getType()));
  op.erase();
}

namespace {
/// A pass that makes or reads const types lists their dialect. Any other pass
/// is shown plain memrefs, and needs to know nothing of const.
struct LowerArrayPass : PassWrapper<LowerArrayPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerArrayPass)

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<constmemref::ConstDialect, affine::AffineDialect>();
  }
  void runOnOperation() override {
    getOperation()->walk(lowerHead);
    getOperation()->walk(lowerReverse);
  }
};

/// Removes each variable that is only ever written. It does not list the
/// dialect.
struct RemoveUnreadPass : PassWrapper<RemoveUnreadPass, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RemoveUnreadPass)

  void runOnOperation() override {
    SmallVector<Operation *> unread;
    getOperation()->walk([&](memref::AllocaOp variable) {
      if (!llvm::all_of(variable->getUsers(), llvm::IsaPred<memref::StoreOp>))
        return;
      llvm::append_range(unread, variable->getUsers());
      unread.push_back(variable);
    });
    for (Operation *op : unread)
      op->erase();
  }
};

/// Parses and emits in one pass. It stops at the first error.
class Parser {
public:
  Parser(llvm::SourceMgr &sources, ModuleOp module)
      : sources(sources), symbols(module),
        b(module.getLoc(), module.getBodyRegion()),
        rest(sources.getMemoryBuffer(1)->getBuffer()) {
    // The runner's library defines it. The const type is a promise to us.
    Type anyArray = constmemref::ConstMemRefType::get(
        UnrankedMemRefType::get(b.getF32Type(), Attribute()));
    printer = func::FuncOp::create(b, "printMemrefF32",
                                   b.getFunctionType(anyArray, {}));
    printer.setPrivate();
    symbols.insert(printer);
    advance();
  }

  LogicalResult parseProgram() {
    while (!token.empty())
      if (parseFunction())
        return failure();
    return success();
  }

private:
  static bool isInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

  void advance() {
    while ((rest = rest.ltrim()).starts_with("#"))
      rest = rest.split('\n').second;
    size_t size = rest.find_if_not(
        [](char c) { return isInWord(c) || c == '.' || c == '-'; });
    token = rest.take_front(std::max<size_t>(size, 1));
    rest = rest.drop_front(token.size());
  }

  Location here() {
    const llvm::MemoryBuffer *file = sources.getMemoryBuffer(1);
    auto [line, column] = sources.getLineAndColumn(SMLoc::getFromPointer(
        token.empty() ? file->getBufferEnd() : token.data()));
    return FileLineColLoc::get(b.getStringAttr(file->getBufferIdentifier()),
                               line, column);
  }

  bool consume(StringRef text) {
    if (token != text)
      return false;
    advance();
    return true;
  }

  ParseResult expect(StringRef text) {
    if (consume(text))
      return success();
    return emitError(here()) << "expected '" << text << "'";
  }

  ParseResult parseName(StringRef &name) {
    name = token;
    if (name.empty() || !llvm::all_of(name, isInWord))
      return emitError(here(), "expected a name");
    advance();
    return success();
  }

  ParseResult parseCount(unsigned &count) {
    if (token.getAsInteger(10, count))
      return emitError(here(), "expected a count");
    advance();
    return success();
  }

  ParseResult parseList(StringRef close, function_ref<ParseResult()> element) {
    for (bool first = true; !consume(close); first = false)
      if ((!first && expect(",")) || element())
        return failure();
    return success();
  }

  /// Parses the name of an array that has `length` elements, if that is given.
  ParseResult parseArray(Value &array, std::optional<int64_t> length = {}) {
    array = arrays.lookup(token);
    if (!array)
      return emitError(here(), "expected the name of an array");
    if (length && getLength(array.getType()) != *length)
      return emitError(here()) << "expected an array of length " << *length;
    advance();
    return success();
  }

  ParseResult parseParameter(Block &entry) {
    Location loc = here();
    bool isInput = consume("in");
    StringRef name;
    if ((!isInput && expect("out")) || parseName(name) || expect("["))
      return failure();
    unsigned length;
    if (parseCount(length))
      return failure();
    auto array = MemRefType::get({length}, b.getF32Type());
    Type type = isInput ? constmemref::addConst(array) : array;
    arrays[name] = entry.addArgument(type, loc);
    return expect("]");
  }

  ParseResult parseFunction() {
    b.setLoc(here());
    StringRef name;
    if (expect("def") || parseName(name) || expect("("))
      return failure();
    if (symbols.lookup(name))
      return b.emitError("'" + name + "' is already defined");
    auto function = func::FuncOp::create(b, name, b.getFunctionType({}, {}));
    symbols.insert(function);
    arrays.clear();
    Block *entry = function.addEntryBlock();
    if (parseList(")", [&] { return parseParameter(*entry); }))
      return failure();
    function.setType(b.getFunctionType(entry->getArgumentTypes(), {}));

    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(entry);
    if (parseBody())
      return failure();
    func::ReturnOp::create(b);
    return success();
  }

  ParseResult parseBody() {
    llvm::SaveAndRestore scope(arrays);
    if (expect("{"))
      return failure();
    while (!consume("}"))
      if (parseStatement())
        return failure();
    return success();
  }

  ParseResult parseRepeat() {
    unsigned count;
    if (parseCount(count))
      return failure();
    OpBuilder::InsertionGuard guard(b);
    enterLoop(b, count);
    return parseBody();
  }

  /// The view is a plain memref even of an `in` parameter. The checker follows
  /// it.
  ParseResult parseHead() {
    StringRef name;
    unsigned length;
    Value array;
    if (parseName(name) || expect("=") || expect("head") ||
        parseCount(length) || parseArray(array))
      return failure();
    if (length > getLength(array.getType()))
      return b.emitError("the array is shorter than its head");
    arrays[name] = arrc::HeadOp::create(
        b, MemRefType::get({length}, b.getF32Type()), array);
    return success();
  }

  ParseResult parseStatement() {
    b.setLoc(here());
    if (consume("var"))
      return parseVariable();
    if (consume("let"))
      return parseHead();
    if (consume("repeat"))
      return parseRepeat();
    if (consume("print")) {
      Value array;
      if (parseArray(array))
        return failure();
      Type type = printer.getArgumentTypes()[0];
      func::CallOp::create(b, printer, coerce(b, b.getLoc(), array, type));
      return success();
    }
    auto callee = symbols.lookup<func::FuncOp>(token);
    if (!callee || callee == printer || arrays.contains(token))
      return parseAssignment();
    advance();
    return parseArguments(callee);
  }

  ParseResult parseVariable() {
    StringRef name;
    SmallVector<float> numbers;
    auto parseNumber = [&]() -> ParseResult {
      if (token.empty() || !llvm::to_float(token, numbers.emplace_back()))
        return emitError(here(), "expected a number");
      advance();
      return success();
    };
    if (parseName(name) || expect("=") || expect("[") ||
        parseList("]", parseNumber))
      return failure();
    Value array = arrays[name] = memref::AllocaOp::create(
        b, MemRefType::get(numbers.size(), b.getF32Type()));
    for (auto [i, number] : llvm::enumerate(numbers)) {
      Value index = arith::ConstantIndexOp::create(b, i);
      Value value = arith::ConstantOp::create(b, b.getF32FloatAttr(number));
      memref::StoreOp::create(b, value, array, index);
    }
    return success();
  }

  ParseResult parseArguments(func::FuncOp callee) {
    SmallVector<Value> arguments;
    for (Type type : callee.getArgumentTypes()) {
      Value array;
      if (expect(arguments.empty() ? "(" : ",") ||
          parseArray(array, getLength(type)))
        return failure();
      arguments.push_back(coerce(b, b.getLoc(), array, type));
    }
    func::CallOp::create(b, callee, arguments);
    return failure((arguments.empty() && expect("(")) || expect(")"));
  }

  ParseResult parseAssignment() {
    Value target, left, right;
    if (parseArray(target) || expect("="))
      return failure();
    int64_t length = getLength(target.getType());
    target = borrow(b, target);
    bool reverses = consume("reverse");
    if (parseArray(left, length))
      return failure();
    if (reverses) {
      arrc::ReverseOp::create(b, left, target);
      return success();
    }

    bool multiplies = consume("*");
    if ((!multiplies && expect("+")) || parseArray(right, length))
      return failure();
    OpBuilder::InsertionGuard guard(b);
    Value i = enterLoop(b, length);
    Value x = affine::AffineLoadOp::create(b, borrow(b, left), i);
    Value y = affine::AffineLoadOp::create(b, borrow(b, right), i);
    Value result = multiplies ? b.createOrFold<arith::MulFOp>(x, y)
                              : b.createOrFold<arith::AddFOp>(x, y);
    affine::AffineStoreOp::create(b, result, target, i);
    return success();
  }

  llvm::SourceMgr &sources;
  SymbolTable symbols;
  ImplicitLocOpBuilder b;
  StringRef token, rest;
  func::FuncOp printer;
  llvm::StringMap<Value> arrays;
};
} // namespace

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: arrc FILE\n";
    return 2;
  }
  auto file = llvm::MemoryBuffer::getFile(argv[1]);
  if (!file) {
    llvm::errs() << argv[1] << ": error: " << file.getError().message() << "\n";
    return 1;
  }
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), SMLoc());

  DialectRegistry registry;
  constmemref::registerConstDialect(registry);
  MLIRContext context(registry);
  context.loadDialect<arrc::ArrayDialect, constmemref::ConstDialect,
                      arith::ArithDialect, func::FuncDialect,
                      affine::AffineDialect>();
  context.printOpOnDiagnostic(false);
  SourceMgrDiagnosticHandler handler(sources, &context);

  OwningOpRef<ModuleOp> module = ModuleOp::create(UnknownLoc::get(&context));
  if (failed(Parser(sources, *module).parseProgram()))
    return 1;
  if (failed(verify(*module)) || failed(constmemref::verifyConstRules(*module)))
    return 1;
  PassManager pm(&context);
  pm.addPass(std::make_unique<LowerArrayPass>());
  pm.addPass(std::make_unique<RemoveUnreadPass>());
  if (failed(pm.run(*module)))
    return 1;
  module->print(llvm::outs());
  return 0;
}
