/// The two ways to build: header-only, which is the default, or against meander::compiled.
///
/// A header declares, and `detail/NAME.ipp` beside it defines. The header includes that file unless MEANDER_COMPILED
/// says that a library has built it already. All files of one program must agree on this.
#pragma once

#ifdef MEANDER_COMPILED
#define MEANDER_API
#else
#define MEANDER_API inline
#endif
