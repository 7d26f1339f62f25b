#pragma once

#include "runtime/inference/number.h"

/// The words that the kernels of wide slots read. These kernels are the same for every grammar.
namespace sg::link {

/// A child plane, as one stage sees it. A port's mask is 0 where the port is a single vector, else all ones.
/// Others lists the ports, largest and rest alike, of the other stages that reach the plane.
struct Target {
  enum Field { Weight, Below, BelowMask, Above, AboveMask, Largest, Rest, OtherCount, Others, Fields };
};

/// A parent with true edges. Its pieces follow it; Messages holds two vectors for each, π then λ.
struct Entry {
  enum Field { Parent, PieceCount, Messages, Absent, Odds, Total, Largest, Spare, Fields };
};

/// Up to `lanes` edges to neighbouring children. Key is Child, made unique among the stage's grids.
struct Piece {
  enum Field { Target, Child, Key, Mask, Weights, Count, Fields };  ///< Count is in bytes from the task's counts.
};

/// Writes rows of λ, taken with each child's whole D and mixed over the targets.
struct OfferTask {
  enum Field { Targets, TargetCount, Child, ChildPitch, Out, OutPitch, Rows, Columns, Fields };
};

/// out[i] = Σ weight × in[i + offset], with each tap two words: an offset in bytes and a weight.
struct ConvolveTask {
  static constexpr int vectors = 4;
  enum Field { In, Out, Groups, Taps, TapCount, Fields };  ///< A group is `vectors` vectors.
};

/// For each offset in bytes, writes a vector of floats whose sum is Σ parents[i] × children[i + offset].
struct CorrelateTask {
  enum Field { Parents, Children, Groups, Offsets, OffsetCount, Out, Fields };
};

/// Decides which parents need true edges, and replaces the others' odds by their π for an edge of weight 1.
/// Active has a word of lane bits for each vector. Sums gets two vectors of floats: Σ π and Σ π S.
struct ChooseTask {
  enum Field { Odds, Sum, Count, Active, Heaviest, TurnOn, TurnOff, Sums, Fields };
};

/// Turns a sum of small π into their combination.
struct CompoundTask {
  enum Field { Values, Count, Fields };
};

/// For the kernels over true edges. Entries lists addresses. Sum is the parents' port; only keys from Low up to High
/// are scattered; Out takes the Bethe terms as cell::Totals does, or vectors of expected counts.
struct EntriesTask {
  enum Field { Entries, Count, Sum, Damping, Low, High, Out, Fields };
};

}  // namespace sg::link
