#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "runtime/io/csv_signal.h"
#include "runtime/io/dataset_files.h"

namespace sgc {

/// A command line that makes no sense, whatever the files hold.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What every command takes.
struct CommonOptions {
  std::string grammar;
  std::map<std::string, double> settings;
  std::vector<int> size;            ///< In samples: width, height, depth. Empty if not given.
  std::vector<double> spacing;      ///< One for all axes, or one for each.
  std::optional<std::string> text;  ///< Stands in for the contents of the grammar's file.
};

struct InputOptions {
  struct EvidenceFile {
    std::string symbol;
    std::filesystem::path path;  ///< A file, or a folder with one for each image's stem.
  };
  std::vector<std::string> images;
  std::vector<EvidenceFile> evidence;
  sg::SignalOptions signal;
};

/// Images with their ground truth.
struct DatasetOptions {
  sg::DatasetFiles files;
  sg::SignalOptions signal;
};

/// How inference runs.
struct RunOptions {
  std::optional<double> tolerance;
  std::optional<int> max_sweeps;
  int threads = 0;
  double memory = 0;  ///< Bytes; 0 means most of the machine's.
  std::string device = "cpu";
};

struct CheckOptions {
  CommonOptions common;
  std::string dump;
};

struct InferOptions {
  CommonOptions common;
  InputOptions input;
  std::string output;
  std::vector<std::string> givens;
  std::vector<std::string> questions;
  std::optional<double> min_probability;
  std::optional<double> overlap;
  RunOptions run;
};

struct LearnOptions {
  CommonOptions common;
  DatasetOptions dataset;
  std::string output;
  std::optional<int> iterations;
  std::optional<double> tolerance;
  std::optional<double> sweep_tolerance;
  std::optional<int> max_sweeps;
  bool complete_labels = false;
  bool restart = false;
  int threads = 0;
  double memory = 0;  ///< Bytes; 0 means no limit was given.
  std::string device = "cpu";
};

struct SampleOptions {
  CommonOptions common;
  std::string output;
  std::uint64_t seed = 0;
  int count = 1;
  std::map<std::string, std::filesystem::path> masks;
};

struct EvalOptions {
  CommonOptions common;
  DatasetOptions dataset;
  std::string output = "scores";
  std::optional<double> within;
  std::optional<double> iou;
  std::optional<double> threshold;
  RunOptions run;
};

struct CompileOptions {
  CommonOptions common;
  std::string output;
  std::set<std::string> forms;  ///< Empty: a static library.
  std::string target;           ///< Empty: this machine's architecture.
  std::string name;             ///< Empty: the grammar's.
  std::string device = "cpu";
  bool depfile = false;
};

struct ExportOptions {
  CommonOptions common;
  InputOptions input;
  std::string output;
};

/// What the REPL and the viewer start from.
struct WorkbenchOptions {
  CommonOptions common;
  InputOptions input;
  std::vector<std::string> givens;
  RunOptions run;
};

struct ReplOptions : WorkbenchOptions {};

struct ViewOptions : WorkbenchOptions {
  int port = 0;  ///< 0: any free one.
};

struct FmtOptions {
  std::vector<std::string> files;
  bool check = false;
};

/// The scenes of a step of `sgc turing`: annotated ones, or a grammar's.
struct TuringScenes {
  std::vector<std::filesystem::path> annotations;
  std::vector<std::filesystem::path> images;
  std::map<std::string, std::vector<std::string>> where;
  CommonOptions common;
  std::optional<int> count;
  std::uint64_t seed = 0;
};

struct TuringTrainOptions : TuringScenes {
  std::string vocabulary;
  std::string output;
  std::optional<double> tolerance;
  std::optional<int> min_scenes;
};

struct TuringSampleOptions : TuringScenes {
  std::string vocabulary;
  std::string output;
};

struct TuringPrepareOptions : TuringScenes {
  std::string engine;
  std::string output;
  int port = 0;  ///< 0: any free one.
};

struct TuringRunOptions {
  std::string tests;
  std::string output;
  std::vector<std::string> command;
  double timeout = 60;  ///< Seconds.
};

struct TuringRespondOptions : TuringScenes {
  std::string respondent;
  std::string engine;
  std::optional<int> games;
  RunOptions run;
};

/// The answer to --help or --version.
struct Message {
  std::string text;
};

using Request = std::variant<Message, CheckOptions, InferOptions, LearnOptions, EvalOptions, SampleOptions,
                             CompileOptions, ExportOptions, ReplOptions, ViewOptions, FmtOptions, TuringTrainOptions,
                             TuringSampleOptions, TuringPrepareOptions, TuringRunOptions, TuringRespondOptions>;

/// Throws UsageError.
Request parse_command_line(std::vector<std::string> arguments);

}  // namespace sgc
