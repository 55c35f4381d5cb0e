#include "tests/support/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <system_error>
#include <thread>

#include "tests/support/paths.hpp"

namespace sidestep::test {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Process::Process(const std::vector<std::string>& command,
                 const std::vector<std::string>& environment) {
  std::vector<std::string> variables = environment;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    if (!std::string_view{*inherited}.starts_with("SIDESTEP_")) variables.emplace_back(*inherited);
  }
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, output_.write("out", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addopen(&files, 2, output_.write("err", "").c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_addclosefrom_np(&files, 3);
  const int failure = posix_spawnp(&id_, command.at(0).c_str(), &files, nullptr,
                                   c_strings(command).data(), c_strings(variables).data());
  posix_spawn_file_actions_destroy(&files);
  if (failure != 0) throw std::system_error{failure, std::generic_category(), command[0]};
}

Process::~Process() {
  signal(SIGKILL);
  wait();
}

std::string Process::out() const { return read_file(output_.path() / "out"); }

std::string Process::err() const { return read_file(output_.path() / "err"); }

void Process::signal(int number) const {
  if (!exit_code_) kill(id_, number);
}

bool Process::running() {
  reap(WNOHANG);
  return !exit_code_;
}

int Process::wait() {
  while (!exit_code_) reap(0);
  return *exit_code_;
}

void Process::reap(int options) {
  int status = 0;
  if (exit_code_ || waitpid(id_, &status, options) != id_) return;
  exit_code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

Finished run(const std::vector<std::string>& command, const std::vector<std::string>& environment) {
  Process process{command, environment};
  const int exit_code = process.wait();
  return {exit_code, process.out(), process.err()};
}

Finished run_sidestep(std::vector<std::string> arguments,
                      const std::vector<std::string>& environment) {
  arguments.insert(arguments.begin(), program());
  return run(arguments, environment);
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{5});
  }
  return true;
}

}  // namespace sidestep::test
