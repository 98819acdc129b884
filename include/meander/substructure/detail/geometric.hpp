/// Makes a GraphNetwork of the state_dict of a PyTorch Geometric model. Its layers are known by the arrays that they
/// hold, and taken in the order of the numbers in their names. docs/graphs.md says which models that covers.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <meander/learn/detail/layer_file.hpp>
#include <meander/substructure/network.hpp>

namespace meander::detail {

class GeometricReader {
public:
    /// Borrows the file.
    explicit GeometricReader(const ModelReader& file) : file_(file) {
        const bool gin = !modules_with(".eps").empty();
        convolutions_ = modules_with(gin ? ".eps" : ".lin.weight");
        // Before version 2, a GCNConv held its weights like a Linear, but transposed.
        for (const std::string& name : convolutions_.empty() ? modules_with(".weight") : Names()) {
            if (names_convolution(name) && !is_norm(name)) convolutions_.push_back(name);
        }
        if (convolutions_.empty()) file.fail("is no graph classifier: it has no layer of a GCN or a GIN");
        for (const std::string& name : modules_with(".weight")) {
            const auto holds = [&](const std::string& convolution) {
                return (name + '.').starts_with(convolution + '.');
            };
            if (std::ranges::none_of(convolutions_, holds)) (is_norm(name) ? norms_ : dense_).push_back(name);
        }
        for (const std::string& name : norms_) {
            const std::string parent = parent_of(name.ends_with(".module") ? parent_of(name) : name);
            // An MLP keeps its norms beside its lins, and a Sequential among them.
            const std::string owner = (parent.ends_with(".norms") ? parent_of(parent) : parent) + '.';
            if (std::ranges::any_of(dense_, [&](const std::string& dense) { return dense.starts_with(owner); }) &&
                std::ranges::none_of(convolutions_, [&](const std::string& each) { return each.starts_with(owner); }))
                file.fail("has the batch normalisation ", excerpt(name), " in its head, which cannot be loaded");
        }
        if (!norms_.empty() && norms_.size() != convolutions_.size())
            file.fail("has ", norms_.size(), " batch normalisations for ", convolutions_.size(),
                      " convolutions, but needs one for each or none");
        if (dense_.empty()) file.fail("has no linear layer after its convolutions");
    }

    /// Whether it has the names of GCFExplainer's classifier, which takes the maximum.
    [[nodiscard]] bool is_published() const {
        return file_.has("convs.0.lin.weight") && !norms_.empty() && norms_[0].starts_with("bns.0") &&
               dense_ == Names{"fc"};
    }

    /// Fills in the stages, for the network's node labels.
    void read(GraphNetwork& network, bool last_relu) const {
        std::vector<Stage>& body = network.body;
        for (std::size_t l = 0; l < convolutions_.size(); ++l) {
            const Index inputs = l == 0 ? std::ssize(network.node_labels) : body.back().outputs;
            file_.has(convolutions_[l] + ".eps") ? add_gin(convolutions_[l], inputs, body)
                                                 : add_gcn(convolutions_[l], inputs, body);
            if (!norms_.empty()) add_norm(body, read_batch_norm(file_, norms_[l], body.back().outputs));
            body.back().relu = relu_after(convolutions_[l]) && (last_relu || l + 1 < convolutions_.size());
        }
        for (const std::string& name : dense_) {
            network.head.push_back(
                Stage::of(read_linear(file_, name, (network.head.empty() ? body : network.head).back().outputs)));
            network.head.back().relu = name != dense_.back();
        }
        file_.require_all_used();
    }

private:
    using Names = std::vector<std::string>;

    [[nodiscard]] bool is_norm(const std::string& name) const { return file_.has(name + ".running_mean"); }

    static std::string parent_of(const std::string& name) {
        return name.substr(0, name.find('.') == std::string::npos ? 0 : name.rfind('.'));
    }

