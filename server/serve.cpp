#include "server/serve.hpp"

#include <google/protobuf/stubs/logging.h>

#include <csignal>

#include "server/api/api.hpp"
#include "server/api/save_routes.hpp"
#include "server/identity/token_verifier.hpp"
#include "server/operations/agones/agones.hpp"
#include "server/operations/cores.hpp"
#include "server/operations/descriptors.hpp"
#include "server/operations/drain.hpp"
#include "server/operations/exposition.hpp"
#include "server/operations/second_signal.hpp"
#include "server/operations/storage.hpp"
#include "server/operations/webhook.hpp"
#include "server/operations/world_watcher.hpp"
#include "server/public_port.hpp"
#include "server/workers/worker_pool.hpp"

namespace sidestep::server {
namespace {

constexpr std::chrono::milliseconds kChoreInterval{100};
constexpr std::chrono::seconds kLongestWorkerStop{20};

/// For when a thread is stuck, and so could never be joined.
[[noreturn]] void end_abruptly(std::string_view why) {
  log_error("exiting at once: {}", why);
  // Time for the log's thread, and for the journals' if it is not the one.
  std::this_thread::sleep_for(std::chrono::seconds{1});
  std::_Exit(EXIT_FAILURE);
}

int or_cores(int threads) { return threads > 0 ? threads : available_cores(); }

void mask_hangups(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(how, &signals, nullptr);
}

/// Puts the parts together and runs the I/O thread.
class Server {
 public:
  /// The storage and the webhook are null where there is none.
  Server(const config::Settings& settings, HostedWorlds worlds,
         std::function<HostedWorlds()> reload, Metrics& metrics, Storage* storage, Webhook* webhook)
      : metrics_{metrics},
        settings_{settings},
        storage_{storage},
        webhook_{webhook},
        lobby_{
            settings, std::move(worlds), metrics_, random_seed(),
            [this](ConnectionId id, const DisconnectNotice& why) { router_.disconnect(id, why); }},
        router_{settings.limits, lobby_, metrics_},
        port_{loop_,
              http_options(settings.server.host, settings.server.port, public_,
                           &PortDescriptors::public_port),
              {settings, router_, metrics_}},
        admin_port_{loop_.context(), settings, admin_options()},
        advertiser_{settings.server, port_.http->address().port()},
        workers_{worker_count_, helper_count_, settings.limits,
                 std::bind_front(&PublicPort::make_ports, &port_), wakeup_},
        drain_{lobby_, settings.server.drain_seconds},
        api_{.settings = settings,
             .lobby = lobby_,
             .router = router_,
             .advertiser = advertiser_,
             .transports = port_.transports,
             .metrics = metrics_,
             .responsive = [this] { return responsive(); },
             .drain = [this] { drain(); },
             .load_worlds = std::move(reload),
             .in_background = std::bind_front(&EventLoop::in_background, &loop_),
             .metrics_text = [this] { return metrics_text(readings(), settings_.limits); },
             .after = std::bind_front(&EventLoop::after, &loop_),
             .tokens = &tokens_} {
    for (WorkerChannel* channel : workers_.channels()) lobby_.add_worker(*channel);
    public_ = public_routes(api_);
    admin_ = admin_routes(api_);
    if (settings.agones.port != 0) agones_.emplace(settings.agones.port, agones_hooks());
    if (webhook != nullptr) router_.on_event = std::bind_front(&Webhook::post, webhook);
    if (storage == nullptr) return;
    api_.store = &storage->queue();
    storage->open_in(lobby_);
  }

  void watch(const std::filesystem::path& settings_file) {
    watcher_ =
        watch_worlds(lobby_.worlds(), settings_file, api_.load_worlds, [this](HostedWorlds worlds) {
          loop_.post([this, worlds = std::move(worlds)] { lobby_.replace_worlds(worlds); });
        });
  }

  /// False if a room could not be saved.
  bool run() {
    await_stop_signals();
    await_workers();
    if (storage_ != nullptr) await_store();
    do_chores();
    announce();
    await_hangup();
    mask_hangups(SIG_UNBLOCK);
    loop_.run();
    mask_hangups(SIG_BLOCK);
    if (!responsive()) end_abruptly("a worker is stuck");
    // The last players' leaving may emit events.
    const bool stopped = workers_.stop(Time::clock::now() + kLongestWorkerStop);
    read_workers();
    if (!stopped) end_abruptly("a room is stuck");
    return !lobby_.has_failed_to_save();
  }

