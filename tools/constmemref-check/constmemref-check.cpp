//===- constmemref-check.cpp - The checker as a gate ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "ConstMemRef/Registration.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "Support/Version.h"
#include "constmemref-check/Baseline.h"
#include "constmemref-check/CheckFile.h"
#include "constmemref-check/Sarif.h"
#include "constmemref-check/Text.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/ThreadPool.h"

#include <deque>

using namespace mlir;
using namespace mlir::constmemref;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;

namespace {
enum ExitStatus : uint8_t { Clean = 0, HasErrors = 1, CouldNotCheck = 2 };
enum class Format : uint8_t { Text, Sarif };

struct CommandLine {
  cl::OptionCategory category{"Checker options"};
  cl::list<std::string> paths{cl::Positional, cl::OneOrMore,
                              cl::desc("<file or folder>..."),
                              cl::cat(category)};
  cl::opt<bool> strict{"strict", cl::desc("Make every finding an error"),
                       cl::cat(category)};
  cl::opt<bool> link{"link", cl::desc("Check all the files as one program"),
                     cl::cat(category)};
  cl::list<std::string> effects{"effects", cl::value_desc("file"),
                                cl::desc("A table that describes ops"),
                                cl::cat(category)};
  cl::opt<Format> format{
      "format", cl::desc("How to write the findings"), cl::init(Format::Text),
      cl::values(clEnumValN(Format::Text, "text", "As a compiler does"),
                 clEnumValN(Format::Sarif, "sarif", "As SARIF 2.1.0")),
      cl::cat(category)};
  cl::opt<std::string> baseline{
      "baseline", cl::value_desc("file"),
      cl::desc("Fail only on findings that are not in this SARIF file"),
      cl::cat(category)};
  cl::opt<bool> suggestEffects{
      "suggest-effects",
      cl::desc("Write a skeleton table of the ops whose effects are unknown"),
      cl::cat(category)};
  cl::list<std::string> plugins{"load-dialect-plugin", cl::value_desc("file"),
                                cl::desc("Load dialects from a plugin"),
                                cl::cat(category)};
  cl::opt<unsigned> jobs{
      "j", cl::Prefix, cl::value_desc("n"),
      cl::desc("Check n files at once; by default, one for each core"),
      cl::cat(category)};
};

/// Takes the reports in order, and writes each at once.
class Output {
public:
  Output(const CommandLine &flags, std::optional<Baseline> baseline,
         size_t total)
      : flags(flags), baseline(std::move(baseline)), total(total) {
    if (flags.format == Format::Sarif)
      sarif.emplace(llvm::outs(), this->baseline.has_value());
  }

  void add(Report report);
  /// Takes the problems that belong to no one file.
  void addProblemsOfRun(const Report &run);
  ExitStatus finish();

private:
  void showProgress(bool isVisible);

  const CommandLine &flags;
  std::optional<Baseline> baseline;
  std::optional<SarifWriter> sarif;
  std::map<std::string, UndescribedOp> undescribed;
  llvm::StringSet<> saidWarnings;
  size_t total, done = 0, errors = 0, warnings = 0, known = 0, unchecked = 0,
                followed = 0;
  bool hasAllFiles = true;
};
} // namespace

//===----------------------------------------------------------------------===//
// Output
//===----------------------------------------------------------------------===//

void Output::showProgress(bool isVisible) {
  if (!llvm::errs().is_displayed())
    return;
  llvm::outs().flush();
  llvm::errs() << "\r\x1b[K";
  if (isVisible)
    llvm::errs() << "[" << done << "/" << total << "]";
}

void Output::add(Report report) {
  showProgress(false);
  // A warning about a table would come again for each file.
  llvm::erase_if(report.problems, [&](const Entry &problem) {
    return !problem.isError && problem.message.place.file != report.file &&
           !saidWarnings.insert(problem.message.text).second;
  });
  if (baseline)
    baseline->mark(report.findings);
  if (sarif)
    sarif->add(report);

  raw_ostream &os = flags.suggestEffects ? llvm::errs() : llvm::outs();
  for (const Entry &finding : report.findings) {
    ++(finding.isInBaseline ? known : finding.isError ? errors : warnings);
    if (!sarif && !finding.isInBaseline)
      printEntry(os, finding, report.file);
  }
  if (!report.problems.empty())
    os.flush();
  for (const Entry &problem : report.problems)
    printEntry(llvm::errs(), problem, problem.isError ? report.file : "");
  unchecked += llvm::any_of(report.problems, std::mem_fn(&Entry::isError));
  for (const auto &[key, op] : report.undescribed)
    undescribed[key].merge(op);
  followed += report.followed;
  ++done;
  showProgress(true);
}

