#pragma once

#include <array>

#include "runtime/inference/link_records.h"

/// The words that the GPU's kernels read. A number lies in its word's first bytes.
namespace sg::cuda {

/// Kernels that serve every grammar.
enum class Helper {
  Fill,
  FoldReals,
  FoldDoubles,
  Evidence,
  Export,
  Damp,
  Offer,
  TrueUp,
  Sum,
  Choose,
  TrueDown,
  Gather,
  Claim,
  Settle,
  Tally,
  ReadArray,
  WriteArray,
  Score
};
constexpr auto helper_names = std::to_array<const char*>(
    {"fill", "fold_reals", "fold_doubles", "evidence", "export_raster", "damp", "offer", "true_up", "sum", "choose",
     "true_down", "gather", "claim", "settle", "tally", "read_array", "write_array", "score"});

/// Each makes a module of its own. Those for arrays exist in float32 alone.
enum class HelperSet { Common, WideSlots, Arrays };
constexpr HelperSet set_of(Helper helper) {
  if (helper >= Helper::ReadArray) return HelperSet::Arrays;
  return helper >= Helper::Offer ? HelperSet::WideSlots : HelperSet::Common;
}

/// Floats that any kernel may set to 1.
struct Flag {
  enum Field { Overflow, Underflow, EntriesFull, Fields };
};

/// How every task starts. Threads from Threads on do nothing.
struct Task {
  enum Field { Threads, Flags, Fields };
};

/// A Wavefront. Thread t of step s has the point s × StepPoints + t × ThreadPoints, and the index s × Pitch + t.
struct Layout {
  enum Field { Size, RowPoints = Size + 3, PlanePoints, Steps, StepPoints, ThreadPoints, Pitch, Fields };
};

/// One step of a sweep. Its Layout follows it, and then the table of its cell program.
struct SweepTask {
  /// Messages is the step's share of the first row; π of an edge between cells lies Reply bytes after its λ.
  /// RowLength counts numbers. Damping is the address of a word, so that the task never changes.
  /// The arrays from Tape to Totals have a row of Threads elements for each entry.
  enum Field {
    Step = Task::Fields,
    Messages,
    RowLength,
    Reply,
    Damping,
    Tape,
    Scratch,
    Statistics,
    Counts,
    Totals,
    Fields
  };
  /// Doubles, in natural logs. The first is a sum and the others are maxima.
  enum Total { LogEvidence, MinusWeakestCertainty, StrongestMessage, TotalCount };
};

/// Each thread writes up to `width` words.
struct FillTask {
  static constexpr int width = 16;
  enum Field { Address = Task::Fields, Words, Value, Fields };
};

/// Each thread reduces up to `width` values to one double. Reals are summed, and left at zero.
struct FoldTask {
  static constexpr int width = 32;
  enum Field { In = Task::Fields, Length, Out, Largest, Fields };
};

/// From a raster of log ratios to likelihoods. From Cap up, a double, they all become the number Certain, which the
/// read-out must recognise exactly. Totals gets two rows of doubles; see bp::LoadedEvidence.
struct EvidenceTask {
  enum Field { Layout = Task::Fields, In, Out, Cap, Certain, Totals, Fields };
};

/// From a port of floats to a raster.
struct ExportTask {
  enum Field { Layout = Task::Fields, In, Out, Fields };
};

/// Blends each π with its copy, and keeps the result in both.
struct DampTask {
  enum Field { Fresh = Task::Fields, Copy, Damping, Fields };
};

/// Between floats in order and a StridedArray, with a thread for each value.
struct ArrayTask {
  enum Field { Floats = Task::Fields, Data, Element, Axes, AxisCount, Fields };
};
struct ArrayAxis {
  enum Field { Length, Stride, Fields };
};

/// A pixel::Formula on one plane, with a thread for each brick. Along each axis, Nearest gives the bytes to a point's
/// sample. For brightness ChannelBytes leads from red to green to blue, and otherwise it is 0. From Slope to Bins they
/// are doubles, and Table has a double for each bin. A sample below Least sets the word at Unfit.
struct ScoreTask {
  enum Field {
    Samples = Task::Fields,
    ChannelBytes,
    Width,
    Height,
    Nearest,
    Out = Nearest + 3,
    Unfit,
    Table,
    Slope,
    Centre,
    Bias,
    IfInfinite,
    Least,
    Missing,
    Low,
    High,
    Bins,
    Fields
  };
};

/// A link::Target with its layout: the targets of a patch share a grid, but may lie in different groups.
struct Target {
  enum Field { Layout = link::Target::Fields, Fields };
};

/// Taps that follow one another along x.
struct Run {
  enum Field { Offset, Length = Offset + 3, FirstTap, Fields };
};

/// A patch of a wide slot, and the task of Offer, with a thread for each child. Along each axis, Anchors gives each
/// parent's anchor, and Firsts the first parent at or after each anchor. Offers is a raster of the children's mixed λ.
struct RouteTask {
  enum Field {
    Parents = Task::Fields,
    Children,
    Anchors,
    Firsts = Anchors + 3,
    Runs = Firsts + 3,
    RunCount,
    Taps,
    Targets,
    TargetCount,
    Offers,
    Outside,
    Fields
  };
};

/// One edge that every parent of a wide slot has. Itself: the target is the parent's own plane.
struct WideEdge {
  enum Field { Route, Target, Offset, Weight = Offset + 3, Itself, Fields };
};

/// A parent with true edges. A π for each edge follows it, and then a λ for each.
struct Entry {
  enum Field { Parent, Status, Odds, Total, Largest, Spare, Fields };
  enum State { Idle, Active, Fresh };
};

/// A wide slot of one plane. TrueUp and TrueDown spread their threads over the true edges; the rest take a parent each.
/// Sent, Terms, Active and Owned are rasters: a faint parent's π for an edge of weight 1, its Bethe terms as a float,
/// its entry if it has true edges now, and its entry if it ever had.
/// TrueUp and Sum leave out the parents whose status is below Least.
struct LinkTask {
  enum Field {
    EdgeThreads = Task::Fields,
    Parents,
    Sum,
    Odds,
    Sent,
    Terms,
    Active,
    Owned,
    Routes,
    RouteCount,
    Edges,
    EdgeCount,
    Absent,
    Heaviest,
    TurnOn,
    TurnOff,
    Damping,
    Least,
    Entries,
    EntryBytes,
    Capacity,
    Claimed,
    Totals,
    Fields
  };
};

/// Each edge of a link has Parts threads, which share out the parents and write a double each: their expected count.
struct TallyTask {
  enum Field { Link = Task::Fields, Parts, Out, Fields };
};

/// A route into a plane. FirstEdge is the link's edge for that target and the route's first tap.
struct Input {
  enum Field { Link, Route, Weight, FirstEdge, Fields };
};

/// What one stage sends to one plane, with a thread for each child. Claim writes a raster of words to Claims: 0, or
/// 1 + the strongest parent's index × InputCount + its input.
struct GatherTask {
  enum Field { Children = Task::Fields, Inputs, InputCount, Largest, Rest, Claims, Fields };
};

}  // namespace sg::cuda
