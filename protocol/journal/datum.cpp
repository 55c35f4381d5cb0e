#include "protocol/journal/datum.hpp"

namespace sidestep::journal {

void write_datum(const sim::Value& value, stored::Datum& out) {
  if (value.boolean()) out.set_boolean(*value.boolean());
  if (value.integer()) out.set_integer(*value.integer());
  if (value.real()) out.set_real(value.real()->bits);
  if (value.string()) out.set_text(*value.string());
  if (value.table()) write_table(*value.table(), *out.mutable_table());
}

void write_table(const sim::Table& table, stored::Table& out) {
  for (const auto& [key, value] : table) {
    stored::Datum& entry = *out.add_entries();
    if (const auto* index = std::get_if<std::int64_t>(&key)) {
      entry.set_index(*index);
    } else {
      entry.set_name(std::get<std::string>(key));
    }
    write_datum(value, entry);
  }
}

sim::Value read_datum(const stored::Datum& datum) {
  if (datum.has_boolean()) return datum.boolean();
  if (datum.has_integer()) return std::int64_t{datum.integer()};
  if (datum.has_real()) return sim::Real{datum.real()};
  if (datum.has_text()) return datum.text();
  if (datum.has_table()) return read_table(datum.table());
  return {};
}

sim::Table read_table(const stored::Table& table) {
  sim::Table read;
  for (const stored::Datum& entry : table.entries()) {
    const sim::KeyView key =
        entry.has_name() ? sim::KeyView{entry.name()} : sim::KeyView{entry.index()};
    if (read.after(key) != nullptr) throw Unreadable{"a table's keys are out of order"};
    read.set(key, read_datum(entry));
  }
  return read;
}

}  // namespace sidestep::journal
