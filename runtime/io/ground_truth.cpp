#include "runtime/io/ground_truth.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "runtime/io/file.h"
#include "runtime/io/truth/label_reader.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

/// The files of one example.
struct Sources {
  fs::path image;
  std::map<int, fs::path> masks;
  bool usable = true;
};

bool is_folder(const fs::path& path) {
  std::error_code unreadable;
  return is_directory(path, unreadable);
}

std::vector<fs::path> find_images(const std::vector<fs::path>& places, int axes) {
  std::vector<fs::path> images;
  std::set<fs::path> seen;
  for (const fs::path& place : places) {
    const std::vector<fs::path> found = is_folder(place) ? list_images(place, axes) : std::vector{place};
    if (found.empty()) throw Error(fmt::format("there are no images in {}", place.string()));
    for (const fs::path& image : found)
      if (seen.insert(absolute(image).lexically_normal()).second) images.push_back(image);
  }
  return images;
}

int masked_symbol(const Grammar& grammar, const std::string& name) {
  const std::optional<int> symbol = symbol_called(grammar, name);
  if (!symbol) throw Error(fmt::format("--mask names `{}`, which is not a symbol; {}", name, known_symbols(grammar)));
  if (grammar.symbols[*symbol].axes != position_axes(grammar))
    throw Error(fmt::format("`{}` cannot have a mask, since it lacks one of the image's axes", name));
  return *symbol;
}

void find_masks(int symbol, const fs::path& place, int axes, std::vector<Sources>& examples, Faults& errors) {
  if (!is_folder(place)) {
    if (examples.size() > 1) throw FileError("read", place, "it is not a folder, and each image needs its own mask");
    examples[0].masks[symbol] = place;
    return;
  }
  const std::vector<fs::path> masks = list_images(place, axes);
  const FileIndex index(masks);
  std::map<std::size_t, fs::path> users;
  for (Sources& example : examples) {
    const std::string image = example.image;
    const std::vector<std::size_t> found = index.with_stem(example.image.stem());
    if (found.empty()) {
      errors.add("missing masks",
                 fmt::format("{} has no mask: there is no {}.*", image, (place / example.image.stem()).string()));
    } else if (found.size() > 1) {
      errors.add("images with two masks",
                 fmt::format("{} has two masks, {} and {}", image, masks[found[0]].string(), masks[found[1]].string()));
    } else if (const auto [user, is_new] = users.emplace(found[0], image); !is_new) {
      errors.add("shared masks", fmt::format("{} and {} would share the mask {}", user->second.string(), image,
                                             masks[found[0]].string()));
    } else {
      example.masks[symbol] = masks[found[0]];
    }
    example.usable &= example.masks.contains(symbol);
  }
}

std::string size_text(const ImageLayout& layout, int axes) {
  std::string text = std::to_string(layout.size[0]);
  for (int axis = 1; axis < axes; axis++) text += fmt::format("x{}", layout.size[axis]);
  return text;
}

Example load(const Sources& sources, const ImageOptions& options) {
  Example example{.image = read_image(sources.image, options)};
  for (const auto& [symbol, path] : sources.masks) {
    Image mask = read_mask(path, {.axes = options.axes, .signal = {.decimal = options.signal.decimal}});
    if (mask.layout.size != example.image.layout.size)
      throw Error(fmt::format("the mask {} is {}, but its image {} is {}", path.string(),
                              size_text(mask.layout, options.axes), sources.image.string(),
                              size_text(example.image.layout, options.axes)));
    example.masks[symbol] = std::move(mask.values);
  }
  return example;
}

/// What reading one example showed.
struct Inspection {
  ImageLayout layout{.channels = 0};
  std::string error;
  std::string doubt;
  std::set<std::pair<int, bool>> states;  ///< Each symbol, and whether it was seen on or off.
};

Inspection inspect(const Sources& sources, const ImageOptions& options, const ImageCheck& check) try {
  const Example example = load(sources, options);
  Inspection inspection{.layout = example.image.layout};
  if (check) inspection.doubt = with_file_named("use", sources.image, [&] { return check(example.image.view()); });
  for (const auto& [symbol, mask] : example.masks)
    for (const bool on : {false, true})
      if (std::ranges::find(mask, on ? 1.0F : 0.0F) != mask.end()) inspection.states.emplace(symbol, on);
  return inspection;
} catch (const Error& error) {
  return {.error = error.what()};
}

void warn_of_odd_masks(const Grammar& grammar, const std::vector<Sources>& examples,
                       const std::set<std::pair<int, bool>>& states, Faults& warnings) {
  for (const auto& [symbol, path] : examples[0].masks) {
    const std::string& name = grammar.symbols[symbol].name;
    for (const bool on : {false, true})
      if (!states.contains({symbol, on}))
        warnings.add("such masks", fmt::format("the masks of {} are never {}; 0 is off and any other value is on", name,
                                               on ? "on" : "off"));
    if (lower_case(path.extension().string()).starts_with(".jp"))
      warnings.add("such masks", fmt::format("the masks of {} are JPEG files, whose noise counts as on", name));
  }
}

