// The only user of CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "compiler/sgc/option_values.h"
#include "compiler/sgc/usage/usage.h"
#include "grammar-dsl/suggest.h"

namespace sgc {
namespace {

using Text = const std::string&;
using Take = std::function<void(Text)>;

CLI::Option* add(CLI::App& command, Text name, Text form, Text help, const Take& take) {
  const auto take_each = [take](const CLI::results_t& values) {
    std::ranges::for_each(values, take);
    return true;
  };
  return command.add_option(name, CLI::callback_t(take_each), help)->type_name(form);
}

CLI::Option* add_repeated(CLI::App& command, Text name, Text form, Text help, const Take& take) {
  return add(command, name, form, help + "; may be repeated", take)->take_all();
}

CLI::Option* add_choice(CLI::App& command, Text name, const std::vector<std::string>& choices, Text help,
                        const Take& take) {
  return add(command, name, CLI::detail::join(choices, "|"), help, [=](Text text) {
    if (std::ranges::count(choices, text) == 0)
      throw UsageError(name + " takes " + CLI::detail::join(choices, "|") + ", not '" + text + "'");
    take(text);
  });
}

Take into(std::string& value) {
  return [&value](Text text) { value = text; };
}

Take onto(std::vector<std::string>& values) {
  return [&values](Text text) { values.push_back(text); };
}

CLI::Option* add_output(CLI::App& command, Text form, Text help, std::string& output) {
  return add(command, "-o,--output", form, help, [&output](Text text) {
    if (text.empty()) throw UsageError("--output is empty");
    output = text;
  });
}

void add_grammar(CLI::App& command, CommonOptions& options) {
  add(command, "GRAMMAR", "", "A .sg file, or a standard name such as std.curves", into(options.grammar))->required();
  add_repeated(command, "--set", "NAME=NUMBER", "Override a const or a param", [&](Text text) {
    const auto [name, value] = parse_setting(text);
    options.settings[name] = value;
  });
}

void add_common(CLI::App& command, CommonOptions& options, Text size_help) {
  add_grammar(command, options);
  add(command, "--size", "W[xH[xD]]", size_help, [&](Text text) { options.size = parse_size(text); });
  add(command, "--spacing", "X[,Y[,Z]]", "The size of a sample in the grammar's units (default 1)",
      [&](Text text) { options.spacing = parse_spacing(text); });
}

void add_signal(CLI::App& command, sg::SignalOptions& options) {
  add(command, "--column", "NAME|N", "The column of a CSV file that is the signal", into(options.column));
  add_choice(command, "--decimal", {"point", "comma"}, "The decimal mark of a CSV file, where it is ambiguous",
             [&](Text text) { options.decimal = text == "comma" ? ',' : '.'; });
}

void add_input(CLI::App& command, InputOptions& options) {
  add_repeated(command, "--evidence", "SYMBOL=FILE", "Log likelihood ratios, as .npy or .npz",
               [&](Text text) { options.evidence.push_back(parse_evidence(text)); });
  add_signal(command, options.signal);
}

void add_masks(CLI::App& command, Text help, std::map<std::string, std::filesystem::path>& masks) {
  add_repeated(command, "--mask", "SYMBOL=DIR", help, [&](Text text) {
    if (!masks.insert(parse_mask(text)).second) throw UsageError("--mask names a symbol twice: " + text);
  });
}

void add_dataset(CLI::App& command, DatasetOptions& options) {
  sg::DatasetFiles& files = options.files;
  add_repeated(command, "--images", "DIR", "A folder of images, or one image", [&](Text text) {
    if (text.empty()) throw UsageError("--images is empty");
    files.images.emplace_back(text);
  })->required();
  add_masks(command, "A mask for each image's stem; non-zero is on", files.masks);
  add_repeated(command, "--labels", "FILE", "Objects and their parts: CSV, objects.json or COCO keypoints",
               [&](Text text) { files.labels.emplace_back(text); });
  add_repeated(command, "--rename", "NAME=SYMBOL", "Map a name in the labels, or drop it with NAME=", [&](Text text) {
    const auto [name, symbol] = parse_rename(text);
    files.renames[name] = symbol;
  });
  add_signal(command, options.signal);
}

void add_run(CLI::App& command, RunOptions& options) {
  add(command, "--tolerance", "T", "Stop when the residual falls below this",
      [&](Text text) { options.tolerance = parse_fraction("--tolerance", text); });
  add(command, "--max-sweeps", "N", "Stop after this many sweeps",
      [&](Text text) { options.max_sweeps = parse_count("--max-sweeps", text, 1); });
  add(command, "--threads", "N", "Default: every core",
      [&](Text text) { options.threads = parse_count("--threads", text, 0); });
  add(command, "--memory", "SIZE", "Refuse work that needs more, such as 2G (default: most of the machine's)",
      [&](Text text) { options.memory = parse_memory(text); });
  add_choice(command, "--device", {"cpu", "cuda"}, "Where inference runs", into(options.device));
}

void describe(CLI::App& command, CheckOptions& options) {
  add_common(command, options.common, "The image size to estimate for");
  add_choice(command, "--dump", {"syntax", "grammar", "model", "schedule", "ir", "llvm", "asm"},
             "Print a stage of the compiler", into(options.dump));
}

void describe(CLI::App& command, InferOptions& options) {
  add_common(command, options.common, "Stands in for an image; no data model runs");
  add(command, "IMAGE", "...", "Pictures, .npy arrays, CSV signals, or folders of them", onto(options.input.images))
      ->expected(-1)
      ->take_all()
      ->allow_extra_args();
  add_output(command, "DIR", "The folder for the results", options.output)->required();
  add_input(command, options.input);
  add_repeated(command, "--given", "POSE", "Take 'EYE(15, 29, s = 80)' as on, or '!INK(3, 4)' as off",
               onto(options.givens));
  add_repeated(command, "--ask", "POSE", "Print the probability of at least one 'NOSE(18..22, 30..34)'",
               onto(options.questions));
  add(command, "--min-probability", "P", "Leave less probable objects out of objects.json",
      [&](Text text) { options.min_probability = parse_fraction("--min-probability", text); });
  add_run(command, options.run);
}

void describe(CLI::App& command, LearnOptions& options) {
  add_common(command, options.common, "");
  command.remove_option(command.get_option("--size"));
  add_dataset(command, options.dataset);
  add_output(command, "FILE.sg", "The learned grammar; its weights and plot go beside it", options.output)->required();
  command.add_flag_callback(
      "--complete-labels", [&] { options.complete_labels = true; }, "Take a part that is not listed as absent");
  add(command, "--iterations", "N", "Stop after this many (default 100); 0 only trains the data models",
      [&](Text text) { options.iterations = parse_count("--iterations", text, 0); });
  add(command, "--tolerance", "T", "Stop when the numbers change by less than this (default 0.002)",
      [&](Text text) { options.tolerance = parse_fraction("--tolerance", text); });
  add(command, "--sweep-tolerance", "T", "The tolerance of inference on each image",
      [&](Text text) { options.sweep_tolerance = parse_fraction("--sweep-tolerance", text); });
  add(command, "--max-sweeps", "N", "The most sweeps for an image in one iteration",
      [&](Text text) { options.max_sweeps = parse_count("--max-sweeps", text, 1); });
  command.add_flag_callback("--restart", [&] { options.restart = true; }, "Ignore the checkpoint of an earlier run");
  add(command, "--threads", "N", "Default: every core",
      [&](Text text) { options.threads = parse_count("--threads", text, 0); });
  add(command, "--memory", "SIZE", "The most that a process may use, such as 2G; more allows warm starts",
      [&](Text text) { options.memory = parse_memory(text); });
  add_choice(command, "--device", {"cpu", "cuda"}, "Where inference runs", into(options.device));
}

void describe(CLI::App& command, SampleOptions& options) {
  add_common(command, options.common, "The size of each scene");
  add_output(command, "DIR", "The folder for the scenes", options.output)->required();
  add(command, "--seed", "N", "The same seed gives the same scenes (default 0)",
      [&](Text text) { options.seed = parse_seed(text); });
  add(command, "--count", "N", "How many scenes (default 1)",
      [&](Text text) { options.count = parse_count("--count", text, 1); });
  add_masks(command, "Draw an image for each of these masks, instead of scenes", options.masks);
}

void describe(CLI::App& command, EvalOptions& options) {
  add_common(command, options.common, "");
  command.remove_option(command.get_option("--size"));
  add_dataset(command, options.dataset);
  add_output(command, "DIR", "The folder for scores.json and the plots (default: scores)", options.output);
  add(command, "--within", "PIXELS", "How far off a pixel or a point may be and still count (default 2)",
      [&](Text text) { options.within = parse_distance("--within", text); });
  add(command, "--iou", "SHARE", "How much a box must overlap its label (default 0.5)",
      [&](Text text) { options.iou = parse_fraction("--iou", text); });
  add(command, "--threshold", "P", "The probability from which something counts as found (default 0.5)",
      [&](Text text) { options.threshold = parse_fraction("--threshold", text); });
  add_run(command, options.run);
}

void describe(CLI::App& command, CompileOptions& options) {
  add_grammar(command, options.common);
  add_output(command, "DIR", "The folder for the header and the library", options.output)->required();
  add_choice(command, "--emit", {"ir", "llvm", "asm", "obj", "static", "shared", "ptx"},
             "What to write beside the header (default static); may be repeated",
             [&](Text text) { options.forms.insert(text); })
      ->delimiter(',')
      ->take_all();
  add(command, "--target", "x86-64|sse|avx2|avx512|aarch64", "Default: every CPU of this machine's architecture",
      into(options.target));
  add_choice(command, "--device", {"cpu", "cuda"}, "With cuda the library also has code for NVIDIA GPUs",
             into(options.device));
  add(command, "--name", "NAME", "Names the files and the code (default: the grammar's name)", [&](Text text) {
    if (text.empty() || text.find('/') != std::string::npos) throw UsageError("--name must be a name, not a path");
    options.name = text;
  });
  command.add_flag_callback("--depfile", [&] { options.depfile = true; }, "Also write NAME.d, for make or Ninja");
}

void describe(CLI::App& command, ExportOptions& options) {
  add_common(command, options.common, "Stands in for an image (default: 8 along each axis)");
  add(command, "IMAGE", "", "A small image, whose evidence joins the graph", onto(options.input.images));
  add_output(command, "DIR|FILE.uai", "Default: standard output, without the table of variables", options.output);
  add_input(command, options.input);
}

void add_workbench(CLI::App& command, WorkbenchOptions& options) {
  add_common(command, options.common, "Stands in for an image (default: 160x120)");
  add(command, "IMAGE", "", "A picture, a .npy array or a CSV signal", onto(options.input.images));
  add_input(command, options.input);
  add_repeated(command, "--given", "POSE", "Start with 'EYE(15, 29)' on, or '!INK(3, 4)' off", onto(options.givens));
  add_run(command, options.run);
}

void describe(CLI::App& command, ReplOptions& options) {
  add_workbench(command, options);
  command.get_option("GRAMMAR")->required(false);
}

void describe(CLI::App& command, ViewOptions& options) {
  add_workbench(command, options);
  add(command, "--port", "N", "The port on 127.0.0.1 (default: any free one)", [&](Text text) {
    options.port = parse_count("--port", text, 0);
    if (options.port > 65535) throw UsageError("--port is at most 65535");
  });
}

void describe(CLI::App& command, FmtOptions& options) {
  add(command, "FILE", "...", "The .sg files; - formats standard input to standard output", onto(options.files))
      ->required()
      ->expected(-1)
      ->take_all()
      ->allow_extra_args();
  command.add_flag_callback(
      "--check", [&] { options.check = true; }, "Change nothing, and fail if a file would change");
}

template <class Options>
void add_command(CLI::App& app, Text name, Text help, Request& request) {
  auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, help);
  describe(command, *options);
  command.callback([options, &request] { request = *options; });
}

usage::Command usage_of(const CLI::App& app) {
  usage::Command command{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    usage::Option& described = command.options.emplace_back();
    for (Text name : option->get_snames()) described.flags.push_back("-" + name);
    for (Text name : option->get_lnames()) described.flags.push_back("--" + name);
    if (option->get_items_expected_max() > 0)
      described.form = described.flags.empty() ? option->get_name() : option->get_type_name();
    described.help = option->get_description();
    described.required = option->get_required();
    described.repeats = option->get_multi_option_policy() == CLI::MultiOptionPolicy::TakeAll;
  }
  for (const CLI::App* inner : app.get_subcommands({})) command.commands.push_back(usage_of(*inner));
  return command;
}

std::string generate(const CLI::App& app, Text kind) {
  const usage::Command program = usage_of(app);
  if (kind == "man") return usage::man_page(program, app.version());
  return kind == "bash" ? usage::bash_completion(program) : usage::zsh_completion(program);
}

void require_command(const CLI::App& app, const std::vector<std::string>& arguments) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (arguments.empty()) throw UsageError("give a command: " + list_of(names));
  const std::string& first = arguments[0];
  if (!first.starts_with('-') && std::ranges::count(names, first) == 0)
    throw UsageError("there is no command '" + first + "'; " + did_you_mean(first, names, "use " + list_of(names)));
}

}  // namespace

