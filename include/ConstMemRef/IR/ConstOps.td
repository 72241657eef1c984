//===- ConstOps.td - Ops of the const dialect -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_IR_CONSTOPS_TD
#define CONSTMEMREF_IR_CONSTOPS_TD

include "ConstMemRef/IR/ConstBase.td"
include "ConstMemRef/IR/ConstTraits.td"
include "mlir/Dialect/Bufferization/IR/AllocationOpInterface.td"
include "mlir/Dialect/Bufferization/IR/BufferViewFlowOpInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"

class Const_Op<string mnemonic, list<Trait> traits = []>
    : Op<Const_Dialect, mnemonic, traits>;

// Without these two interfaces, stock passes that move or free allocations do
// not see that the result keeps the source's memory alive.
class Const_ViewOp<string mnemonic, list<Trait> traits = []>
    : Const_Op<mnemonic, traits # [
        AlwaysSpeculatableImplTrait, ConstEffects<["view"]>,
        DeclareOpInterfaceMethods<ViewLikeOpInterface>,
        DeclareOpInterfaceMethods<BufferViewFlowOpInterface,
                                  ["mayBeTerminalBuffer"]>]> {
  // A method of `ViewLikeOpInterface` since MLIR 22.
  code viewDeclaration = [{
    ::mlir::Value getViewDest();
  }];
  let extraClassDeclaration = viewDeclaration;
  let extraClassDefinition = [{
    void $cppClass::populateDependencies(
        ::mlir::bufferization::RegisterDependenciesFn registerDependencies) {
      registerDependencies(getSource(), getResult());
    }

    // Upstream traces a memref back to plain ones only. Unless a drop of const
    // counts as one, a choice between it and an allocation passes for the latter.
    bool $cppClass::mayBeTerminalBuffer(::mlir::Value) {
      return ::llvm::isa<::mlir::BaseMemRefType>(getResult().getType());
    }
  }];
}

def Const_CastOp : Const_ViewOp<"cast", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let summary = "adds const to a memref";
  let description = [{
    Gives a const view of a const or plain memref. It may also make any change
    that `memref.cast` allows, and add const to an element that is a memref.
    It erases to nothing, or to `memref.cast`.

    A cast of a plain memref declares a read of it. That stands for the reads
    through the view, which a stock pass that looks only at memrefs would miss.
    A cast of a const memref is pure.

    ```mlir
    func.func @cast(%m: memref<4xf32>) -> !const.memref<?xf32> {
      %c = const.cast %m : memref<4xf32> to !const.memref<?xf32>
      return %c : !const.memref<?xf32>
    }
    ```
  }];
  let arguments = (ins AnyConstOrPlainMemRef:$source);
  let results = (outs AnyConstMemRef:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$source)>];
  let assemblyFormat = [{
    $source attr-dict `:` type($source) `to` qualified(type($result))
  }];
  let extraClassDeclaration = viewDeclaration # [{
    /// Returns whether a `const.cast` can turn `from` into `to`.
    static bool isCastable(::mlir::Type from, ::mlir::Type to);
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Const_BorrowOp : Const_ViewOp<"borrow", [
    NoMemoryEffect,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    TypesMatchWith<"result is the source without const", "source", "result",
      "::mlir::constmemref::dropConst($_self)">]> {
  let summary = "the same memory as a plain memref, checked to be only read";
  let description = [{
    Lets stock ops read a const memref. The IR verifier rejects a write or free
    of the result or of a view of it, and `--const-verify` follows it through the
    whole program. It erases to nothing.

    ```mlir
    func.func @borrow(%c: !const.memref<4xf32>, %out: memref<4xf32>) {
      %m = const.borrow %c : !const.memref<4xf32>
      memref.copy %m, %out : memref<4xf32> to memref<4xf32>
      return
    }
    ```
  }];
  let arguments = (ins AnyConstMemRef:$source);
  let results = (outs AnyRankedOrUnrankedMemRef:$result);
  let assemblyFormat = "$source attr-dict `:` qualified(type($source))";
}

