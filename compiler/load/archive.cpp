#include "compiler/load/archive.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <map>
#include <memory>
#include <vector>

#include "compiler/support/arena.h"
#include "compiler/support/diagnostics.h"
#include "compiler/support/files.h"
#include "compiler/support/shared_library.h"

namespace mantus::tosca {
namespace {

using Text = std::string_view;

constexpr Error<Text, Text> kBadArchive{"bad-archive", "cannot unpack '{}': {}"};
constexpr Error<Text, Text, Text> kUnsafeEntry{"unsafe-archive-entry",
                                               "in '{}', the entry '{}' {}"};
constexpr Error<Text, std::size_t, std::size_t> kArchiveTooLarge{
    "archive-too-large", "'{}' unpacks to more than {} MiB or {} entries"};

constexpr Failure<Text> kCannotPack{"bad-archive", "cannot make a zip file: {}"};

constexpr const char* kLibrary = "libarchive.so.13";
constexpr unsigned kRunnableFile = AE_IFREG | 0755U;

// libarchive spells names in the thread's locale, and Mantus's paths are UTF-8 in every locale.
class Utf8Locale {
 public:
  Utf8Locale() = default;
  ~Utf8Locale() {
    uselocale(before_);
    if (own_ != nullptr) freelocale(own_);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;

 private:
  locale_t own_ = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before_ = uselocale(own_);
};

class Unpacker {
 public:
  Unpacker(void* library, const std::string& path, Diagnostics& diags)
      : library_(library), path_(path), diags_(diags) {}

  bool unpack(Text bytes, Files& files) {
    const Utf8Locale locale;
    MANTUS_FUNCTION(library_, archive_read_support_format_zip)(reader_.get());
    MANTUS_FUNCTION(library_, archive_read_support_format_tar)(reader_.get());
    MANTUS_FUNCTION(library_, archive_read_support_filter_gzip)(reader_.get());
    MANTUS_FUNCTION(library_, archive_read_support_filter_bzip2)(reader_.get());
    MANTUS_FUNCTION(library_, archive_read_support_filter_xz)(reader_.get());
    if (MANTUS_FUNCTION(library_, archive_read_open_memory)(reader_.get(), bytes.data(),
                                                            bytes.size()) != ARCHIVE_OK) {
      return report_damage();
    }
    archive_entry* entry = nullptr;
    for (std::size_t count = 0;; ++count) {
      const int status = MANTUS_FUNCTION(library_, archive_read_next_header)(reader_.get(), &entry);
      if (status == ARCHIVE_EOF) break;
      if (status < ARCHIVE_WARN) return report_damage();
      if (count == kMostArchiveEntries) return report_size();
      if (!take(entry)) return false;
    }
    for (const auto& [name, content] : found_)
      files.mount(std::array{MemoryFile{arena_text(name), content}});
    return true;
  }

 private:
  bool take(archive_entry* entry) {
    const char* written = MANTUS_FUNCTION(library_, archive_entry_pathname)(entry);
    if (written == nullptr) return refuse("", "has no name that can be read");
    std::string name = written;
    std::ranges::replace(name, '\\', '/');
    name = join_path(".", name);
    if (leaves_folder(name)) return refuse(written, "leaves the archive");
    const auto kind = MANTUS_FUNCTION(library_, archive_entry_filetype)(entry);
    if (kind == AE_IFDIR) return true;
    if (kind != AE_IFREG || MANTUS_FUNCTION(library_, archive_entry_hardlink)(entry) != nullptr) {
      return refuse(written, "is not a regular file");
    }
    const auto stated =
        static_cast<std::size_t>(MANTUS_FUNCTION(library_, archive_entry_size)(entry));
    if (stated > kLargestExpansion - total_) return report_size();
    std::string content;
    std::vector<char> block(std::size_t{1} << 16U);
    const auto read = MANTUS_FUNCTION(library_, archive_read_data);
    while (const la_ssize_t got = read(reader_.get(), block.data(), block.size())) {
      if (got < 0) return report_damage();
      content.append(block.data(), static_cast<std::size_t>(got));
      if (content.size() > kLargestExpansion - total_) return report_size();
    }
    total_ += content.size();
    return found_.emplace(join_path(path_, name), arena_text(content)).second ||
           refuse(written, "stands twice");
  }

