//===- LruMap.h - A map that is bounded in bytes ----------------*- C++ -*-===//

#ifndef MLIRD_SERVER_CACHE_LRUMAP_H
#define MLIRD_SERVER_CACHE_LRUMAP_H

#include <cstdint>
#include <list>
#include <string>
#include <unordered_map>
#include <vector>

namespace mlird::server {

/// Drops the least recently used entries to stay within a size. It has no lock.
template <typename Value>
class LruMap {
public:
  struct Entry {
    std::string key;
    Value value;
    uint64_t size;
  };

  explicit LruMap(uint64_t capacity) : capacity(capacity) {}

  uint64_t getSize() const { return size; }
  bool couldHold(uint64_t entrySize) const { return entrySize <= capacity; }

  /// Counts as a use.
  const Value *find(const std::string &key) {
    auto found = index.find(key);
    if (found == index.end())
      return nullptr;
    entries.splice(entries.end(), entries, found->second);
    return &found->second->value;
  }

  /// Gives the entries that had to go, which may include the new one.
  std::vector<Entry> insert(Entry entry) {
    erase(entry.key);
    std::vector<Entry> dropped;
    if (!couldHold(entry.size)) {
      dropped.push_back(std::move(entry));
      return dropped;
    }
    size += entry.size;
    auto position = entries.insert(entries.end(), std::move(entry));
    index.emplace(position->key, position);
    while (size > capacity) {
      dropped.push_back(entries.front());
      erase(dropped.back().key);
    }
    return dropped;
  }

  void erase(const std::string &key) {
    if (auto found = index.extract(key)) {
      size -= found.mapped()->size;
      entries.erase(found.mapped());
    }
  }

private:
  const uint64_t capacity;
  uint64_t size = 0;
  /// Oldest first.
  std::list<Entry> entries;
  std::unordered_map<std::string, typename std::list<Entry>::iterator> index;
};

} // namespace mlird::server

#endif // MLIRD_SERVER_CACHE_LRUMAP_H