void Output::addProblemsOfRun(const Report &run) {
  if (sarif)
    sarif->add(run);
  for (const Entry &problem : run.problems) {
    printEntry(llvm::errs(), problem, "");
    hasAllFiles &= !problem.isError;
  }
}

static std::string countOf(size_t count, StringRef noun) {
  return (Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

ExitStatus Output::finish() {
  showProgress(false);
  if (!followed && !errors && !warnings && !known && !unchecked &&
      hasAllFiles) {
    Report run;
    run.addWarning({},
                   "nothing in the input is read-only, so nothing was "
                   "checked; only memrefs are covered, if they are const, "
                   "'const.readonly', constant globals or buffers of tensors");
    addProblemsOfRun(run);
  }
  if (sarif) {
    sarif->finish(followed);
    llvm::outs() << "\n";
  }
  if (flags.suggestEffects)
    printSkeleton(llvm::outs(), undescribed);
  llvm::outs().flush();

  llvm::errs() << "followed " << countOf(followed, "read-only value") << "\n";
  llvm::errs() << countOf(total, "file") << ": " << countOf(errors, "error")
               << ", " << countOf(warnings, "warning");
  if (baseline)
    llvm::errs() << ", " << known << " in the baseline";
  if (unchecked)
    llvm::errs() << "; " << countOf(unchecked, "file")
                 << " could not be checked";
  llvm::errs() << "\n";
  if (std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    llvm::errs() << "error: cannot write the output: " << error.message()
                 << "\n";
    return CouldNotCheck;
  }
  if (unchecked || !hasAllFiles)
    return CouldNotCheck;
  return errors ? HasErrors : Clean;
}

//===----------------------------------------------------------------------===//
// Input
//===----------------------------------------------------------------------===//

static LogicalResult fail(StringRef file, std::string message) {
  Entry problem;
  problem.message = {{file.str(), 0, 0, ""}, std::move(message)};
  printEntry(llvm::errs(), problem, file);
  return failure();
}

/// Adds `path`, or the files of IR below it in the order of their names. What
/// is hidden, such as an editor's lock, is left out.
static void addFiles(StringRef path, std::vector<std::string> &files,
                     Report &run) {
  if (!fs::is_directory(path))
    return files.push_back(path.str());
  size_t first = files.size();
  bool isComplete = true;
  // LLVM's recursive iterator skips a folder that it cannot open in silence.
  for (SmallVector<std::string> folders = {path.str()}; !folders.empty();) {
    std::string folder = folders.pop_back_val();
    std::error_code error;
    for (fs::directory_iterator it(folder, error, /*follow_symlinks=*/false),
         end;
         it != end && !error; it.increment(error)) {
      StringRef file = it->path();
      if (llvm::sys::path::filename(file).starts_with("."))
        continue;
      if (it->type() == fs::file_type::directory_file)
        folders.push_back(file.str());
      else if (fs::is_directory(file))
        run.addWarning({file.str(), 0, 0, ""},
                       "a link to a folder is checked only if you name it");
      else if (file.ends_with_insensitive(".mlir") ||
               file.ends_with_insensitive(".mlirbc"))
        files.push_back(file.str());
    }
    if (error)
      run.addError({folder, 0, 0, ""},
                   "cannot list the folder: " + error.message());
    isComplete &= !error;
  }
  std::sort(std::next(files.begin(), ptrdiff_t(first)), files.end());
  // A gate that has looked at nothing must not pass.
  if (isComplete && files.size() == first)
    run.addError({path.str(), 0, 0, ""},
                 "the folder has no .mlir or .mlirbc file");
}

/// A file that is linked twice would define everything twice.
static void dropRepeatedFiles(std::vector<std::string> &files) {
  DenseSet<fs::UniqueID> seen;
  llvm::erase_if(files, [&](const std::string &file) {
    fs::UniqueID id;
    return !fs::getUniqueID(file, id) && !seen.insert(id).second;
  });
}

static LogicalResult loadOptions(const CommandLine &flags,
                                 CheckOptions &options) {
  options.strict = flags.strict;
  options.links = flags.link;
  options.listsUndescribed = flags.suggestEffects;
  registerAllDialects(options.registry);
  registerAllExtensions(options.registry);
  registerConstCore(options.registry);
  allowOpaqueElements(options.registry);
  for (const std::string &path : flags.plugins) {
    llvm::Expected<DialectPlugin> plugin = DialectPlugin::load(path);
    if (!plugin)
      return fail(path, toString(plugin.takeError()));
    plugin->registerDialectRegistryCallbacks(options.registry);
  }

  for (const std::string &path : flags.effects) {
    auto table = readInput(path);
    if (!table)
      return fail(path, toString(table.takeError()));
    options.effectTables.push_back(std::move(*table));
  }
  bool isValid = true;
  for (const Entry &problem : checkEffectTables(options).problems) {
    if (problem.isError)
      printEntry(llvm::errs(), problem, "");
    isValid &= !problem.isError;
  }
  return success(isValid);
}

static LogicalResult loadBaseline(StringRef path,
                                  std::optional<Baseline> &baseline) {
  auto file = readInput(path);
  if (!file)
    return fail(path, toString(file.takeError()));
  if (std::optional<ExceededLimit> limit =
          checkTextNesting((*file)->getBuffer()))
    return fail(path, limit->message);
  llvm::Expected<Baseline> parsed = Baseline::parse((*file)->getBuffer());
  if (!parsed)
    return fail(path, toString(parsed.takeError()));
  baseline = std::move(*parsed);
  return success();
}

//===----------------------------------------------------------------------===//
// The run
//===----------------------------------------------------------------------===//

/// Checks files in parallel, and reports them in order. Only a few for each
/// thread are pending, so memory does not grow with their number.
static void checkEach(ArrayRef<std::string> files, const CheckOptions &options,
                      unsigned jobs, Output &output) {
  llvm::DefaultThreadPool pool(llvm::hardware_concurrency(jobs));
  size_t window = 16 * size_t(pool.getMaxConcurrency());
  std::deque<std::shared_future<Report>> pending;
  for (size_t next = 0; next < files.size() || !pending.empty();) {
    if (next < files.size() && pending.size() < window) {
      pending.push_back(pool.async([&, file = files.slice(next++, 1)] {
        return std::move(checkFiles(file, options).front());
      }));
      continue;
    }
    output.add(pending.front().get());
    pending.pop_front();
  }
}

static int run(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  CommandLine flags;
  setVersionPrinter();
  cl::HideUnrelatedOptions(flags.category);
  if (!cl::ParseCommandLineOptions(
          argc, argv,
          "Checks the const rules in files of MLIR.\n\n"
          "Exits with 0 if they are clean, 1 on errors, and 2 if it could not "
          "check.\n",
          &llvm::errs()))
    return CouldNotCheck;
  if (flags.suggestEffects && flags.format == Format::Sarif) {
    llvm::errs() << "error: --suggest-effects and --format=sarif both write to "
                    "standard output; give one\n";
    return CouldNotCheck;
  }

  CheckOptions options;
  std::optional<Baseline> baseline;
  if (failed(loadOptions(flags, options)) ||
      (flags.baseline.getNumOccurrences() &&
       failed(loadBaseline(flags.baseline, baseline))))
    return CouldNotCheck;
  std::vector<std::string> files;
  Report folders;
  for (const std::string &path : flags.paths)
    addFiles(path, files, folders);
  if (flags.link)
    dropRepeatedFiles(files);

  llvm::CrashRecoveryContext::Enable();
  Output output(flags, std::move(baseline), files.size());
  output.addProblemsOfRun(folders);
  if (flags.link && !files.empty())
    for (Report &report : checkFiles(files, options))
      output.add(std::move(report));
  else
    checkEach(files, options, flags.jobs, output);
  return output.finish();
}

int main(int argc, char **argv) {
  return runOnLargeStack([&] { return run(argc, argv); });
}