 private:
  HttpOptions http_options(const std::string& host, int port, const std::vector<Route>& routes,
                           int PortDescriptors::* share) {
    return {.host = host,
            .port = port,
            .handler =
                [this, &routes](const HttpRequest& request) {
                  return dispatch(routes, request, Time::clock::now(), metrics_);
                },
            .refused = [this](HttpRefusal cause) { metrics_.http_refusals[cause].add(); },
            .descriptors = [this, share] { return descriptors().*share; }};
  }

  HttpOptions admin_options() {
    HttpOptions options = http_options(settings_.server.admin_host, settings_.server.admin_port,
                                       admin_, &PortDescriptors::admin_port);
    options.body_limit = [this](const HttpRequest& head) {
      return save_body_limit(settings_, head);
    };
    return options;
  }

  /// The process's limit can be changed from outside while it runs.
  [[nodiscard]] PortDescriptors descriptors() const {
    // Each worker and helper may open an io_uring, once it has some WebSockets.
    const std::uint64_t limit = descriptor_limit();
    const std::uint64_t rings = std::min<std::uint64_t>(worker_count_ + helper_count_, limit / 16);
    return share_descriptors(limit, reserved_descriptors_ + rings);
  }

  AgonesHooks agones_hooks() {
    return {.responsive = [this] { return responsive(); },
            .open_rooms =
                [this] { return static_cast<int>(lobby_.rooms().size() + lobby_.rooms_awaited()); },
            .advertise = [this](const protocol::HostPort& place) { advertise_pod(place); },
            .drain = [this] { drain(); },
            .exit = [this] { loop_.stop(); }};
  }

  void advertise_pod(const protocol::HostPort& place) {
    if (!settings_.server.advertise.empty()) return;
    try {
      advertiser_.advertise(place);
    } catch (const std::runtime_error& error) {
      log_error("{}", error.what());
    }
  }

  [[nodiscard]] ServerReadings readings() const {
    ServerReadings now{.threads = workers_.metrics(),
                       .counts = lobby_.counts(),
                       .workers = static_cast<int>(workers_.channels().size()),
                       .connections = port_.http->connections(),
                       .responsive = responsive(),
                       .draining = lobby_.draining()};
    now.threads.push_back(&metrics_);
    if (webhook_ != nullptr) now.events = webhook_->counts();
    if (storage_ == nullptr) return now;
    for (const Metrics* metrics : storage_->metrics()) now.threads.push_back(metrics);
    now.store_up = storage_->store().store().state() == Store::State::kUp;
    return now;
  }

  void announce() const {
    const UnlimitedLogging unlimited;
    for (const auto& world : lobby_.worlds()) {
      const sim::TileMap& map = *world->data.game->levels[world->data.game->start_level].map;
      log_info("world {}: {}x{} tiles at {} Hz", world->settings.name, map.columns, map.rows,
               world->data.tick_rate);
    }
    if (const int most = descriptors().public_port; most < settings_.limits.connections) {
      log_warning(
          "the limit on descriptors leaves the public port {}, fewer than limits.connections ({}); "
          "raise `ulimit -Hn`",
          most, settings_.limits.connections);
    }
    log_info("admin on http://{}", to_string(admin_port_.address()));
    const std::size_t workers = workers_.channels().size();
    log_info("serving on http://{} and UDP, with {} worker{}", to_string(port_.http->address()),
             workers, workers == 1 ? "" : "s");
  }

  [[nodiscard]] bool responsive() const { return workers_.responsive(Time::clock::now()); }

  void await_stop_signals() {
    signals_.on_signal([this] {
      if (agones_) agones_->lifecycle.terminating();
      drain();
      signals_.on_signal([this] {
        drain_.hurry(Time::clock::now());
        if (!lobby_.saving()) loop_.stop();
      });
    });
  }

  // The next signal is taken only once this reload has ended, so that none pile up.
  void await_hangup() {
    hangups_.on_signal(
        [this] { reload_worlds(api_, [this](const HttpResponse&) { await_hangup(); }); });
  }

