#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace meander {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters. It keeps large routines from being compiled once per caller.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <std::invocable<Arguments...> Function>
        requires(!std::same_as<Function, FunctionRef>)
    FunctionRef(const Function& function)
        : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
              return (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
          }) {}

    Result operator()(Arguments... arguments) const { return call_(function_, std::forward<Arguments>(arguments)...); }

private:
    const void* function_;
    Result (*call_)(const void*, Arguments...);
};

}  // namespace meander