  bool refuse(Text name, Text fault) {
    diags_.report(kUnsafeEntry, {}, path_, name, fault)
        .help("pack plain files, each once, by relative paths");
    return false;
  }

  bool report_damage() {
    const char* cause = MANTUS_FUNCTION(library_, archive_error_string)(reader_.get());
    diags_.report(kBadArchive, {}, path_, cause != nullptr ? cause : "it is damaged")
        .help("a CSAR is a zip file, a tar file or a folder");
    return false;
  }

  bool report_size() {
    diags_.report(kArchiveTooLarge, {}, path_, kLargestExpansion >> 20U, kMostArchiveEntries)
        .help("unpack it, and name its folder");
    return false;
  }

  void* library_;
  const std::string& path_;
  Diagnostics& diags_;
  std::unique_ptr<archive, decltype(&archive_read_free)> reader_{
      MANTUS_FUNCTION(library_, archive_read_new)(), MANTUS_FUNCTION(library_, archive_read_free)};
  std::map<std::string, Text> found_;
  std::size_t total_ = 0;
};

la_ssize_t append_bytes(archive* /*writer*/, void* zip, const void* bytes, std::size_t size) {
  static_cast<std::string*>(zip)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

bool write_entry(void* library, archive* writer, const MemoryFile& file) {
  const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(
      MANTUS_FUNCTION(library, archive_entry_new)(), MANTUS_FUNCTION(library, archive_entry_free));
  MANTUS_FUNCTION(library, archive_entry_copy_pathname)
  (entry.get(), std::string(file.path).c_str());
  MANTUS_FUNCTION(library, archive_entry_set_mode)(entry.get(), kRunnableFile);
  MANTUS_FUNCTION(library, archive_entry_set_size)(entry.get(), std::ssize(file.bytes));
  return MANTUS_FUNCTION(library, archive_write_header)(writer, entry.get()) == ARCHIVE_OK &&
         MANTUS_FUNCTION(library, archive_write_data)(writer, file.bytes.data(),
                                                      file.bytes.size()) >= 0;
}

}  // namespace

std::optional<std::string> make_zip(std::span<const MemoryFile> files, Diagnostics& diags) {
  void* library = open_shared_library(kLibrary, diags);
  if (library == nullptr) return std::nullopt;
  const Utf8Locale locale;
  std::string zip;
  const std::unique_ptr<archive, decltype(&archive_write_free)> owner(
      MANTUS_FUNCTION(library, archive_write_new)(), MANTUS_FUNCTION(library, archive_write_free));
  archive* writer = owner.get();
  MANTUS_FUNCTION(library, archive_write_set_format_zip)(writer);
  MANTUS_FUNCTION(library, archive_write_set_bytes_per_block)(writer, 0);
  MANTUS_FUNCTION(library, archive_write_open)(writer, &zip, nullptr, append_bytes, nullptr);
  const auto writes = [&](const MemoryFile& file) { return write_entry(library, writer, file); };
  if (std::ranges::all_of(files, writes) &&
      MANTUS_FUNCTION(library, archive_write_close)(writer) == ARCHIVE_OK)
    return zip;
  const char* cause = MANTUS_FUNCTION(library, archive_error_string)(writer);
  diags.report(kCannotPack, {}, cause != nullptr ? cause : "libarchive gives no reason");
  return std::nullopt;
}

bool mount_archive(const std::string& path, Files& files, Diagnostics& diags) {
  const std::optional<Text> bytes = files.read_bytes(path, {}, diags);
  void* library = bytes ? open_shared_library(kLibrary, diags) : nullptr;
  return library != nullptr && Unpacker(library, path, diags).unpack(*bytes, files);
}

}  // namespace mantus::tosca