  void await_workers() {
    wakeups_.when_readable(wakeup_.descriptor(), [this] {
      wakeup_.clear();
      read_workers();
      await_workers();
    });
  }

  void await_store() {
    const Wakeup& ready = storage_->store().reports_ready();
    store_reports_.when_readable(ready.descriptor(), [this, &ready] {
      ready.clear();
      router_.read_reports(storage_->queue().reports, Time::clock::now());
      await_store();
    });
  }

  void tend_storage(Time now) {
    storage_->reopen_recovered(lobby_, now);
    if (storage_->store().store().state() == Store::State::kLost && !drain_.is_hurried()) {
      drain();
      drain_.hurry(now);
    }
  }

  void read_workers() {
    const Time now = Time::clock::now();
    for (WorkerChannel* channel : workers_.channels()) router_.read_reports(channel->reports, now);
  }

  void do_chores() {
    const Time now = Time::clock::now();
    for (const auto& transport : port_.transports) transport->sweep(now);
    if (storage_ != nullptr) tend_storage(now);
    lobby_.expire(now);
    if (drain_.step(now, port_.http->websockets() > 0)) {
      agones_ && !drain_.is_hurried() ? agones_->lifecycle.drain_finished() : loop_.stop();
    }
    if (agones_) agones_->step(now);
    chores_.after(kChoreInterval, [this] { do_chores(); });
  }

  void drain() {
    if (webhook_ != nullptr) webhook_->note_drain();
    if (drain_.start(Time::clock::now()) && agones_) agones_->lifecycle.drain_started();
  }

  Metrics& metrics_;
  const config::Settings& settings_;
  Storage* storage_;
  Webhook* webhook_;
  EventLoop loop_;
  Waiter signals_{loop_, {SIGINT, SIGTERM}};
  Waiter hangups_{loop_, {SIGHUP}};
  Waiter chores_{loop_};
  Wakeup wakeup_;
  Waiter wakeups_{loop_};
  Waiter store_reports_{loop_};
  std::vector<Route> public_;
  std::vector<Route> admin_;
  std::uint64_t reserved_descriptors_ = reserve_descriptors();
  int worker_count_ = or_cores(settings_.server.workers);
  int helper_count_ = or_cores(settings_.server.room_threads) - 1;
  Lobby lobby_;
  ConnectionRouter router_;
  PublicPort port_;
  HttpServer admin_port_;
  Advertiser advertiser_;
  WorkerPool workers_;
  Drain drain_;
  TokenVerifier tokens_{settings_.auth, loop_};
  ApiContext api_;
  std::optional<Agones> agones_;
  std::jthread watcher_;
};

}  // namespace

void hold_reload_signal() { mask_hangups(SIG_BLOCK); }

bool serve(const config::Settings& settings, HostedWorlds worlds,
           std::function<HostedWorlds()> reload,
           const std::optional<std::filesystem::path>& watched) {
  // Protobuf would write to stderr, past the log, of any text in a journal that is not UTF-8.
  google::protobuf::SetLogHandler(nullptr);
  Metrics metrics;
  std::optional<Storage> storage;
  if (settings.has_store()) storage.emplace(settings);
  std::optional<Webhook> webhook;
  if (!settings.webhook.url.empty()) {
    webhook.emplace(settings, metrics, storage ? &storage->queue() : nullptr);
  }
  std::optional<SecondSignal> second_signal;
  bool saved = false;
  {
    Server server{settings,
                  std::move(worlds),
                  std::move(reload),
                  metrics,
                  storage ? &*storage : nullptr,
                  webhook ? &*webhook : nullptr};
    if (webhook) second_signal.emplace([&] { webhook->hurry(); });
    if (watched) server.watch(*watched);
    saved = server.run();
  }
  const bool is_flushed = !storage || storage->store().flush();
  if (webhook && is_flushed && !webhook->finish()) saved = false;
  if (storage && !storage->close()) end_abruptly("not all is saved");
  log_info("stopped");
  if (storage && storage->still_recovering()) {
    // One step can take long, and cannot be interrupted. Recovery writes nothing, so none is lost.
    std::this_thread::sleep_for(kChoreInterval);  // Time for the log's thread.
    std::_Exit(saved ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  return saved;
}

}  // namespace sidestep::server
