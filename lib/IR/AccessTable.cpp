//===- AccessTable.cpp - Known effects of upstream ops --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The table is keyed by name, so that the project need not link the dialects
// that it describes.
//
//===----------------------------------------------------------------------===//

#include "IR/AccessTable.h"

#include "IR/References.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace mlir;
using namespace mlir::constmemref;
using namespace mlir::constmemref::effect;

namespace {
/// The place of an operand among its op's ODS operand groups.
struct SegmentPosition {
  ArrayRef<int32_t> sizes;
  unsigned segment = 0;
  unsigned offset = 0;
};
} // namespace

static SegmentPosition findSegment(OpOperand &operand) {
  SegmentPosition position;
  position.offset = operand.getOperandNumber();
  if (auto sizes = operand.getOwner()->getAttrOfType<DenseI32ArrayAttr>(
          "operandSegmentSizes"))
    position.sizes = sizes;
  for (unsigned size : position.sizes) {
    if (position.offset < size)
      break;
    position.offset -= size;
    ++position.segment;
  }
  return position;
}

Effects OpRule::lookup(OpOperand &operand) const {
  size_t index = 0, last = effects.size() - 1;
  if (bySegment)
    return effects[std::min<size_t>(findSegment(operand).segment, last)];
  for (OpOperand &other : operand.getOwner()->getOpOperands()) {
    if (index == last || &other == &operand)
      break;
    index += isBuffer(other.get().getType());
  }
  return effects[index];
}

//===----------------------------------------------------------------------===//
// Ops where positions or attributes decide
//===----------------------------------------------------------------------===//

static OperandAccess aliasOf(ValueRange values) {
  OperandAccess access;
  llvm::append_range(access.aliases, values);
  return access;
}

static OperandAccess storedIn(Value container) {
  OperandAccess access;
  access.storedIn = container;
  return access;
}

/// The operands are a value, a memref and indices.
static OperandAccess decideStore(OpOperand &operand) {
  unsigned index = operand.getOperandNumber();
  if (index == 0)
    return storedIn(operand.getOwner()->getOperand(1));
  return expandEffects(operand, index == 1 ? Write : None);
}

/// The operands are a value and the pointer that it is stored through.
static OperandAccess decidePointerStore(OpOperand &operand) {
  return expandEffects(operand, operand.getOperandNumber() ? Write : Escape);
}

/// The operands are a pointer and the values that update it.
static OperandAccess decideUpdate(OpOperand &operand) {
  return expandEffects(operand,
                       operand.getOperandNumber() ? Escape : Read | Write);
}

static OperandAccess decideNoAccess(OpOperand &) { return {}; }

static OperandAccess decideSameResult(OpOperand &operand) {
  return aliasOf(operand.getOwner()->getResult(operand.getOperandNumber()));
}

static OperandAccess decideAllResults(OpOperand &operand) {
  return aliasOf(operand.getOwner()->getResults());
}

/// A tensor that stands for a memref has no value semantics to rely on.
static OperandAccess decideUnrealizedCast(OpOperand &operand) {
  OperandAccess access = decideAllResults(operand);
  access.escapes = llvm::any_of(operand.getOwner()->getResultTypes(),
                                llvm::IsaPred<TensorType>);
  return access;
}

// The integers in a memref's LLVM descriptor are sizes and strides, and are not
// followed. In return, an address may not enter an aggregate as an integer.
static OperandAccess decideExtractValue(OpOperand &operand) {
  Value result = operand.getOwner()->getResult(0);
  return isData(result.getType()) ? OperandAccess() : aliasOf(result);
}

static OperandAccess decideInsertValue(OpOperand &operand) {
  return isData(operand.get().getType()) ? expandEffects(operand, Escape)
                                         : decideAllResults(operand);
}

static OperandAccess decideLinalgYield(OpOperand &operand) {
  auto parent =
      dyn_cast<DestinationStyleOpInterface>(operand.getOwner()->getParentOp());
  unsigned index = operand.getOperandNumber();
  if (!parent || index >= parent.getDpsInits().size())
    return expandEffects(operand, Unknown);
  return storedIn(parent.getDpsInits()[index]);
}

/// Returns what reduction `index` of the `scf.parallel` op `loop` may yield.
static OperandAccess reductionOf(Operation *loop, unsigned index) {
  OperandAccess access = aliasOf(loop->getResult(index));
  Operation &reduce = loop->getRegion(0).front().back();
  llvm::append_range(access.aliases, reduce.getRegion(index).getArguments());
  return access;
}

