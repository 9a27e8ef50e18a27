// What stands in a woven file where its source had a secret.
#pragma once

#include "compiler/value/value.h"

namespace mantus {

/// It must never reach a target.
inline constexpr std::string_view kStandInText = "left-out-of-the-journal";

inline Value stand_in_for(const Value& secret) {
  return secret.is_number() ? Value::integer(0) : Value::scalar(Value::Kind::kString, kStandInText);
}

/// No constraint applies to one: the secret met them when the file was woven.
inline bool is_stand_in(const Value& value) {
  return value.is_number() ? value.is_sensitive() && value.as_number() == 0
                           : value.is_string() && value.text() == kStandInText;
}

}  // namespace mantus
