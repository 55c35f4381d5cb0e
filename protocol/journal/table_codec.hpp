#pragma once

#include <string>

#include "sim/core/value.hpp"

// The Datum and the Table of journal.proto, as bytes. Unlike the wire's values, they keep all that
// a world can hold, bit for bit.
namespace sidestep::journal {

/// These append to `out`.
void write_datum(const sim::Value& value, std::string& out);
void write_table(const sim::Table& table, std::string& out);

/// Both throw Unreadable.
sim::Value read_datum(const std::string& bytes);
sim::Table read_table(const std::string& bytes);

}  // namespace sidestep::journal
