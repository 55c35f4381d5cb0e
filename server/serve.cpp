#include "server/serve.hpp"

#include <google/protobuf/stubs/logging.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <deque>

#include "server/api/api.hpp"
#include "server/core/log.hpp"
#include "server/http/event_loop.hpp"
#include "server/operations/agones/agones.hpp"
#include "server/operations/cores.hpp"
#include "server/operations/descriptors.hpp"
#include "server/operations/exposition.hpp"
#include "server/operations/journal_service.hpp"
#include "server/operations/webhook.hpp"
#include "server/operations/world_watcher.hpp"
#include "server/transport/udp/udp_listener.hpp"
#include "server/workers/worker_thread.hpp"

namespace sidestep::server {
namespace {

namespace asio = boost::asio;

constexpr std::chrono::milliseconds kChoreInterval{100};
// How long WebSockets get to take their disconnect notices.
constexpr std::chrono::seconds kLastWords{1};
constexpr std::chrono::seconds kLongestWorkerStop{20};

Time time_now() { return std::chrono::steady_clock::now(); }

/// For when a thread is stuck, and so could never be joined.
[[noreturn]] void end_abruptly(std::string_view why) {
  log_error("exiting at once: {}", why);
  // Time for the log's thread, and for the journals' if it is not the one.
  std::this_thread::sleep_for(kLastWords);
  std::_Exit(EXIT_FAILURE);
}

void mask_hangups(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGHUP);
  pthread_sigmask(how, &signals, nullptr);
}

/// The TCP listener and the UDP socket that share the public port's number.
struct PublicPort {
  PublicPort(asio::io_context& io, const config::Settings& settings, const HttpOptions& options) {
    // A number that the system picks as free for TCP may be taken for UDP.
    for (int tries_left = options.port == 0 ? 20 : 1; !udp;) {
      http.emplace(io, settings, options);
      try {
        udp.emplace(
            protocol::netcode::Address{http->address(), static_cast<std::uint16_t>(http->port())});
      } catch (const std::system_error&) {
        if (--tries_left == 0) throw;
      }
    }
  }

  std::optional<HttpServer> http;
  std::optional<UdpSocket> udp;
};

/// Puts the parts together and runs the I/O thread.
class Server {
 public:
  /// With no journal service, rooms are not recorded.
  Server(const config::Settings& settings, HostedWorlds worlds,
         std::function<HostedWorlds()> reload, JournalService* journals)
      : settings_{settings},
        journals_{journals},
        port_{io_, settings,
              http_options(settings.server.host, settings.server.port, public_,
                           &PortDescriptors::public_port)},
        admin_port_{io_, settings,
                    http_options(settings.server.admin_host, settings.server.admin_port, admin_,
                                 &PortDescriptors::admin_port)},
        advertiser_{settings.server, port_.http->port()},
        replies_{*port_.udp, metrics_},
        lobby_{
            settings,
            std::move(worlds),
            start_workers(),
            metrics_,
            random_seed(),
            [this](ConnectionId id, const DisconnectNotice& why) { router_.disconnect(id, why); }},
        router_{settings, lobby_, replies_, metrics_, time_now()},
        listener_{io_, *port_.udp, router_, replies_},
        api_{.settings = settings,
             .lobby = lobby_,
             .router = router_,
             .advertiser = advertiser_,
             .responsive = [this] { return responsive(); },
             .drain = [this] { drain(); },
             .load_worlds = std::move(reload),
             .in_background = std::bind_front(&Server::in_background, this),
             .metrics_text = [this] { return metrics_text(readings(), settings_.limits); }} {
    public_ = public_routes(api_);
    admin_ = admin_routes(api_);
    if (settings.agones.port != 0) agones_.emplace(settings.agones.port, agones_hooks());
    if (journals != nullptr) journals->open_in(lobby_);
    if (settings.webhook.url.empty()) return;
    webhook_.emplace(settings.webhook, settings.limits.webhook_events);
    router_.on_event = [this](const Event& event) { webhook_->post(event); };
  }

  ~Server() { wakeup_watch_.release(); }

  void watch(const std::filesystem::path& settings_file) {
    watcher_.emplace(lobby_.worlds(), settings_file, api_.load_worlds, [this](HostedWorlds worlds) {
      asio::post(io_, [this, worlds = std::move(worlds)] { lobby_.replace_worlds(worlds); });
    });
  }

