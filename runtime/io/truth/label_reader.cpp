#include "runtime/io/truth/label_reader.h"

#include <algorithm>
#include <cmath>

#include "runtime/grammar/pose.h"
#include "runtime/io/cell_numbers.h"
#include "runtime/io/file.h"

namespace sg {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 3> axis_names{"x", "y", "z"};

bool is_inside(const Label& label, const ImageLayout& layout) {
  for (int axis = 0; axis < 3; axis++)
    if (label.position[axis] < -layout.spacing[axis] || label.position[axis] > layout.extent()[axis]) return false;
  return true;
}

}  // namespace

std::optional<int> symbol_called(const Grammar& grammar, const std::string& name) {
  if (const std::optional<int> exact = find_symbol(grammar, name)) return exact;
  const auto lower = [](const Symbol& symbol) { return lower_case(symbol.name); };
  if (std::ranges::count(grammar.symbols, lower_case(name), lower) != 1) return std::nullopt;
  return static_cast<int>(std::ranges::find(grammar.symbols, lower_case(name), lower) - grammar.symbols.begin());
}

std::string known_symbols(const Grammar& grammar) {
  constexpr std::size_t most = 12;
  std::string text = "the grammar has";
  for (std::size_t i = 0; i < std::min(grammar.symbols.size(), most); i++)
    text += (i == 0 ? " " : ", ") + grammar.symbols[i].name;
  return grammar.symbols.size() > most ? text + ", ..." : text;
}

LabelReader::LabelReader(const Model& model, const std::map<std::string, std::string>& renames,
                         std::span<const fs::path> images, std::span<Dataset::Entry> entries, Faults& errors,
                         Faults& warnings)
    : model_(model),
      images_(images),
      index_(images),
      entries_(entries),
      objects_(entries.size()),
      errors_(errors),
      warnings_(warnings) {
  for (const auto& [from, to] : renames) {
    if (!to.empty() && !symbol_called(*model.grammar, to))
      throw Error(fmt::format("--rename {}={}: `{}` is not a symbol; {}", from, to, to, known_symbols(*model.grammar)));
    renames_[lower_case(from)] = to;
  }
}

std::vector<fs::path> LabelReader::read(const fs::path& path, char decimal) {
  std::error_code unreadable;
  if (!is_directory(path, unreadable)) {
    read_file(path, decimal, std::nullopt);
    return {path};
  }
  std::vector<fs::path> files;
  for (std::size_t image = 0; image < images_.size(); image++) {
    fs::path file = path / images_[image].stem() / "objects.json";
    if (images_.size() == 1 && !exists(file, unreadable)) file = path / "objects.json";
    read_file(file, decimal, image);
    files.push_back(file);
  }
  return files;
}

void LabelReader::read_file(const fs::path& path, char decimal, std::optional<std::size_t> image) {
  std::map<std::pair<std::size_t, std::string>, int> numbers;
  std::size_t matched = 0;
  std::string stranger;
  const TakeRow take = [&](const LabelRow& row) {
    const auto at_row = [&](std::string_view what) {
      return fmt::format("{}, {}: {}", path.string(), row.place, what);
    };
    try {
      std::optional<Label> label = label_of(row);
      const std::optional<std::size_t> own = image ? image : image_of(row);
      if (!own) {
        const std::string message = at_row(fmt::format("'{:.100}' is not among the images", row.image));
        if (stranger.empty()) stranger = message;
        return warnings_.add("labels of other images", message + ", so the label is left out");
      }
      matched++;
      if (!label) return;
      Dataset::Entry& entry = entries_[*own];
      if (entry.layout.channels > 0 && !is_inside(*label, entry.layout))
        return warnings_.add("labels outside their images",
                             at_row("the label lies outside its image, and is left out"));
      const auto [number, is_new] = numbers.emplace(std::pair(*own, row.object), objects_[*own]);
      label->object = is_new || row.object.empty() ? objects_[*own]++ : number->second;
      entry.labels.push_back(std::move(*label));
    } catch (const Fault& fault) {
      errors_.add(fault.kind, at_row(fault.message));
    }
  };
  try {
    if (lower_case(path.extension().string()) == ".json") {
      read_json_labels(path, take);
    } else {
      read_csv_labels(path, decimal, take);
    }
  } catch (const Error& error) {
    errors_.add("unreadable label files", error.what());
  }
  if (matched == 0 && !stranger.empty()) errors_.add("such files", stranger + ", nor is any other that the file names");
}

