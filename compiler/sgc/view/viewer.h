#pragma once

#include "compiler/sgc/http/server.h"
#include "compiler/sgc/workbench/workbench.h"

namespace sgc {

/// The viewer's page, and what it may ask of a workbench, which must outlast the site.
http::Site viewer_site(Workbench& bench, const Console& console);

}  // namespace sgc