static OperandAccess decideParallel(OpOperand &operand) {
  constexpr unsigned kInitSegment = 3;
  SegmentPosition position = findSegment(operand);
  if (position.segment == kInitSegment)
    return reductionOf(operand.getOwner(), position.offset);
  return aliasOf(operand.getOwner()->getRegion(0).getArgument(position.offset));
}

static OperandAccess decideReduce(OpOperand &operand) {
  return reductionOf(operand.getOwner()->getParentOp(),
                     operand.getOperandNumber());
}

static OperandAccess decideReduceReturn(OpOperand &operand) {
  Region *region = operand.getOwner()->getParentRegion();
  return reductionOf(region->getParentOp()->getParentOp(),
                     region->getRegionNumber());
}

/// The operands are the lane id and the region's arguments.
static OperandAccess decideWarpExecute(OpOperand &operand) {
  unsigned index = operand.getOperandNumber();
  if (index == 0)
    return {};
  return aliasOf(operand.getOwner()->getRegion(0).getArgument(index - 1));
}

/// The operands are a value and the `!async.value` that is to hold it.
static OperandAccess decideAsyncStore(OpOperand &operand) {
  if (operand.getOperandNumber() == 1)
    return {};
  Value storage = operand.getOwner()->getOperand(1);
  Operation *creator = storage.getDefiningOp();
  if (creator && creator->getName().getStringRef() == "async.runtime.create")
    return aliasOf(storage);
  return expandEffects(operand, Escape);
}

/// The first operand is a vector of pointers.
static OperandAccess decideGather(OpOperand &operand) {
  return expandEffects(operand, operand.getOperandNumber() ? View : Read);
}

/// What is left of an address after division by a small constant only says how
/// it is aligned.
static OperandAccess decideRemainder(OpOperand &operand) {
  constexpr uint64_t kMaxAlignment = 4096;
  APInt divisor;
  if (matchPattern(operand.getOwner()->getOperand(1),
                   m_ConstantInt(&divisor)) &&
      divisor.ule(kMaxAlignment))
    return {};
  return decideAllResults(operand);
}

static OperandAccess decideClone(OpOperand &operand) {
  OperandAccess access = expandEffects(operand, Read | View);
  access.aliasesAreOwned = true;
  return access;
}

/// The tensor is an alias, because `to_buffer` folds back to the source.
static OperandAccess decideToTensor(OpOperand &operand) {
  bool writable = operand.getOwner()->hasAttr("writable");
  return expandEffects(operand, Read | (writable ? Write : View));
}

static OperandAccess decideMapInfo(OpOperand &operand) {
  std::string mapType;
  llvm::raw_string_ostream(mapType) << operand.getOwner()->getAttr("map_type");
  bool copiedBack =
      operand.getOperandNumber() == 0 && StringRef(mapType).contains("from");
  return expandEffects(operand, Read | View | (copiedBack ? Write : None));
}

/// Returns the region argument of an operand, given the operand groups that
/// have arguments, in order.
static OperandAccess bindSegments(OpOperand &operand,
                                  ArrayRef<unsigned> segments) {
  SegmentPosition position = findSegment(operand);
  Region &region = operand.getOwner()->getRegion(0);
  unsigned index = position.offset;
  for (unsigned segment : segments) {
    if (segment == position.segment && index < region.getNumArguments())
      return aliasOf(region.getArgument(index));
    index += position.sizes[segment];
  }
  return {};
}

static OperandAccess decideOmpTarget(OpOperand &operand) {
  enum {
    HasDeviceAddr = 4,
    HostEval,
    InReduction = 7,
    DevicePtr,
    Map,
    Private
  };
  unsigned segment = findSegment(operand).segment;
  if (segment == InReduction)
    return expandEffects(operand, Read | Write);
  if (segment == DevicePtr || segment == Private)
    return expandEffects(operand, Unknown);
  return bindSegments(operand, {HasDeviceAddr, HostEval, InReduction, Map});
}

static OperandAccess decideOmpTargetData(OpOperand &operand) {
  enum { UseDeviceAddr = 3, UseDevicePtr };
  return bindSegments(operand, {UseDeviceAddr, UseDevicePtr});
}

//===----------------------------------------------------------------------===//
// The table
//===----------------------------------------------------------------------===//

namespace {
class Table {
public:
  Table() {
    addCore();
    addPointers();
    addAccelerators();
    addOpenACC();
    addOpenMP();
  }

