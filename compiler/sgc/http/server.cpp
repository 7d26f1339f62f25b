#include "compiler/sgc/http/server.h"

#include "runtime/io/module.h"
#include "runtime/support/error.h"

namespace sgc::http {

void serve(const Site& site) {
  void* entry = sg::module_entry(SG_HTTP_MODULE, "sg_http_serve", "serving a page needs cpp-httplib");
  if (!reinterpret_cast<decltype(&sg_http_serve)>(entry)(site))
    throw sg::Error("cannot listen on 127.0.0.1:" + std::to_string(site.port) + "; choose another --port");
}

}  // namespace sgc::http