  void run() {
    await_signal();
    await_workers();
    do_chores();
    announce();
    await_hangup();
    mask_hangups(SIG_UNBLOCK);
    run_in_batches(io_);
    mask_hangups(SIG_BLOCK);
    if (!responsive()) end_abruptly("a worker is stuck");
    // The last players' leaving may emit events.
    for (WorkerThread& worker : workers_) worker.stop();
    const Time deadline = time_now() + kLongestWorkerStop;
    for (WorkerThread& worker : workers_) {
      if (!worker.await_end(deadline)) end_abruptly("a room is stuck");
      router_.read_channel(worker.channel(), time_now());
    }
  }

 private:
  HttpOptions http_options(const std::string& host, int port, const std::vector<Route>& routes,
                           int PortDescriptors::* share) {
    return {.host = host,
            .port = port,
            .handler =
                [this, &routes](const HttpRequest& request) {
                  return dispatch(routes, request, time_now(), metrics_);
                },
            .refused = [this](HttpRefusal cause) { metrics_.http_refusals[cause].add(); },
            .descriptors = [this, share] { return descriptors_.ports().*share; }};
  }

  std::vector<WorkerChannel*> start_workers() {
    std::vector<WorkerChannel*> channels(settings_.server.workers > 0 ? settings_.server.workers
                                                                      : available_cores());
    for (WorkerChannel*& channel : channels) {
      channel = &workers_.emplace_back(*port_.udp, wakeup_, settings_.limits).channel();
    }
    return channels;
  }

  void in_background(std::function<void()> work, std::function<void()> then) {
    asio::post(background_, [this, work = std::move(work), then = std::move(then)]() mutable {
      work();
      asio::post(io_, std::move(then));
    });
  }

  AgonesHooks agones_hooks() {
    return {.responsive = [this] { return responsive(); },
            .open_rooms =
                [this] { return static_cast<int>(lobby_.rooms().size() + lobby_.rooms_awaited()); },
            .advertise = [this](const protocol::HostPort& place) { advertise_pod(place); },
            .drain = [this] { drain(); },
            .exit = [this] { io_.stop(); }};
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
    ServerReadings now{.threads = {&metrics_},
                       .counts = lobby_.counts(),
                       .workers = static_cast<int>(workers_.size()),
                       .connections = port_.http->connections(),
                       .responsive = responsive(),
                       .draining = lobby_.draining()};
    for (const WorkerThread& worker : workers_) now.threads.push_back(&worker.metrics());
    if (journals_ != nullptr) now.threads.push_back(&journals_->metrics());
    if (webhook_) now.threads.push_back(&webhook_->metrics());
    return now;
  }

  void announce() const {
    const UnlimitedLogging unlimited;
    const auto url = [](const HttpServer& http) {
      return "http://" + to_string(protocol::HostPort{to_string(http.address()), http.port()});
    };
    for (const auto& world : lobby_.worlds()) {
      const sim::TileMap& map = *world->data.game->levels[world->data.game->start_level].map;
      log_info("world {}: {}x{} tiles at {} Hz", world->settings.name, map.columns, map.rows,
               world->data.tick_rate);
    }
    if (const int most = descriptors_.ports().public_port; most < settings_.limits.connections) {
      log_warning(
          "the limit on descriptors leaves the public port {}, fewer than limits.connections ({}); "
          "raise `ulimit -Hn`",
          most, settings_.limits.connections);
    }
    log_info("admin on {}", url(admin_port_));
    log_info("serving on {} and UDP, with {} worker{}", url(*port_.http), workers_.size(),
             workers_.size() == 1 ? "" : "s");
  }

  [[nodiscard]] bool responsive() const {
    const Time now = time_now();
    return std::ranges::all_of(workers_, [&](auto& worker) { return worker.responsive(now); });
  }

  void await_signal() {
    signals_.async_wait([this](auto failure, int) {
      if (failure) return;
      if (std::exchange(signalled_, true)) {
        log_info("stopping now");
        stopping_now_ = true;
        lobby_.close_all(time_now());
        if (!lobby_.saving()) io_.stop();
        return;
      }
      if (agones_) agones_->terminating();
      drain();
      await_signal();
    });
  }