Request parse_command_line(std::vector<std::string> arguments) {
  CLI::App app("A compiler and runtime for probabilistic scene grammars.", "sgc");
  app.set_version_flag("--version", "sgc " SG_VERSION);
  std::string generated;
  add_choice(app, "--generate", {"bash", "zsh", "man"}, "Print shell completion or the man page", [&](Text kind) {
    generated = generate(app, kind);
    throw CLI::Success();
  });
  app.require_subcommand(1);
  app.get_formatter()->column_width(34);
  Request request;
  add_command<CheckOptions>(app, "check", "Report a grammar's errors, and what it costs to run", request);
  add_command<InferOptions>(app, "infer", "Find the probability of every brick, and the objects", request);
  add_command<LearnOptions>(app, "learn", "Fit a grammar's numbers, and train its data models", request);
  add_command<SampleOptions>(app, "sample", "Draw scenes, with images and labels", request);
  add_command<EvalOptions>(app, "eval", "Score a grammar against masks and labels, with plots", request);
  add_command<CompileOptions>(app, "compile", "Write a header and a library for C and C++ programs", request);
  add_command<ExportOptions>(app, "export", "Write the explicit factor graph in the UAI format", request);
  add_command<ReplOptions>(app, "repl", "Edit and question a grammar in the terminal", request);
  add_command<ViewOptions>(app, "view", "Explore a grammar in a browser, as you edit it", request);
  add_command<FmtOptions>(app, "fmt", "Format grammars in place", request);

  require_command(app, arguments);
  std::ranges::reverse(arguments);  // As CLI11 wants them.
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return Message{app.help()};
  } catch (const CLI::CallForVersion&) {
    return Message{app.version() + '\n'};
  } catch (const CLI::Success&) {
    return Message{generated};
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  return request;
}

}  // namespace sgc
