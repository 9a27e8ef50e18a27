#include "compiler/fetch/download.h"

#include <curl/curl.h>

#include <array>
#include <memory>

#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/shared_library.h"

namespace mantus {
namespace {

constexpr Failure<std::string, std::string> kDownloadFailed{"download-failed",
                                                            "cannot download '{}': {}"};

constexpr long kMostRedirects = 10;
constexpr long kSecondsOfSilence = 30;
constexpr long kSecondsInAll = 300;

// Taking less than was given stops the transfer.
std::size_t append(char* bytes, std::size_t /*one*/, std::size_t count, void* destination) {
  std::string& content = *static_cast<std::string*>(destination);
  content.append(bytes, count);
  return content.size() <= kLargestFile ? count : 0;
}

}  // namespace

std::optional<std::string> download(const std::string& url, Span span, Diagnostics& diags) {
  void* library = open_shared_library("libcurl.so.4", diags);
  if (library == nullptr) return std::nullopt;
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> transfer(
      MANTUS_FUNCTION(library, curl_easy_init)(), MANTUS_FUNCTION(library, curl_easy_cleanup));
  const auto set = [&](CURLoption option, auto value) {
    MANTUS_FUNCTION(library, curl_easy_setopt)(transfer.get(), option, value);
  };
  std::string content;
  std::array<char, CURL_ERROR_SIZE> cause{};
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  // What starts encrypted stays so.
  set(CURLOPT_REDIR_PROTOCOLS_STR, url.starts_with("http:") ? "http,https" : "https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, kMostRedirects);
  set(CURLOPT_CONNECTTIMEOUT, kSecondsOfSilence);
  set(CURLOPT_LOW_SPEED_TIME, kSecondsOfSilence);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_TIMEOUT, kSecondsInAll);
  set(CURLOPT_USERAGENT, "mantus");
  set(CURLOPT_ERRORBUFFER, cause.data());
  set(CURLOPT_WRITEFUNCTION, &append);
  set(CURLOPT_WRITEDATA, &content);
  const CURLcode result = MANTUS_FUNCTION(library, curl_easy_perform)(transfer.get());
  long status = 0;
  MANTUS_FUNCTION(library, curl_easy_getinfo)(transfer.get(), CURLINFO_RESPONSE_CODE, &status);
  if (result == CURLE_OK && status == 200) return content;
  std::string fault =
      result == CURLE_OK ? fmt::format("the server answered {}", status) : cause.data();
  if (content.size() > kLargestFile)
    fault = fmt::format("it is larger than {} MiB", kLargestFile >> 20U);
  diags.report(kDownloadFailed, span, url, fault).help("check the URL, and try again");
  return std::nullopt;
}

}  // namespace mantus
