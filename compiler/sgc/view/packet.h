#pragma once

#include <nlohmann/json.hpp>
#include <span>

#include "compiler/sgc/http/server.h"

namespace sgc {

using Json = nlohmann::json;

/// An answer to the page: the length of some JSON in four bytes, that JSON, and then the arrays that it points into.
class Packet {
 public:
  /// Returns the array's offset and length, for the JSON.
  template <class Value>
  Json attach(const std::vector<Value>& values) {
    const std::size_t offset = arrays_.size();
    arrays_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value));
    return {offset, arrays_.size() - offset};
  }

  [[nodiscard]] http::Reply reply(const Json& head) const {
    const std::string text = head.dump(-1, ' ', false, Json::error_handler_t::replace);
    const auto length = static_cast<std::uint32_t>(text.size());
    return {"application/octet-stream",
            std::string(reinterpret_cast<const char*>(&length), sizeof length) + text + arrays_};
  }

 private:
  std::string arrays_;
};

}  // namespace sgc
