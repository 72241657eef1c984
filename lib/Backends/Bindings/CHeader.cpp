//===- CHeader.cpp - Declarations for C and C++ ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Prints a `BindingInterface` as a C header: a struct for each descriptor,
// and a prototype for each function. A const memref has pointers to const.
//
//===----------------------------------------------------------------------===//

#include "Backends/Bindings/Interface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::constmemref;

static bool isReserved(StringRef name) {
  // The keywords of C23 and C++23, and what compilers and the standard headers
  // define besides.
  static constexpr StringLiteral kWords =
      " alignas alignof and and_eq asm assert auto bitand bitor bool break case"
      " catch char class co_await co_return co_yield compl complex concept "
      "const"
      " const_cast consteval constexpr constinit continue decltype default"
      " delete do double dynamic_cast else enum errno explicit export extern"
      " false float for friend goto i386 if inline int linux long main mutable"
      " namespace new noexcept not not_eq NULL nullptr offsetof operator or"
      " or_eq private protected public register reinterpret_cast requires"
      " restrict return short signed sizeof static static_assert static_cast"
      " std stderr stdin stdout struct switch template this thread_local throw"
      " true try typedef typeid typename typeof typeof_unqual union unix"
      " unsigned using virtual void volatile while xor xor_eq ";
  // The names that belong to the implementation, and those of <stdint.h>.
  static const llvm::Regex patterns(
      "^_[_A-Z]|_t$|^[A-Z0-9_]+_(MIN|MAX|WIDTH|C)$");
  return kWords.contains((" " + name + " ").str()) || patterns.match(name);
}

static std::string spell(const BindingType &type) {
  auto spellFloat = [](Type scalar) -> std::string {
    if (scalar.isF16())
      return "_Float16";
    return scalar.isF32() ? "float" : "double";
  };
  std::string text = type.record.empty() ? "void" : type.record;
  if (auto integer = dyn_cast_or_null<IntegerType>(type.scalar))
    text = integer.getWidth() == 1
               ? "bool"
               : (integer.isUnsigned() ? "uint" : "int") +
                     std::to_string(integer.getWidth()) + "_t";
  else if (auto complex = dyn_cast_or_null<ComplexType>(type.scalar))
    text = spellFloat(complex.getElementType()) + " _Complex";
  else if (type.scalar)
    text = spellFloat(type.scalar);
  return (type.pointsToConst ? "const " : "") + text +
         (type.isPointer ? " *" : " ");
}

/// Prints a string literal that no content can end, and that has no trigraph.
static void printLiteral(StringRef text, raw_ostream &os) {
  os << '"';
  for (char c : text) {
    if (llvm::isAlnum(c) || StringRef("_.$- ").contains(c))
      os << c;
    else
      os << llvm::format("\\%03o", static_cast<unsigned char>(c));
  }
  os << '"';
}

static void printRecord(const BindingRecord &record, raw_ostream &os) {
  // The headers of several modules can be included together.
  os << "\n#ifndef CONSTMEMREF_HAS_" << record.name
     << "\n#define CONSTMEMREF_HAS_" << record.name << "\ntypedef struct "
     << record.name << " {\n";
  for (const BindingVariable &field : record.fields) {
    os << "  " << spell(field.type) << field.name;
    if (field.length)
      os << '[' << field.length << ']';
    os << ";\n";
  }
  os << "} " << record.name << ";\n#endif\n";
}

static void printPrototype(const BindingFunction &function, raw_ostream &os) {
  os << spell(function.result) << function.identifier << '(';
  llvm::interleave(
      function.parameters, os,
      [&](const BindingVariable &parameter) {
        os << "\n    " << spell(parameter.type) << parameter.name;
      },
      ",");
  if (function.parameters.empty())
    os << "void";
  os << (function.isVariadic ? ",\n    ...)" : ")");
}

static void printFunction(const BindingFunction &function, raw_ostream &os) {
  os << "\n/* " << llvm::join(function.comment, "\n * ") << " */\n";
  if (function.identifier == function.symbol) {
    printPrototype(function, os);
    os << ";\n";
    return;
  }
  // Clang takes a label as it is. GCC pastes it into instructions, where it
  // must be quoted, and where quotes do not make every character safe.
  StringRef symbol = function.symbol;
  bool hasControl =
      llvm::any_of(symbol, [](unsigned char c) { return c < ' '; });
  bool needsClang =
      hasControl || symbol.find_first_of("\"\\,;@") != symbol.npos;
  if (needsClang)
    os << "#ifdef __clang__\n";
  printPrototype(function, os);
  os << " CONSTMEMREF_SYMBOL(";
  printLiteral(symbol, os);
  os << ");\n";
  if (!needsClang)
    return;

  // A directive takes more than an instruction does, but the alias that it
  // makes can only be called, not defined.
  if (!hasControl && !function.isExternal) {
    std::string directive = ".set " + function.identifier + ", \"";
    for (char c : symbol) {
      if (c == '"' || c == '\\')
        directive += '\\';
      directive += c;
    }
    os << "#else\n__asm__(";
    printLiteral(directive + '"', os);
    os << ");\n";
    printPrototype(function, os);
    os << ";\n";
  }
  os << "#endif\n";
}

static constexpr StringLiteral kSymbolMacro = R"c(
#ifndef CONSTMEMREF_SYMBOL
#define CONSTMEMREF_QUOTE_(x) #x
#define CONSTMEMREF_QUOTE(x) CONSTMEMREF_QUOTE_(x)
#ifdef __clang__
#define CONSTMEMREF_SYMBOL(name) \
  __asm__(CONSTMEMREF_QUOTE(__USER_LABEL_PREFIX__) name)
#else
#define CONSTMEMREF_SYMBOL(name) \
  __asm__("\"" CONSTMEMREF_QUOTE(__USER_LABEL_PREFIX__) name "\"")
#endif
#endif
)c";

LogicalResult constmemref::emitCHeader(ModuleOp module, bool barePointers,
                                       raw_ostream &os) {
  BindingLanguage language = {"C", isReserved,
                              [](StringRef) { return StringRef(); },
                              /*hasHalf=*/true};
  FailureOr<BindingInterface> interface =
      describeInterface(module, language, barePointers);
  if (failed(interface))
    return failure();

  os << "/* Generated by constmemref-translate. Do not edit. */\n\n"
        "#include <stdbool.h>\n#include <stdint.h>\n";
  if (llvm::any_of(interface->functions, [](const BindingFunction &function) {
        return function.identifier != function.symbol;
      }))
    os << kSymbolMacro;
  for (const BindingRecord &record : interface->records)
    printRecord(record, os);
  os << "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n";
  for (const BindingFunction &function : interface->functions)
    printFunction(function, os);
  os << "\n#ifdef __cplusplus\n}\n#endif\n";
  return success();
}
