#include "runtime/support/ranks.h"

#include <algorithm>
#include <cstring>
#include <exception>
#include <string>

#include "runtime/support/error.h"

namespace sg {
namespace {

using Work = std::function<std::vector<double>(std::size_t)>;

/// Ranks wait for each other only this often, so that images of unequal cost even out.
constexpr std::size_t items_per_exchange = 8;

class OneRank final : public Ranks {
 public:
  [[nodiscard]] int count() const override { return 1; }
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] std::vector<Bytes> exchange(const Bytes& mine) const override { return {mine}; }
};

/// A message is a run of records: this header, then a result's numbers or a failure's text.
struct Header {
  enum class Outcome : std::size_t { Done, Failed, Cancelled };
  Outcome outcome = Outcome::Done;
  std::size_t bytes = 0;
};

void append(Ranks::Bytes& message, Header::Outcome outcome, std::span<const std::byte> body) {
  const Header header{outcome, body.size()};
  const auto head = std::as_bytes(std::span(&header, 1));
  message.insert(message.end(), head.begin(), head.end());
  message.insert(message.end(), body.begin(), body.end());
}

/// Returns whether the work was done.
bool append_result(Ranks::Bytes& message, const Work& work, std::size_t item) {
  try {
    const std::vector<double> result = work(item);
    append(message, Header::Outcome::Done, std::as_bytes(std::span(result)));
    return true;
  } catch (const Cancelled&) {
    append(message, Header::Outcome::Cancelled, {});
  } catch (const std::exception& error) {
    append(message, Header::Outcome::Failed, std::as_bytes(std::span(std::string_view(error.what()))));
  }
  return false;
}

std::vector<double> take_result(std::span<const std::byte>& message) {
  Header header;
  std::memcpy(&header, message.data(), sizeof header);
  const std::span<const std::byte> body = message.subspan(sizeof header, header.bytes);
  message = message.subspan(sizeof header + header.bytes);
  if (header.outcome == Header::Outcome::Cancelled) throw Cancelled();
  if (header.outcome == Header::Outcome::Failed)
    throw Error(std::string(reinterpret_cast<const char*>(body.data()), body.size()));
  std::vector<double> result(body.size() / sizeof(double));
  std::ranges::copy(body, std::as_writable_bytes(std::span(result)).begin());
  return result;
}

}  // namespace

std::shared_ptr<const Ranks> one_rank() { return std::make_shared<OneRank>(); }

void share_items(const Ranks& ranks, std::size_t items, const Work& work,
                 const std::function<void(std::size_t, std::span<const double>)>& take) {
  const std::size_t count = ranks.count();
  if (count == 1) {
    for (std::size_t item = 0; item < items; item++) take(item, work(item));
    return;
  }
  for (std::size_t first = 0; first < items; first += count * items_per_exchange) {
    const std::size_t end = std::min(items, first + (count * items_per_exchange));
    Ranks::Bytes mine;
    for (std::size_t item = first + ranks.rank(); item < end; item += count)
      if (!append_result(mine, work, item)) break;
    const std::vector<Ranks::Bytes> messages = ranks.exchange(mine);
    std::vector<std::span<const std::byte>> unread(messages.begin(), messages.end());
    for (std::size_t item = first; item < end; item++) take(item, take_result(unread[item % count]));
  }
}

std::vector<double> sum_items(const Ranks& ranks, std::size_t items, const Work& work) {
  std::vector<double> sum;
  share_items(ranks, items, work, [&](std::size_t, std::span<const double> result) {
    sum.resize(result.size());
    std::ranges::transform(sum, result, sum.begin(), std::plus());
  });
  return sum;
}

void on_first_rank(const Ranks& ranks, const std::function<void()>& work) {
  sum_items(ranks, 1, [&](std::size_t) {
    work();
    return std::vector<double>();
  });
}

}  // namespace sg
