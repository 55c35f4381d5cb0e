#include "server/store/store.hpp"

#include "server/scripts/json.hpp"
#include "server/store/rooms.hpp"
#include "server/store/saves.hpp"
#include "server/store/schema.hpp"
#include "sim/core/random.hpp"
#include "tests/server/store/each_store.hpp"

namespace sidestep::server {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Jobs : public EachStore {
 protected:
  Jobs() {
    store->run_now([](Database& in) {
      in.run("CREATE TABLE notes (place INTEGER NOT NULL, note TEXT CHECK (note <> 'bad'))");
    });
  }

  void post(const std::string& note, bool outlasts_outage = true) {
    store->queue().post(
        {[note](Database& in) {
           in.run("INSERT INTO notes SELECT COUNT(*), $1 FROM notes", {note});
         },
         [this, note](const auto& failure) { ends.push_back(note + (failure ? " failed" : "")); },
         outlasts_outage});
  }

  std::vector<std::string> notes() { return select("SELECT note FROM notes ORDER BY place"); }

  config::Settings settings;
  std::optional<Store> store{std::in_place, database.connector(), settings};
  std::vector<std::string> ends;
};

TEST_P(Jobs, ShareATransactionInOrder) {
  for (const char* note : {"a", "b", "c"}) post(note);
  EXPECT_TRUE(store->run());
  EXPECT_THAT(notes(), ElementsAre("a", "b", "c"));
  EXPECT_EQ(store->queue().metrics.store_transactions.value(), 1);
}

TEST_P(Jobs, OneThatIsRejectedCostsTheOthersNothing) {
  for (const char* note : {"a", "bad", "c"}) post(note);
  EXPECT_TRUE(store->run());
  EXPECT_THAT(ends, ElementsAre("a", "bad failed", "c"));
  EXPECT_THAT(notes(), ElementsAre("a", "c"));
}

TEST_P(Jobs, EachIsDoneOnceWhereverTheConnectionIsCut) {
  std::vector<std::string> posted;
  for (const auto fault : {FaultyStore::Fault::kCut, FaultyStore::Fault::kLostReply}) {
    // BEGIN, the count of transactions, two jobs and COMMIT.
    for (int calls = 0; calls < 5; ++calls) {
      database.after_calls = {calls, fault};
      for (int job = 0; job < 2; ++job) post(posted.emplace_back(std::to_string(posted.size())));
      EXPECT_TRUE(store->run());
      EXPECT_FALSE(database.after_calls);
    }
  }
  EXPECT_EQ(notes(), posted);
  EXPECT_EQ(ends, posted);
}

TEST_P(Jobs, AQuestionFailsInAnOutageUnlessItMayHaveBeenCommitted) {
  database.at_commit = FaultyStore::Fault::kLostReply;
  database.on_fault = [&](auto) { database.is_down = true; };
  post("in doubt", /*outlasts_outage=*/false);
  EXPECT_FALSE(store->run());
  post("question", /*outlasts_outage=*/false);
  post("commit");
  EXPECT_FALSE(store->run());
  EXPECT_EQ(store->state(), Store::State::kDown);
  EXPECT_THAT(ends, ElementsAre("question failed"));

  database.is_down = false;
  EXPECT_TRUE(store->run());
  EXPECT_EQ(store->state(), Store::State::kUp);
  EXPECT_THAT(ends, ElementsAre("question failed", "in doubt", "commit"));
  EXPECT_THAT(notes(), ElementsAre("in doubt", "commit"));
}

TEST_P(Jobs, AServerThatWasReplacedWhileCutOffCommitsNothingMore) {
  database.is_down = true;
  post("stale");
  EXPECT_FALSE(store->run());
  database.is_down = false;
  const Store next{database.connector(), settings};
  EXPECT_EQ(next.id(), store->id());
  EXPECT_FALSE(store->run());
  EXPECT_EQ(store->state(), Store::State::kLost);
  EXPECT_THAT(notes(), IsEmpty());
}

TEST_P(Jobs, NorDoesOneWhoseDatabaseWasSetBack) {
  post("a");
  EXPECT_TRUE(store->run());
  database.direct().query("UPDATE sidestep_store SET transactions = 0");
  post("b");
  EXPECT_FALSE(store->run());
  EXPECT_EQ(store->state(), Store::State::kLost);
  EXPECT_THAT(notes(), ElementsAre("a"));
}

INSTANTIATE_FOR_EACH_STORE(Jobs);

class Schema : public EachStore {
 protected:
  void migrate_with(Migration added) {
    std::vector<Migration> steps{migrations().begin(), migrations().end()};
    steps.push_back(added);
    const std::unique_ptr<Database> connection = database.connector()();
    connection->begin();
    migrate(*connection, steps);
    connection->commit();
  }

