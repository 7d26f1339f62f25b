#pragma once

#include "compiler/sgc/http/server.h"

namespace sgc {

/// The files of view/page, built into the program.
http::Pages viewer_pages();

}  // namespace sgc
