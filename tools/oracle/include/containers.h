/* The part of std::vector and std::map that generated programs use. The names
   are libc++'s, which the checks know. Nothing is on the heap, since the
   model abandons a program that ends the process. */

#ifndef ORACLE_CONTAINERS_H
#define ORACLE_CONTAINERS_H
#pragma GCC system_header

namespace std {
inline namespace __oracle {

template <typename T> struct __wrap_iter {
  T &operator*() const { return *_At; }
  __wrap_iter &operator++() { return ++_At, *this; }
  bool operator!=(const __wrap_iter &_Other) const { return _At != _Other._At; }
  T *_At;
};

template <typename T> class vector {
public:
  vector() {}
  ~vector() {}
  size_t size() const { return _Size; }
  bool empty() const { return !_Size; }
  __wrap_iter<T> begin() { return {_Items}; }
  __wrap_iter<T> end() { return {_Items + _Size}; }
  T &operator[](size_t _Index) { return _Items[_Index]; }
  T &back() { return _Items[_Size - 1]; }
  void push_back(const T &_Item) { _Items[_Size++] = _Item; }
  void pop_back() { --_Size; }
  void clear() { _Size = 0; }

private:
  T _Items[8] = {};
  size_t _Size = 0;
};

template <typename K, typename T> struct pair {
  K first;
  T second;
};

template <typename T> struct __map_iterator {
  T &operator*() const { return *_At; }
  T *operator->() const { return _At; }
  __map_iterator &operator++() { return ++_At, *this; }
  bool operator!=(const __map_iterator &_Other) const {
    return _At != _Other._At;
  }
  T *_At;
};

/* Keys must be added in ascending order. */
template <typename K, typename T> class map {
public:
  map() {}
  ~map() {}
  size_t size() const { return _Size; }
  bool empty() const { return !_Size; }
  __map_iterator<pair<K, T>> begin() { return {_Items}; }
  __map_iterator<pair<K, T>> end() { return {_Items + _Size}; }
  __map_iterator<pair<K, T>> find(const K &_Key) {
    size_t _Index = 0;
    while (_Index < _Size && _Items[_Index].first != _Key)
      ++_Index;
    return {_Items + _Index};
  }
  T &operator[](const K &_Key) {
    if (!(find(_Key) != end()))
      _Items[_Size++] = {_Key, T()};
    return find(_Key)->second;
  }
  void clear() { _Size = 0; }

private:
  pair<K, T> _Items[8];
  size_t _Size = 0;
};

} // namespace __oracle
} // namespace std

#endif
