//===- EffectTables.cpp - The entries of const.effects --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "IR/Access/EffectTables.h"

#include "ConstMemRef/IR/ConstDialect.h"
#include "IR/Access/OpTable/OpTable.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/ScopedPrinter.h"

#include <numeric>

using namespace mlir;
using namespace mlir::constmemref;

static constexpr StringLiteral kOperands = "operands", kGroups = "groups",
                               kResults = "results", kWhen = "when";

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

/// The last word repeats.
static StringRef getWord(ArrayAttr list, size_t index) {
  if (!list || list.empty())
    return {};
  auto word = dyn_cast<StringAttr>(list[std::min(index, list.size() - 1)]);
  return word ? word.getValue() : StringRef();
}

Effects Description::getEffects(unsigned index) const {
  return parseEffect(getWord(operands, index)).value_or(effect::Unknown);
}

Effects Description::getEffects(OpOperand &operand) const {
  if (!groups)
    return getEffects(operand.getOperandNumber());
  // Nothing has verified the segments of an unregistered op.
  ArrayRef<int32_t> sizes = getSegmentSizes(operand.getOwner());
  if (llvm::any_of(sizes, [](int32_t size) { return size < 0; }) ||
      std::accumulate(sizes.begin(), sizes.end(), int64_t(0)) !=
          operand.getOwner()->getNumOperands())
    return effect::Unknown;
  return parseEffect(getWord(groups, SegmentPosition(operand).segment))
      .value_or(effect::Unknown);
}

bool Description::isReadOnlyResult(unsigned index) const {
  return getWord(results, index) == "readonly";
}

/// Returns the value of a number, or of a string that spells one.
static std::optional<APFloat> getNumber(Attribute attr) {
  // It holds each integer of 64 bits exactly.
  APFloat number(APFloat::IEEEquad());
  constexpr auto kRounding = APFloat::rmNearestTiesToEven;
  if (auto integer = dyn_cast<IntegerAttr>(attr)) {
    Type type = integer.getType();
    number.convertFromAPInt(integer.getValue(),
                            !type.isUnsignedInteger() && !type.isInteger(1),
                            kRounding);
  } else if (auto real = dyn_cast<FloatAttr>(attr)) {
    bool losesInfo = false;
    number = real.getValue();
    number.convert(APFloat::IEEEquad(), kRounding, &losesInfo);
  } else if (auto text = dyn_cast<StringAttr>(attr);
             !text ||
             errorToBool(
                 number.convertFromString(text, kRounding).takeError())) {
    return std::nullopt;
  }
  return number;
}

/// Returns the elements of an array, dense or not, or null.
static ArrayAttr getElements(Attribute attr) {
  return llvm::TypeSwitch<Attribute, ArrayAttr>(attr)
      .Case<DenseBoolArrayAttr, DenseI8ArrayAttr, DenseI16ArrayAttr,
            DenseI32ArrayAttr, DenseI64ArrayAttr>([](auto dense) {
        return Builder(dense.getContext())
            .getI64ArrayAttr(llvm::to_vector_of<int64_t>(dense.asArrayRef()));
      })
      .Default(dyn_cast<ArrayAttr>(attr));
}

/// JSON has no types, so numbers and arrays are compared by value, `true`
/// matches a unit attribute, and a string matches an attribute that prints so.
static bool matches(Attribute wanted, Attribute actual) {
  if (wanted == actual)
    return true;
  if (!actual || isa<UnitAttr>(actual))
    return wanted == BoolAttr::get(wanted.getContext(), !!actual);
  if (auto text = dyn_cast<StringAttr>(wanted);
      text && text.getValue() == llvm::to_string(actual))
    return true;
  if (auto dictionary = dyn_cast<DictionaryAttr>(actual)) {
    auto other = dyn_cast<DictionaryAttr>(wanted);
    return other &&
           llvm::equal(other, dictionary,
                       [](NamedAttribute lhs, NamedAttribute rhs) {
                         return lhs.getName() == rhs.getName() &&
                                matches(lhs.getValue(), rhs.getValue());
                       });
  }
  // A signless 255 : i8 is stored as -1.
  if (auto integer = dyn_cast<IntegerAttr>(actual),
      other = dyn_cast<IntegerAttr>(wanted);
      integer && other && !other.getValue().isNegative() &&
      integer.getType().isSignlessInteger() &&
      APInt::isSameValue(integer.getValue(), other.getValue()))
    return true;
  if (isa<IntegerAttr, FloatAttr>(actual)) {
    std::optional<APFloat> number = getNumber(wanted);
    auto real = dyn_cast<FloatAttr>(actual);
    if (!number || !real)
      return number == getNumber(actual);
    // 0.1 means the nearest number that the attribute's type has.
    bool losesInfo = false;
    number->convert(real.getValue().getSemantics(),
                    APFloat::rmNearestTiesToEven, &losesInfo);
    return *number == real.getValue();
  }
  ArrayAttr list = getElements(wanted), other = getElements(actual);
  return list && other && llvm::equal(list, other, matches);
}

static std::optional<Description> matchForm(Attribute entry, Operation *op) {
  auto form = dyn_cast<DictionaryAttr>(entry);
  if (!form)
    return std::nullopt;
  if (auto when = form.getAs<DictionaryAttr>(kWhen))
    for (NamedAttribute wanted : when)
      if (!matches(wanted.getValue(), op->getAttr(wanted.getName())))
        return std::nullopt;
  return Description{form.getAs<ArrayAttr>(kOperands),
                     form.getAs<ArrayAttr>(kGroups),
                     form.getAs<ArrayAttr>(kResults)};
}