  llvm::StringMap<OpRule> rules;

private:
  /// Adds one rule for each of the space-separated op names in `ops`.
  void add(StringRef dialect, StringRef ops, const OpRule &rule) {
    for (StringRef op : llvm::split(ops, ' '))
      rules[(dialect + "." + op).str()] = rule;
  }
  void buffers(StringRef dialect, StringRef ops, ArrayRef<Effects> effects) {
    add(dialect, ops, {SmallVector<Effects, 4>(effects), false, nullptr});
  }
  void segments(StringRef dialect, StringRef ops, ArrayRef<Effects> effects) {
    add(dialect, ops, {SmallVector<Effects, 4>(effects), true, nullptr});
  }
  void custom(StringRef dialect, StringRef ops,
              OperandAccess (*decide)(OpOperand &)) {
    add(dialect, ops, {{}, false, decide});
  }

  void addCore();
  void addPointers();
  void addAccelerators();
  void addOpenACC();
  void addOpenMP();
};
} // namespace

constexpr Effects kUpdate = Read | Write;

void Table::addCore() {
  // A DMA tag records completion, so it counts as written.
  buffers("affine", "dma_start", {Read, Write, Write});
  buffers("affine", "dma_wait", {Write});
  buffers("affine", "load", {Read});
  buffers("affine", "prefetch", {None});
  custom("affine", "store", decideStore);
  buffers("affine", "yield", {Forward});
  buffers("arith", "bitcast index_cast index_castui", {View});
  buffers("async", "await runtime.load", {View});
  buffers("async",
          "add_to_group runtime.add_ref runtime.add_to_group runtime.await "
          "runtime.await_and_resume runtime.drop_ref runtime.is_error "
          "runtime.set_available runtime.set_error",
          {None});
  custom("async", "runtime.store", decideAsyncStore);
  custom("bufferization", "clone", decideClone);
  segments("bufferization", "dealloc", {Free, None});
  buffers("bufferization", "materialize_in_destination", {Write});
  custom("bufferization", "to_tensor", decideToTensor);
  custom("builtin", "unrealized_conversion_cast", decideUnrealizedCast);
  buffers("complex", "bitcast", {View});
  custom("linalg", "yield", decideLinalgYield);
  buffers("memref", "copy", {Read, Write});
  buffers("memref", "dealloc", {Free});
  buffers("memref", "dim prefetch rank", {None});
  custom("memref", "distinct_objects", decideSameResult);
  buffers("memref", "dma_start", {Read, Write, Write});
  buffers("memref", "dma_wait", {Write});
  buffers("memref", "load", {Read});
  buffers("memref", "realloc", {Read | Free});
  buffers("memref", "reshape", {View, Read});
  custom("memref", "store", decideStore);
  buffers("memref",
          "cast extract_aligned_pointer_as_index reinterpret_cast subview "
          "transpose",
          {View});
  buffers("ml_program", "global_store global_store_graph", {Escape});
  buffers("mpi", "allreduce", {Read, Write});
  buffers("mpi", "irecv recv", {Write});
  buffers("mpi", "isend send", {Read});
  custom("scf", "parallel", decideParallel);
  custom("scf", "reduce", decideReduce);
  custom("scf", "reduce.return", decideReduceReturn);
  buffers("scf", "yield", {Forward});
  buffers("shape", "dim shape_of", {None});
  buffers("shape", "reduce yield", {Forward});
  custom("shape", "value_of with_shape", decideAllResults);
  buffers("shard", "all_reduce", {Read});
  buffers("shard", "update_halo", {kUpdate | View});
  buffers("smt", "solver yield", {Forward});
  buffers("sparse_tensor", "coiterate foreach reduce yield", {Forward});
  buffers("sparse_tensor", "compress sort", {kUpdate});
  buffers("sparse_tensor", "new out", {Escape});
  buffers("sparse_tensor", "push_back", {kUpdate | Free | View, Escape});
  buffers("spirv", "mlir.merge mlir.yield", {Forward});
  custom("vector", "print", decideNoAccess);
  buffers("vector", "yield", {Forward});
}

void Table::addPointers() {
  custom("arith", "cmpi", decideNoAccess);
  custom("arith", "andi remsi remui", decideRemainder);
  custom("index", "cmp", decideNoAccess);
  custom("llvm", "atomicrmw cmpxchg", decideUpdate);
  custom("llvm", "extractvalue", decideExtractValue);
  custom("llvm",
         "icmp intr.assume intr.lifetime.end intr.lifetime.start intr.prefetch",
         decideNoAccess);
  custom("llvm", "insertvalue", decideInsertValue);
  buffers("llvm", "intr.masked.expandload intr.masked.load load", {Read});
  buffers("llvm", "intr.memcpy intr.memcpy.inline intr.memmove", {Write, Read});
  buffers("llvm", "intr.memset intr.memset.inline", {Write});
  custom("llvm", "intr.ssa.copy", decideAllResults);
  custom("llvm", "intr.masked.gather", decideGather);
  custom(
      "llvm",
      "intr.masked.compressstore intr.masked.scatter intr.masked.store store",
      decidePointerStore);
  // The metadata of a memref holds its allocated pointer.
  buffers("ptr", "get_metadata ptr_diff to_ptr", {View});
  buffers("ptr", "load masked_load", {Read});
  custom("ptr", "store", decidePointerStore);
}

