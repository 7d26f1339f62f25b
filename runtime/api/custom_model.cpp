#include <algorithm>
#include <limits>

#include "runtime/api/errors.h"
#include "runtime/api/grammar_handle.h"

using namespace sg;
using namespace sg::abi;

namespace {

using Tables = std::vector<std::pair<std::string, std::vector<double>>>;

/// The host's side of a model, shared by all the planes and engines that use it.
struct Host {
  explicit Host(const sg_data_model& model) : score(model.score), user(model.user), release(model.release) {}
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    if (release != nullptr) release(user);
  }

  decltype(sg_data_model::score) score;
  void* user;
  void (*release)(void*);
  std::vector<std::string> parameters;
};

std::vector<sg_numbers> for_c(const Tables& tables) {
  std::vector<sg_numbers> list;
  list.reserve(tables.size());
  for (const auto& [name, values] : tables) list.push_back({name.c_str(), values.size(), values.data()});
  return list;
}

class HostModel final : public DataModel {
 public:
  HostModel(std::shared_ptr<const Host> host, Arguments& arguments)
      : host_(std::move(host)),
        symbol_(arguments.model().planes[arguments.plane()].symbol),
        pose_(arguments.model().planes[arguments.plane()].values) {
    for (const std::string& name : host_->parameters)
      arguments_.emplace_back(name, arguments.tuple(name, Arguments::Range::Finite));
    if (arguments.model().grammar->symbols[symbol_].observation->weights.empty()) return;
    if (const Weights* weights = arguments.weights()) tables_.assign(weights->tables.begin(), weights->tables.end());
  }

  void score(FeatureCache& features, const Grid& grid, std::span<float> log_ratios) const override {
    const auto& [layout, values] = features.image();
    const std::vector<sg_numbers> arguments = for_c(arguments_);
    const std::vector<sg_numbers> tables = for_c(tables_);
    const sg_scoring scoring{.image = values.data(),
                             .channels = layout.channels,
                             .size = {layout.size[0],
                                      layout.size[1],
                                      layout.size[2],
                                      {layout.spacing[0], layout.spacing[1], layout.spacing[2]}},
                             .symbol = symbol_,
                             .pose = pose_.data(),
                             .argument_count = static_cast<int>(arguments.size()),
                             .arguments = arguments.data(),
                             .table_count = static_cast<int>(tables.size()),
                             .tables = tables.data(),
                             .grid = {grid.size[0], grid.size[1], grid.size[2]},
                             .step = grid.step,
                             .log_ratios = log_ratios.data()};
    // What the host leaves unwritten is unobserved, and not the last image's.
    std::ranges::fill(log_ratios, std::numeric_limits<float>::quiet_NaN());
    if (const char* message = host_->score(host_->user, &scoring)) throw Error(message);
  }

 private:
  std::shared_ptr<const Host> host_;
  int symbol_;
  std::vector<int> pose_;
  Tables arguments_;
  Tables tables_;
};

}  // namespace

sg_error* sg_grammar_add_data_model(sg_grammar* grammar, const sg_data_model* model) {
  return guard([&] {
    const auto host = std::make_shared<Host>(*given(model, "model"));
    given(model->score, "the model's score");
    if (model->parameter_count < 0) throw Error("the model's parameter_count is negative");
    for (const char* name : given(model->parameters, model->parameter_count, "the model's parameters"))
      host->parameters.emplace_back(given(name, "a parameter's name"));
    DataModelRegistry models = given(grammar, "grammar")->data_models;
    models[given(model->name, "the model's name")] = {
        host->parameters, [host](Arguments& arguments) { return std::make_unique<HostModel>(host, arguments); }};
    *grammar = {grammar->model->grammar, grammar->settings, std::move(models), grammar->weights, grammar->kernels};
  });
}
