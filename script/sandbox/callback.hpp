#pragma once

namespace sidestep::script::lua {

/// A lambda as an argument, so that the function which takes it need not be a template. It only
/// refers to the lambda, and so is not to be stored.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
  Callback(const Function& function)
      : function_{static_cast<const void*>(&function)},
        call_{[](const void* erased, Arguments... arguments) {
          (*static_cast<const Function*>(erased))(arguments...);
        }} {}

  void operator()(Arguments... arguments) const { call_(function_, arguments...); }

 private:
  const void* function_;
  void (*call_)(const void*, Arguments...);
};

}  // namespace sidestep::script::lua
