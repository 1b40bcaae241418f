//===- TemporaryFolder.h - A folder for one test ----------------*- C++ -*-===//

#ifndef MLIRD_TESTS_SUPPORT_TEMPORARYFOLDER_H
#define MLIRD_TESTS_SUPPORT_TEMPORARYFOLDER_H

#include <filesystem>
#include <fstream>

namespace mlird {

struct TemporaryFolder {
  TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "mlird-XXXXXX";
    path = mkdtemp(name.data());
  }
  ~TemporaryFolder() { std::filesystem::remove_all(path); }

  void write(const std::string &name, const std::string &content) const {
    std::filesystem::create_directories((path / name).parent_path());
    std::ofstream(path / name) << content;
  }

  std::filesystem::path path;
};

} // namespace mlird

#endif // MLIRD_TESTS_SUPPORT_TEMPORARYFOLDER_H