def Const_UnsafeCastOp : Const_ViewOp<"unsafe_cast", [NoMemoryEffect]> {
  let summary = "drops const unchecked";
  let description = [{
    The result is not read-only. `--const-verify` rejects the op unless
    `const.allow` waives it. It erases to nothing.

    ```mlir
    func.func @unsafe(%c: !const.memref<4xf32>) -> memref<4xf32> {
      %m = const.unsafe_cast %c {const.allow = "the caller owns the memory"}
          : !const.memref<4xf32> to memref<4xf32>
      return %m : memref<4xf32>
    }
    ```
  }];
  let arguments = (ins AnyConstMemRef:$source);
  let results = (outs AnyRankedOrUnrankedMemRef:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$source)>];
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Const_CloneOp : Const_Op<"clone", [
    ConstReadsOperands,
    DeclareOpInterfaceMethods<AllocationOpInterface,
                              ["buildDealloc", "buildClone"]>]> {
  let summary = "a mutable copy of a const memref";
  let description = [{
    The result is owned like that of `memref.alloc`. It is ranked, has the
    identity layout, and lives in the result type's memory space. It erases to
    an allocation and a copy, unless `--const-elide-clones` removes it first.

    ```mlir
    func.func @clone(%c: !const.memref<4xf32>) -> memref<4xf32> {
      %m = const.clone %c : !const.memref<4xf32> to memref<4xf32>
      return %m : memref<4xf32>
    }
    ```
  }];
  let arguments = (ins
    Arg<AnyConstMemRef, "", [MemReadAt<0, FullEffect>]>:$source);
  let results = (outs Res<AnyMemRef, "", [
    MemAllocAt<0, FullEffect>, MemWriteAt<1, FullEffect>]>:$result);
  let builders = [OpBuilder<(ins "::mlir::Value":$rankedSource)>];
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` type($result)
  }];
  let hasVerifier = 1;
}

def Const_LoadOp : Const_Op<"load", [
    DeclareOpInterfaceMethods<SymbolUserOpInterface>,
    ConstEffects<["read", "none"]>,
    TypesMatchWith<"result is the source's element", "source", "result",
      "::llvm::cast<::mlir::constmemref::ConstMemRefType>($_self)"
      ".getMemRefType().getElementType()">]> {
  let summary = "reads one element";
  let description = [{
    A read, not a pure op: another reference may write the same memory. It
    erases to `memref.load`. A load from a constant global folds, if its indices
    are constant or all elements are equal.

    ```mlir
    func.func @load(%c: !const.memref<4xf32>, %i: index) -> f32 {
      %x = const.load %c[%i] : !const.memref<4xf32>
      return %x : f32
    }
    ```
  }];
  let arguments = (ins Arg<AnyConstMemRef, "", [MemRead]>:$source,
                       Variadic<Index>:$indices);
  let results = (outs AnyType:$result);
  let assemblyFormat = [{
    $source `[` $indices `]` attr-dict `:` qualified(type($source))
  }];
  let hasCanonicalizeMethod = 1;
  let hasFolder = 1;
  let hasVerifier = 1;
}

def Const_GetGlobalOp : Const_Op<"get_global", [
    Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "a const view of a global";
  let description = [{
    Takes any `memref.global`, constant or not. It erases to
    `memref.get_global`.

    ```mlir
    memref.global "private" constant @table : memref<2xi32> = dense<[2, 3]>
    func.func @get() -> !const.memref<2xi32> {
      %c = const.get_global @table : !const.memref<2xi32>
      return %c : !const.memref<2xi32>
    }
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$name);
  let results = (outs AnyConstMemRef:$result);
  let assemblyFormat = "$name `:` qualified(type($result)) attr-dict";
}

def Const_FromTensorOp : Const_Op<"from_tensor", [Pure, ConstReadsOperands]> {
  let summary = "a view that always shows a tensor";
  let description = [{
    The view shows the tensor for as long as anything derived from it is used.
    It may not be returned or stored. Bufferization removes the op.

    ```mlir
    func.func @first(%t: tensor<4xf32>, %i: index) -> f32 {
      %c = const.from_tensor %t : tensor<4xf32> to !const.memref<4xf32>
      %x = const.load %c[%i] : !const.memref<4xf32>
      return %x : f32
    }
    ```
  }];
  let arguments = (ins AnyTensor:$tensor);
  let results = (outs AnyConstMemRef:$result);
  let assemblyFormat = [{
    $tensor attr-dict `:` type($tensor) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Const_ToTensorOp : Const_Op<"to_tensor", [ConstReadsOperands]> {
  let summary = "the contents of a memref at this point";
  let description = [{
    A snapshot: the tensor keeps its value when the memory is written later. It
    needs no `restrict`. Bufferization removes the op.

    ```mlir
    func.func @snapshot(%c: !const.memref<4xf32>) -> tensor<4xf32> {
      %t = const.to_tensor %c : !const.memref<4xf32> to tensor<4xf32>
      return %t : tensor<4xf32>
    }
    ```
  }];
  let arguments = (ins
    Arg<AnyConstMemRef, "", [MemReadAt<0, FullEffect>]>:$source);
  let results = (outs AnyTensor:$result);
  let assemblyFormat = [{
    $source attr-dict `:` qualified(type($source)) `to` type($result)
  }];
  let hasFolder = 1;
  let hasVerifier = 1;
}

#endif // CONSTMEMREF_IR_CONSTOPS_TD
