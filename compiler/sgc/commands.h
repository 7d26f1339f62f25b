#pragma once

#include "compiler/sgc/driver.h"
#include "compiler/sgc/options.h"

/// Each command has a file of its own. They return the exit status, or throw.
namespace sgc {

int run_command(const CheckOptions& options, const Console& console);
int run_command(const InferOptions& options, const Console& console);
int run_command(const LearnOptions& options, const Console& console);
int run_command(const SampleOptions& options, const Console& console);
int run_command(const CompileOptions& options, const Console& console);
int run_command(const EvalOptions& options, const Console& console);
int run_command(const ExportOptions& options, const Console& console);
int run_command(const ReplOptions& options, const Console& console);
int run_command(const ViewOptions& options, const Console& console);
int run_command(const FmtOptions& options, const Console& console);
int run_command(const TuringTrainOptions& options, const Console& console);
int run_command(const TuringSampleOptions& options, const Console& console);
int run_command(const TuringPrepareOptions& options, const Console& console);
int run_command(const TuringRunOptions& options, const Console& console);
int run_command(const TuringRespondOptions& options, const Console& console);

}  // namespace sgc
