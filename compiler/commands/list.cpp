#include <algorithm>

#include "backends/registry.h"
#include "compiler/aspect/catalog.h"
#include "compiler/aspect/sources.h"
#include "compiler/commands/commands.h"
#include "compiler/driver/job.h"
#include "compiler/driver/run.h"
#include "compiler/project/project.h"
#include "compiler/report/listing.h"
#include "compiler/support/diagnostics_text.h"
#include "compiler/support/text.h"
#include "compiler/value/json.h"

namespace mantus {
namespace {

using Text = std::string_view;
using Items = std::vector<Value>;
constexpr Failure<Text, Text> kNotListed{"not-listed", "there is no '{}' among the {}"};

constexpr TypeKind kTypeKinds[] = {
    TypeKind::kNode,  TypeKind::kRelationship, TypeKind::kCapability, TypeKind::kPolicy,
    TypeKind::kGroup, TypeKind::kData,         TypeKind::kArtifact,   TypeKind::kInterface};

// What is built in, and what the libraries and the project in the working directory add.
class Inventory {
 public:
  Inventory(const Options& options, Run& run) : run_(run) {
    if (run.files.is_file(kProjectFile)) {
      project_ = read_project(kProjectFile, run.files, run.diags).value_or(Project());
    }
    add_load_options(project_.load, options, run);
    if (options.operands.size() > 1) wanted_ = options.operands[1];
  }

  Items targets() {
    Items items;
    for (const Target& target : all_targets()) items.push_back(listed(target));
    return items;
  }

  Items stages() {
    Items items;
    for (const Layer& stage : project_.stages) items.push_back(listed(stage));
    return items;
  }

  Items aspects() {
    const std::vector<std::string> folders = aspect_folders(project_.load.libraries);
    Items asked = project_.top.aspects;
    for (const Layer& stage : project_.stages) {
      asked.insert(asked.end(), stage.aspects.begin(), stage.aspects.end());
    }
    std::erase_if(asked, [](const Value& aspect) { return !is_aspect_path(aspect.text()); });
    if (is_aspect_path(wanted_)) {
      run_.files.boundary().add_folder_of(wanted_);
      asked = {Value::string(wanted_)};
      wanted_ = aspect_name_of(wanted_).text();
    }
    for (const Symbol name : aspect_names(folders, run_.files)) {
      if (std::ranges::none_of(
              asked, [&](const Value& other) { return aspect_name_of(other.text()) == name; })) {
        asked.push_back(Value::string(name));
      }
    }
    Items items;
    for (const AspectSource& source : read_aspect_sources(asked, folders, run_.files, run_.diags)) {
      items.push_back(listed(source));
    }
    return sorted(std::move(items));
  }

  Items types() {
    Loader loader(run_.files, project_.load);
    // A template that does not load is for `check` to report.
    Diagnostics ignored;
    const TypeScope* scope =
        project_.path.empty() ? nullptr : loader.load_entry(project_.template_file, ignored);
    if (scope == nullptr) scope = &loader.common_types(run_.diags);
    Items items;
    for (const TypeKind kind : kTypeKinds) {
      // A short name may stand for several types, such as TOSCA's `Placement` and Mantus's.
      const Type* named = wanted_.empty() ? nullptr : scope->find(kind, Symbol(wanted_));
      if (named != nullptr && !named->name.text().ends_with(fmt::format(".{}", wanted_))) {
        wanted_ = named->name.text();
        return {listed(*named)};
      }
      for (const Symbol name : scope->names(kind)) {
        const Type* type = scope->find(kind, name);
        if (type != nullptr && type->name == name) items.push_back(listed(*type));
      }
    }
    return sorted(std::move(items));
  }

  Text wanted() const { return wanted_; }

 private:
  static Items sorted(Items items) {
    std::ranges::stable_sort(items, {}, [](const Value& item) { return item["name"].text(); });
    return items;
  }

  Run& run_;
  Project project_;
  Text wanted_;
};

struct Shelf {
  Text name;
  Items (Inventory::*items)();
};
constexpr Shelf kShelves[] = {{"targets", &Inventory::targets},
                              {"aspects", &Inventory::aspects},
                              {"stages", &Inventory::stages},
                              {"types", &Inventory::types}};

Items pick(const Items& items, Text name, Text shelf, Diagnostics& diags) {
  std::vector<Symbol> names;
  Items by_last_part;
  for (const Value& item : items) {
    if (item["name"].text() == name || item["alias"].text() == name) return {item};
    if (item["name"].text().ends_with(fmt::format(".{}", name))) by_last_part.push_back(item);
    names.push_back(item["name"].symbol());
  }
  if (!by_last_part.empty()) return by_last_part;
  diags.report(kNotListed, {}, name, shelf)
      .help(fmt::format("see 'mantus list {}'", shelf))
      .suggest(name, [&] { return names; });
  return {};
}

std::string as_text(const std::vector<Entry>& shelves, const Options& options) {
  std::string text;
  for (const Entry& shelf : shelves) {
    const std::span<const Value> items = shelf.value.items();
    if (options.format == "names") {
      for (const Value& item : items) text += on_one_line(item["name"].text()) + '\n';
    } else if (options.operands.size() > 1) {
      for (const Value& item : items) text += (text.empty() ? "" : "\n") + item_as_text(item);
    } else if (!options.operands.empty()) {
      text += listing_as_text(items);
    } else if (shelf.key.text() == "types") {
      text += fmt::format(
          "types\n  {}, which 'mantus list types' shows\n\n"
          "For more about one: mantus list aspects debug\n",
          items.size());
    } else if (!items.empty()) {
      text += fmt::format("{}\n{}\n", shelf.key.text(), listing_as_text(items));
    }
  }
  return text;
}

}  // namespace

void run_list(const Options& options, Run& run) {
  Inventory inventory(options, run);
  std::vector<Entry> shelves;
  for (const Shelf& shelf : kShelves) {
    if (!options.operands.empty() && options.operands.front() != shelf.name) continue;
    Items items = (inventory.*shelf.items)();
    if (options.operands.size() > 1) items = pick(items, inventory.wanted(), shelf.name, run.diags);
    shelves.emplace_back(shelf.name, Value::list(items));
  }
  if (shelves.empty()) {
    run.diags.report(kNotListed, {}, options.operands.front(), "lists")
        .help("use 'aspects', 'stages', 'targets' or 'types'");
  }
  if (run.diags.has_errors()) return;
  run.output = options.format == "json" ? print_json(Value::map(shelves), 2) + '\n'
                                        : as_text(shelves, options);
}

}  // namespace mantus