void Table::addAccelerators() {
  // These make handles that later ops may write through.
  buffers("amdgpu",
          "make_dma_base make_dma_descriptor make_gather_dma_base "
          "make_gather_dma_descriptor",
          {Escape});
  buffers("gpu",
          "create_2to4_spmat create_bsr create_coo create_coo_aos create_csc "
          "create_csr create_dn_tensor set_csr_pointers",
          {Escape});
  buffers("nvgpu", "tma.create.descriptor", {Escape});
  buffers("xegpu", "create_mem_desc", {Escape});

  buffers("gpu", "host_register host_unregister", {None});
  buffers("gpu", "sddmm spgemm_work_estimation_or_compute spmm spmv", {Write});
  buffers("gpu", "subgroup_broadcast", {View});
  custom("gpu", "warp_execute_on_lane_0", decideWarpExecute);
  buffers("gpu", "yield", {Forward});
  buffers("nvgpu", "warpgroup.generate.descriptor", {Read});
  buffers("nvgpu", "tma.async.store", {Read, Write});
  buffers("nvvm", "inline_ptx", {Unknown});
  custom("xegpu", "prefetch prefetch_nd", decideNoAccess);
}

void Table::addOpenACC() {
  // Host and device may share memory, so an entry op's result is an alias. Its
  // second buffer is the address of an enclosing pointer.
  buffers("acc",
          "attach cache copyin create declare_device_resident declare_link "
          "deviceptr firstprivate_map getdeviceptr nocreate present "
          "update_device use_device",
          {Read | View, Escape});
  buffers("acc", "firstprivate", {Read, Escape});
  buffers("acc", "private", {None, Escape});
  buffers("acc", "reduction", {kUpdate | View, Escape});
  buffers("acc", "atomic.read copyout update_host", {Read, Write});
  custom("acc", "atomic.write", decideUpdate);
  // These take the results of entry ops, which have been judged.
  buffers("acc",
          "data declare declare_enter declare_exit delete detach enter_data "
          "exit_data host_data kernel_environment kernels loop parallel serial "
          "update",
          {None});
  buffers("acc", "yield", {Forward});
}

void Table::addOpenMP() {
  // A private variable goes to the regions of an `omp.private` symbol.
  constexpr Effects kPrivate = Unknown;
  buffers("omp",
          "allocate_dir declare_mapper.info flush target_enter_data "
          "target_exit_data target_update taskwait",
          {None});
  buffers("omp", "atomic.read", {Read, Write});
  custom("omp", "atomic.write", decideUpdate);
  segments("omp", "distribute", {None, None, None, kPrivate});
  segments("omp", "loop", {kPrivate, kUpdate});
  custom("omp", "map.info", decideMapInfo);
  segments("omp", "parallel", {None, None, None, None, kPrivate, kUpdate});
  buffers("omp", "scan", {kUpdate});
  segments("omp", "sections", {None, None, kPrivate, kUpdate});
  segments("omp", "simd", {None, None, kUpdate, None, None, kPrivate, kUpdate});
  segments("omp", "single", {None, None, kUpdate, kPrivate});
  custom("omp", "target", decideOmpTarget);
  custom("omp", "target_data", decideOmpTargetData);
  segments("omp", "task",
           {None, None, None, None, None, kUpdate, None, kPrivate, Write});
  segments("omp", "taskgroup", {None, None, kUpdate});
  segments(
      "omp", "taskloop",
      {None, None, None, None, None, kUpdate, None, None, kPrivate, kUpdate});
  segments("omp", "teams",
           {None, None, None, None, None, kPrivate, kUpdate, None});
  buffers("omp", "threadprivate", {View});
  segments("omp", "wsloop", {None, None, kUpdate, None, kPrivate, kUpdate});
  buffers("omp", "yield", {Forward});
}

const OpRule *constmemref::lookupOpRule(StringRef name) {
  static const Table table;
  auto it = table.rules.find(name);
  return it == table.rules.end() ? nullptr : &it->second;
}

bool constmemref::isRunnerUtilsReader(StringRef name) {
  static const llvm::Regex pattern(
      "^(printMemref(Shape|[0-4]d)?|verifyMemRef)"
      "(I8|I16|I32|I64|Ind|BF16|F16|F32|F64|C32|C64|Vector4x4xf32)$");
  name.consume_front("_mlir_ciface_");
  return pattern.match(name);
}
