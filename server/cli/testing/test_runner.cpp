#include "server/cli/testing/test_runner.hpp"

#include <algorithm>

#include "config/files/read_text.hpp"
#include "script/testing/test_file.hpp"
#include "server/cli/testing/room_under_test.hpp"
#include "server/cli/testing/test_modules.hpp"
#include "server/core/this_thread.hpp"

namespace sidestep::cli {
namespace {

constexpr const char* kNameOfLoading = "(loading the file)";

struct TestSource {
  std::string home;  ///< The folder that holds tests/.
  std::string file;  ///< From there.
};

std::vector<std::string> script_folders_of(const config::Settings& settings) {
  std::vector<std::string> folders;
  for (const config::WorldSettings& world : settings.worlds) {
    for (const std::filesystem::path& script : {world.script, world.predicted_script}) {
      const std::string folder = config::folder_of(script);
      if (!script.empty() && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
  }
  return folders;
}

std::vector<TestSource> test_sources_in(const std::vector<std::string>& homes) {
  std::vector<TestSource> sources;
  for (const std::string& home : homes) {
    config::ConfinedFolder folder{home};
    for (const std::string& name : folder.names_in("tests/")) {
      // Editors and macOS leave hidden files beside those that they save.
      if (name.ends_with("_test.lua") && !name.starts_with('.')) {
        sources.push_back({home, "tests/" + name});
      }
    }
  }
  return sources;
}

// Games that share one config, as the built-in ones do, each have their tests beside their script.
std::vector<TestSource> find_test_sources(const TestPlan& plan) {
  const std::string beside_config = config::folder_of(plan.config);
  std::vector<TestSource> sources = test_sources_in({beside_config});
  if (sources.empty()) sources = test_sources_in(script_folders_of(plan.settings));
  if (!sources.empty()) return sources;
  config::SourcePosition{plan.config.string()}.fail(
      "there are no tests: no file matches {}tests/*_test.lua", beside_config);
}

std::string describe_test_failure(const script::Failure& failure, const std::string& own_path,
                                  const TestModules& modules) {
  const std::string path = failure.module.empty() ? own_path : modules.path_of(failure.module);
  std::string text = fmt::format("{}: {}", config::to_string({path, failure.line, failure.column}),
                                 failure.problem);
  // With only one call in it, it would say nothing new.
  if (failure.traceback.find(" < ") != std::string::npos)
    text += "\ntraceback: " + failure.traceback;
  return text;
}

class TestRunner {
 public:
  TestRunner(const TestPlan& plan, const std::function<void(TestResult)>& report)
      : plan_{&plan}, report_{&report}, worlds_{server::load_worlds(plan.settings)} {}

  void run_file(const TestSource& source) {
    const std::string path = source.home + source.file;
    TestModules modules{source.home, script_folders_of(plan_->settings)};
    script::TestFile file = blank_file(source.file, modules);
    try {
      constexpr std::size_t kMostTestFileBytes = 4 << 20;
      file.text = config::read_text(path, kMostTestFileBytes);
    } catch (const config::Error& error) {
      return (*report_)({path, kNameOfLoading, error.what()});
    }
    const auto conclude = [&](const std::string& name, script::TestOutcome outcome,
                              server::Duration took) {
      (*report_)({path, name,
                  outcome.failure ? describe_test_failure(*outcome.failure, path, modules) : "",
                  std::move(outcome.printed), server::to_seconds(took)});
    };
    std::vector<std::string> names;
    if (script::TestOutcome loading = script::list_tests(file, names); loading.failure) {
      return conclude(kNameOfLoading, std::move(loading), {});
    }
    for (const std::string& name : names) {
      if (fmt::format("{}: {}", path, name).find(plan_->filter) == std::string::npos) continue;
      const server::Duration started = server::thread_cpu_time();
      users_ = {};
      script::TestOutcome outcome = script::run_test(file, name);
      conclude(name, std::move(outcome), server::thread_cpu_time() - started);
    }
  }

 private:
  script::TestFile blank_file(const std::string& name, TestModules& modules) {
    script::TestFile file{
        .name = name,
        .modules = modules.modules(),
        .seed = plan_->seed,
        .game = worlds_.front()->data.game,
        .services = server::script_setup({}, "", plan_->settings.limits).services,
        .open_room = [this](const script::RoomRequest& request, script::Host& listener) {
          return open_room_under_test(plan_->settings, *server::world_named(worlds_, request.world),
                                      request, listener, users_);
        }};
    for (const auto& world : worlds_) file.worlds.push_back(world->settings.name);
    return file;
  }

  const TestPlan* plan_;
  const std::function<void(TestResult)>* report_;
  server::HostedWorlds worlds_;
  TestUsers users_;  ///< Those of the test that is running.
};

}  // namespace

void run_game_tests(const TestPlan& plan, const std::function<void(TestResult)>& report) {
  const std::vector<TestSource> sources = find_test_sources(plan);
  TestRunner runner{plan, report};
  for (const TestSource& source : sources) runner.run_file(source);
}

}  // namespace sidestep::cli
