#pragma once

#include <string_view>

#include "compiler/sgc/options.h"

/// The values of options that have a form of their own. These throw UsageError.
namespace sgc {

std::vector<int> parse_size(std::string_view text);
std::vector<double> parse_spacing(std::string_view text);
double parse_memory(std::string_view text);
std::uint64_t parse_seed(std::string_view text);
std::pair<std::string, double> parse_setting(std::string_view text);
InputOptions::EvidenceFile parse_evidence(std::string_view text);
std::pair<std::string, std::filesystem::path> parse_mask(std::string_view text);
std::pair<std::string, std::string> parse_rename(std::string_view text);

double parse_fraction(std::string_view option, std::string_view text);
double parse_distance(std::string_view option, std::string_view text);
int parse_count(std::string_view option, std::string_view text, int least);

}  // namespace sgc
