//===- GuardRuntime.cpp - The functions that guards call ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Backends/Guard/GuardRuntime.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace mlir::constmemref;

/// The functions are put into the program, so that it needs no library of ours.
/// They read its memory with volatile loads: told that the callee only reads,
/// LLVM would otherwise fold the comparison away.
static constexpr StringLiteral kRuntime = R"mlir(
!ptr = !llvm.ptr

llvm.func @malloc(i64) -> !ptr
llvm.func @free(!ptr)
llvm.func @fflush(!ptr) -> i32
llvm.func @dprintf(i32, !ptr, ...) -> i32
llvm.func @abort()
llvm.mlir.global internal constant @__const_guard_format("error: %s\0A\00")
llvm.mlir.global internal constant
    @__const_guard_no_memory("no memory is left for the const guard\00")

func.func private @__const_guard_stop_if(%condition: i1, %message: !ptr) {
  scf.if %condition {
    %every_stream = llvm.mlir.zero : !ptr
    %stderr = arith.constant 2 : i32
    %format = llvm.mlir.addressof @__const_guard_format : !ptr
    %0 = llvm.call @fflush(%every_stream) : (!ptr) -> i32
    %1 = llvm.call @dprintf(%stderr, %format, %message)
        vararg(!llvm.func<i32 (i32, ptr, ...)>) : (i32, !ptr, !ptr) -> i32
    llvm.call @abort() : () -> ()
  }
  return
}

// A descriptor is: allocated, aligned, offset, sizes, strides. This returns the
// aligned address and that of the first element.
func.func private @__const_guard_base(%desc: !ptr, %width: i64) -> (i64, i64) {
  %aligned_at = llvm.getelementptr %desc[1] : (!ptr) -> !ptr, i64
  %offset_at = llvm.getelementptr %desc[2] : (!ptr) -> !ptr, i64
  %aligned = llvm.load volatile %aligned_at : !ptr -> i64
  %offset = llvm.load %offset_at : !ptr -> i64
  %skipped = arith.muli %offset, %width : i64
  %first = arith.addi %aligned, %skipped : i64
  return %aligned, %first : i64, i64
}

// Returns the size of a dimension, and its stride in bytes.
func.func private @__const_guard_dim(%rank: i64, %desc: !ptr, %width: i64,
                                     %dim: i64) -> (i64, i64) {
  %sizes = llvm.getelementptr %desc[3] : (!ptr) -> !ptr, i64
  %size_at = llvm.getelementptr %sizes[%dim] : (!ptr, i64) -> !ptr, i64
  %stride_at = llvm.getelementptr %size_at[%rank] : (!ptr, i64) -> !ptr, i64
  %size = llvm.load %size_at : !ptr -> i64
  %stride = llvm.load %stride_at : !ptr -> i64
  %step = arith.muli %stride, %width : i64
  return %size, %step : i64, i64
}

// Returns the lowest address of a view, the number of bytes from there to its
// end, and the number of its elements.
func.func private @__const_guard_span(%rank: i64, %desc: !ptr, %width: i64)
    -> (i64, i64, i64) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %aligned, %first = call @__const_guard_base(%desc, %width)
      : (!ptr, i64) -> (i64, i64)
  %span:3 = scf.for %dim = %c0 to %rank step %c1
      iter_args(%low = %first, %length = %width, %count = %c1)
      -> (i64, i64, i64) : i64 {
    %size, %step = func.call @__const_guard_dim(%rank, %desc, %width, %dim)
        : (i64, !ptr, i64, i64) -> (i64, i64)
    %last = arith.subi %size, %c1 : i64
    %reach = arith.muli %last, %step : i64
    %down = arith.minsi %reach, %c0 : i64
    %up = arith.maxsi %reach, %c0 : i64
    %distance = arith.subi %up, %down : i64
    %0 = arith.addi %low, %down : i64
    %1 = arith.addi %length, %distance : i64
    %2 = arith.muli %count, %size : i64
    scf.yield %0, %1, %2 : i64, i64, i64
  }
  %empty = arith.cmpi eq, %span#2, %c0 : i64
  %length = arith.select %empty, %c0, %span#1 : i64
  return %span#0, %length, %span#2 : i64, i64, i64
}

