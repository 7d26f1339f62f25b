// The only user of CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <span>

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
  command.get_option("--memory")
      ->description("Work in tiles if more is needed, such as 2G (default: most of the machine's)");
  add(command, "--overlap", "D", "How far curves are followed past a tile (default: from the grammar)",
      [&](Text text) { options.overlap = parse_distance("--overlap", text); });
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

void add_port(CLI::App& command, int& port) {
  add(command, "--port", "N", "The port on 127.0.0.1 (default: any free one)", [&](Text text) {
    port = parse_count("--port", text, 0);
    if (port > 65535) throw UsageError("--port is at most 65535");
  });
}

void describe(CLI::App& command, ViewOptions& options) {
  add_workbench(command, options);
  add_port(command, options.port);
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

void add_annotations(CLI::App& command, Text help, TuringScenes& options) {
  add_repeated(command, "--annotations", "FILE", help, [&](Text text) { options.annotations.emplace_back(text); });
  add_repeated(command, "--images", "DIR", "A folder of images, or one image",
               [&](Text text) { options.images.emplace_back(text); });
  add_repeated(command, "--where", "FIELD=VALUE", "Take only such scenes, as in split=train", [&](Text text) {
    const std::size_t sign = text.find('=');
    if (sign == 0 || sign == std::string::npos) throw UsageError("--where takes FIELD=VALUE, not '" + text + "'");
    options.where[text.substr(0, sign)].push_back(text.substr(sign + 1));
  });
}

CLI::Option* add_scene_grammar(CLI::App& command, Text help, CommonOptions& options) {
  add_common(command, options, "The size of each sampled scene");
  command.remove_option(command.get_option("GRAMMAR"));
  return add(command, "--grammar", "GRAMMAR", help, into(options.grammar));
}

void add_draws(CLI::App& command, Text count_help, TuringScenes& options) {
  add(command, "--count", "N", count_help, [&](Text text) { options.count = parse_count("--count", text, 1); });
  add(command, "--seed", "N", "The same seed gives the same result (default 0)",
      [&](Text text) { options.seed = parse_seed(text); });
}

void add_vocabulary(CLI::App& command, std::string& vocabulary) {
  add(command, "VOCABULARY", "", "A vocabulary file, std.vrd or std.jaad", into(vocabulary))->required();
}

void describe(CLI::App& command, TuringTrainOptions& options) {
  add_vocabulary(command, options.vocabulary);
  add_output(command, "FILE", "The trained engine", options.output)->required();
  add_annotations(command, "JSON lines, Visual Genome's or COCO's JSON, or CSV labels", options);
  add_scene_grammar(command, "Train on scenes sampled from this, instead of annotations", options.common);
  add_draws(command, "How many scenes to sample (default 20000)", options);
  add(command, "--tolerance", "T", "How far from one half a question's probability may be (default 0.15)",
      [&](Text text) {
        options.tolerance = parse_fraction("--tolerance", text);
        if (*options.tolerance > 0.5) throw UsageError("--tolerance is at most 0.5");
      });
  add(command, "--min-scenes", "N", "How many scenes must match the history that is kept (default 40)",
      [&](Text text) { options.min_scenes = parse_count("--min-scenes", text, 1); });
}

void describe(CLI::App& command, TuringSampleOptions& options) {
  add_vocabulary(command, options.vocabulary);
  add_output(command, "DIR", "The folder for scenes.jsonl and the images", options.output)->required();
  add_scene_grammar(command, "A .sg file, or a standard name", options.common)->required();
  add_draws(command, "How many scenes (default 1)", options);
}

void describe(CLI::App& command, TuringPrepareOptions& options) {
  add(command, "ENGINE", "", "From `sgc turing train`", into(options.engine))->required();
  add_output(command, "FILE", "The tests; a person goes on where the file left off", options.output)->required();
  add_annotations(command, "Answer from these, in the person's place", options);
  add_draws(command, "Take only this many images, at random", options);
  add_port(command, options.port);
}

void describe(CLI::App& command, TuringRunOptions& options) {
  add(command, "TESTS", "", "From `sgc turing prepare`", into(options.tests))->required();
  add(command, "PROGRAM", "...", "The respondent and its arguments, after --", onto(options.command))
      ->required()
      ->expected(-1)
      ->take_all()
      ->allow_extra_args();
  add_output(command, "DIR", "The folder for the answers, the scores and the report", options.output)->required();
  add(command, "--timeout", "SECONDS", "For each reply; the first gets ten times as long (default 60)", [&](Text text) {
    options.timeout = parse_distance("--timeout", text);
    if (options.timeout == 0) throw UsageError("--timeout must be more than 0");
  });
}

void describe(CLI::App& command, TuringRespondOptions& options) {
  add_choice(command, "RESPONDENT", {"coin", "blind", "annotations", "grammar"}, "Who answers",
             into(options.respondent))
      ->required();
  add(command, "--engine", "FILE", "For blind: the engine that prepared the tests", into(options.engine));
  add(command, "--games", "N", "For blind: how many tests to practise on (default 1000)",
      [&](Text text) { options.games = parse_count("--games", text, 0); });
  add_annotations(command, "For annotations: what to answer from", options);
  add_scene_grammar(command, "For grammar: the grammar whose posterior answers", options.common);
  command.remove_option(command.get_option("--size"));
  add(command, "--seed", "N", "The same seed gives the same replies (default 0)",
      [&](Text text) { options.seed = parse_seed(text); });
  add_run(command, options.run);
}

template <class Options>
void add_command(CLI::App& app, Text name, Text help, Request& request) {
  auto options = std::make_shared<Options>();
  CLI::App& command = *app.add_subcommand(name, help);
  describe(command, *options);
  command.callback([options, &request] { request = *options; });
}

void add_turing(CLI::App& app, Request& request) {
  CLI::App& turing = *app.add_subcommand("turing", "Test a vision system by yes/no questions that cannot be guessed");
  turing.require_subcommand(1);
  add_command<TuringTrainOptions>(turing, "train", "Train the query engine on annotated or sampled scenes", request);
  add_command<TuringSampleOptions>(turing, "sample", "Draw a grammar's images, with annotations", request);
  add_command<TuringPrepareOptions>(turing, "prepare", "Make tests from a person's answers or from annotations",
                                    request);
  add_command<TuringRunOptions>(turing, "run", "Give tests to a program, and score it", request);
  add_command<TuringRespondOptions>(turing, "respond", "Be a respondent to compare with", request);
}

usage::Command usage_of(const CLI::App& app) {
  usage::Command command{app.get_name(), app.get_description()};
  for (const CLI::Option* option : app.get_options()) {
    usage::Option& described = command.options.emplace_back();
    for (Text name : option->get_snames()) described.flags.push_back("-" + name);
    for (Text name : option->get_lnames()) described.flags.push_back("--" + name);
    if (option->get_items_expected_max() > 0)
      described.form = described.flags.empty() && option->get_type_name().find('|') == std::string::npos
                           ? option->get_name()
                           : option->get_type_name();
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

void require_command(const CLI::App& app, std::span<const std::string> arguments) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (names.empty()) return;
  if (arguments.empty()) throw UsageError("give a command: " + list_of(names));
  const std::string& first = arguments[0];
  if (first.starts_with('-')) return;
  if (std::ranges::count(names, first) == 0)
    throw UsageError("there is no command '" + first + "'; " + did_you_mean(first, names, "use " + list_of(names)));
  require_command(*app.get_subcommand(first), arguments.subspan(1));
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
  add_turing(app, request);

  require_command(app, arguments);
  const std::vector<std::string> after_dashes(std::ranges::find(arguments, "--"), arguments.end());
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
  // CLI11 would take a word in square brackets for a list.
  if (auto* run = std::get_if<TuringRunOptions>(&request); run != nullptr && after_dashes.size() > 1) {
    if (std::ranges::count(after_dashes, run->command[0]) == 0)
      throw UsageError("'" + run->command[0] + "' comes before --; the program and its arguments go after it");
    run->command.assign(after_dashes.begin() + 1, after_dashes.end());
  }
  return request;
}

}  // namespace sgc
