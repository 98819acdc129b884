# Turns the C++ in the given pages into one file. A snippet may take `graph` and `features` as given.
BEGIN {
    print "#include <iostream>\n#include <meander/meander.hpp>"
    print "#include <meander/anomaly/model_file.hpp>\n#include <meander/classify/model_file.hpp>"
    print "#include <meander/embed/model_file.hpp>\n#include <meander/link/model_file.hpp>"
    print "#include <meander/explain/model_file.hpp>"
}
/^```cpp/ { inside = 1; body = ""; start = FNR + 1; next }
inside && /^```/ {
    inside = 0
    type = body ~ /^struct/
    if (!type) print "void snippet" NR "(const meander::Graph& graph, const meander::Features& features) { {"
    printf "#line %d \"%s\"\n%s%s\n", start, FILENAME, body, type ? "" : "} }"
}
inside && /^#include/ { print; $0 = "" }
inside { sub(/ = \.\.\.;/, ";"); body = body $0 "\n" }
