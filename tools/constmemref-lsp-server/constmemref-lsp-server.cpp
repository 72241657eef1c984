//===- constmemref-lsp-server.cpp - mlir-lsp-server with const ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
// MLIR's server runs the IR verifier and has no hook for more. So it runs in a
// child process, and this one relays its messages: on the way in it holds back
// documents that pass the limits, and on the way out it adds the findings of
// the whole-program checker to the diagnostics, and their remedies to the code
// actions.

#include "CodeActions.h"
#include "ConstMemRef/Registration.h"
#include "Findings.h"
#include "Support/ForeignIR.h"
#include "Support/Limits.h"
#include "Support/Version.h"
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

/// The JSON of a protocol object points into it. What is parsed owns its
/// strings.
static json::Value copyStrings(const json::Value &value) {
  return llvm::cantFail(json::parse(llvm::formatv("{0}", value).str()));
}

namespace {
/// Edits the messages between the editor and MLIR's server.
class Relay {
public:
  explicit Relay(const DialectRegistry &registry) : registry(registry) {}

  void toServer(json::Object &message) {
    StringRef method = message.getString("method").value_or("");
    json::Object *params = message.getObject("params");
    if (!params)
      return;
    if (method == "textDocument/codeAction")
      keepActionRequest(message);
    else if (method == "textDocument/didClose")
      forgetDocument(*params);
    else
      keepDocument(method, *params);
  }

  void toEditor(json::Object &message) {
    std::optional<StringRef> method = message.getString("method");
    if (!method)
      addActions(message);
    else if (json::Object *params = message.getObject("params"))
      addDiagnostics(*method, *params);
  }

private:
  /// Keeps the text of an opened or changed document.
  void keepDocument(StringRef method, json::Object &params) {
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
    texts[version->first] =
        std::make_shared<std::string>(document.exceeded ? "" : document.text);
    pending[*version] = std::move(document);
  }

  void forgetDocument(const json::Object &params) {
    const json::Object *identifier = params.getObject("textDocument");
    if (auto version = identifier ? getVersion(*identifier) : std::nullopt) {
      std::lock_guard lock(mutex);
      texts.erase(version->first);
    }
  }

  /// Keeps a request for code actions, with the text that it is about.
  void keepActionRequest(const json::Object &message) {
    const json::Value *id = message.get("id");
    llvm::lsp::CodeActionParams params;
    json::Path::Root root;
    if (!id || !fromJSON(*message.get("params"), params, root))
      return;
    std::lock_guard lock(mutex);
    if (auto text = texts.find(params.textDocument.uri); text != texts.end())
      requests[llvm::formatv("{0}", *id)] = {std::move(params), text->second};
  }

  /// Adds our code actions to the server's, if `reply` holds those.
  void addActions(json::Object &reply) {
    const json::Value *id = reply.get("id");
    if (!id)
      return;
    std::unique_lock lock(mutex);
    auto entry = requests.extract(llvm::formatv("{0}", *id));
    lock.unlock();
    json::Array *actions = reply.getArray("result");
    if (!entry || !actions)
      return;
    const ActionRequest &request = entry.mapped();
    for (const llvm::lsp::CodeAction &action :
         collectCodeActions(request.params, *request.text, registry))
      actions->push_back(copyStrings(toJSON(action)));
  }

  /// Adds our diagnostics to those that the server publishes.
  void addDiagnostics(StringRef method, json::Object &params) {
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
    for (const llvm::lsp::Diagnostic &finding :
         collectFindings(version->first, document.text, registry))
      diagnostics->push_back(copyStrings(toJSON(finding)));
  }

  using Version = std::pair<llvm::lsp::URIForFile, int64_t>;
  struct Document {
    std::string text;
    std::optional<ExceededLimit> exceeded;
  };
  struct ActionRequest {
    llvm::lsp::CodeActionParams params;
    std::shared_ptr<const std::string> text;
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
  /// The latest text of each open document, as the server has it.
  std::map<llvm::lsp::URIForFile, std::shared_ptr<const std::string>> texts;
  /// The requests for code actions that the server has yet to answer, by id.
  std::map<std::string, ActionRequest> requests;
};
} // namespace

/// Copies messages until either side closes. What is not a JSON object goes
/// on as it is, for the receiver to judge.
static void pump(FILE *from, FILE *to, JSONStreamStyle style,
                 function_ref<void(json::Object &)> edit) {
  llvm::lsp::JSONTransportInputOverFile input(from, style);
  std::string text;
  while (!input.isEndOfInput() && !input.hasError() && !std::ferror(to)) {
    if (failed(input.readMessage(text)))
      continue;
    std::optional<json::Value> message = expectedToOptional(json::parse(text));
    if (json::Object *object = message ? message->getAsObject() : nullptr) {
      edit(*object);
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
  setVersionPrinter();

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
    pump(stdin, toServer, style,
         [&](json::Object &message) { relay.toServer(message); });
    std::fclose(toServer);
  }).detach();
  // That thread may be blocked on the editor for good, and hold stdin's lock.
  std::_Exit(runOnLargeStack([&] {
    FILE *fromServer = fdopen(replies[0], "r");
    pump(fromServer, stdout, JSONStreamStyle::Standard,
         [&](json::Object &message) { relay.toEditor(message); });
    int status = 0;
    if (std::ferror(stdout) || waitpid(server, &status, 0) < 0)
      return EXIT_FAILURE;
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
  }));
}
