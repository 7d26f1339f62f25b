#pragma once

#include "runtime/data_models/templates/densities.h"
#include "runtime/data_models/templates/null.h"

namespace sg::templates {

/// The examples of one component, each in one pose.
struct Members {
  Matrix patches;  ///< Normalised.
  Vector weights;
};

/// A component while EM fits it. Its null is then the Beta with the template's variance, which has a gradient.
struct Draft {
  /// With the members' distribution of correlations.
  Draft(Vector unit_pattern, const Members& members, const Null& null);
  /// From the members' whitened mean.
  static Draft first(const Members& members, const Null& null);

  Vector pattern;
  Beta on;
  Beta off;
  double share = 1;

  /// Raises the members' weighted log ratio, by gradient steps on the sphere. It never falls.
  void climb(const Members& members, const Null& null, int steps);
  /// The same with the pattern held.
  void refit_density(const Members& members);
};

}  // namespace sg::templates
