#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <functional>
#include <limits>
#include <stdexcept>

#include "tests/simulate/driver/kernel.h"

namespace sg::stand_in {
namespace {

using Bits = std::uint64_t;

template <class T>
T from_bits(Bits bits) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(bits);
  else
    return static_cast<T>(bits);
}

Bits to_bits(float value) { return std::bit_cast<std::uint32_t>(value); }
Bits to_bits(double value) { return std::bit_cast<Bits>(value); }
Bits to_bits(std::integral auto value) { return static_cast<Bits>(value); }

template <class Visit>
void for_each_lane(Mask active, const Visit& visit) {
  for (; active != 0; active &= active - 1) visit(std::countr_zero(active));
}

/// `Function` takes as many of the operands as it needs. It sees the idle lanes too, so it must not trap.
template <class T, class Function>
Operation computing(Function /*function*/) {
  return [](const Instruction& instruction, Machine& machine) {
    const auto& [result, first, second, third] = instruction.operands;
    const Register& a = machine.registers[first];
    const Register& b = machine.registers[second];
    const Register& c = machine.registers[third];
    Register values;
    for (int i = 0; i < lanes; i++)
      if constexpr (std::is_invocable_v<Function, T>)
        values[i] = to_bits(Function()(from_bits<T>(a[i])));
      else if constexpr (std::is_invocable_v<Function, T, T>)
        values[i] = to_bits(Function()(from_bits<T>(a[i]), from_bits<T>(b[i])));
      else
        values[i] = to_bits(Function()(from_bits<T>(a[i]), from_bits<T>(b[i]), from_bits<T>(c[i])));
    if (machine.active == ~Mask{0})
      machine.registers[result] = values;
    else
      for_each_lane(machine.active, [&, to = result](int lane) { machine.registers[to][lane] = values[lane]; });
  };
}

enum class Access { Parameter, Load, Store, Add };

template <class T, Access Kind>
void access(const Instruction& instruction, Machine& machine) {
  Register& values = machine.registers[instruction.operands[0]];
  const Register& addresses = machine.registers[instruction.operands[1]];
  Memory::Block block;
  if (Kind == Access::Parameter) block = {0, machine.parameters.size(), machine.parameters.data()};
  Address last = 0;
  for_each_lane(machine.active, [&](int lane) {
    const Address address = addresses[lane] + instruction.offset;
    if (Kind != Access::Parameter && !block.has(address, sizeof(T))) block = machine.memory.find(address);
    if (!block.has(address, sizeof(T)) || address % sizeof(T) != 0)
      throw std::runtime_error("an access to " + std::to_string(address) + " is out of bounds or misaligned");
    if (Kind != Access::Parameter && address != last) machine.bytes_moved += sizeof(T);
    last = address;
    std::byte* place = block.bytes + (address - block.first);
    T value = from_bits<T>(values[lane]);
    if (Kind != Access::Store) std::memcpy(&value, place, sizeof value);
    if (Kind != Access::Store) values[lane] = to_bits(value);
    if (Kind == Access::Add) value += from_bits<T>(machine.registers[instruction.operands[2]][lane]);
    if (Kind == Access::Store || Kind == Access::Add) std::memcpy(place, &value, sizeof value);
  });
}

/// Calls `choose` with a zero of the type.
template <class Choose>
Operation with_type(std::string_view type, const Choose& choose) {
  if (type == "f32") return choose(float{});
  if (type == "f64") return choose(double{});
  const bool has_sign = type[0] == 's';
  if (type.ends_with("16")) return has_sign ? choose(std::int16_t{}) : choose(std::uint16_t{});
  if (type.ends_with("32")) return has_sign ? choose(std::int32_t{}) : choose(std::uint32_t{});
  if (type.ends_with("64")) return has_sign ? choose(std::int64_t{}) : choose(std::uint64_t{});
  return nullptr;
}

template <class T>
Operation accessing(std::string_view name) {
  if (name.starts_with("ld.param.")) return access<T, Access::Parameter>;
  if (name.starts_with("ld.global.")) return access<T, Access::Load>;
  if (name.starts_with("st.global.")) return access<T, Access::Store>;
  return name.starts_with("atom.global.add.") ? access<T, Access::Add> : nullptr;
}

template <class To, class From>
Operation converting(std::string_view name) {
  constexpr bool to_real = std::is_floating_point_v<To>;
  if constexpr (std::is_floating_point_v<From> && !to_real) {
    if (!name.starts_with("cvt.rzi.")) return nullptr;
    return computing<From>([](From a) {
      using Limits = std::numeric_limits<To>;
      if (a >= static_cast<From>(Limits::max())) return Limits::max();
      return a > static_cast<From>(Limits::min()) ? static_cast<To>(a) : Limits::min();
    });
  } else if constexpr (to_real && std::is_same_v<To, From>) {
    return name.starts_with("cvt.rmi.") ? computing<From>([](From a) { return std::floor(a); }) : nullptr;
  } else {
    return computing<From>([](From a) { return static_cast<To>(a); });
  }
}

template <class T>
Operation on_reals(std::string_view verb) {
  if (verb == "add.rn") return computing<T>(std::plus<T>());
  if (verb == "sub.rn") return computing<T>(std::minus<T>());
  if (verb == "mul.rn") return computing<T>(std::multiplies<T>());
  if (verb == "div.rn") return computing<T>(std::divides<T>());
  if (verb == "fma.rn") return computing<T>([](T a, T b, T c) { return std::fma(a, b, c); });
  if (verb == "abs") return computing<T>([](T a) { return std::abs(a); });
  if (verb == "min") return computing<T>([](T a, T b) { return a < b || std::isnan(b) ? a : b; });
  if (verb == "max") return computing<T>([](T a, T b) { return a > b || std::isnan(b) ? a : b; });
  if (verb == "rcp.approx.ftz")
    return computing<T>([](T a) { return std::abs(1 / a) < std::numeric_limits<T>::min() ? T{0} : 1 / a; });
  if (verb == "setp.geu") return computing<T>([](T a, T b) { return !(a < b); });
  if (verb == "setp.leu") return computing<T>([](T a, T b) { return !(a > b); });
  if (verb == "setp.equ") return computing<T>([](T a, T b) { return !std::islessgreater(a, b); });
  if (verb == "setp.ne") return computing<T>([](T a, T b) { return std::islessgreater(a, b); });
  return verb == "setp.neu" ? computing<T>(std::not_equal_to<T>()) : nullptr;
}

template <class T>
Operation on_integers(std::string_view verb) {
  using Wide = std::conditional_t<std::is_signed_v<T>, std::int64_t, Bits>;
  constexpr Bits width = 8 * sizeof(T);
  if (verb == "add") return computing<Bits>(std::plus<Bits>());
  if (verb == "sub") return computing<Bits>(std::minus<Bits>());
  if (verb == "mul.lo") return computing<Bits>(std::multiplies<Bits>());
  if (verb == "mad.lo") return computing<Bits>([](Bits a, Bits b, Bits c) { return a * b + c; });
  if (verb == "mul.wide") return computing<T>([](T a, T b) { return Wide{a} * b; });
  if (verb == "min") return computing<T>([](T a, T b) { return std::min(a, b); });
  if (verb == "max") return computing<T>([](T a, T b) { return std::max(a, b); });
  if (verb == "shl") return computing<Bits>([](Bits a, Bits b) { return (b & ~0U) < width ? a << (b & ~0U) : 0; });
  if (verb == "shr")
    return computing<Bits>([](Bits a, Bits b) {
      const Wide value = static_cast<T>(a);
      return (b & ~0U) < width ? value >> (b & ~0U) : value >> (width - 1) >> 1;
    });
  if (verb == "div" && std::is_unsigned_v<T>)
    return computing<T>([](T a, T b) { return b != 0 ? static_cast<T>(a / b) : std::numeric_limits<T>::max(); });
  return verb == "setp.ne" ? computing<T>(std::not_equal_to<T>()) : nullptr;
}

template <class T>
Operation on_numbers(std::string_view verb) {
  if (verb == "neg") return computing<T>(std::negate<T>());
  if (verb == "setp.eq") return computing<T>(std::equal_to<T>());
  if (verb == "setp.lt") return computing<T>(std::less<T>());
  if (verb == "setp.le") return computing<T>(std::less_equal<T>());
  if (verb == "setp.gt") return computing<T>(std::greater<T>());
  if (verb == "setp.ge") return computing<T>(std::greater_equal<T>());
  if constexpr (std::is_floating_point_v<T>)
    return on_reals<T>(verb);
  else
    return on_integers<T>(verb);
}

/// Whoever reads a register cuts it to size, and a predicate is its lowest bit.
Operation on_bits(std::string_view verb) {
  if (verb == "mov") return computing<Bits>([](Bits a) { return a; });
  if (verb == "not") return computing<Bits>(std::bit_not<Bits>());
  if (verb == "and") return computing<Bits>(std::bit_and<Bits>());
  if (verb == "or") return computing<Bits>(std::bit_or<Bits>());
  if (verb == "xor") return computing<Bits>(std::bit_xor<Bits>());
  return verb == "selp" ? computing<Bits>([](Bits a, Bits b, Bits c) { return (c & 1) != 0 ? a : b; }) : nullptr;
}

Operation find_operation(std::string_view name) {
  const std::string_view verb = name.substr(0, name.rfind('.'));
  const std::string_view type = name.substr(name.rfind('.') + 1);
  if (const Operation found = on_bits(verb)) return found;
  if (type == "u8" || type == "s8") return type == "u8" ? accessing<std::uint8_t>(name) : accessing<std::int8_t>(name);
  return with_type(type, [&]<class T>(T) {
    if (verb.starts_with("cvt."))
      return with_type(verb.substr(verb.rfind('.') + 1), [&]<class To>(To) { return converting<To, T>(name); });
    const Operation found = accessing<T>(name);
    return found != nullptr ? found : on_numbers<T>(verb);
  });
}

}  // namespace

Operation operation_named(std::string_view name) {
  const Operation found = find_operation(name);
  if (found == nullptr) throw std::runtime_error("unknown instruction " + std::string(name));
  return found;
}

}  // namespace sg::stand_in
