#include "server/cli/testing/test_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "config/files/words.hpp"

namespace sidestep::cli {
namespace {

std::string escaped_lines(std::string_view text, std::string_view indent) {
  return config::join_with(config::split_on(text, '\n'), "\n", [&](std::string_view line) {
    return std::string{indent} + config::escape_for_terminal(line);
  });
}

/// XML has no way at all to write most control characters, or these two.
std::string fit_for_xml(std::string_view bytes) {
  std::string text = escaped_lines(bytes, "");
  for (const std::string_view barred : {"\uFFFE", "\uFFFF"}) {
    for (std::size_t at = 0; (at = text.find(barred, at)) != std::string::npos;) {
      text.replace(at, barred.size(), "\uFFFD");
    }
  }
  return text;
}

void set_xml_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = fit_for_xml(value).c_str();
}

void set_junit_totals(pugi::xml_node node, std::span<const TestResult> results) {
  double seconds = 0;
  std::size_t failures = 0;
  for (const TestResult& result : results) {
    seconds += result.seconds;
    if (!result.failure.empty()) ++failures;
  }
  node.append_attribute("tests") = results.size();
  node.append_attribute("failures") = failures;
  node.append_attribute("errors") = 0;
  set_xml_attribute(node, "time", fmt::format("{:.3f}", seconds));
}

void add_junit_case(pugi::xml_node suite, const TestResult& result) {
  pugi::xml_node test = suite.append_child("testcase");
  set_xml_attribute(test, "name", result.name);
  set_xml_attribute(test, "classname", result.file);
  set_xml_attribute(test, "time", fmt::format("{:.3f}", result.seconds));
  if (result.failure.empty()) return;
  const pugi::xml_node failure = test.append_child("failure");
  set_xml_attribute(failure, "message", result.failure.substr(0, result.failure.find('\n')));
  failure.text() = fit_for_xml(result.failure).c_str();
  if (result.printed.empty()) return;
  test.append_child("system-out").text() =
      fit_for_xml(config::join_with(result.printed, "\n")).c_str();
}

}  // namespace

std::string text_of(const TestResult& result) {
  const std::string title = config::escape_for_terminal(result.file + ": " + result.name);
  if (result.failure.empty()) return fmt::format("ok    {}\n", title);
  std::string text = fmt::format("FAIL  {}\n{}\n", title, escaped_lines(result.failure, "      "));
  for (const std::string& line : result.printed) text += escaped_lines(line, "      | ") + '\n';
  return text;
}

std::string junit_of(std::span<const TestResult> results) {
  pugi::xml_document document;
  pugi::xml_node suites = document.append_child("testsuites");
  set_junit_totals(suites, results);
  while (!results.empty()) {
    const std::string& file = results.front().file;
    const auto is_of_another = [&](const TestResult& each) { return each.file != file; };
    const std::span own{results.begin(), std::ranges::find_if(results, is_of_another)};
    const pugi::xml_node suite = suites.append_child("testsuite");
    set_xml_attribute(suite, "name", file);
    set_junit_totals(suite, own);
    for (const TestResult& result : own) add_junit_case(suite, result);
    results = results.subspan(own.size());
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace sidestep::cli
