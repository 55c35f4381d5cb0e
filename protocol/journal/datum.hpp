#pragma once

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/unreadable.hpp"
#include "sim/core/value.hpp"

// Unlike the wire's values, these keep all that a world can hold, bit for bit.
namespace sidestep::journal {

void write_datum(const sim::Value& value, stored::Datum& out);
void write_table(const sim::Table& table, stored::Table& out);

/// Both throw Unreadable.
sim::Value read_datum(const stored::Datum& datum);
sim::Table read_table(const stored::Table& table);

}  // namespace sidestep::journal
