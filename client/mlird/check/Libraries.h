//===- Libraries.h - Compiles and loads the modules of a check --*- C++ -*-===//

#ifndef MLIRD_CLIENT_MLIRD_CHECK_LIBRARIES_H
#define MLIRD_CLIENT_MLIRD_CHECK_LIBRARIES_H

#include "client/mlird/compile/JobSender.h"
#include "client/mlird/values/Program.h"

namespace mlird::client {

/// A program, or else why there is none.
struct Lowered {
  Program *program = nullptr;
  std::string obstacle;
};

/// It makes each library once, and owns the programs. An error is a job that
/// was not served.
class Libraries {
public:
  struct Order {
    Task task;
    bool isPlain = true;
  };

  Libraries(const JobSender &sender, const Confinement &confinement,
            unsigned threads)
      : sender(sender), confinement(confinement), threads(threads) {}

  absl::StatusOr<Lowered> get(const Order &order);
  /// Compiles the two at once.
  absl::StatusOr<std::pair<Lowered, Lowered>> get(const Order &one,
                                                  const Order &other);

private:
  struct Compiled {
    FileDescriptor library;
    std::string obstacle;
  };

  absl::StatusOr<Compiled> compile(const Order &order) const;
  Lowered load(const Order &order, Compiled compiled);

  const JobSender &sender;
  const Confinement &confinement;
  const unsigned threads;
  std::map<std::string, Lowered> known;
  std::vector<std::unique_ptr<Program>> programs;
};

} // namespace mlird::client

#endif // MLIRD_CLIENT_MLIRD_CHECK_LIBRARIES_H
