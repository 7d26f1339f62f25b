#include <httplib.h>

#include "compiler/sgc/http/server.h"

namespace {

using httplib::Request;
using httplib::Response;
using Handled = httplib::Server::HandlerResponse;

constexpr const char* loopback = "127.0.0.1";
constexpr const char* plain_text = "text/plain; charset=utf-8";
constexpr std::size_t largest_body = 1 << 20;

/// Another Host means that a foreign name has been pointed at this machine, and another Origin that a foreign page
/// asks.
bool is_from_own_page(const Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string ending = port == 80 && host.find(':') == std::string::npos ? "" : ":" + std::to_string(port);
  if (request.get_header_value_count("Host") != 1 || (host != loopback + ending && host != "localhost" + ending))
    return false;
  const auto [first, last] = request.headers.equal_range("Origin");
  return std::all_of(first, last, [&](const auto& origin) { return origin.second == "http://" + host; });
}

void refuse(Response& response, int status, const std::string& cause) {
  response.status = status;
  response.set_content(cause, plain_text);
}

void configure(httplib::Server& server) {
  // The library's default would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  // On a connection that stayed open, the unread body of a refused request would be taken for the next request.
  server.set_keep_alive_max_count(1);
  server.set_keep_alive_timeout(1);
  server.set_tcp_nodelay(true);
  server.set_payload_max_length(largest_body);
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
}

}  // namespace

bool sg_http_serve(const sgc::http::Site& site) {
  httplib::Server server;
  configure(server);
  const int port = site.port == 0 ? server.bind_to_any_port(loopback) : site.port;
  if (port < 0 || (site.port != 0 && !server.bind_to_port(loopback, port))) return false;

  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    const auto page = site.pages.find(request.path);
    if (!is_from_own_page(request, port)) {
      refuse(response, 403, "this server answers its own page only");
    } else if (request.method == "POST" && site.actions.contains(request.path)) {
      if (!request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding"))
        return Handled::Unhandled;
      refuse(response, 411, "send a plain body with its length");  // The limit on size holds for no other.
    } else if ((request.method == "GET" || request.method == "HEAD") && page != site.pages.end()) {
      response.set_content(page->second.body, page->second.type);
    } else {
      refuse(response, 404, "there is no such page");
    }
    return Handled::Handled;
  });
  std::mutex turn;
  server.Post(".*", [&](const Request& request, Response& response) {
    try {
      const std::scoped_lock lock(turn);
      const sgc::http::Reply reply = site.actions.at(request.path)(request.body);
      response.set_content(reply.body, reply.type);
    } catch (const std::exception& error) {
      refuse(response, 400, error.what());
    }
  });

  site.ready("http://" + std::string(loopback) + ":" + std::to_string(port) + "/");
  const std::jthread watcher([&](const std::stop_token& ended) {
    for (; !ended.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(50)))
      if (site.should_stop()) server.stop();
  });
  return server.listen_after_bind();
}
