// The URIs by which a file names its imports and artifacts.
#pragma once

#include <string>
#include <string_view>

namespace mantus::tosca {

/// Whether it names something on a network.
bool is_url(std::string_view text);

std::string_view without_file_scheme(std::string_view text);

/// `relative` as seen from the folder that the URL `base` names. It cannot leave the host.
std::string join_url(std::string_view base, std::string_view relative);

/// `a b` for `a%20b`. A percent sign that starts no such code stays, and so does `%00`.
std::string percent_decoded(std::string_view text);

}  // namespace mantus::tosca
