#include "runtime/data_models/filters/filters.h"
#include "runtime/data_models/gaussian/gaussian.h"
#include "runtime/data_models/histogram/histogram.h"
#include "runtime/data_models/hog/hog.h"
#include "runtime/data_models/logit/logit.h"
#include "runtime/data_models/poisson/poisson.h"
#include "runtime/data_models/templates/templates.h"
#include "runtime/data_models/weberized/weberized.h"

namespace sg {

DataModelRegistry built_in_data_models() {
  return {{"filters", filters_kind()},     {"gaussian", gaussian_kind()},
          {"histogram", histogram_kind()}, {"hog", hog_kind()},
          {"logit", logit_kind()},         {"poisson", poisson_kind()},
          {"templates", templates_kind()}, {"weberized", weberized_kind()}};
}

}  // namespace sg
