// Seeded templates and aspects, as text. They share a small vocabulary, so that aspects often read
// what others write.
#pragma once

#include <random>
#include <string>
#include <vector>

namespace mantus::test {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t count) { return engine_() % count; }
  std::string one_of(const std::vector<std::string>& choices) {
    return choices[below(choices.size())];
  }

 private:
  std::mt19937 engine_;
};

std::string random_template(Dice& dice);

/// What an action has to leave behind for each node of a type that its aspect did not cause.
struct Promise {
  std::string aspect;
  std::string root;
  std::string line;  ///< The start of a line of `facts_of`. `%` stands for the node's name.
};

/// It may come after one of `earlier`. Adds to `promises` what can be told without weaving.
std::string random_aspect(const std::string& name, const std::vector<std::string>& earlier,
                          Dice& dice, std::vector<Promise>& promises);

/// A library that substitutes the abstract type of the templates and aspects.
std::string substitution_library();

}  // namespace mantus::test
