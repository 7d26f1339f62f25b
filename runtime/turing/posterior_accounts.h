#pragma once

#include "runtime/scenes/session.h"
#include "runtime/turing/grammar_terms.h"

namespace sg::turing {

/// Scenes drawn from a session's last posterior. Each object of the parse is there with its probability, at a pose
/// drawn from the marginals around it, and with a rule drawn by how well it explains the object's parts.
std::vector<AnnotatedScene> posterior_accounts(const GrammarTerms& terms, const Session& session,
                                               const ImageLayout& layout, std::uint64_t seed);

}  // namespace sg::turing
