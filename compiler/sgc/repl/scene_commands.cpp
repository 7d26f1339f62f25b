// The commands that say what is observed, and ask about the result.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "compiler/sgc/option_values.h"
#include "compiler/sgc/repl/shell.h"
#include "compiler/sgc/repl/terminal_picture.h"
#include "compiler/sgc/workbench/bricks.h"
#include "runtime/grammar/pose.h"
#include "runtime/io/pictures/overlay.h"
#include "runtime/io/pictures/views.h"

namespace sgc {
namespace {

constexpr std::size_t most_objects = 20;
constexpr std::size_t most_bricks = 10'000;

/// Blanks and commas part the poses of `EYE(65, 45), !EYE (95, 45) FACE`.
std::vector<std::string> poses_in(std::string_view text) {
  std::vector<std::string> poses;
  for (std::size_t start = 0; (start = text.find_first_not_of(" \t,", start)) != std::string::npos;) {
    std::size_t end = text.find_first_of(" \t,(", text.find_first_not_of("! ", start));
    if (const std::size_t next = text.find_first_not_of(" \t", end); next != std::string::npos && text[next] == '(')
      end = std::min(text.find(')', next), text.size() - 1) + 1;
    poses.emplace_back(text.substr(start, end - start));
    start = end;
  }
  return poses;
}

std::vector<std::string> each_brick(const Workbench& bench, std::span<const std::string> poses) {
  const sg::Extent extent = bench.image().layout.extent();
  std::vector<std::string> bricks;
  for (const std::string& pose : poses) {
    const sg::Given given = sg::parse_given(bench.model(), pose);
    for (const sg::Block& block : sg::blocks_of(bench.model(), extent, given.region)) {
      if (bricks.size() + block.count() > most_bricks)
        throw sg::Error(fmt::format("`each` takes at most {} bricks; for more, use an evidence file", most_bricks));
      block.for_each([&](std::int64_t index) {
        bricks.push_back((given.on ? "" : "!") + brick_name(bench.model(), extent, {block.plane, index}));
      });
    }
  }
  return bricks;
}

}  // namespace

void Shell::print_summary() {
  const sg::Summary& summary = bench_.summary();
  std::vector<std::string> counts;
  for (const std::string& name : symbol_names()) {
    const double count = expected_count(bench_.session(), static_cast<int>(counts.size()));
    counts.push_back((count < 1000 ? fmt::format("{:.3g}", count) : count_text(count)) + " " + name);
  }
  console_.print(
      fmt::format("Expect {}; {} sweeps, {:.1f} ms{}", fmt::join(counts, ", "), summary.sweeps, summary.inference_ms,
                  summary.compile_ms < 5 ? "" : fmt::format(", and {:.0f} ms for kernels", summary.compile_ms)));
  if (!summary.converged) console_.warn(fmt::format("inference did not converge (residual {:.2g})", summary.residual));
}

void Shell::report() {
  if (!bench_.setup().grammar) return;
  if (bench_.setup().observes_anything()) print_summary();
  for (const std::string& name : watched_)
    if (name == "parse" || sg::find_symbol(bench_.loaded().grammar(), name)) draw(name);
}

void Shell::image(Text name) {
  if (name == "none") {
    bench_.use_image(nullptr, "");
  } else if (name == "sample") {
    if (!sample_) throw sg::Error("there is no sample yet; draw one with `sample`");
    if (!sample_->image) throw sg::Error("the sample has no image, since no data model of the grammar draws one");
    bench_.use_image(sample_->image, "the sample");
  } else {
    bench_.read_image(one_word(name, "an image's file, `sample` or `none`"));
  }
  report();
}

void Shell::size(Text rest) {
  Setup next = bench_.setup();
  next.size = parse_size(one_word(rest, "a size, such as 160x120"));
  next.image.reset();
  bench_.change(std::move(next));
  report();
}

void Shell::evidence(Text rest) {
  if (rest == "none") {
    Setup next = bench_.setup();
    next.evidence.clear();
    bench_.change(std::move(next));
  } else {
    bench_.add_evidence(parse_evidence(one_word(rest, "SYMBOL=FILE or `none`")));
  }
  report();
}

void Shell::given(Text poses) {
  const std::vector<std::string> texts = poses_in(poses);
  if (texts.empty()) {
    for (const std::string& text : bench_.setup().givens) console_.print(text);
    return;
  }
  bench_.give(texts[0] == "each" && texts.size() > 1 ? each_brick(bench_, std::span(texts).subspan(1)) : texts);
  report();
}

void Shell::retract(Text poses) {
  if (poses.empty()) {
    Setup next = bench_.setup();
    next.givens.clear();
    bench_.change(std::move(next));
  } else {
    bench_.retract(poses_in(poses));
  }
  report();
}

void Shell::ask(Text poses) {
  if (poses.empty()) throw UsageError("give a pose, as in `ask NOSE(18..22, 30..34)`");
  for (const std::string& pose : poses_in(poses))
    console_.print(fmt::format("P({}) = {:.6g}", pose, bench_.ask(sg::parse_region(bench_.model(), pose))));
}

void Shell::why(Text pose) {
  if (pose.empty()) throw UsageError("give a pose, as in `why FACE(80, 60)`");
  const auto [subject, root, parents, children] = bench_.why(sg::parse_region(bench_.model(), pose));
  console_.print(fmt::format("{} is on with probability {:.3g}{}", subject.name, subject.probability,
                             subject.given ? ", as given; without that:" : ""));
  const auto print_row = [&](std::string_view role, const std::string& nats, const std::string& detail) {
    console_.print(fmt::format("  {:<12} {:>7} nats{}", role, nats, detail));
  };
  print_row("as a root", nats_text(root), "");
  print_row("own evidence", nats_text(subject.evidence), "");
  for (const auto& [role, supports] : {std::pair("parent", &parents), std::pair("child", &children)}) {
    for (const Support& support : *supports) {
      std::string detail = support.given ? "given" : fmt::format("probability {:.3g}", support.probability);
      if (support.evidence != 0) detail += ", evidence " + nats_text(support.evidence);
      print_row(role, nats_text(support.nats, support.at_least), fmt::format("  {}: {}", support.name, detail));
    }
  }
}

void Shell::infer(Text /*nothing*/) {
  const double log_evidence = bench_.infer().log_evidence;
  print_summary();
  console_.print(fmt::format("The parse has {}; log evidence {:.6g}", bench_.loaded().census(bench_.session().parse()),
                             log_evidence));
}

void Shell::objects(Text symbol) {
  const sg::Model& model = bench_.model();
  const int wanted = symbol.empty() ? -1 : sg::parse_region(model, symbol).symbol;
  std::size_t count = 0;
  for (const sg::Object& object : bench_.session().parse()) {
    if ((wanted >= 0 && object.symbol != wanted) || ++count > most_objects) continue;
    const sg::Symbol& declared = model.grammar->symbols[object.symbol];
    const std::string attributes = sg::describe_attributes(model, object.plane);
    console_.print(fmt::format("{:5}  {:.3f}  {}({:.1f}{}{}){}", object.id, object.probability, declared.name,
                               fmt::join(std::span(object.position).first(declared.axes), ", "),
                               attributes.empty() || declared.axes == 0 ? "" : ", ", attributes,
                               object.parent ? fmt::format(", part of {}", *object.parent) : ""));
  }
  if (count == 0) console_.print("No objects");
  if (count > most_objects) console_.print(fmt::format("and {} more", count - most_objects));
}

void Shell::draw(Text name) {
  const sg::Model& model = bench_.model();
  const bool is_symbol = sg::find_symbol(*model.grammar, name).has_value();
  if (name == "image" && !is_symbol) {
    if (!bench_.setup().image) throw sg::Error("there is no image; load one with `image FILE`");
    console_.out << terminal_picture(sg::image_picture(bench_.image(), bench_.loaded().axes), colour_pictures_);
    return console_.print(
        fmt::format("{}, {}", bench_.setup().image_name, bench_.loaded().size_text(bench_.image().layout)));
  }
  if (name == "parse" && !is_symbol) {
    const std::vector<sg::Object> found = bench_.session().parse();
    console_.out << terminal_picture(sg::overlay_picture(model, bench_.image(), found), colour_pictures_);
    return console_.print(bench_.loaded().census(found));
  }
  const sg::Region region = sg::parse_region(model, name);
  if (model.grammar->symbols[region.symbol].axes == 0) {
    for (const int plane : region.planes) {
      const float probability = bench_.session().marginal(plane)[0];
      console_.print(fmt::format("{:<20} {:<9.3g} {}", std::string(static_cast<std::size_t>(probability * 20), '#'),
                                 probability, brick_name(model, {1, 1, 1}, {plane, 0})));
    }
    return;
  }
  const FlatMap map = flat_map(bench_.session(), region.symbol);
  console_.out << terminal_picture(map, colour_pictures_);
  console_.print(fmt::format("{} over {}; the brightest is {:.3g}", model.grammar->symbols[region.symbol].name,
                             bench_.loaded().size_text(bench_.image().layout), map.peak));
}

void Shell::show(Text names) {
  for (const std::string& name : poses_in(names.empty() ? "parse" : names)) draw(name);
}

void Shell::watch(Text names) {
  const std::vector<std::string> wanted = poses_in(names == "none" ? "" : names);
  for (const std::string& name : wanted) draw(name);
  watched_ = wanted;
}

void Shell::sample(Text seed) {
  const std::uint64_t chosen = seed.empty() ? next_seed_ : parse_seed(seed);
  sample_ = bench_.sample(chosen);
  next_seed_ = chosen + 1;
  console_.out << terminal_picture(sg::overlay_picture(bench_.model(), {bench_.image().layout, {}}, sample_->objects),
                                   colour_pictures_);
  console_.print(fmt::format("Seed {}: {}{}", chosen, bench_.loaded().census(sample_->objects),
                             sample_->image ? "; `image sample` observes its image" : ""));
}

}  // namespace sgc
