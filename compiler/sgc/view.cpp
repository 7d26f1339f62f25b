#include "compiler/sgc/commands.h"
#include "compiler/sgc/view/viewer.h"

namespace sgc {

int run_command(const ViewOptions& options, const Console& console) {
  Workbench bench(options, console);
  bench.infer();
  http::Site site = viewer_site(bench, console);
  site.port = options.port;
  site.ready = [&](const std::string& address) { console.print("Open " + address + " in a browser. Ctrl-C stops."); };
  site.should_stop = console.interrupted;
  http::serve(site);
  return exit_done;
}

}  // namespace sgc
