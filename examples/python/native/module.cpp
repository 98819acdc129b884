/// The extension module and its errors.
#include "binding.hpp"

namespace binding {
namespace {

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
    const auto raise = [](const char* kind, const Error& error) {
        const nb::object errors = nb::module_::import_("meander._errors");
        PyErr_SetObject(errors.attr(kind).ptr(), errors.attr("respelt")(text(error.what())).ptr());
    };
    try {
        std::rethrow_exception(thrown);
    } catch (const InvalidInput& error) {
        raise("InvalidInput", error);
    } catch (const FileError& error) {
        raise("FileError", error);
    } catch (const TooLarge& error) {
        raise("TooLarge", error);
    } catch (const Cancelled& error) {
        raise("Cancelled", error);
    } catch (const Error& error) {
        raise("Error", error);
    }
}

}  // namespace
}  // namespace binding

NB_MODULE(_core, module) {
    using namespace binding;
    nb::register_exception_translator(translate);
    for (const auto bind :
         {bind_keywords, bind_tables, bind_graphs, bind_attributes, bind_embedding, bind_links, bind_nodes, bind_sets})
        bind(module);
}
