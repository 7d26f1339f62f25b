#include "tests/fuzz/targets/mutate.h"

#include <array>
#include <random>

namespace sg::fuzz {
namespace {

constexpr auto numbers = std::to_array<std::string_view>({"0",
                                                          "1",
                                                          "2",
                                                          "3",
                                                          "-1",
                                                          "0.5",
                                                          "1e-9",
                                                          "1e-307",
                                                          "5e-324",
                                                          "1e9",
                                                          "1e15",
                                                          "1e39",
                                                          "1e308",
                                                          "-1e308",
                                                          "65536",
                                                          "2147483647",
                                                          "2147483648",
                                                          "4294967297",
                                                          "9223372036854775807",
                                                          "1e308deg",
                                                          "(0/0)"});
constexpr std::string_view digits = "0123456789.";
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";

class Mutator {
 public:
  Mutator(const Seeds& seeds, std::uint32_t seed) : seeds_(seeds), random_(seed) {}

  std::size_t below(std::size_t count) { return random_() % count; }

  void change(std::string& text) {
    const std::string& other = below(2) == 0 ? text : seeds_[below(seeds_.size())];
    const auto put = [&](std::string_view old, const std::string& fresh) {
      text.replace(old.data() - text.data(), old.size(), fresh);
    };
    switch (below(8)) {
      case 0:
      case 1:
      case 2:
        return put(run_of(text, digits), std::string(numbers[below(numbers.size())]));
      case 3:
        return put(run_of(text, letters), std::string(run_of(other, letters)));
      case 4:
        return put(run_of(text, digits), std::string(between(other, "=,(:", ",;)")));
      case 5:
        return put(between(text, "=,(:", ",;"), std::string(between(other, "=,(:", ",;")));
      case 6:
        return put(between(text, "\n", "\n"), std::string(between(other, "\n", "\n")));
      default:
        return put(std::string_view(text).substr(below(text.size() + 1), below(3)),
                   std::string(below(3), static_cast<char>(random_())));
    }
  }

 private:
  /// The first run of these characters after a random place; these return an empty piece of the text if there is none.
  std::string_view run_of(std::string_view text, std::string_view characters) {
    const std::size_t inside = std::min(text.find_first_of(characters, below(text.size() + 1)), text.size());
    const std::size_t start = std::min(text.find_last_not_of(characters, inside) + 1, inside);
    return text.substr(start, text.find_first_not_of(characters, start) - start);
  }

  std::string_view between(std::string_view text, std::string_view openers, std::string_view closers) {
    const std::size_t start = text.find_last_of(openers, below(text.size() + 1)) + 1;
    return text.substr(start, text.find_first_of(closers, start) - start);
  }

  const Seeds& seeds_;
  std::mt19937 random_;
};

}  // namespace

std::string mutated(std::string input, const Seeds& seeds, std::uint32_t seed) {
  Mutator mutator(seeds, seed);
  for (std::size_t changes = 1 + mutator.below(2); changes > 0; changes--) mutator.change(input);
  return input;
}

}  // namespace sg::fuzz
