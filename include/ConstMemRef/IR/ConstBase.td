//===- ConstBase.td - The const dialect and its type ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTBASE_TD
#define CONSTMEMREF_IR_CONSTBASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/BuiltinTypeInterfaces.td"
include "mlir/IR/OpBase.td"

def Const_Dialect : Dialect {
  let name = "const";
  let cppNamespace = "::mlir::constmemref";
  let summary = "Read-only memrefs";
  let description = [{
    Constness lives in the type `!const.memref`, so signatures say who may
    write. A function body borrows a plain memref and hands it to stock ops, and
    the checker proves that the borrow is only read.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect"
  ];
  let hasConstantMaterializer = 1;
  let hasOperationAttrVerify = 1;
  let hasRegionArgAttrVerify = 1;
  let hasRegionResultAttrVerify = 1;
  let useDefaultTypePrinterParser = 0;
  let extraClassDeclaration = [{
    /// Unit attribute on a memref or tensor argument, or on a memref result: the
    /// const type's contract.
    static constexpr ::llvm::StringLiteral kReadonlyAttrName = "const.readonly";
    /// Unit attribute on a read-only argument: nobody writes it during the call.
    static constexpr ::llvm::StringLiteral kImmutableAttrName = "const.immutable";
    /// Unit attribute on a memref argument: LLVM's `noalias`.
    static constexpr ::llvm::StringLiteral kExclusiveAttrName = "const.exclusive";
    /// Unit attribute on a call: a run-time check has shown that the buffers
    /// passed as exclusive arguments overlap no other. The checker trusts it.
    static constexpr ::llvm::StringLiteral kDisjointAttrName = "const.disjoint";
    /// Unit attribute on an argument: a pass has proved its `const.immutable` and
    /// `const.exclusive`, which are therefore no promises, and may be dropped.
    static constexpr ::llvm::StringLiteral kInferredAttrName = "const.inferred";
    /// String attribute that waives the findings at and inside an op.
    static constexpr ::llvm::StringLiteral kAllowAttrName = "const.allow";
    /// On a module, a table that describes ops and external functions. On any
    /// other op, its own entry.
    static constexpr ::llvm::StringLiteral kEffectsAttrName = "const.effects";

    /// Whether the IR verifier rejects a write to a borrow. A tool that goes on to
    /// run the whole checker may clear this, to get all findings at once.
    bool verifiesBorrows = true;

    ::mlir::Type parseType(::mlir::DialectAsmParser &parser) const override;
    void printType(::mlir::Type type,
                   ::mlir::DialectAsmPrinter &printer) const override;

  }];
}

def Const_MemRefType
    : TypeDef<Const_Dialect, "ConstMemRef", [MemRefElementTypeInterface]> {
  let typeName = "const.memref";
  let summary = "const memref";
  let description = [{
    A reference through which memory can only be read. `!const.memref<...>`
    takes exactly what `memref<...>` takes, and may be a memref's element.

    Constness is shallow, and it is not immutability: another reference may
    write the same memory. The type is no `ShapedType`, so that no stock op
    mistakes it for a buffer.
  }];
  let parameters = (ins "::mlir::BaseMemRefType":$memRefType);
  let builders = [
    TypeBuilderWithInferredContext<(ins "::mlir::BaseMemRefType":$memRefType), [{
      return $_get(memRefType.getContext(), memRefType);
    }]>
  ];
  let extraClassDeclaration = [{
    /// These are as on the memref type. Rank and shape need `hasRank()`.
    bool hasRank() const { return getMemRefType().hasRank(); }
    int64_t getRank() const { return int64_t(getShape().size()); }
    ::llvm::ArrayRef<int64_t> getShape() const {
      return getMemRefType().getShape();
    }
    ::mlir::Type getElementType() const {
      return getMemRefType().getElementType();
    }
    ::mlir::Attribute getMemorySpace() const {
      return getMemRefType().getMemorySpace();
    }
  }];
}

/// Operand or result constraint: any `!const.memref`.
def AnyConstMemRef
    : Type<CPred<"::llvm::isa<::mlir::constmemref::ConstMemRefType>($_self)">,
           "const memref", "::mlir::constmemref::ConstMemRefType">;

/// Operand or result constraint: a memref with or without const. An op that
/// uses it is still valid after `--const-erase`.
def AnyConstOrPlainMemRef
    : AnyTypeOf<[AnyConstMemRef, AnyRankedOrUnrankedMemRef],
                "const or plain memref">;

/// Takes what the memref constraint `plain` takes, with or without const.
class Const_OrPlain<Type plain>
    : Type<SubstLeaves<"$_self", "::mlir::constmemref::dropConst($_self)",
                       plain.predicate>,
           "const or plain " # plain.summary>;

/// Like `MemRefOf` and `MemRefRankOf`, with or without const.
class ConstOrPlainMemRefOf<list<Type> elements>
    : Const_OrPlain<MemRefOf<elements>>;
class ConstOrPlainMemRefRankOf<list<Type> elements, list<int> ranks>
    : Const_OrPlain<MemRefRankOf<elements, ranks>>;

/// Like `AllShapesMatch` and `AllElementTypesMatch`, but const makes no
/// difference. An unranked memref has the shape of no ranked one.
class AllMemRefShapesMatch<list<string> names>
    : AllMatchSameOperatorTrait<
          names, "::mlir::constmemref::detail::getShape($_self.getType())",
          "shape">;
class AllMemRefElementTypesMatch<list<string> names>
    : AllMatchSameOperatorTrait<
          names, "::mlir::constmemref::detail::getElementType($_self.getType())",
          "element type">;

#endif // CONSTMEMREF_IR_CONSTBASE_TD