// Copies into the shadow each byte of a view that lies in the `length` bytes
// from `low` on, and returns whether that changed the shadow.
func.func private @__const_guard_copy(%shadow: !ptr, %low: i64, %length: i64,
                                      %rank: i64, %desc: !ptr, %width: i64)
    -> i1 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %false = arith.constant false
  %aligned, %first = call @__const_guard_base(%desc, %width)
      : (!ptr, i64) -> (i64, i64)
  %span:3 = call @__const_guard_span(%rank, %desc, %width)
      : (i64, !ptr, i64) -> (i64, i64, i64)
  %end = arith.addi %low, %length : i64
  %view_end = arith.addi %span#0, %span#1 : i64
  %from = arith.maxui %low, %span#0 : i64
  %to = arith.minui %end, %view_end : i64
  %overlaps = arith.cmpi ult, %from, %to : i64
  %count = arith.select %overlaps, %span#2, %c0 : i64
  %last = arith.subi %rank, %c1 : i64
  %changed = scf.for %element = %c0 to %count step %c1
      iter_args(%earlier = %false) -> i1 : i64 {
    %start:2 = scf.for %i = %c0 to %rank step %c1
        iter_args(%address = %first, %rest = %element) -> (i64, i64) : i64 {
      %dim = arith.subi %last, %i : i64
      %size, %step = func.call @__const_guard_dim(%rank, %desc, %width, %dim)
          : (i64, !ptr, i64, i64) -> (i64, i64)
      %index = arith.remui %rest, %size : i64
      %distance = arith.muli %index, %step : i64
      %0 = arith.addi %address, %distance : i64
      %1 = arith.divui %rest, %size : i64
      scf.yield %0, %1 : i64, i64
    }
    %stop = arith.addi %start#0, %width : i64
    %begin = arith.maxsi %start#0, %from : i64
    %finish = arith.minsi %stop, %to : i64
    %any = scf.for %address = %begin to %finish step %c1
        iter_args(%before = %earlier) -> i1 : i64 {
      %source = llvm.inttoptr %address : i64 to !ptr
      %at = arith.subi %address, %low : i64
      %target = llvm.getelementptr %shadow[%at] : (!ptr, i64) -> !ptr, i8
      %new = llvm.load volatile %source : !ptr -> i8
      %old = llvm.load %target : !ptr -> i8
      llvm.store %new, %target : i8, !ptr
      %differs = arith.cmpi ne, %new, %old : i8
      %0 = arith.ori %before, %differs : i1
      scf.yield %0 : i1
    }
    scf.yield %any : i1
  }
  return %changed : i1
}

func.func private @__const_guard_excuse_view(
    %shadow: !ptr, %rank: i64, %desc: !ptr, %width: i64,
    %other_rank: i64, %other_desc: !ptr, %other_width: i64) -> i1 {
  %low, %length, %count = call @__const_guard_span(%rank, %desc, %width)
      : (i64, !ptr, i64) -> (i64, i64, i64)
  %changed = call @__const_guard_copy(%shadow, %low, %length, %other_rank,
                                      %other_desc, %other_width)
      : (!ptr, i64, i64, i64, !ptr, i64) -> i1
  return %changed : i1
}

func.func private @__const_guard_refresh(%shadow: !ptr, %rank: i64, %desc: !ptr,
                                         %width: i64) -> i1 {
  %changed = call @__const_guard_excuse_view(%shadow, %rank, %desc, %width,
                                             %rank, %desc, %width)
      : (!ptr, i64, !ptr, i64, i64, !ptr, i64) -> i1
  return %changed : i1
}

func.func private @__const_guard_excuse_pointer(
    %shadow: !ptr, %rank: i64, %desc: !ptr, %width: i64, %pointer: !ptr) {
  %aligned, %first = call @__const_guard_base(%desc, %width)
      : (!ptr, i64) -> (i64, i64)
  %low, %length, %count = call @__const_guard_span(%rank, %desc, %width)
      : (i64, !ptr, i64) -> (i64, i64, i64)
  %begin = arith.minui %aligned, %low : i64
  %end = arith.addi %low, %length : i64
  %address = llvm.ptrtoint %pointer : !ptr to i64
  %above = arith.cmpi uge, %address, %begin : i64
  %below = arith.cmpi ult, %address, %end : i64
  %inside = arith.andi %above, %below : i1
  scf.if %inside {
    %0 = func.call @__const_guard_refresh(%shadow, %rank, %desc, %width)
        : (!ptr, i64, !ptr, i64) -> i1
  }
  return
}

