// Stands for a library of the user's that is installed as a system header.
namespace vendor {
template <typename F> class scope_exit {
  F action;
  bool active = true;

public:
  explicit scope_exit(F f) : action(f) {}
  scope_exit(const scope_exit &) = delete;
  ~scope_exit() {
    if (active)
      action();
  }
  void cancel() { active = false; }
};
} // namespace vendor
