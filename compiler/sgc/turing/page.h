#pragma once

#include "compiler/sgc/http/server.h"
#include "runtime/turing/preparation.h"

namespace sgc {

/// The files of page/. Defined in a file that the build writes.
http::Pages preparation_pages();

/// The page on which a person answers. The preparation must outlast it.
http::Site preparation_site(sg::turing::Preparation& preparation);

}  // namespace sgc
