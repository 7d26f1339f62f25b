#pragma once

#include <array>

#include "runtime/inference/record.h"

/// What a sweep does at one cell: the bricks of a group of planes at one position, in each of `lanes` tiles.
///
/// A cell stores one vector for each edge that leaves it. An edge to another cell holds the message for whichever
/// end the sweep reaches next; an edge within the cell (a local one) holds π, and its parent works out λ.
/// "Ahead" and "behind" are in raster order. A port is an array of one number a brick. An optional part is a list of
/// at most one item. A crowded brick has so many parents that its odds from above must saturate.
namespace sg::cell {

/// An edge into a brick, or the cell's copy of a brick's odds from below, in bytes from the cell.
struct Stored {
  enum Field { At, Fields };
  static constexpr Schema schema{Fields, {}};
};

struct Edge {
  enum Field { At, Weight, Fields };
  static constexpr Schema schema{Fields, {}};
};

struct LocalEdge {
  /// Child and Scratch index the cell's scratch. Repeats: the parent has other local edges to this child.
  enum Field { At, Weight, Child, Scratch, Repeats, Crowded, Fields };
  static constexpr Schema schema{Fields, {}};
};

/// A local edge, as its child sees it.
struct LocalInput {
  enum Field { At, Scratch, Fields };
  static constexpr Schema schema{Fields, {}};
};

/// Ports to a wide slot: its sum S comes in, and the odds that it is used go out.
struct Link {
  enum Field { Sum, Odds, Fields };
  static constexpr Schema schema{Fields, {}};
};

/// Ports from a stage of wide slots: the largest π into each brick, and the rest combined.
struct Inflow {
  enum Field { Largest, Rest, Fields };
  static constexpr Schema schema{Fields, {}};
};

/// Ports to the wide slots above: a brick's odds from below, and its odds from above without those slots.
struct Outflow {
  enum Field { Below, Above, Fields };
  static constexpr Schema schema{Fields, {}};
};

struct Slot {
  enum Field { Absent, Certain, Fields };
  enum List { Ahead, Behind, Local, Links };
  static constexpr std::array lists{&Edge::schema, &Edge::schema, &LocalEdge::schema, &Link::schema};
  static constexpr Schema schema{Fields, lists};
};

struct Rule {
  enum Field { Weight, Count, Fields };
  enum List { Slots };
  static constexpr std::array lists{&Slot::schema};
  static constexpr Schema schema{Fields, lists};
};

/// Where a brick with local parents leaves its odds from below.
struct KeptBelow {
  enum Field { At, Scratch, Fields };
  static constexpr Schema schema{Fields, {}};
};

/// Ports that only the read-out writes.
struct Source {
  enum Field { Port, Fields };
  static constexpr Schema schema{Fields, {}};
};

struct Brick {
  /// LikelihoodMask is 0 where the port is one vector of ones, else all ones. Odds that reach Cap stand for certainty.
  /// NoRules is a lane mask, full if the list of rules is empty. Statistics is the symbol's, in bytes from the task's.
  enum Field { Root, Likelihood, LikelihoodMask, Cap, NoRules, Belief, Statistics, Count, Crowded, Fields };
  /// The first five lists are the brick's parents, in the order in which the read-out numbers them.
  enum List { FromBehind, FromAhead, FromPools, FromLocal, Inflows, Slots, Rules, Outflows, Kept, Sources };
  static constexpr std::array lists{&Stored::schema,    &Stored::schema, &Stored::schema, &Stored::schema,
                                    &Inflow::schema,    &Slot::schema,   &Rule::schema,   &Outflow::schema,
                                    &KeptBelow::schema, &Source::schema};
  static constexpr Schema schema{Fields, lists};
};

/// A brick with local parents, or a pool, as those parents need it.
struct Receiver {
  /// Scratch is the first of `ScratchEntries`.
  enum Field { Root, Likelihood, LikelihoodMask, Scratch, Crowded, Fields };
  /// ForLifts repeats Local if one of the parents is lifted. Without Kept its odds from below are its likelihood.
  enum List { Distant, Inflows, Local, ForLifts, Kept };
  enum ScratchEntry { Below, Settled, Pending, ScratchEntries };
  /// At a local edge's Scratch: the child's later local edges combined, and all its other parents combined.
  enum EdgeEntry { Later, Others, EdgeEntries };
  static constexpr std::array lists{&Stored::schema, &Inflow::schema, &LocalInput::schema, &LocalInput::schema,
                                    &Stored::schema};
  static constexpr Schema schema{Fields, lists};
};

/// What a pool tells the others once its cell is done. The terminal's own pool also hands out the likelihood.
struct Post {
  enum Field { Likelihood, LikelihoodMask, Fields };
  enum List { Local, Totals, Likelihoods };
  static constexpr std::array lists{&Stored::schema, &Stored::schema, &Stored::schema};
  static constexpr Schema schema{Fields, lists};
};

struct Program {
  enum Field { Deep, Fields };  ///< Deep: an edge leaves the cache between the visits to its two ends.
  /// Lifts, children first, only refresh their odds from below, so that a sweep carries λ through local edges.
  enum List { Receivers, Lifts, Bricks, Posts };
  static constexpr std::array lists{&Receiver::schema, &Brick::schema, &Brick::schema, &Post::schema};
  static constexpr Schema schema{Fields, lists};
};

/// The argument of a sweep kernel: one block of tiles. Sizes, strides and masks take three words each: x, y, z.
struct Task {
  enum Field {
    Table,
    Cells,
    Size,
    Stride = Size + 3,
    Inside = Stride + 3,     ///< For each coordinate, the lanes that lie inside the image.
    FirstCell = Inside + 3,  ///< In ports, which have no halo.
    Lookahead,               ///< From a cell to one that the sweep will reach soon.
    Tape,
    Scratch,
    Statistics,
    Totals,
    Counts,   ///< Vectors of floats: an edge's at its At, a rule's at its Count, and a brick's two (on, rooted) at its
              ///< Count.
    Damping,  ///< Messages move 2^-Damping of the way to their new value.
    DampedFirst,
    DampedCount,
    DampedMemory,  ///< From a cell to its copy of the last π of each edge.
    EndSpans,
    Routes,
    Fields
  };
};

/// One end of an edge that crosses a tile's border. Forward sweeps write the early end, and backward ones the late.
struct End {
  static constexpr int lookahead = 128;  ///< The list has this many spare ends before and after it.
  static constexpr Word routes_bytes = Word{1} << 20;
  /// At is from the block's cells. The other is its slot's offset × routes_bytes, plus its route's offset.
  enum Field { At, SlotAndRoute, Fields };
};

/// For each cell, the addresses of its first early and first late end. They stop at the next cell's.
struct EndSpan {
  enum Field { Early, Late, Fields };
};

/// Where the slots of similar ends lie this round. Present has the lanes with a tile there; the others read Neutral.
struct Route {
  enum Field { Read, Write, Present, Neutral, Fields };
};

/// Vectors of floats for each symbol, which measuring passes add to.
enum Statistic { Change, Mass, StatisticCount };

/// The change for a brick that messages have only just reached, however faint: they may be on their way to evidence.
constexpr double newly_reached = 1e6;

/// What the read-out leaves: the Bethe product as 16 doubles and 16 powers of two, then two vectors of numbers.
struct Totals {
  static constexpr Word product = 0;
  static constexpr Word weakest_certainty = 256;
  static constexpr Word strongest_message = 384;
  static constexpr Word bytes = 512;
};

}  // namespace sg::cell
