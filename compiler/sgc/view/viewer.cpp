#include "compiler/sgc/view/viewer.h"

#include <algorithm>

#include "compiler/sgc/view/packet.h"
#include "compiler/sgc/view/pages.h"
#include "compiler/sgc/view/source_watch.h"
#include "compiler/sgc/workbench/flat_map.h"
#include "compiler/sgc/workbench/statements.h"
#include "grammar-dsl/diagnostics.h"
#include "runtime/io/pictures/views.h"

namespace sgc {
namespace {

/// Seven floats each: symbol, x, y, probability, parent or -1, and the box's width and height or 0.
std::vector<float> rows_of(std::span<const sg::Object> objects) {
  std::vector<float> rows;
  rows.reserve(7 * objects.size());
  for (const sg::Object& object : objects) {
    const auto [width, height] = object.box.value_or(std::array<double, 2>{});
    for (const double value : {1.0 * object.symbol, object.position[0], object.position[1], object.probability,
                               1.0 * object.parent.value_or(-1), width, height})
      rows.push_back(static_cast<float>(value));
  }
  return rows;
}

class Viewer {
 public:
  Viewer(Workbench& bench, const Console& console)
      : bench_(bench), console_(console), first_image_(bench.setup().image), first_name_(bench.setup().image_name) {
    note_grammar();
  }

  /// All that the page shows, but for the image and the parse.
  Json frame(const Json& /*request*/, Packet& packet) {
    const Setup& setup = bench_.setup();
    const sg::Summary& summary = bench_.summary();
    Json head{{"revision", revision_}, {"loads", loads_}, {"images", images_}};
    head["name"] = setup.source.name;
    head["imageName"] = setup.image ? setup.image_name : "";
    head["size"] = bench_.loaded().size_text(bench_.image().layout);
    head["axes"] = bench_.loaded().axes;
    head["extent"] = bench_.image().layout.extent();
    head["spacing"] = bench_.image().layout.spacing;
    head["sweeps"] = summary.sweeps;
    head["ms"] = summary.inference_ms;
    head["converged"] = summary.converged;
    head["errors"] = errors_;
    head["advice"] = advice_;
    head["symbols"] = symbols(packet);
    head["numbers"] = numbers();
    head["givens"] = givens();
    if (scene_) head["scene"] = packet.attach(rows_of(*scene_));
    return head;
  }

  Json image(const Json& /*request*/, Packet& packet) {
    const sg::ImageView view = bench_.image();
    if (view.values.empty()) return Json::object();
    const sg::Picture picture = bench_.loaded().axes < 2 ? sg::brightness_of(view) : sg::channels_of(view);
    return {{"width", picture.width}, {"height", view.layout.size[1]}, {"levels", packet.attach(picture.pixels)}};
  }

  Json parse(const Json& /*request*/, Packet& packet) {
    const std::vector<sg::Object> objects = bench_.session().parse();
    return {{"census", bench_.loaded().census(objects)}, {"objects", packet.attach(rows_of(objects))}};
  }

  Json why(const Json& request, Packet& /*packet*/) {
    const Explanation found = bench_.why(sg::parse_region(bench_.model(), request.at("pose").get<std::string>()));
    Json head{{"subject", described(found.subject)}, {"root", nats_text(found.root)}};
    head["parents"] = head["children"] = Json::array();
    for (const Support& parent : found.parents) head["parents"].push_back(described(parent));
    for (const Support& child : found.children) head["children"].push_back(described(child));
    return head;
  }

  /// The page asks this a few times a second.
  Json poll(const Json& /*request*/, Packet& /*packet*/) {
    // An import that was missing is no file to watch, so a failed load is tried again.
    if (const bool saved = watch_.changed(); saved || awaits_import_) reload(saved);
    return {{"revision", revision_}};
  }

  Json give(const Json& request, Packet& packet) {
    bench_.give(request.at("poses").get<std::vector<std::string>>());
    return changed(packet);
  }

  Json retract(const Json& request, Packet& packet) {
    Setup next = bench_.setup();
    const auto poses = request.at("poses").get<std::set<std::string>>();
    std::erase_if(next.givens, [&](const std::string& text) { return poses.contains(text); });
    bench_.change(std::move(next));
    return changed(packet);
  }

  Json set(const Json& request, Packet& packet) {
    const auto value = request.at("value").get<double>();
    if (!request.contains("rule")) {
      bench_.set(request.at("name").get<std::string>(), value);
    } else if (const auto reason =
                   bench_.edit(with_probability(bench_.setup().source.text, request.at("rule"), value))) {
      bench_.undo();
      throw sg::Error(*reason);
    }
    return changed(packet);
  }

  Json reset(const Json& /*request*/, Packet& packet) {
    bench_.load(bench_.setup().source.name, first_settings_);
    note_grammar();
    return changed(packet);
  }

  /// Without a seed, goes back to the image that the command was given.
  Json sample(const Json& request, Packet& packet) {
    if (request.contains("seed")) {
      Sample drawn = bench_.sample(request.at("seed"));
      if (drawn.image) bench_.use_image(drawn.image, "a sample");
      scene_ = std::move(drawn.objects);
    } else {
      bench_.use_image(first_image_, first_name_);
      scene_.reset();
    }
    images_++;
    return changed(packet);
  }