[[noreturn]] void refuse(const Faults& errors) {
  const std::vector<std::string> lines = errors.lines();
  if (lines.size() == 1) throw Error(lines[0]);
  std::string text = "the ground truth cannot be used:";
  for (const std::string& line : lines) text += "\n  " + line;
  throw Error(text);
}

/// Returns how many there were.
std::size_t drop_unusable(std::vector<Sources>& examples, std::vector<Dataset::Entry>& entries) {
  std::vector<Dataset::Entry> kept;
  for (std::size_t i = 0; i < examples.size(); i++)
    if (examples[i].usable) kept.push_back(std::move(entries[i]));
  entries = std::move(kept);
  return std::erase_if(examples, [](const Sources& example) { return !example.usable; });
}

}  // namespace

Image read_mask(const fs::path& path, const ImageOptions& options) {
  Image mask = read_image(path, options);
  ImageLayout& layout = mask.layout;
  if (layout.kind == ImageLayout::Kind::Values && layout.channels > 1)
    throw FileError("read", path, fmt::format("it has {} channels, and a mask has one", layout.channels));
  const std::span<float> values = mask.channel(0);
  for (int channel = 0; channel < (layout.kind == ImageLayout::Kind::Colour ? 3 : 1); channel++)
    std::ranges::transform(values, mask.channel(channel), values.begin(), [](float so_far, float value) {
      return std::isnan(so_far) ? so_far : static_cast<float>(so_far != 0 || value != 0);
    });
  mask.values.resize(values.size());
  layout = {.size = layout.size, .spacing = layout.spacing};
  return mask;
}

OpenedDataset open_dataset(const Model& model, const DatasetFiles& files, const ImageOptions& options,
                           const ParallelFor& parallel_for,
                           const std::function<void(std::size_t, std::size_t)>& progress, const ImageCheck& check) {
  const std::vector<fs::path> images = find_images(files.images, options.axes);
  if (images.empty()) throw Error("there are no images");
  OpenedDataset opened{.dataset = {.entries = std::vector<Dataset::Entry>(images.size())}, .files = images};
  Dataset& dataset = opened.dataset;
  Faults errors;
  Faults warnings;
  LabelReader labels(model, files.renames, images, dataset.entries, errors, warnings);
  std::vector<Sources> examples(images.size());
  for (std::size_t i = 0; i < images.size(); i++) examples[i].image = images[i];
  for (const auto& [name, place] : files.masks)
    find_masks(masked_symbol(*model.grammar, name), place, options.axes, examples, errors);

  constexpr std::size_t batch = 16;
  std::set<std::pair<int, bool>> states;
  for (std::size_t first = 0; first < images.size(); first += batch) {
    if (progress) progress(first, images.size());
    std::vector<Inspection> found(std::min(batch, images.size() - first));
    parallel_for(found.size(), [&](std::size_t i) { found[i] = inspect(examples[first + i], options, check); });
    for (std::size_t i = 0; i < found.size(); i++) {
      dataset.entries[first + i] = {.name = images[first + i], .layout = found[i].layout};
      if (!found[i].error.empty()) errors.add("images or masks that cannot be used", found[i].error);
      examples[first + i].usable &= found[i].error.empty();
      if (!found[i].doubt.empty()) warnings.add("such images", images[first + i].string() + ": " + found[i].doubt);
      states.merge(found[i].states);
      for (const auto& [symbol, path] : examples[first + i].masks) opened.files.push_back(path);
    }
  }
  opened.reasons = errors.lines();
  for (const fs::path& path : files.labels)
    for (fs::path& file : labels.read(path, options.signal.decimal)) opened.files.push_back(std::move(file));
  opened.left_out = drop_unusable(examples, dataset.entries);
  if (examples.empty() || errors.lines() != opened.reasons) refuse(errors);

  warn_of_odd_masks(*model.grammar, examples, states, warnings);
  opened.warnings = warnings.lines();
  for (const auto& [symbol, path] : examples[0].masks) dataset.masked.push_back(symbol);
  std::set<int> labelled;
  for (const Dataset::Entry& entry : dataset.entries)
    for (const Label& label : entry.labels) labelled.insert(label.symbol);
  dataset.labelled.assign(labelled.begin(), labelled.end());
  dataset.load = [all = std::make_shared<const std::vector<Sources>>(std::move(examples)), options](std::size_t entry) {
    return load(all->at(entry), options);
  };
  return opened;
}

}  // namespace sg
