#pragma once

#include "runtime/data_models/templates/climb.h"
#include "runtime/data_models/templates/mixture.h"

namespace sg::templates {

/// Fits a mixture over components and poses to one symbol's examples, by EM on the likelihood ratio.
class Em {
 public:
  /// It starts with one component, and every object in its labelled pose.
  Em(const Examples& examples, const NullPatches& null_patches, ParallelFor parallel_for);

  /// One E-step and one M-step. Returns the mean log ratio before it, which the next call will not undercut.
  double iterate();
  /// Replaces each object by a few views in fixed poses, drawn from their posterior. Scoring searches no poses, so
  /// templates that were fitted to the best one alone would be too sharp for it.
  void hold_poses();
  /// Starts the components that the recipe asks for anew, from each view in its likeliest pose.
  void split();
  /// Keeps only this many of the mask's pixels, those without which the ratio would fall most.
  void narrow_mask(int pixels);
  /// The components, with densities fitted to patches that their templates never saw. Leaves out what drawing needs.
  [[nodiscard]] Mixture calibrated() const;

 private:
  /// An object, and the run of poses that it may have.
  struct View {
    std::size_t object = 0;
    int first_pose = 0;
    int poses = 1;
  };
  /// The share of one view that a component takes, in one pose.
  struct Claim {
    std::size_t view = 0;
    int pose = 0;
    int component = 0;
    float weight = 0;
  };

  double expect();
  [[nodiscard]] Matrix patterns() const;
  /// Every pair of pose and component, with the logarithm of share × ratio as its weight.
  [[nodiscard]] std::vector<Claim> log_terms(std::size_t view, const Matrix& patterns) const;
  double claim(std::size_t view, const Matrix& patterns, std::vector<Claim>& claims) const;
  /// Each view in its likeliest pose.
  [[nodiscard]] std::vector<Claim> likeliest() const;
  [[nodiscard]] Members members(std::span<const Claim> claims) const;
  [[nodiscard]] Beta cross_fitted(std::size_t component) const;
  /// Labels are right on average, so a component whose poses are not has drifted. This moves them back.
  void recentre(std::span<Claim> claims) const;
  void use_mask(std::vector<int> mask);

  const Examples& examples_;
  const NullPatches& null_patches_;
  ParallelFor parallel_for_;
  std::vector<float> pose_priors_;
  std::vector<int> mask_;
  std::vector<int> offsets_;
  std::optional<Null> null_;
  std::vector<Draft> drafts_;
  std::vector<std::vector<Claim>> claims_;  ///< By component; none is empty.
  std::vector<View> views_;
  bool patterns_held_ = false;
};

}  // namespace sg::templates
