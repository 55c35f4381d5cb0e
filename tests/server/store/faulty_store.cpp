#include "tests/server/store/faulty_store.hpp"

#include <utility>

namespace sidestep::server {

class FaultyStore::Connection final : public Database {
 public:
  explicit Connection(FaultyStore& store) : store_{&store}, real_{store.real_()} {}

  void lock() override { real_->lock(); }
  void begin() override {
    call(next_fault(), [&] { real_->begin(); });
  }
  void commit() override {
    call(store_->at_commit ? std::exchange(store_->at_commit, {}) : next_fault(), [&] {
      real_->commit();
      store_->on_commit();
    });
  }
  void roll_back() override { real_->roll_back(); }
  void run(const char* sql, SqlValues values) override {
    change([&] { real_->run(sql, values); });
  }
  void change_one(const char* sql, SqlValues values, const char* otherwise) override {
    change([&] { real_->change_one(sql, values, otherwise); });
  }
  std::vector<Row> query(const char* sql, SqlValues values) override {
    std::vector<Row> rows;
    call(next_fault(), [&] { rows = real_->query(sql, values); });
    return rows;
  }

 private:
  std::optional<Fault> next_fault() {
    auto& planned = store_->after_calls;
    if (!planned || planned->first-- > 0) return std::nullopt;
    return std::exchange(planned, std::nullopt)->second;
  }

  void change(const std::function<void()>& work) {
    const std::optional<Fault> fault = next_fault();
    call(fault, [&] {
      work();
      if (fault != Fault::kTornTransaction) return;
      real_->commit();
      store_->on_commit();
    });
  }

  void call(std::optional<Fault> fault, const std::function<void()>& work) {
    if (store_->is_down) throw StoreDown{"it is down"};
    if (fault != Fault::kCut) work();
    if (!fault) return;
    store_->on_fault(*fault);
    if (fault == Fault::kCut || fault == Fault::kLostReply) throw StoreDown{"it was cut off"};
    throw Crash{};
  }

  FaultyStore* store_;
  std::unique_ptr<Database> real_;
};

Connector FaultyStore::connector() {
  return [this]() -> std::unique_ptr<Database> {
    if (is_down) throw StoreDown{"it is down"};
    return std::make_unique<Connection>(*this);
  };
}

Database& FaultyStore::direct() {
  if (!direct_) direct_ = real_();
  return *direct_;
}

}  // namespace sidestep::server
