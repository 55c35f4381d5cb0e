#include "protocol/journal/columns.hpp"

#include <algorithm>

#include "protocol/journal/records.hpp"

namespace sidestep::journal {

void add_number(std::int64_t number, stored::Column& column) {
  const int last = column.numbers_size() - 1;
  if (last >= 0 && column.numbers(last) == number) {
    column.set_runs(last, column.runs(last) + 1);
  } else {
    column.add_numbers(number);
    column.add_runs(1);
  }
}

stored::Column& field_of(stored::Column& column, std::string_view name, int likely) {
  auto& fields = *column.mutable_fields();
  if (likely < fields.size() && fields[likely].name() == name) return fields[likely];
  for (stored::Column& field : fields) {
    if (field.name() == name) return field;
  }
  stored::Column& added = *fields.Add();
  added.set_name(name.data(), name.size());
  return added;
}

Cursor::Cursor(const stored::Column& column, std::size_t& bytes_left, const std::string& above)
    : column_{&column}, bytes_left_{&bytes_left}, path_{above + column.name()} {
  constexpr std::size_t kLongestPath = 256;
  constexpr int kMostFields = 1024;
  if (path_.size() > kLongestPath || column.fields_size() > kMostFields) {
    throw Unreadable{"its fields are too many, or their names too long"};
  }
  if (column.runs_size() != column.numbers_size()) refuse("has numbers without runs");
  for (const stored::Column& field : column.fields()) {
    fields_.emplace_back(field, bytes_left, path_.empty() ? "" : path_ + '.');
  }
}

std::int64_t Cursor::peek() const {
  if (number_ == column_->numbers_size()) refuse("has too few values");
  return column_->numbers(number_);
}

std::int64_t Cursor::number() {
  const std::int64_t number = peek();
  if (++repeats_ >= column_->runs(number_)) {
    ++number_;
    repeats_ = 0;
  }
  return number;
}

const std::string& Cursor::text() {
  if (text_ == column_->texts_size()) refuse("has too few values");
  return column_->texts(text_++);
}

const std::string& Cursor::table() {
  if (table_ == column_->tables_size()) refuse("has too few values");
  return column_->tables(table_++);
}

std::size_t Cursor::length(std::size_t element_bytes) {
  const auto length = static_cast<std::size_t>(number());
  if (length > *bytes_left_ / element_bytes) refuse("would take too much memory");
  *bytes_left_ -= length * element_bytes;
  return length;
}

Cursor* Cursor::field(std::string_view name, std::size_t likely) {
  const auto is_it = [&](const Cursor& field) { return field.column_->name() == name; };
  if (likely < fields_.size() && is_it(fields_[likely])) return &fields_[likely];
  const auto found = std::ranges::find_if(fields_, is_it);
  return found == fields_.end() ? nullptr : &*found;
}

void Cursor::finish() const {
  if (number_ < column_->numbers_size() || text_ < column_->texts_size() ||
      table_ < column_->tables_size()) {
    refuse("has values that this release has no place for");
  }
  for (const Cursor& field : fields_) field.finish();
}

void Cursor::refuse(const char* problem) const {
  throw Unreadable{"its field \"" + path_ + "\" " + problem};
}

}  // namespace sidestep::journal
