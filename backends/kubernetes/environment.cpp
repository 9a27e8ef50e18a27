// Variables and arguments. A secret is only ever a reference to a Secret that the user creates.
#include <algorithm>

#include "backends/kubernetes/cluster.h"
#include "compiler/lower/names.h"
#include "compiler/model/calls.h"
#include "compiler/support/text.h"
#include "compiler/value/edit.h"

namespace mantus::containers {
namespace {

const Symbol kName{"name"};
const Symbol kValue{"value"};
const Symbol kValueFrom{"valueFrom"};

bool is_secret(const Value& value) {
  return value.is_call(calls::kGetInput) && value.is_sensitive();
}

Value from_secret(const Value& name, const Value& key) {
  return Value::map({{kName, name}, {kValueFrom, Value::map({{"secretKeyRef", key}})}});
}

}  // namespace

Value Cluster::Environment::all() const {
  std::vector<Value> both = carriers;
  both.insert(both.end(), entries.begin(), entries.end());
  return list_of(both);
}

Value Cluster::secret_key(const Value& input, const Value& space, const Origin& origin) {
  const Symbol source = native::named_by(input);
  const std::string name = slug(source.text(), kLongestLabel);
  const std::string path = path_of(input);
  const std::string key = input.arguments().size() == 1
                              ? "value"
                              : snake_id(Symbol(path.substr(source.text().size() + 1)));
  if (secret_inputs_.insert(source).second) secret_names_.claim(name, source, origin);
  secrets_[{name, std::string(space.text())}].insert(key);
  return Value::map({{kName, word(name)}, {"key", word(key)}});
}

Value Cluster::expandable(const Value& text, Environment& environment) {
  if (is_secret(text)) {
    const Value key = secret_key(text, environment.space, environment.owner.origin);
    const Value name = word("MANTUS_" + variable_of(text));
    const Value carrier = from_secret(name, key);
    if (std::ranges::count(environment.carriers, carrier) == 0)
      environment.carriers.push_back(carrier);
    return word(fmt::format("$({})", name.text()));
  }
  if (const std::vector<Value> parts = parts_of(text); !parts.empty()) {
    std::string whole;
    for (const Value& part : parts)
      whole += expandable(application_.text(part), environment).text();
    return word(whole);
  }
  if (text.is_call()) return application_.reader.known(text, "this text");
  if (environment.is_native || text.text().find('$') == std::string_view::npos) return text;
  return word(replace_all(text.text(), "$", "$$"));
}

void Cluster::add_variable(const Variable& variable, Environment& environment) {
  const Value name = word(variable.name.text());
  if (variable.source.is_present()) {
    environment.entries.push_back(
        Value::map({{kName, name}, {kValueFrom, application_.settled(variable.source)}}));
    return;
  }
  const Value value = application_.text(variable, environment.owner);
  environment.entries.push_back(
      is_secret(value)
          ? from_secret(name, secret_key(value, environment.space, environment.owner.origin))
          : Value::map({{kName, name}, {kValue, expandable(value, environment)}}));
}

Value Cluster::with_secrets_referred_to(const Value& manifest, const Node& owner,
                                        const Value& space) {
  if (manifest.is_call()) return manifest;
  const Value& variables = manifest["env"];
  Value rest = map_children(
      manifest, [&](const Value& part) { return with_secrets_referred_to(part, owner, space); });
  // What held a secret input is secret no longer, unless a part of it still is.
  if (manifest.is_symbolic()) {
    rest = (rest.is_map() ? Value::map(rest.entries()) : Value::list(rest.items())).at(rest.span());
  }
  const auto is_variable = [](const Value& item) { return item[kName].is_string(); };
  if (variables.items().empty() || !std::ranges::all_of(variables.items(), is_variable))
    return rest;
  Environment environment{owner, space, true};
  for (const Value& item : variables.items())
    add_variable({item[kName], first_present({item[kValue], word("")}), item[kValueFrom]},
                 environment);
  return with_entry(rest, {"env", environment.all()});
}

}  // namespace mantus::containers
