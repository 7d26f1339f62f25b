#pragma once

#include <functional>
#include <map>
#include <string>

namespace sgc::http {

struct Reply {
  std::string type;
  std::string body;
};

using Pages = std::map<std::string, Reply>;  ///< By path.

/// All that a server can answer with. It reads no files.
struct Site {
  Pages pages;  ///< For GET.
  /// For POST, by path. They take the request's body and run one at a time; what() of an exception is sent as a 400.
  std::map<std::string, std::function<Reply(const std::string&)>> actions;
  int port = 0;                                   ///< 0: any free one.
  std::function<void(const std::string&)> ready;  ///< Takes the address, once it can be reached.
  std::function<bool()> should_stop;
};

/// Serves on 127.0.0.1, to requests whose Host and Origin are its own, until should_stop. Throws sg::Error if it
/// cannot listen.
void serve(const Site& site);

}  // namespace sgc::http

/// The module's side of serve(). Returns false if it cannot listen.
extern "C" bool sg_http_serve(const sgc::http::Site& site);
