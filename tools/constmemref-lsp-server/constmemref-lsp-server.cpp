//===- constmemref-lsp-server.cpp - mlir-lsp-server with const ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// MLIR's server runs the IR verifier and has no hook for more. So it runs in a
// child process, and this one relays its messages: on the way in it holds back
// documents that pass the limits, and on the way out it adds the findings of
// the whole-program checker to the diagnostics.

#include "Common/ForeignIR.h"
#include "Common/Limits.h"
#include "ConstMemRef/Registration.h"
#include "Findings.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Support/ToolUtilities.h"
#include "mlir/Tools/mlir-lsp-server/MlirLspServerMain.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/LSP/Transport.h"

#include <csignal>
#include <map>
#include <mutex>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace mlir;
using namespace mlir::constmemref;
namespace json = llvm::json;
using llvm::lsp::JSONStreamStyle;

namespace {
/// Edits the messages between the editor and MLIR's server.
class Relay {
public:
  explicit Relay(const DialectRegistry &registry) : registry(registry) {}

  /// Keeps the text of an opened or changed document for `toEditor`.
  void toServer(StringRef method, json::Object &params) {
    json::Object *identifier = params.getObject("textDocument");
    json::Object *holder = nullptr;
    if (method == "textDocument/didOpen")
      holder = identifier;
    // The server asks for the whole text in each change.
    if (json::Array *changes = params.getArray("contentChanges");
        method == "textDocument/didChange" && changes && changes->size() == 1)
      holder = changes->front().getAsObject();
    if (!identifier || !holder)
      return;
    std::optional<Version> version = getVersion(*identifier);
    std::optional<StringRef> text = holder->getString("text");
    if (!version || !text)
      return;

    Document document{text->str(), checkTextNesting(*text)};
    if (document.exceeded)
      (*holder)["text"] = "";
    std::lock_guard lock(mutex);
    pending[*version] = std::move(document);
  }

  /// Adds our diagnostics to those that the server publishes.
  void toEditor(StringRef method, json::Object &params) {
    json::Array *diagnostics = params.getArray("diagnostics");
    std::optional<Version> version = getVersion(params);
    if (method != "textDocument/publishDiagnostics" || !diagnostics || !version)
      return;
    std::unique_lock lock(mutex);
    auto entry = pending.extract(*version);
    lock.unlock();
    if (!entry)
      return;

    const Document &document = entry.mapped();
    if (document.exceeded) {
      llvm::lsp::Diagnostic refusal;
      refusal.range = llvm::lsp::Position(document.exceeded->line - 1,
                                          document.exceeded->column - 1);
      refusal.severity = llvm::lsp::DiagnosticSeverity::Error;
      refusal.message = document.exceeded->message;
      diagnostics->push_back(refusal);
      return;
    }
    // The JSON of a diagnostic points into it. What is parsed owns its strings.
    for (const llvm::lsp::Diagnostic &finding :
         collectFindings(version->first, document.text, registry))
      diagnostics->push_back(llvm::cantFail(
          json::parse(llvm::formatv("{0}", toJSON(finding)).str())));
  }

private:
  using Version = std::pair<llvm::lsp::URIForFile, int64_t>;
  struct Document {
    std::string text;
    std::optional<ExceededLimit> exceeded;
  };

  static std::optional<Version> getVersion(const json::Object &object) {
    Version version;
    json::Path::Root root;
    const json::Value *uri = object.get("uri");
    if (!uri || !fromJSON(*uri, version.first, root))
      return std::nullopt;
    version.second = object.getInteger("version").value_or(0);
    return version;
  }

  const DialectRegistry &registry;
  std::mutex mutex;
  /// The documents whose diagnostics the server has yet to publish.
  std::map<Version, Document> pending;
};
} // namespace

/// Copies messages until either side closes. What is not a well-formed
/// notification goes on as it is, for the receiver to judge.
static void pump(FILE *from, FILE *to, JSONStreamStyle style,
                 function_ref<void(StringRef, json::Object &)> edit) {
  llvm::lsp::JSONTransportInputOverFile input(from, style);
  std::string text;
  while (!input.isEndOfInput() && !input.hasError() && !std::ferror(to)) {
    if (failed(input.readMessage(text)))
      continue;
    std::optional<json::Value> message = expectedToOptional(json::parse(text));
    json::Object *object = message ? message->getAsObject() : nullptr;
    if (json::Object *params = object ? object->getObject("params") : nullptr) {
      edit(object->getString("method").value_or(""), *params);
      text = llvm::formatv("{0}", *message);
    }
    if (style == JSONStreamStyle::Delimited)
      text += (Twine("\n") + kDefaultSplitMarker + "\n").str();
    else
      text.insert(0, llvm::formatv("Content-Length: {0}\r\n\r\n", text.size()));
    std::fwrite(text.data(), 1, text.size(), to);
    std::fflush(to);
  }
}

static int runServer(int argc, char **argv, DialectRegistry &registry) {
  return runOnLargeStack([&] {
    return failed(MlirLspServerMain(argc, argv, registry)) ? EXIT_FAILURE
                                                           : EXIT_SUCCESS;
  });
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerConstDialect(registry);
  allowOpaqueElements(registry);

  // The options belong to the server, but some matter to the relay too.
  auto style = JSONStreamStyle::Standard;
  for (StringRef argument : ArrayRef(argv + 1, argv + argc)) {
    argument = argument.ltrim('-');
    if (argument.starts_with("h") || argument == "version")
      return runServer(argc, argv, registry);
    if (argument == "lit-test" || argument.ends_with("delimited"))
      style = JSONStreamStyle::Delimited;
  }

  int requests[2], replies[2];
  pid_t server = pipe(requests) || pipe(replies) ? -1 : fork();
  if (server < 0) {
    llvm::errs() << "error: cannot start the server: " << llvm::sys::StrError()
                 << "\n";
    return EXIT_FAILURE;
  }
  if (server == 0) {
    dup2(requests[0], STDIN_FILENO);
    dup2(replies[1], STDOUT_FILENO);
    for (int end : {requests[0], requests[1], replies[0], replies[1]})
      close(end);
    return runServer(argc, argv, registry);
  }
  close(requests[0]);
  close(replies[1]);
  std::signal(SIGPIPE, SIG_IGN);

  Relay relay(registry);
  std::thread([&] {
    FILE *toServer = fdopen(requests[1], "w");
    pump(stdin, toServer, style, [&](StringRef method, json::Object &params) {
      relay.toServer(method, params);
    });
    std::fclose(toServer);
  }).detach();
  // That thread may be blocked on the editor for good, and hold stdin's lock.
  std::_Exit(runOnLargeStack([&] {
    FILE *fromServer = fdopen(replies[0], "r");
    pump(fromServer, stdout, JSONStreamStyle::Standard,
         [&](StringRef method, json::Object &params) {
           relay.toEditor(method, params);
         });
    int status = 0;
    if (std::ferror(stdout) || waitpid(server, &status, 0) < 0)
      return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
  }));
}
