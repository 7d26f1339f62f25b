#include "runtime/learning/argument_terms.h"

#include <limits>

#include "runtime/grammar/evaluate.h"

namespace sg::em {
namespace {

Arguments arguments_of(const Model& model, int plane, const DataModelKind& kind, std::vector<Problem>& problems) {
  return {model, plane, kind.parameters, [] { return nullptr; }, problems};
}

}  // namespace

ArgumentTerms::ArgumentTerms(const Unknowns& unknowns, const DataModelRegistry& registry) : unknowns_(&unknowns) {
  const Model& model = unknowns.scope();
  for (int symbol = 0; symbol < std::ssize(model.symbols); symbol++) {
    const std::optional<Observation>& observation = model.grammar->symbols[symbol].observation;
    if (!observation || !registry.contains(observation->model)) continue;
    const DataModelKind& kind = registry.at(observation->model);
    std::set<int> found;
    bool by_plane = false;
    for (std::size_t i = 0; i < observation->arguments.size(); i++) {
      if (fitted_argument(kind, *observation, i).empty()) continue;
      for (const Expression& value : observation->arguments[i].values) {
        unknowns.collect(value, found);
        by_plane |= uses_any(value, {Expression::Op::Attribute});
      }
    }
    const SymbolPlanes& planes = model.symbols[symbol];
    for (int plane = planes.first; plane < planes.first + planes.count && !found.empty(); plane++) {
      if (by_plane || plane == planes.first) {
        std::vector<Problem> problems;
        Arguments arguments = arguments_of(model, plane, kind, problems);
        fits_.push_back({&kind, {}, found, size_, kind.fit.size(arguments)});
        size_ += fits_.back().size;
      }
      fits_.back().planes.push_back(plane);
    }
  }
}

void ArgumentTerms::append_statistics(const Image& image, const Engine& engine, std::vector<double>& numbers) const {
  const std::size_t start = numbers.size();
  numbers.resize(start + size_);
  FeatureCache features(image.view());
  std::vector<Problem> problems;
  for (const Fit& fit : fits_)
    for (const int plane : fit.planes) {
      Arguments arguments = arguments_of(unknowns_->scope(), plane, *fit.kind, problems);
      fit.kind->fit.add(arguments, features, engine.grid(plane), engine.marginal(plane),
                        std::span(numbers).subspan(start + fit.first, fit.size));
    }
}

std::vector<Term> ArgumentTerms::terms(std::span<const double> statistics) const {
  std::vector<Term> terms;
  for (const Fit& fit : fits_) {
    const std::span<const double> own = statistics.subspan(fit.first, fit.size);
    terms.push_back({fit.unknowns, own[0], [this, &fit, own] {
                       std::vector<Problem> problems;
                       Arguments arguments = arguments_of(unknowns_->scope(), fit.planes[0], *fit.kind, problems);
                       const double value = fit.kind->fit.log_likelihood(arguments, own);
                       return problems.empty() ? value : -std::numeric_limits<double>::infinity();
                     }});
  }
  return terms;
}

}  // namespace sg::em
