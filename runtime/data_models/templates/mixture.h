#pragma once

#include "runtime/data_models/templates/densities.h"
#include "runtime/data_models/templates/texture.h"

namespace sg::templates {

/// This share of objects is taken to look like the null, which bounds the log ratio from below.
constexpr double unlike_any = 1e-6;

struct Component {
  double share = 1;
  std::vector<float> pattern;    ///< The template, on the mask's pixels: centred, and of unit length.
  std::vector<float> direction;  ///< The null's covariance times it, of unit length: what the component looks like.
  Beta on;
  Student off;
};

/// A trained model. A patch's ratio is the sum of share × on(s) / off(s), where s is its correlation with the pattern.
struct Mixture {
  Shape shape;
  std::vector<int> mask;  ///< The pixels that count, ascending.
  std::vector<Component> components;

  // Only for drawing.
  Texture texture;
  double brightness = 0;
  double contrast = 1;  ///< The standard deviation within a typical example.
};

struct Spread {
  double mean = 0;
  double deviation = 0;  ///< 0 for a flat patch, and not finite if a value is not.
};
Spread spread_of(std::span<const float> patch);

/// Centres a patch and gives it unit length. A flat one becomes 0.
Spread normalise(std::span<float> patch);

/// The settings are those of the symbol's first plane.
Weights weights_from(const Mixture& mixture, const Settings& settings);

/// Throws Error if the weights are damaged, or were trained with other arguments.
Mixture mixture_from(const Weights& weights, const Settings& settings, bool first_plane);

}  // namespace sg::templates
