#pragma once

#include <curl/curl.h>

#include <memory>
#include <string>

#include "config/settings/settings.hpp"
#include "server/core/event.hpp"

namespace sidestep::server {

/// An event as the webhook is sent it. Every attempt has the same id and body.
struct Parcel {
  explicit Parcel(const Event& event);

  std::string name;
  std::string id;
  std::string body;
  int attempts = 0;
};

/// One attempt to post a parcel, signed as Standard Webhooks are. The settings must outlive it.
class Delivery {
 public:
  Delivery(Parcel parcel, const config::WebhookSettings& settings);
  Delivery(const Delivery&) = delete;
  Delivery& operator=(const Delivery&) = delete;

  struct Outcome {
    std::string problem;  ///< Empty if it was delivered. It never holds the URL.
    bool worth_retrying = false;
  };
  /// Once curl has finished with it.
  [[nodiscard]] Outcome outcome(CURLcode code) const;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }
  [[nodiscard]] const Parcel& parcel() const { return parcel_; }

 private:
  void add_header(const std::string& line);

  Parcel parcel_;
  std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace sidestep::server