  void start() { const Store store{database.connector(), settings}; }

  config::Settings settings;
};

TEST_P(Schema, AMigrationRunsOnceAndKeepsWhatIsThere) {
  start();
  database.direct().query("INSERT INTO sidestep_saves (user_id, save) VALUES ('ada', '{}')");
  const std::array added{"ALTER TABLE sidestep_saves ADD COLUMN rank INTEGER DEFAULT 7"};
  migrate_with(added);
  migrate_with(added);
  EXPECT_THAT(select("SELECT user_id, rank FROM sidestep_saves"), ElementsAre("ada 7"));
}

TEST_P(Schema, OneThatFailsChangesNothing) {
  start();
  database.direct().query("INSERT INTO sidestep_saves (user_id, save) VALUES ('ada', '{}')");
  const std::array added{"DELETE FROM sidestep_saves",
                         "INSERT INTO sidestep_claims VALUES ('ada', NULL)"};
  EXPECT_THROW(migrate_with(added), StoreRejection);
  start();
  EXPECT_THAT(select("SELECT user_id FROM sidestep_saves"), ElementsAre("ada"));
}

TEST_P(Schema, ANewerOneIsRefusedByNameAndLeftAlone) {
  migrate_with({});
  const std::string newer = std::to_string(migrations().size() + 1);
  EXPECT_THAT([&] { start(); }, ThrowsMessage<StoreRejection>(HasSubstr("version " + newer)));
  EXPECT_THAT(select("SELECT schema_version, epoch FROM sidestep_store"),
              ElementsAre(newer + " 0"));
}

INSTANTIATE_FOR_EACH_STORE(Schema);

class Tables : public EachStore {
 protected:
  /// The save as JSON, or the refusal's code.
  std::string claim(const SaveClaim& wanted) {
    StoreOutcome<sim::Table> outcome;
    store.run_now([&](Database& in) { outcome = claim_save(in, wanted, 1000); });
    const auto* refusal = std::get_if<Refusal>(&outcome);
    return refusal != nullptr ? std::string{code_of(refusal->cause)}
                              : to_exact_json(std::get<sim::Table>(outcome));
  }

  void write(const std::string& user_id, const std::string& room, const std::string& json) {
    store.run_now(
        [&](Database& in) { write_save(in, user_id, room, *from_exact_json(json)->table()); });
  }

  void release(const std::string& user_id, const std::string& room) {
    store.run_now([&](Database& in) { release_save(in, user_id, room); });
  }