    /// As conv1 and convs.0 do, but not a part of one, such as the conv1.lin_l of a SAGEConv.
    static bool names_convolution(std::string name) {
        if (is_digits(name.substr(name.rfind('.') + 1))) name = parent_of(name);
        const std::string own = lowercase(name.substr(name.rfind('.') + 1));
        return own.find("conv") != std::string::npos || own.find("gc") != std::string::npos;
    }

    /// Models whose layers end in a norm come with and without a ReLU after it, and their arrays are the same.
    [[nodiscard]] bool relu_after(const std::string& convolution) const {
        if (file_.has("relu")) return file_.setting<bool>("relu");
        const Names parts = modules_with(".weight", convolution + ".nn.");
        if (norms_.empty() && !parts.empty() && is_norm(parts.back()) &&
            parts.back().find(".norms.") == std::string::npos)
            file_.fail(
                "its layer ", excerpt(convolution),
                " ends in a batch normalisation; say whether a ReLU follows with relu, true or false, in its metadata");
        return true;
    }

    /// With each run of digits padded, so that conv10 follows conv9.
    static std::string sort_key(std::string_view name) {
        std::string key;
        for (std::size_t at = 0, end = 0; at < name.size(); at = std::max(end, at + 1)) {
            end = std::min(name.find_first_not_of("0123456789", at), name.size());
            key += end > at ? concat(static_cast<char>('0' + end - at), name.substr(at, end - at)) : concat(name[at]);
        }
        return key;
    }

    [[nodiscard]] Names modules_with(std::string_view ending, std::string_view start = "") const {
        Names modules;
        for (const std::string& name : file_.array_names()) {
            if (name.ends_with(ending) && name.starts_with(start))
                modules.push_back(name.substr(0, name.size() - ending.size()));
        }
        std::ranges::sort(modules, {}, sort_key);
        return modules;
    }

    void add_gcn(const std::string& name, Index inputs, std::vector<Stage>& body) const {
        Linear<float> layer;
        if (file_.has(name + ".weight")) {
            layer.weight = read_parameter(file_, name + ".weight", inputs, -1);
            layer.bias = read_bias(file_, name + ".bias", layer.outputs());
        } else {
            layer = read_linear(file_, name + ".lin.weight", name + ".bias", inputs, -1);
        }
        body.push_back(Stage::of(layer, Mixing::gcn));
    }

    /// Its network is a Sequential, in which a missing number is a ReLU, or an MLP.
    void add_gin(const std::string& name, Index inputs, std::vector<Stage>& body) const {
        const std::size_t first = body.size();
        const auto add_linear = [&](const std::string& part) {
            body.push_back(Stage::of(read_linear(file_, part, body.size() == first ? inputs : body.back().outputs)));
        };
        const auto add_any_norm = [&](const std::string& part) {
            for (const std::string& each : {part, part + ".module"}) {
                if (is_norm(each) && body.size() > first)
                    add_norm(body, read_batch_norm(file_, each, body.back().outputs));
            }
        };
        const Index layers = std::ssize(modules_with(".weight", name + ".nn.lins."));
        for (Index k = 0; k < layers; ++k) {
            add_linear(concat(name, ".nn.lins.", k));
            add_any_norm(concat(name, ".nn.norms.", k));
            body.back().relu = k + 1 < layers;
        }
        if (file_.has(name + ".nn.weight")) add_linear(name + ".nn");
        std::size_t left = body.size() == first ? modules_with(".weight", name + ".nn.").size() : 0;
        for (int k = 0; left > 0 && k < 64; ++k) {
            const std::string part = concat(name, ".nn.", k);
            if (file_.has(part + ".weight") || is_norm(part + ".module")) {
                is_norm(part) || is_norm(part + ".module") ? add_any_norm(part) : add_linear(part);
                --left;
            } else if (body.size() > first) {
                body.back().relu = true;
            }
        }
        if (body.size() == first) file_.fail("its layer ", excerpt(name), " has no linear network named nn");
        body[first].mixing = Mixing::gin;
        body[first].own = static_cast<float>(1 + file_.array<double>(name + ".eps", 1)[0]);
    }

    const ModelReader& file_;
    Names convolutions_;
    Names norms_;
    Names dense_;
};

}  // namespace meander::detail
