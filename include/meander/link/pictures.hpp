#pragma once

#include <meander/core/config.hpp>
#include <meander/io/svg.hpp>
#include <meander/link/signed.hpp>

namespace meander {

/// How POLE's similarity tells positive, negative and absent pairs apart.
[[nodiscard]] Chart sign_chart(const Graph& graph, const SignedLinkOptions& options = {});

}  // namespace meander

#ifndef MEANDER_COMPILED
#include <meander/link/detail/pictures.ipp>
#endif