  config::Settings settings;
  Store store{database.connector(), settings};
};

TEST_P(Tables, OnlyTheRoomThatHasASaveMayWriteIt) {
  EXPECT_EQ(claim({"ada", "", "inn"}), "{}");
  write("ada", "inn", R"({"gold":5})");
  release("ada", "cave");
  EXPECT_EQ(claim({"ada", "", "cave"}), "save_in_use");
  release("ada", "inn");
  EXPECT_EQ(claim({"ada", "", "cave"}), R"({"gold":5})");
  EXPECT_THROW(write("ada", "inn", R"({"gold":0})"), StoreRejection);
  EXPECT_THAT(select("SELECT save FROM sidestep_saves"), ElementsAre(R"({"gold":5})"));
}

TEST_P(Tables, AnAccountTakesAGuestsSaveOnlyIfItHasNone) {
  for (const std::string guest : {"guest:1", "guest:2"}) {
    claim({guest, "", "inn"});
    write(guest, "inn", R"({"was":")" + guest + R"("})");
  }
  EXPECT_EQ(claim({"ada", "guest:1", "cave"}), "save_in_use");
  release("guest:1", "inn");
  EXPECT_EQ(claim({"ada", "guest:1", "cave"}), R"({"was":"guest:1"})");
  release("ada", "cave");
  EXPECT_EQ(claim({"ada", "guest:2", "cave"}), R"({"was":"guest:1"})");
  EXPECT_THAT(select("SELECT user_id FROM sidestep_saves ORDER BY user_id"),
              ElementsAre("ada", "guest:2"));
}

TEST_P(Tables, ASaveThatCannotBeReadIsNeitherClaimedNorChanged) {
  std::vector<std::string> saves{"7", R"("text")", "null", "[\"" + std::string(2000, 'x') + "\"]",
                                 std::string(40, '[') + std::string(40, ']')};
  if (GetParam() == StoreKind::kSqlite) saves.insert(saves.end(), {R"({"gold":)", ""});
  for (const std::string& save : saves) {
    database.direct().query("DELETE FROM sidestep_saves");
    database.direct().query("INSERT INTO sidestep_saves (user_id, save) VALUES ('ada', $1)",
                            {save});
    EXPECT_EQ(claim({"ada", "", "inn"}), "save_unreadable") << save;
    EXPECT_EQ(claim({"bob", "ada", "inn"}), "save_unreadable") << save;
    EXPECT_THAT(select("SELECT user_id, save FROM sidestep_saves"), ElementsAre("ada " + save));
    EXPECT_THAT(select("SELECT user_id FROM sidestep_claims"), IsEmpty());
  }
}

TEST_P(Tables, PlayersTextStaysTextAndALeaderboardIsAQuery) {
  const std::string odd = "'); DROP TABLE sidestep_saves; -- $1 ?2 \\ é🙂";
  const std::string save = R"({"gold":10,"motto":"'$1\\é🙂\n","rate":1.0})";
  for (const auto& [user, json] :
       std::map<std::string, std::string>{{odd, save}, {"bob", R"({"gold":9})"}, {"cy", "[]"}}) {
    claim({user, "", "inn"});
    write(user, "inn", json);
  }
  EXPECT_THAT(select("SELECT user_id, CAST(save ->> 'gold' AS BIGINT) AS gold FROM sidestep_saves"
                     " WHERE save ->> 'gold' IS NOT NULL ORDER BY gold DESC"),
              ElementsAre(odd + " 10", "bob 9"));
  release(odd, "inn");
  EXPECT_EQ(claim({odd, "", "inn"}), save);
}

TEST_P(Tables, ASaveComesBackExactlyWithItsListMarks) {
  sim::Random random{1};
  const std::function<sim::Table(int)> any_table = [&](int depth) {
    sim::Table table;
    if (random.below(2) == 0) table.mark_as_list();
    const bool is_list = random.below(2) == 0;
    for (std::int64_t key = random.between(0, depth); key > 0; --key) {
      table.set(is_list ? key : 2 * key, any_table(depth - 1));
    }
    return table;
  };
  claim({"ada", "", "inn"});
  store.run_now([&](Database& in) {
    for (int count = 0; count < 200; ++count) {
      const sim::Table save = any_table(4);
      write_save(in, "ada", "inn", save);
      ASSERT_TRUE(std::get<sim::Table>(read_save(in, "ada", 1 << 20)) == save) << count;
    }
  });
}

TEST_P(Tables, ARecordComesBackByteForByte) {
  std::string bytes;
  for (int at = 0; at < 300'000; ++at) bytes += static_cast<char>(at);
  store.run_now([&](Database& in) {
    EXPECT_TRUE(add_asset(in, {"digest", bytes}));
    EXPECT_FALSE(add_asset(in, {"digest", bytes}));
    EXPECT_TRUE(read_asset(in, "digest") == bytes);
  });
}

INSTANTIATE_FOR_EACH_STORE(Tables);

}  // namespace
}  // namespace sidestep::server