func.func private @__const_guard_save(%rank: i64, %desc: !ptr, %width: i64)
    -> !ptr {
  %c1 = arith.constant 1 : i64
  %null = llvm.mlir.zero : !ptr
  %low, %length, %count = call @__const_guard_span(%rank, %desc, %width)
      : (i64, !ptr, i64) -> (i64, i64, i64)
  %bytes = arith.maxui %length, %c1 : i64
  %shadow = llvm.call @malloc(%bytes) : (i64) -> !ptr
  %failed = llvm.icmp "eq" %shadow, %null : !ptr
  %message = llvm.mlir.addressof @__const_guard_no_memory : !ptr
  call @__const_guard_stop_if(%failed, %message) : (i1, !ptr) -> ()
  %0 = call @__const_guard_refresh(%shadow, %rank, %desc, %width)
      : (!ptr, i64, !ptr, i64) -> i1
  return %shadow : !ptr
}

func.func private @__const_guard_check(%shadow: !ptr, %rank: i64, %desc: !ptr,
                                       %width: i64, %message: !ptr) {
  %changed = call @__const_guard_refresh(%shadow, %rank, %desc, %width)
      : (!ptr, i64, !ptr, i64) -> i1
  call @__const_guard_stop_if(%changed, %message) : (i1, !ptr) -> ()
  llvm.call @free(%shadow) : (!ptr) -> ()
  return
}
)mlir";

/// Makes the runtime use the program's own declaration of a C function.
static LogicalResult reuse(Operation *existing, LLVM::LLVMFuncOp wanted,
                           ModuleOp runtime) {
  auto lowered = dyn_cast<LLVM::LLVMFuncOp>(existing);
  if (lowered && lowered.getFunctionType() == wanted.getFunctionType())
    return success();
  auto function = dyn_cast<func::FuncOp>(existing);
  bool matches = function && !wanted.isVarArg() &&
                 function.getArgumentTypes() == wanted.getArgumentTypes() &&
                 function.getResultTypes() == wanted.getResultTypes();
  // The lowering defines an external function that has a C wrapper.
  bool isFromLibrary =
      lowered ? lowered.isExternal()
              : function && function.isExternal() &&
                    !function->hasAttr(
                        LLVM::LLVMDialect::getEmitCWrapperAttrName());
  if (!matches && !isFromLibrary)
    return failure();
  runtime.walk([&](LLVM::CallOp call) {
    if (call.getCallee() != wanted.getName())
      return;
    ImplicitLocOpBuilder builder(call.getLoc(), call);
    if (matches) {
      call->replaceAllUsesWith(
          func::CallOp::create(builder, function, call.getArgOperands()));
      call.erase();
      return;
    }
    // Called through its address, the function may be declared with any type.
    SmallVector<Value> operands;
    if (lowered) {
      operands.push_back(LLVM::AddressOfOp::create(builder, lowered));
    } else {
      Value address = func::ConstantOp::create(
          builder, function.getFunctionType(), function.getName());
      operands.push_back(
          UnrealizedConversionCastOp::create(
              builder, builder.getType<LLVM::LLVMPointerType>(), address)
              .getResult(0));
    }
    llvm::append_range(operands, call.getArgOperands());
    call.removeCalleeAttr();
    call.getCalleeOperandsMutable().assign(operands);
  });
  return success();
}

LogicalResult guard::addRuntime(SymbolTable &symbols) {
  if (symbols.lookup(kCheck))
    return success();
  MLIRContext *context = symbols.getOp()->getContext();
  OwningOpRef<ModuleOp> runtime =
      parseSourceString<ModuleOp>(kRuntime, context, "const-guard");
  if (!runtime)
    return failure();

  SmallVector<Operation *> missing;
  for (Operation &op : runtime->getOps()) {
    StringAttr name = SymbolTable::getSymbolName(&op);
    Operation *existing = symbols.lookup(name);
    auto wanted = dyn_cast<LLVM::LLVMFuncOp>(op);
    if (!existing)
      missing.push_back(&op);
    else if (!wanted || failed(reuse(existing, wanted, *runtime)))
      return emitError(existing->getLoc())
             << "'--const-guard' needs the name '" << name.getValue()
             << "' for itself; rename this symbol";
  }
  for (Operation *op : missing) {
    // Two guarded modules must be able to link.
    if (isa<func::FuncOp>(op))
      op->setAttr("llvm.linkage",
                  LLVM::LinkageAttr::get(context, LLVM::Linkage::Internal));
    op->remove();
    symbols.insert(op);
  }
  return success();
}
