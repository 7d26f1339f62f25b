#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <stdexcept>

#include "compiler/lower/equations.h"
#include "compiler/lower/prune.h"
#include "compiler/lower/simplify.h"

namespace sgc::ir {
namespace {

auto count(const Kernel& kernel, Op op) { return std::ranges::count(kernel.body, op, &Instruction::op); }

Kernel optimised(const Builder& builder) {
  Kernel kernel = lower::prune(lower::simplify(builder.kernel()));
  verify(kernel);
  return kernel;
}

TEST_CASE("the verifier refuses mixed types and values from a finished loop") {
  Builder mixed("mixed", sg::Numbers::Float);
  store(mixed.task(), mixed.number(1) + mixed.index(1));
  CHECK_THROWS_WITH_AS(verify(mixed.kernel()), doctest::Contains("wrong type"), std::logic_error);

  Builder escaping("escaping", sg::Numbers::Float);
  Value inner;
  escaping.loop(escaping.index(2), [&](Value) { inner = load(escaping.task()); });
  store(escaping.task(), inner);
  CHECK_THROWS_WITH_AS(verify(escaping.kernel()), doctest::Contains("out of scope"), std::logic_error);
}

TEST_CASE("a running total that starts at zero costs nothing for its first term") {
  Builder builder("first", sg::Numbers::Float);
  const Variable total(builder.number(0));
  total.set(lower::either(total.get(), load(builder.task())));
  store(builder.task(), total.get());
  CHECK(to_text(optimised(builder)) ==
        "kernel first over float32\n  %0: index = task\n  %1: number = load %0\n  store %0 %1\n");
}

TEST_CASE("a variable that a loop sets is read again inside it and after it") {
  Builder builder("loop", sg::Numbers::Float);
  const Variable total(builder.number(0));
  builder.loop(load(builder.task(), Type::Index), [&](Value) { total.set(total.get() + load(builder.task())); });
  store(builder.task(), total.get());
  CHECK(count(optimised(builder), Op::Get) == 2);
}

TEST_CASE("an element is not forwarded past a write that may be to it") {
  Builder builder("alias", sg::Numbers::Float);
  const Array array(builder.task());
  const Value unknown = load(builder.task(), Type::Index);
  array.set(builder.index(0), builder.number(2));
  array.set(unknown, builder.number(3));
  array.set(unknown + 1, builder.number(4));
  store(builder.task(), array.get(builder.index(0)) + array.get(unknown));
  CHECK(count(optimised(builder), Op::Get) == 1);
}

TEST_CASE("wide numbers add and multiply like their logarithms, far outside a double's range") {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> nats(-5000, 5000);
  for (int i = 0; i < 1000; i++) {
    const double a = nats(random);
    const double b = a - std::abs(nats(random)) / 200;
    CHECK(std::abs((sg::Wide::from_log(a) * sg::Wide::from_log(b)).log() - (a + b)) < 1e-6);
    CHECK(std::abs((sg::Wide::from_log(b) + sg::Wide::from_log(a)).log() - (a + std::log1p(std::exp(b - a)))) < 1e-6);
  }
  CHECK((sg::Wide{} * sg::Wide::from_log(1e6)).bits == 0);
}

}  // namespace
}  // namespace sgc::ir
