#pragma once

#include "compiler/codegen/jit.h"
#include "runtime/scenes/session.h"
#include "tests/unit/grammar/models.h"

inline sg::Session session_of(const std::string& text, const sg::Extent& extent,
                              std::initializer_list<const char*> givens = {}) {
  static const auto jit = sgc::make_jit();
  sg::Session session(model_of(text), extent, jit);
  std::vector<sg::Given> parsed;
  for (const char* given : givens) parsed.push_back(sg::parse_given(session.model(), given));
  session.set_givens(parsed);
  return session;
}

inline double ask(sg::Session& session, const char* region) {
  return session.ask(sg::parse_region(session.model(), region));
}

/// The face grammar at a third of the size, with three scales.
inline std::string small_faces(const std::string& root = "1e-5") {
  return "const faces = " + root + R"(;
  pose Sized = (x, y, s: scale(16..22, per_octave = 4)) step s / 16;
  symbol FACE: Sized root faces box (s, s);
  symbol EYE, NOSE, MOUTH: Sized root 1e-6;
  keep 0.99;
  FACE -> <EYE at normal((-0.25, -0.25), 0.05), EYE at normal((0.25, -0.25), 0.05),
           NOSE at normal((0, 0.04), (0.1, 0.05)), MOUTH at normal((0, 0.28), 0.05) keep 0.9>;)";
}
