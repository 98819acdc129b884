#include <meander/meander.hpp>
