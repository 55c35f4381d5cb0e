#include "protocol/journal/table_codec.hpp"

#include "protocol/journal/journal.pb.h"
#include "protocol/journal/records.hpp"
#include "protocol/wire/writer.hpp"

// A room may write its tables twice a second, and libprotobuf's objects would take most of that
// time.

namespace sidestep::journal {
namespace {

namespace wire = protocol::wire;
using stored::Datum;

template <wire::Type type>
using DatumField = wire::Field<type, wire::Label::kOptional>;

void write_entries(const sim::Table& table, wire::Writer& out);

void write_held(const sim::Value& value, wire::Writer& out) {
  if (const bool* truth = value.boolean()) {
    out.write(DatumField<wire::Type::kBool>{Datum::kBooleanFieldNumber}, *truth);
  } else if (const std::int64_t* integer = value.integer()) {
    out.write(DatumField<wire::Type::kSint64>{Datum::kIntegerFieldNumber}, *integer);
  } else if (const sim::Real* real = value.real()) {
    out.write(DatumField<wire::Type::kDouble>{Datum::kRealFieldNumber}, real->bits);
  } else if (const std::string* text = value.string()) {
    out.write(DatumField<wire::Type::kBytes>{Datum::kTextFieldNumber}, *text);
  } else if (const sim::Table* table = value.table()) {
    out.nest(wire::MessageField{Datum::kTableFieldNumber}, [&] { write_entries(*table, out); });
  }
}

void write_entries(const sim::Table& table, wire::Writer& out) {
  for (const sim::Table::Entry& entry : table) {
    out.nest(wire::MessagesField{stored::Table::kEntriesFieldNumber}, [&] {
      if (const auto* index = std::get_if<std::int64_t>(&entry.key)) {
        out.write(DatumField<wire::Type::kSint64>{Datum::kIndexFieldNumber}, *index);
      } else {
        out.write(DatumField<wire::Type::kBytes>{Datum::kNameFieldNumber},
                  std::get<std::string>(entry.key));
      }
      write_held(entry.value, out);
    });
  }
  out.write(wire::Field<wire::Type::kBool>{stored::Table::kListFieldNumber},
            table.is_marked_as_list());
}

sim::Table table_in(const stored::Table& table);

sim::Value value_in(const Datum& datum) {
  if (datum.has_boolean()) return datum.boolean();
  if (datum.has_integer()) return std::int64_t{datum.integer()};
  if (datum.has_real()) return sim::Real{datum.real()};
  if (datum.has_text()) return datum.text();
  if (datum.has_table()) return table_in(datum.table());
  return {};
}

sim::Table table_in(const stored::Table& table) {
  sim::Table read;
  if (table.list()) read.mark_as_list();
  for (const Datum& entry : table.entries()) {
    const sim::KeyView key =
        entry.has_name() ? sim::KeyView{entry.name()} : sim::KeyView{entry.index()};
    if (read.after(key) != nullptr) throw Unreadable{"a table's keys are out of order"};
    read.set(key, value_in(entry));
  }
  return read;
}

template <class Message>
Message parsed_value(const std::string& bytes) {
  Message message;
  if (!message.ParseFromString(bytes)) throw Unreadable{"one of its values does not parse"};
  return message;
}

}  // namespace

void write_datum(const sim::Value& value, std::string& out) {
  wire::Writer writer{out};
  write_held(value, writer);
}

void write_table(const sim::Table& table, std::string& out) {
  wire::Writer writer{out};
  write_entries(table, writer);
}

sim::Value read_datum(const std::string& bytes) { return value_in(parsed_value<Datum>(bytes)); }

sim::Table read_table(const std::string& bytes) {
  return table_in(parsed_value<stored::Table>(bytes));
}

}  // namespace sidestep::journal