static bool isArrayOfForms(ArrayAttr array) {
  return !array.empty() && isa<DictionaryAttr>(array[0]);
}

std::optional<Description> constmemref::matchEntry(Attribute entry,
                                                   Operation *op) {
  if (!entry)
    return std::nullopt;
  auto array = dyn_cast<ArrayAttr>(entry);
  if (!array)
    return matchForm(entry, op);
  if (!isArrayOfForms(array))
    return Description{array, {}, {}};
  for (Attribute form : array)
    if (std::optional<Description> description = matchForm(form, op))
      return description;
  return std::nullopt;
}

static bool isKeyOfForm(NamedAttribute entry) {
  return llvm::is_contained({kOperands, kGroups, kResults, kWhen},
                            entry.getName().getValue());
}

/// An unregistered op with a region may be a module or not, so its keys decide.
bool constmemref::isEffectTable(Attribute effects, Operation *op) {
  if (op->isRegistered())
    return op->hasTrait<OpTrait::SymbolTable>();
  auto dictionary = dyn_cast<DictionaryAttr>(effects);
  return op->getNumRegions() && dictionary &&
         llvm::none_of(dictionary, isKeyOfForm);
}

//===----------------------------------------------------------------------===//
// Checking
//===----------------------------------------------------------------------===//

using EmitError = function_ref<InFlightDiagnostic()>;

static LogicalResult verifyWords(Attribute words, bool areForResults,
                                 EmitError emitError) {
  auto list = dyn_cast<ArrayAttr>(words);
  if (!list || list.empty())
    return emitError() << " must be a non-empty list of effects";
  for (auto [index, attr] : llvm::enumerate(list)) {
    StringRef word = getWord(list, index);
    if (areForResults && word != "readonly" && word != "none")
      return emitError() << " has the unknown word " << attr
                         << " for a result; expected \"readonly\" or \"none\"";
    if (!areForResults && !parseEffect(word))
      return emitError()
             << " has the unknown effect " << attr
             << "; expected \"none\", \"read\", \"write\", \"free\", "
                "\"view\" or \"escape\"";
  }
  return success();
}

static LogicalResult verifyForm(Attribute entry, bool isForFunction,
                                EmitError emitError) {
  auto form = dyn_cast<DictionaryAttr>(entry);
  if (!form)
    return emitError() << " mixes words and dictionaries";
  if (form.contains(kGroups) && (isForFunction || form.contains(kOperands)))
    return emitError() << " cannot have 'groups' "
                       << (isForFunction ? "for a function"
                                         : "beside 'operands'");
  for (NamedAttribute part : form) {
    if (!isKeyOfForm(part))
      return emitError()
             << " has the unknown key " << part.getName()
             << "; expected 'operands', 'groups', 'results' or 'when'";
    if (part.getName() == kWhen) {
      if (!isa<DictionaryAttr>(part.getValue()))
        return emitError() << " needs a dictionary of attributes for 'when'";
    } else if (failed(verifyWords(part.getValue(), part.getName() == kResults,
                                  emitError))) {
      return failure();
    }
  }
  return success();
}

LogicalResult constmemref::verifyEffectEntry(Attribute entry,
                                             bool isForFunction,
                                             EmitError emitError) {
  if (isa<DictionaryAttr>(entry))
    return verifyForm(entry, isForFunction, emitError);
  auto array = dyn_cast<ArrayAttr>(entry);
  if (!array || !isArrayOfForms(array))
    return verifyWords(entry, /*areForResults=*/false, emitError);
  return success(llvm::all_of(array, [&](Attribute form) {
    return succeeded(verifyForm(form, isForFunction, emitError));
  }));
}

LogicalResult constmemref::verifyEffectTable(Attribute table,
                                             EmitError emitError) {
  auto entries = dyn_cast<DictionaryAttr>(table);
  if (!entries)
    return emitError() << "'const.effects' must be a dictionary";
  for (NamedAttribute entry : entries) {
    auto emitEntryError = [&] {
      return emitError() << "'const.effects' entry " << entry.getName();
    };
    StringRef key = entry.getName();
    auto [dialect, op] = key.split('.');
    bool isForFunction = key.starts_with("@");
    if (isForFunction ? key.size() == 1 : dialect.empty() || op.empty())
      return emitEntryError() << " must name an op, as \"dialect.op\", or a "
                                 "function, as \"@name\"";
    if (dialect == ConstDialect::getDialectNamespace())
      return emitEntryError() << " cannot redefine an op of the const dialect";
    if (failed(
            verifyEffectEntry(entry.getValue(), isForFunction, emitEntryError)))
      return failure();
  }
  return success();
}

bool constmemref::namesNoOp(StringAttr key) {
  Dialect *dialect =
      key.getContext()->getLoadedDialect(key.getValue().split('.').first);
  return dialect && !dialect->allowsUnknownOperations() &&
         !key.getContext()->isOperationRegistered(key);
}

void constmemref::warnOfNoSuchOp(StringAttr key, Location loc) {
  emitWarning(loc) << "'const.effects' entry " << key << " names no op of the '"
                   << key.getValue().split('.').first << "' dialect";
}
