#include <fmt/core.h>

#include <algorithm>

#include "runtime/io/plot.h"
#include "runtime/turing/results.h"

namespace sg::turing {
namespace {

constexpr int most_transcripts = 200;

constexpr const char* opening = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Restricted Turing test</title>
<style>
:root { color-scheme: light dark; --line: #8885; --accent: #3b82f6; --bad: #e5484d; }
body { max-width: 900px; margin: 32px auto; padding: 0 16px; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 10px; border-bottom: 1px solid var(--line); text-align: left; }
#scores tr > * { white-space: nowrap; }
#scores tr > :not(:first-child) { text-align: right; }
#scores tr:last-child { font-weight: 700; }
svg { display: block; margin-left: auto; overflow: visible; }
#failure { padding: 10px 14px; border: 1px solid var(--bad); border-radius: 8px; }
summary { padding: 3px 0; cursor: pointer; }
details td:not(:nth-child(3)) { width: 1%; white-space: nowrap; }
.wrong { color: var(--bad); }
.note { opacity: 0.7; font-size: 13px; }
</style>
<h1>Restricted Turing test</h1>
)";

std::string score_row(const Score& score) {
  constexpr double width = 240;
  const double share = score.share(score.right);
  return fmt::format(
      R"svg(<tr><td>{}<td>{}<td>{:.3f}<td>{:.3f}<td>{:.3f} to {:.3f}<td><svg width="240" height="18" aria-hidden="true">)svg"
      R"svg(<path d="M0 9H240M0 4V14M240 4V14M120 -6V24" stroke="#888"/>)svg"
      R"svg(<path d="M{:.1f} 9H{:.1f}" stroke="var(--accent)" stroke-width="10" opacity="0.45"/>)svg"
      R"svg(<circle cx="{:.1f}" cy="9" r="4" fill="var(--accent)"/></svg>)svg"
      "\n",
      score.kind, score.questions, score.share(score.yes), share, score.low, score.high, width * score.low,
      width * score.high, width * share);
}

/// The image's frame, with the question's window, or those that instantiated its objects.
std::string sketch(const Vocabulary& vocabulary, const Photo& photo, const Wording& wording, const Question& question) {
  const double scale = 48 / std::max(photo.width, photo.height);
  const double width = scale * photo.width;
  const double height = scale * photo.height;
  std::string text = fmt::format(
      R"(<svg width="{0:.0f}" height="{1:.0f}"><rect width="{0:.0f}" height="{1:.0f}" fill="#8883"/>)", width, height);
  const auto add = [&](int window, std::string_view paint) {
    const Box& box = vocabulary.windows[window];
    text += fmt::format(R"(<rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}" {}/>)", box.x0 * width,
                        box.y0 * height, (box.x1 - box.x0) * width, (box.y1 - box.y0) * height, paint);
  };
  if (question.locates()) add(question.window, R"(fill="#3b82f6")");
  for (const int object : {question.object, question.other})
    if (object >= 0) add(wording.instances()[object].question.window, R"(fill="none" stroke="#3b82f6")");
  return text + "</svg>";
}

std::string transcript(const Vocabulary& vocabulary, std::span<const Reply> replies) {
  const Photo& photo = replies[0].test->photo;
  std::string text = fmt::format("<details><summary>{}: {} of {} right</summary><table>\n", xml_escaped(photo.name),
                                 std::ranges::count_if(replies, &Reply::is_right), replies.size());
  Wording wording(vocabulary, photo);
  for (const Reply& reply : replies) {
    const Entry& entry = *reply.entry;
    text += fmt::format("<tr><td>{}<td>{}<td>{}", reply.number, sketch(vocabulary, photo, wording, entry.question),
                        xml_escaped(wording.english(entry.question)));
    wording.add(entry);
    text += fmt::format("<td>{}{}<td{}\n", entry.answer == Truth::Yes ? "yes" : "no",
                        entry.instantiates() ? ": " + xml_escaped(wording.instances().back().name) : "",
                        reply.is_right() ? ">right" : " class=\"wrong\">wrong");
  }
  return text + "</table></details>\n";
}

}  // namespace

std::string report_page(const Vocabulary& vocabulary, const Results& results) {
  std::string page = opening;
  page += fmt::format("<p><code>{}</code> replied to {} of {} questions.</p>\n", xml_escaped(results.respondent),
                      results.replies.size(), results.questions);
  if (!results.failure.empty())
    page += fmt::format("<p id=\"failure\">Unfinished: {}</p>\n", xml_escaped(results.failure));
  page += "<table id=\"scores\"><tr><th>Kind<th>Questions<th>Share of yes<th>Score<th>95% interval<th>From 0 to 1\n";
  for (const Score& score : scores_of(results)) page += score_row(score);
  page += "</table>\n<p class=\"note\">A coin scores one half, which is the middle line.</p>\n<h2>Questions</h2>\n";

  auto first = results.replies.begin();
  for (int done = 0; done < most_transcripts && first != results.replies.end(); done++) {
    const auto last =
        std::find_if(first, results.replies.end(), [&](const Reply& reply) { return reply.test != first->test; });
    page += transcript(vocabulary, {first, last});
    first = last;
  }
  if (first != results.replies.end())
    page +=
        fmt::format("<p class=\"note\">These are the first {} images; answers.jsonl has all.</p>\n", most_transcripts);
  return page + "</html>\n";
}

}  // namespace sg::turing
