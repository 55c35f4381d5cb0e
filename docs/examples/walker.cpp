// Joins a server, says hello, and walks east for sixty ticks.

#include <iostream>

#include "client/client.hpp"

int main(int argc, char** argv) {
  using namespace sidestep::client;

  Client client = Client::join(argc > 1 ? argv[1] : "http://127.0.0.1:7777", {.name = "walker"});
  client.say("hello");

  while (!client.ending() && client.session().last_applied_input() < 60) {
    if (Time::clock::now() >= client.next_input_at()) client.send_input({.stick_x = 127});
    for (const auto& message : client.poll(client.next_input_at() - Time::clock::now())) {
      if (message.has_chat()) std::cout << message.chat().text() << '\n';
    }
  }
  if (const auto* self = client.self()) std::cout << "x = " << self->place.corner.x << '\n';
}
