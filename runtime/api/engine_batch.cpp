#include <set>
#include <utility>

#include "runtime/api/engine_handle.h"
#include "runtime/api/errors.h"
#include "runtime/scenes/batches.h"

using namespace sg;
using namespace sg::abi;

namespace {

/// The engine keeps the callback for its questions, and with it `tasks`.
void run_job(sg_job& job, const std::shared_ptr<SideBySide>& tasks) {
  const sg_infer_options chosen = job.options != nullptr ? *job.options : sg_default_infer_options();
  job.summary = job.engine->infer(job.image, chosen, [chosen, tasks](const sg_summary& so_far) {
    tasks->report([&] {
      if (chosen.progress != nullptr && chosen.progress(chosen.user, &so_far) == 0) throw Cancelled();
    });
    return true;
  });
  job.code = SG_OK;
}

}  // namespace

sg_error* sg_infer_batch(sg_job* jobs, size_t count) {
  std::vector<std::exception_ptr> thrown;
  sg_error* first = guard([&] {
    for (sg_job& job : given(jobs, count, "jobs")) job.code = SG_CANCELLED;
    std::set<sg_engine*> engines;
    for (const sg_job& job : std::span(jobs, count))
      if (!engines.insert(given(job.engine, "a job's engine")).second)
        throw Error("two jobs of a batch have the same engine");
    if (count == 0) return;
    const auto tasks = std::make_shared<SideBySide>();
    thrown = tasks->run(jobs[0].engine->settings.parallel_for, count, [&](std::size_t i) { run_job(jobs[i], tasks); });
  });
  for (std::size_t i = 0; i < thrown.size(); i++) {
    if (!thrown[i]) continue;
    sg_error* error = guard([&] { std::rethrow_exception(thrown[i]); });
    jobs[i].code = error->code;
    sg_error_free(first != nullptr ? error : std::exchange(first, error));
  }
  return first;
}

sg_error* sg_engine_batch_size(const sg_engine* engine, int* size) {
  return guard([&] {
    int& result = cleared(size, "size");
    const Session& session = given(engine, "engine")->session;
    result = static_cast<int>(batch_size(session.model(), session.extent(), engine->settings));
  });
}
