/// Between Python's keywords and the options that the library declares.
#include <chrono>

#include <meander/meander.hpp>

#include "binding.hpp"

namespace binding {
namespace {

nb::object value_of(const OptionField& field) {
    const std::optional<std::string> value = field.value();
    if (!value) return nb::none();
    if (field.type() == OptionType::flag) return nb::bool_(*value == "true");
    if (field.type() == OptionType::integer) return nb::int_(text(*value));
    return field.type() == OptionType::number ? nb::float_(text(*value)) : text(*value);
}

/// The name, the type, the names of the values, the default, the range and the help of each.
nb::list described(const OptionFields& fields) {
    constexpr std::array types{"bool", "int", "float", "str", "str"};
    nb::list rows;
    for (const OptionField& field : fields) {
        const std::vector<std::string_view> names = field.names();
        rows.append(nb::make_tuple(std::string(field.option.name), types.at(static_cast<std::size_t>(field.type())),
                                   std::vector<std::string>(names.begin(), names.end()), value_of(field),
                                   field.option.range.describe(), std::string(field.option.help)));
    }
    return rows;
}

template <DeclaredOptions Options>
nb::list described() {
    const Options options;
    OptionFields fields = options.declared();
    if constexpr (requires { options.seed; }) fields.emplace_back(options.seed, seed_option);
    if constexpr (requires { options.threads; }) fields.emplace_back(options.threads, threads_option);
    return described(fields);
}

}  // namespace

ProgressCallback progress_to(nb::handle show) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds interval(50);
    // Taking the GIL may be slow, so a short task does without unless there is something to show.
    const auto next = std::make_shared<Clock::time_point>(show.is_none() ? Clock::now() + interval : Clock::now());
    return [show, next, interval](const Progress& now) {
        if (Clock::now() < *next) return true;
        const nb::gil_scoped_acquire lock;
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        const bool goes_on = show.is_none() || !show(std::string(now.stage), now.fraction).is(nb::handle(Py_False));
        *next = Clock::now() + interval;
        return goes_on;
    };
}

Keywords::Keywords(const nb::dict& given) {
    for (const auto [name, value] : given) {
        if (!value.is_none()) left_[name] = value;
    }
}

Keywords& Keywords::take(const char* name, NodeSelection& nodes) {
    std::optional<std::vector<Node>> listed;
    take(name, listed);
    if (listed) nodes = std::move(*listed);
    return *this;
}

Keywords& Keywords::take(const OptionFields& fields) {
    for (const OptionField& field : fields) {
        const nb::object value = pop(std::string(field.option.name));
        if (value.is_none()) continue;
        const std::string given = bytes_of(value);
        const bool is_flag = field.type() == OptionType::flag;
        field.set(is_flag && given == "True" ? "true" : is_flag && given == "False" ? "false" : given);
    }
    return *this;
}

nb::object Keywords::pop(const std::string& name) {
    known_ += (known_.empty() ? "" : ", ") + name;
    return nb::len(left_) == 0 ? nb::none() : left_.attr("pop")(name, nb::none());
}

void Keywords::refuse_rest() const {
    for (const auto [name, value] : left_)
        throw nb::type_error(("there is no option '" + bytes_of(name) + "', only " + known_).c_str());
}

nb::dict choices(const OptionFields& fields) {
    nb::dict found;
    for (const OptionField& field : fields) {
        if (field.option.chosen && field.value()) found[std::string(field.option.name).c_str()] = value_of(field);
    }
    return found;
}

void bind_keywords(nb::module_& module) {
    module.def("declared", [] {
        nb::dict all;
        all["Read"] = described<ReadOptions>();
        all["Text"] = described<TextOptions>();
        all["MetaPath"] = described<MetaPathGraphOptions>();
        all["Generate"] = described<GenerateOptions>();
        all["Embed"] = described<EmbedRecipe>();
        all["Neighbor"] = described<NeighborOptions>();
        all["Link"] = described<LinkOptions>();
        all["Rank"] = described<RankOptions>();
        all["Sign"] = described<SignOptions>();
        all["Recommender"] = described<RecommenderOptions>();
        all["Recommend"] = described<RecommendOptions>();
        all["Community"] = described<CommunityOptions>();
        all["Polarization"] = described<PolarizationOptions>();
        all["Classify"] = described<ClassifyOptions>();
        all["Anomaly"] = described<AnomalyOptions>();
        all["ClassifyGraphs"] = described<ClassifyGraphsOptions>();
        all["Explain"] = described<SetExplainOptions>();
        return all;
    });
}

}  // namespace binding
