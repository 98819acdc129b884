/// Tables on the way in, which every reader takes in place of a file, and results by node on the way out.
#include <deque>

#include <meander/io/read_any_graph.hpp>
#include <meander/io/results.hpp>
#include <meander/table/arrow.hpp>

#include "binding.hpp"

namespace binding {
namespace {

using Path = std::filesystem::path;

void bind_frames(nb::module_& module) {
    nb::enum_<ColumnType>(module, "ColumnType")
        .value("number", ColumnType::number)
        .value("truth", ColumnType::truth)
        .value("time", ColumnType::time)
        .value("text", ColumnType::text)
        .value("category", ColumnType::category);
    const nb::class_<Table> frame(module, "Frame");
    // A list of columns would be copied on its way into a table, so they are gathered here.
    nb::class_<std::deque<TableColumn>>(module, "Columns")
        .def(nb::init<>())
        .def("add_integers",
             [](std::deque<TableColumn>& self, nb::handle name, const Array<std::int64_t>& values,
                const Array<bool>& blanks) {
                 self.emplace_back(bytes_of(name), IntegerCells{vector_of(values), vector_of(blanks)});
             })
        .def("add_numbers",
             [](std::deque<TableColumn>& self, nb::handle name, const Array<double>& values, ColumnType type,
                int bits) { self.emplace_back(bytes_of(name), NumberCells{vector_of(values), type, bits}); })
        .def("add_texts",
             [](std::deque<TableColumn>& self, nb::handle name, const Array<Node>& codes, nb::handle values,
                ColumnType type, bool has_integers, bool are_lists) {
                 self.emplace_back(bytes_of(name),
                                   TextCells{vector_of(codes), strings_of(values), type, has_integers, are_lists});
             })
        .def("finish", [](std::deque<TableColumn>& self) {
            return Table({std::make_move_iterator(self.begin()), std::make_move_iterator(self.end())});
        });
    module.def("frame_of_arrow", [](nb::handle capsule) {
        auto* const stream = static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule.ptr(), "arrow_array_stream"));
        if (stream == nullptr) throw nb::python_error();
        return unlocked([&] { return table_from_arrow(*stream); });
    });
}

nb::dict columns_of(NodeTable& table) {
    nb::dict columns;
    for (Column& column : table.columns) {
        std::visit(
            [&]<class T>(std::vector<T>& values) {
                if constexpr (std::same_as<T, std::string>) {
                    columns[text(column.name)] = texts(values);
                } else {
                    columns[text(column.name)] =
                        nb::ndarray<nb::numpy, T>(values.data(), {values.size()}, nb::find(table));
                }
            },
            column.values);
    }
    return columns;
}

template <class... T>
void assign(std::variant<std::vector<T>...>& values, nb::handle given) {
    const auto take = [&]<class One>(std::type_identity<One>) {
        if constexpr (std::same_as<One, std::string>) {
            if (nb::isinstance<nb::list>(given)) values = strings_of(given);
        } else if (Array<One> array; !nb::isinstance<nb::list>(given) && nb::try_cast(given, array, false)) {
            values = vector_of(array);
        }
    };
    (take(std::type_identity<T>()), ...);
}

nb::object nodes_of(const NodeTable& table) { return table.nodes ? owning(*table.nodes) : nb::none(); }

}  // namespace

Source source_in(nb::handle given, const char* name) {
    return nb::isinstance<Table>(given) ? meander::source_of(nb::cast<Table>(given), name)
                                        : decompressed(read_source(nb::cast<Path>(given)));
}

void bind_tables(nb::module_& module) {
    bind_frames(module);
    nb::class_<NodeTable>(module, "Table")
        .def("nodes", nodes_of)
        .def("columns", columns_of)
        .def("write", [](const NodeTable& self, const Path& path,
                         const Graph& graph) { unlocked([&] { write_results(path, graph, self); }); })
        .def("__getstate__", [](NodeTable& self) { return nb::make_tuple(nodes_of(self), columns_of(self)); })
        .def("__setstate__", [](NodeTable& self, const nb::tuple& state) {
            NodeTable table;
            if (!state[0].is_none()) table.nodes = vector_in<Node>(state[0]);
            for (const auto [name, values] : nb::cast<nb::dict>(state[1])) {
                table.columns.push_back({bytes_of(name), {}});
                assign(table.columns.back().values, values);
            }
            new (&self) NodeTable(std::move(table));
        });
    module.def("write_file",
               [](const Path& path, const nb::bytes& bytes) { write_file(path, {bytes.c_str(), bytes.size()}); });
}

}  // namespace binding
