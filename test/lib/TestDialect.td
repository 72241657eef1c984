//===- TestDialect.td - A dialect that uses our traits --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef CONSTMEMREF_TEST_LIB_TESTDIALECT_TD
#define CONSTMEMREF_TEST_LIB_TESTDIALECT_TD

include "ConstMemRef/IR/ConstBase.td"
include "ConstMemRef/IR/ConstTraits.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Acme_Dialect : Dialect {
  let name = "acme";
  let cppNamespace = "::acme";
}

class Acme_Op<string mnemonic, list<Trait> traits = []>
    : Op<Acme_Dialect, mnemonic, traits>;

def Acme_PrintOp : Acme_Op<"print", [ConstReadsOperands]> {
  let arguments = (ins AnyConstOrPlainMemRef:$source);
}

def Acme_BlurOp : Acme_Op<"blur", [ConstEffects<["read", "write"]>]> {
  let arguments = (ins AnyConstOrPlainMemRef:$source, AnyMemRef:$target);
}

def Acme_WeightsOp : Acme_Op<"weights", [ConstReadOnlyResults]> {
  let results = (outs AnyMemRef:$result);
}

def Acme_SliceOp : Acme_Op<"slice", [ConstEffects<["view"]>]> {
  let arguments = (ins AnyMemRef:$source);
  let results = (outs AnyMemRef:$result);
}

def Acme_ChecksumOp : Acme_Op<"checksum", [ConstReadsOperands]> {
  let arguments = (ins AnyConstMemRef:$source);
  let results = (outs I32:$result);
}

// One op for each constraint.

def Acme_FloatsOp : Acme_Op<"floats", [ConstReadsOperands]> {
  let arguments = (ins Variadic<ConstOrPlainMemRefOf<[F32]>>:$sources);
}

def Acme_MatricesOp : Acme_Op<"matrices", [ConstReadsOperands]> {
  let arguments = (ins Variadic<ConstOrPlainMemRefRankOf<[F32], [2]>>:$sources);
}

def Acme_SameShapeOp : Acme_Op<"same_shape", [AllMemRefShapesMatch<["a", "b"]>]> {
  let arguments = (ins AnyConstOrPlainMemRef:$a, AnyConstOrPlainMemRef:$b);
}

def Acme_SameElementOp
    : Acme_Op<"same_element", [AllMemRefElementTypesMatch<["a", "b"]>]> {
  let arguments = (ins AnyConstOrPlainMemRef:$a, AnyConstOrPlainMemRef:$b);
}

// A host's own functions. One of its call ops takes no const operand.

def Acme_FuncOp : Acme_Op<"func", [FunctionOpInterface, IsolatedFromAbove]> {
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$function_type,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    ::mlir::Region *getCallableRegion() { return &getBody(); }
    ::llvm::ArrayRef<::mlir::Type> getArgumentTypes() {
      return getFunctionType().getInputs();
    }
    ::llvm::ArrayRef<::mlir::Type> getResultTypes() {
      return getFunctionType().getResults();
    }
  }];
}

def Acme_ReturnOp : Acme_Op<"return", [Pure, Terminator]> {
  let arguments = (ins Variadic<AnyType>:$values);
}

class Acme_CallBase<string mnemonic, Type type>
    : Acme_Op<mnemonic, [CallOpInterface]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<type>:$inputs,
                       OptionalAttr<DictArrayAttr>:$arg_attrs,
                       OptionalAttr<DictArrayAttr>:$res_attrs);
  let results = (outs Variadic<type>);
  let extraClassDeclaration = [{
    ::mlir::CallInterfaceCallable getCallableForCallee() { return getCalleeAttr(); }
    void setCalleeFromCallable(::mlir::CallInterfaceCallable callee) {
      setCalleeAttr(::llvm::cast<::mlir::FlatSymbolRefAttr>(
          ::llvm::cast<::mlir::SymbolRefAttr>(callee)));
    }
    ::mlir::OperandRange getArgOperands() { return getInputs(); }
    ::mlir::MutableOperandRange getArgOperandsMutable() { return getInputsMutable(); }
  }];
}
def Acme_CallOp : Acme_CallBase<"call", AnyType>;
def Acme_PlainCallOp : Acme_CallBase<"plain_call", AnyMemRef>;

// These use upstream's effects alone.

def Acme_SumOp : Acme_Op<"sum"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$source);
  let results = (outs F32:$result);
}

def Acme_MislabelledOp : Acme_Op<"mislabelled"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$source,
                       Arg<AnyMemRef, "", [MemRead]>:$target);
}

def Acme_PureOp : Acme_Op<"pure", [Pure]> {
  let arguments = (ins AnyMemRef:$source);
  let results = (outs AnyType:$result);
}

// These say nothing. HostModels.cpp describes them from outside, as a host does
// for the ops of another project.

def Acme_BindingOp : Acme_Op<"binding"> {
  let arguments = (ins UnitAttr:$readonly);
  let results = (outs AnyMemRef:$result);
}

def Acme_StartFillOp : Acme_Op<"start_fill"> {
  let arguments = (ins AnyMemRef:$target);
  let results = (outs I64:$ticket);
}

def Acme_FinishOp : Acme_Op<"finish"> {
  let arguments = (ins I64:$ticket);
}

#endif // CONSTMEMREF_TEST_LIB_TESTDIALECT_TD