 private:
  Json changed(Packet& packet) {
    revision_++;
    return frame({}, packet);
  }

  void note_grammar() {
    const LoadedGrammar& loaded = bench_.loaded();
    std::vector<sg::Problem> advice = sg::advise(*loaded.model);
    advice.insert(advice.end(), loaded.observer.warnings().begin(), loaded.observer.warnings().end());
    advice_ = render(advice, loaded.grammar().files, false);
    errors_.clear();
    watch_.add(loaded.grammar().files);
    std::vector<std::string> names;
    for (const sg::Symbol& symbol : loaded.grammar().symbols) names.push_back(symbol.name);
    if (std::exchange(symbol_names_, names) != names) scene_.reset();
    loads_++;
  }

  void reload(bool saved) {
    const std::string before = errors_;
    awaits_import_ = false;
    try {
      bench_.load(bench_.setup().source.name, first_settings_);
      note_grammar();
    } catch (const sg::GrammarError& error) {
      errors_ = render(error.problems, error.files, false);
      watch_.add(error.files);
      awaits_import_ = std::ranges::count(error.problems, "import-not-found", &sg::Problem::id) > 0;
    } catch (const sg::Error& error) {
      errors_ = std::string("error: ") + error.what() + '\n';
    }
    if (!saved && errors_ == before) return;
    revision_++;
    console_.print(errors_.empty() ? "Reloaded " + bench_.setup().source.name : errors_);
  }

  Json symbols(Packet& packet) {
    Json all = Json::array();
    for (const sg::Symbol& symbol : bench_.loaded().grammar().symbols) {
      const auto index = static_cast<int>(all.size());
      const FlatMap map = flat_map(bench_.session(), index);
      Json& one = all.emplace_back(Json{{"width", map.width}, {"height", map.height}, {"step", map.step}});
      one["name"] = symbol.name;
      one["axes"] = symbol.axes;
      one["poses"] = bench_.model().symbols[index].count;
      one["terminal"] = symbol.rules.empty();
      one["peak"] = map.peak;
      one["expected"] = expected_count(bench_.session(), index);
      one["levels"] = packet.attach(map.levels);
    }
    return all;
  }

  [[nodiscard]] Json numbers() const {
    const sg::Model& model = bench_.model();
    Json all = Json::array();
    for (std::size_t i = 0; i < model.constants.size(); i++) {
      const sg::Constant& constant = model.grammar->constants[i];
      all.push_back({{"name", constant.name}, {"value", model.constants[i]}, {"param", constant.learned}});
    }
    for (const WrittenRule& rule : rules_in(bench_.setup().source.text))
      if (rule.probability) all.push_back({{"name", rule.text}, {"value", *rule.probability}, {"rule", rule.number}});
    return all;
  }

  [[nodiscard]] Json givens() const {
    Json all = Json::array();
    for (const auto& [region, on] : bench_.givens()) {
      Json given{{"text", bench_.setup().givens[all.size()]}, {"symbol", region.symbol}, {"on", on}};
      for (const int axis : {0, 1})
        if (const auto& range = region.position[axis]) given[axis == 0 ? "x" : "y"] = {range->low, range->high};
      all.push_back(std::move(given));
    }
    return all;
  }

  [[nodiscard]] Json described(const Support& support) const {
    const sg::Plane& plane = bench_.model().planes[support.brick.plane];
    const sg::Offset at = sg::grid_of(plane, bench_.image().layout.extent()).position(support.brick.index);
    Json one{{"name", support.name}, {"symbol", plane.symbol}, {"given", support.given}};
    one["x"] = at[0] * plane.step;
    one["y"] = at[1] * plane.step;
    one["probability"] = support.probability;
    one["evidence"] = nats_text(support.evidence);
    one["nats"] = nats_text(support.nats, support.at_least);
    return one;
  }

  Workbench& bench_;
  const Console& console_;
  std::shared_ptr<const sg::Image> first_image_;
  std::string first_name_;
  sg::Settings first_settings_ = bench_.setup().settings;
  SourceWatch watch_;
  std::string errors_, advice_;
  std::vector<std::string> symbol_names_;
  std::optional<std::vector<sg::Object>> scene_;
  bool awaits_import_ = false;
  int revision_ = 0;  ///< These count changes, so that the page knows what to fetch anew.
  int loads_ = 0;
  int images_ = 0;
};

}  // namespace

http::Site viewer_site(Workbench& bench, const Console& console) {
  using Action = Json (Viewer::*)(const Json&, Packet&);
  const std::map<std::string, Action> actions{{"/frame", &Viewer::frame},     {"/image", &Viewer::image},
                                              {"/parse", &Viewer::parse},     {"/why", &Viewer::why},
                                              {"/poll", &Viewer::poll},       {"/give", &Viewer::give},
                                              {"/set", &Viewer::set},         {"/reset", &Viewer::reset},
                                              {"/retract", &Viewer::retract}, {"/sample", &Viewer::sample}};
  const auto viewer = std::make_shared<Viewer>(bench, console);
  http::Site site{viewer_pages()};
  for (const auto& [path, action] : actions) {
    site.actions[path] = [viewer, act = action](const std::string& body) {
      Packet packet;
      const Json head = std::invoke(act, *viewer, Json::parse(body), packet);
      return packet.reply(head);
    };
  }
  return site;
}

}  // namespace sgc
