#pragma once

#include <algorithm>

#include <meander/embed/model_file.hpp>  // NOLINT(misc-header-include-cycle)

namespace meander {

MEANDER_API std::string ModelFormat<NamedIndex>::bytes(const NamedIndex& named) {
    const detail::Cells& cells = named.index.cells();
    detail::ModelWriter file("neighbors");
    file.set("probes", named.index.probes());
    file.add_names("nodes", named.names);
    file.add("centers", cells.centers());
    file.add("vectors", view(cells.vectors_of(all_nodes(cells.size()))));
    return file.bytes();
}

MEANDER_API NamedIndex ModelFormat<NamedIndex>::parse(const detail::ModelReader& file) {
    file.require_kind("neighbors", "index of neighbours");
    const Matrix<float> vectors = file.matrix<float>("vectors");
    const NodeNames names = file.names("nodes");
    if (names.size() > 0 && names.size() != vectors.rows())
        file.fail("has ", names.size(), " names for ", vectors.rows(), " vectors");
    Workspace workspace;
    return {names.size() > 0 ? names : NodeNames::numbered(vectors.rows()),
            {detail::Cells(vectors, file.matrix<float>("centers", -1, vectors.cols()), workspace),
             std::clamp<Index>(file.setting<Index>("probes"), 1, vectors.rows())}};
}

}  // namespace meander