std::optional<std::size_t> LabelReader::image_of(const LabelRow& row) const {
  if (row.image.empty() && images_.size() == 1) return 0;
  if (row.image.empty())
    throw Fault{"labels without an image", "it names no image; fill in `image`, or give a folder of STEM/objects.json"};
  const std::vector<std::size_t> found = index_.named(row.image);
  if (found.size() > 1)
    throw Fault{"ambiguous names", fmt::format("'{}' could be {} or {}", row.image, images_[found[0]].string(),
                                               images_[found[1]].string())};
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

std::optional<Label> LabelReader::label_of(const LabelRow& row) const {
  if (row.symbol.empty()) throw Fault{"labels without a symbol", "it has no symbol"};
  const auto renamed = renames_.find(lower_case(row.symbol));
  if (renamed != renames_.end() && renamed->second.empty()) return std::nullopt;
  const Grammar& grammar = *model_.grammar;
  const std::optional<int> symbol = symbol_called(grammar, renamed != renames_.end() ? renamed->second : row.symbol);
  if (!symbol)
    throw Fault{fmt::format("labels of `{:.60}`", row.symbol),
                fmt::format("`{0:.60}` is not a symbol; {1}. Map it with --rename {0:.60}=SYMBOL, or drop it with "
                            "--rename {0:.60}=",
                            row.symbol, known_symbols(grammar))};
  Label label{.symbol = *symbol};
  const Symbol& declared = grammar.symbols[*symbol];
  for (int axis = 0; axis < declared.axes; axis++) {
    const std::optional<double> coordinate = number_of(row.position[axis], axis_names[axis]);
    if (!coordinate)
      throw Fault{"labels without a position", fmt::format("{} has no `{}`", declared.name, axis_names[axis])};
    label.position[axis] = *coordinate;
  }
  const double width = number_of(row.box[0], "width").value_or(0);
  const double height = number_of(row.box[1], "height").value_or(0);
  if (width > 0 && height > 0) {
    label.box = {width, height};
  } else if (width != 0 || height != 0) {
    throw Fault{"such boxes", "a box needs a width and a height above 0, and a point needs neither"};
  }
  for (int attribute = 0; attribute < std::ssize(declared.attributes); attribute++)
    label.attributes.push_back(attribute_of(*symbol, attribute, row));
  return label;
}

std::optional<double> LabelReader::attribute_of(int symbol, int attribute, const LabelRow& row) const {
  const Attribute& declared = model_.grammar->symbols[symbol].attributes[attribute];
  const auto found = row.attributes.find(lower_case(declared.name));
  if (found == row.attributes.end()) return std::nullopt;
  const std::string& text = found->second.text;
  const auto refuse = [&] {
    return Fault{"such values", fmt::format("'{:.40}' is not a value of `{}`", text, declared.name)};
  };
  if (declared.kind == Attribute::Kind::Named) {
    for (const int name : declared.names)
      if (model_.grammar->names[name] == text) return name;
    for (const int name : declared.names)
      if (lower_case(model_.grammar->names[name]) == lower_case(text)) return name;
    if (is_missing(text)) return std::nullopt;
    throw refuse();
  }
  const std::optional<double> value = number_of(found->second, declared.name);
  if (!value) return std::nullopt;
  const std::vector<double>& values = model_.symbols[symbol].values[attribute];
  const auto count = static_cast<double>(values.size());
  bool fits = *value >= values.front() - 0.5 && *value <= values.back() + 0.5;
  if (declared.kind == Attribute::Kind::Scale) fits = *value > 0;
  if (declared.kind == Attribute::Kind::Angle) fits = std::abs(*value) <= count;  // More is probably in degrees.
  if (!fits) throw refuse();
  return value;
}

std::optional<double> LabelReader::number_of(const LabelRow::Value& value, std::string_view name) {
  if (is_missing(value.text)) return std::nullopt;
  if (value.number && std::isfinite(*value.number)) return value.number;
  throw Fault{"such cells", fmt::format("`{}` is '{:.40}', which is not a number", name, value.text)};
}

}  // namespace sg