  // The next signal is taken only once this reload has ended, so that none pile up.
  void await_hangup() {
    hangups_.async_wait([this](auto failure, int) {
      if (failure) return;
      reload_worlds(api_, [this](const std::optional<Refusal>& refusal) {
        if (refusal) metrics_.refusals[refusal->cause].add();
        await_hangup();
      });
    });
  }

  void await_workers() {
    wakeup_watch_.async_wait(asio::posix::descriptor_base::wait_read, [this](auto failure) {
      if (failure) return;
      wakeup_.clear();
      const Time now = time_now();
      for (WorkerThread& worker : workers_) router_.read_channel(worker.channel(), now);
      await_workers();
    });
  }

  void do_chores() {
    const Time now = time_now();
    router_.sweep(now);
    if (journals_ != nullptr) journals_->reopen_recovered(lobby_, now);
    lobby_.expire(now);
    if (drain_deadline_) continue_drain(now);
    if (agones_) agones_->step(now);
    chores_.expires_after(kChoreInterval);
    chores_.async_wait([this](auto failure) {
      if (!failure) do_chores();
    });
  }

  void drain() {
    if (drain_deadline_) return;
    const Time now = time_now();
    drain_deadline_ = now + from_seconds(settings_.server.drain_seconds);
    lobby_.drain(*drain_deadline_, now);
    if (agones_) agones_->drain_started();
    log_info("draining: {} players have up to {} s", lobby_.counts().players,
             settings_.server.drain_seconds);
  }

  void continue_drain(Time now) {
    if (!rooms_closed_at_) {
      if (!stopping_now_ && now < *drain_deadline_ && lobby_.in_play(now)) return;
      lobby_.close_all(now);
      rooms_closed_at_ = now;
    }
    if (lobby_.saving()) {
      rooms_closed_at_ = now;
      return;
    }
    if (port_.http->websockets() > 0 && now - *rooms_closed_at_ < kLastWords) return;
    agones_ && !stopping_now_ ? agones_->drain_finished() : io_.stop();
  }

  Metrics metrics_;
  const config::Settings& settings_;
  JournalService* journals_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  asio::signal_set hangups_{io_, SIGHUP};
  asio::steady_timer chores_{io_};
  Wakeup wakeup_;
  asio::posix::stream_descriptor wakeup_watch_{io_, wakeup_.descriptor()};
  std::vector<Route> public_;
  std::vector<Route> admin_;
  DescriptorBudget descriptors_;
  PublicPort port_;
  HttpServer admin_port_;
  Advertiser advertiser_;
  SendBatch replies_;
  std::deque<WorkerThread> workers_;
  Lobby lobby_;
  ConnectionRouter router_;
  UdpListener listener_;
  ApiContext api_;
  asio::thread_pool background_{1};
  std::optional<Agones> agones_;
  std::optional<Webhook> webhook_;
  std::optional<WorldWatcher> watcher_;
  bool signalled_ = false;
  bool stopping_now_ = false;  ///< After a second signal.
  std::optional<Time> drain_deadline_;
  std::optional<Time> rooms_closed_at_;
};

}  // namespace

void hold_reload_signal() { mask_hangups(SIG_BLOCK); }

bool serve(const config::Settings& settings, HostedWorlds worlds,
           std::function<HostedWorlds()> reload,
           const std::optional<std::filesystem::path>& watched) {
  // Protobuf would write to stderr, from a tick, each time a client sends text that is not UTF-8.
  google::protobuf::SetLogHandler(nullptr);
  std::optional<JournalService> journals;
  if (!settings.server.data_dir.empty()) journals.emplace(settings);
  {
    Server server{settings, std::move(worlds), std::move(reload), journals ? &*journals : nullptr};
    if (watched) server.watch(*watched);
    server.run();
  }
  const JournalService::Outcome outcome =
      journals ? journals->close() : JournalService::Outcome::kSaved;
  if (outcome == JournalService::Outcome::kStuck)
    end_abruptly("the disk is stuck, and rooms are NOT saved");
  log_info("stopped");
  const bool saved = outcome == JournalService::Outcome::kSaved;
  if (journals && journals->still_recovering()) {
    // One step can take long, and cannot be interrupted. Recovery writes nothing, so none is lost.
    std::this_thread::sleep_for(kChoreInterval);  // Time for the log's thread.
    std::_Exit(saved ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  return saved;
}

}  // namespace sidestep::server
