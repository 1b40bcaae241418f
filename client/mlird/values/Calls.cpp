//===- Calls.cpp - A sequence of calls, and its files ---------------------===//

#include "client/mlird/values/Calls.h"

#include "client/common/OutputFile.h"
#include "client/mlird/model/ResultFiles.h"

#include <filesystem>
#include <nlohmann/json.hpp>

using namespace mlird;
using namespace mlird::client;

using absl::InvalidArgumentError;
using Json = nlohmann::ordered_json;
namespace fs = std::filesystem;

static absl::StatusOr<PortValues> readList(const Json &names,
                                           const std::vector<Port> &ports,
                                           const fs::path &folder,
                                           const std::string &noun) {
  if (!names.is_array() || names.size() != ports.size())
    return InvalidArgumentError(
        absl::StrCat("it needs a list with a file for each ", noun,
                     ", and there are ", ports.size()));
  std::vector<std::string> files;
  for (const Json &name : names) {
    if (!name.is_string() && !name.is_null())
      return InvalidArgumentError(name.dump() + " is not the name of a file");
    files.push_back(name.is_null() ? "" : folder / name.get<std::string>());
  }
  return readPortFiles(ports, files, noun);
}

static absl::StatusOr<Call> readCall(const Json &fields,
                                     const Description &description,
                                     const fs::path &folder) {
  if (!fields.is_object() || !fields.value("entry", Json("")).is_string())
    return InvalidArgumentError(
        R"(write it as {"entry": "NAME", "inputs": ["FILE.npy"]})");
  Call call;
  MLIRD_ASSIGN_OR_RETURN(call.entry,
                         description.findEntry(fields.value("entry", "")));
  MLIRD_ASSIGN_OR_RETURN(PortValues inputs,
                         readList(fields.value("inputs", Json::array()),
                                  call.entry->inputs, folder, "input"));
  for (std::optional<Tensor> &input : inputs) {
    if (!input)
      return InvalidArgumentError("it needs a file for every input");
    call.inputs.push_back(*std::move(input));
  }
  if (Json outputs = fields.value("outputs", Json()); !outputs.is_null()) {
    MLIRD_ASSIGN_OR_RETURN(call.expected, readList(outputs, call.entry->results,
                                                   folder, "result"));
  }
  return call;
}

absl::StatusOr<Calls> client::readCalls(const std::string &path,
                                        const Description &description) {
  absl::StatusOr<std::string> text = readFile(path);
  if (!text.ok())
    return InvalidArgumentError(text.status().message());
  // Copying a value recurses, so what lies deeper than a file's name is
  // dropped.
  auto isShallow = [](int depth, Json::parse_event_t, Json &) {
    return depth <= 4;
  };
  Json root = Json::parse(*text, isShallow, /*allow_exceptions=*/false);
  if (!root.contains("calls") || !root["calls"].is_array() ||
      root["calls"].empty())
    return InvalidArgumentError(
        "'" + path + "' has no calls; write it in JSON, as " +
        R"({"calls": [{"entry": "NAME", "inputs": ["FILE.npy"]}]})");
  Calls calls;
  for (const Json &fields : root["calls"]) {
    absl::StatusOr<Call> call =
        readCall(fields, description, (fs::path(".") / path).parent_path());
    if (!call.ok())
      return InvalidArgumentError(
          absl::StrCat("cannot use call ", calls.size() + 1, " of '", path,
                       "': ", messageOf(call.status())));
    calls.push_back(*std::move(call));
  }
  return calls;
}

/// `get` gives a port's tensor, or null.
template <typename Get>
static absl::StatusOr<Json> writeList(const std::vector<Port> &ports,
                                      const fs::path &folder,
                                      const std::string &subfolder, Get get) {
  Json names = Json::array();
  for (size_t i = 0;
       const std::string &name : nameResultFiles(ports, subfolder)) {
    const Tensor *tensor = get(i++);
    if (tensor)
      MLIRD_RETURN_IF_ERROR(writeResultFile(folder / name, *tensor));
    names.push_back(tensor ? Json(name) : Json());
  }
  return names;
}

absl::Status client::writeCalls(const std::string &path, const Calls &calls) {
  fs::path folder = fs::path(path).parent_path();
  Json list = Json::array();
  for (const Call &call : calls) {
    std::string number =
        calls.size() > 1 ? absl::StrCat("-", list.size() + 1) : "";
    Json fields = {{"entry", call.entry->name}};
    auto getInput = [&](size_t i) { return &call.inputs[i]; };
    MLIRD_ASSIGN_OR_RETURN(
        fields["inputs"],
        writeList(call.entry->inputs, folder, "inputs" + number, getInput));
    auto getExpected = [&](size_t i) {
      return call.expected[i] ? &*call.expected[i] : nullptr;
    };
    if (!call.expected.empty()) {
      MLIRD_ASSIGN_OR_RETURN(fields["outputs"],
                             writeList(call.entry->results, folder,
                                       "expected" + number, getExpected));
    }
    list.push_back(std::move(fields));
  }
  return writeOutput(path, Json({{"calls", list}})
                                   .dump(2, ' ', /*ensure_ascii=*/false,
                                         Json::error_handler_t::replace) +
                               "\n");
}
